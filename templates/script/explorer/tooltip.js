// Tells of the row nearest to the pointer, and names those that share its spot.

const TOOLTIP_REACH = 24;
const MOST_IN_A_TOOLTIP = 8;

function nearestRow(explorer, left, top, reach = TOOLTIP_REACH) {
  let [nearest, least] = [null, reach ** 2];
  for (let row = 0; row < explorer.rows.count; row++) {
    if (explorer.isFaded(row)) continue;
    const [x, y] = explorer.pixelOf(row);
    const distance = (x - left) ** 2 + (y - top) ** 2;
    if (distance < least || (distance === least && row === explorer.chosen)) [nearest, least] = [row, distance];
  }
  return nearest;
}

function alsoHere(explorer, row) {
  const others = explorer.sharingSpotWith(row);
  if (!others.length) return "";
  if (!explorer.rows.labels) return say("more_here", { count: others.length });
  const names = others.slice(0, MOST_IN_A_TOOLTIP).map((other) => explorer.rows.labels[other]).join("; ");
  const count = others.length - MOST_IN_A_TOOLTIP;
  return say("also_here", { names: count > 0 ? say("and_more", { names, count }) : names });
}

function showTooltip(explorer, left, top) {
  const [tip, { rows, view }] = [control("tip"), explorer];
  const row = nearestRow(explorer, left, top);
  tip.hidden = row === null;
  if (tip.hidden) return;
  tip.textContent = [rows.labels?.[row], ...rows.facts(row, explorer), alsoHere(explorer, row)].filter(Boolean).join("\n");
  // Its width can only be measured where it has room.
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(left + 14, view.width - tip.offsetWidth))}px`;
  tip.style.top = `${top > view.height / 2 ? top - tip.offsetHeight - 12 : top + 16}px`;
}
