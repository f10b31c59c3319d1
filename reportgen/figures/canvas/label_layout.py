"""Place labels so that none overlaps another or leaves the frame. All lengths are in points.

Labels take the best free spot in order of importance, and one that finds none is left out. The libraries for this
take from 0.1 to over 1 second a figure.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats

_ANGLES = np.radians([0, 180, 90, 270, 35, 145, 215, 325, 62, 118, 242, 298])
_NEAR = (3.5, 10.0, 19.0)
_FAR = (*_NEAR, 30.0, 44.0, 62.0, 85.0, 115.0)
_GAP = 1.2
# Markers this close cannot be told apart anyway.
_ONE_SPOT = 3
# The cost of each point by which a label lies back along its arrow, where it would seem to name the opposite side.
_BACKWARDS = 1.5


class Request(NamedTuple):
    """`outward` is the direction that the label should take from its anchor, if any. `ring` is the radius around it."""

    anchor: Floats
    size: tuple[float, float]
    needed: bool
    outward: Floats | None = None
    ring: float = 0


class Spot(NamedTuple):
    """`box` is left, bottom, right, top. `leader` is where a line from the anchor ends, if the label needs one."""

    box: Floats
    leader: Floats | None


def place(
    requests: Sequence[Request], frame: Floats, dots: Floats, lines: Floats, taken: Sequence[Floats] = ()
) -> list[Spot | None]:
    """`dots` are markers and `lines` points along arrows; a label avoids both, and a `needed` one may cover them."""
    boxes = np.array(taken, float).reshape(-1, 4)
    obstacles = np.concatenate([dots, lines])
    harms = np.concatenate([np.full(len(dots), 30.0), np.full(len(lines), 9.0)])
    spots: list[Spot | None] = []
    for request in requests:
        radii = np.repeat(_FAR if request.needed else _NEAR, len(_ANGLES))
        directions = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(radii) // len(_ANGLES), 1))
        half = np.array(request.size) / 2
        touches = request.anchor + np.maximum(radii, request.ring + _GAP)[:, None] * directions
        centres = touches + np.clip(directions * 1.8, -1, 1) * half
        # Sliding a label back into the frame keeps points near the edge labelled.
        centres = np.clip(centres, frame[:2] + half + 1, frame[2:] - half - 1)
        candidates = np.hstack([centres - half, centres + half])
        nearest = np.clip(request.anchor, candidates[:, :2], candidates[:, 2:])
        reach = np.linalg.norm(nearest - request.anchor, axis=1)
        cost = reach + np.arange(len(radii)) % len(_ANGLES) * 0.15
        if request.outward is not None:
            cost += 4 * (1 - directions @ request.outward)
            cost += _BACKWARDS * np.maximum((request.anchor - centres) @ request.outward, 0)
        nearby = np.all(np.abs(obstacles - request.anchor) < radii[-1] + 2 * half + 3, axis=1)
        cost += np.minimum(_covers(candidates, obstacles[nearby], 2.2) @ harms[nearby], 150)
        # A label right beside another marker would seem to name that one.
        others = obstacles[nearby & (harms > 20) & (np.linalg.norm(obstacles - request.anchor, axis=1) > _ONE_SPOT)]
        cost += 14 * _covers(candidates + np.array([-5, 2, 5, -2]), others, 2.2).any(axis=1)
        for part in (0.35, 0.7):
            cost += 25 * _covers(boxes, request.anchor + part * (nearest - request.anchor), 0).any(axis=0) * (reach > 6)
        blocked = (reach < 2.5) | _overlaps(candidates, boxes) | np.any(2 * half > frame[2:] - frame[:2])
        best = int(np.where(blocked, np.inf, cost).argmin())
        if blocked[best] or (cost[best] > 32 and not request.needed):
            spots.append(None)
            continue
        boxes = np.vstack([boxes, candidates[best]])
        spots.append(Spot(candidates[best], nearest[best] if reach[best] > 6 else None))
        if reach[best] > 6:
            along = np.linspace(request.anchor, nearest[best], int(reach[best] / 6) + 2)[1:-1]
            obstacles, harms = np.concatenate([obstacles, along]), np.concatenate([harms, np.full(len(along), 12.0)])
    return spots


def _covers(boxes: Floats, points: Floats, margin: float) -> np.ndarray:
    x, y = points.T.copy()
    left, bottom, right, top = boxes.T[:, :, None]
    return np.asarray((x > left - margin) & (x < right + margin) & (y > bottom - margin) & (y < top + margin))


def _overlaps(candidates: Floats, boxes: Floats) -> np.ndarray:
    left, bottom, right, top = candidates.T[:, :, None]
    clash = (
        (left < boxes[:, 2] + 2 * _GAP)
        & (right > boxes[:, 0] - 2 * _GAP)
        & (bottom < boxes[:, 3] + _GAP / 2)
        & (top > boxes[:, 1] - _GAP / 2)
    )
    return np.asarray(clash.any(axis=1))
