"""The reports that are built of one table."""

import pickle
import random
import re
import shlex
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from audit import choices, variants
from audit.delivery import Delivery, cells_of, command, deliver


class Run(NamedTuple):
    """`delivery` is None after a refusal or a `crash`. A variant is held against the `plain` delivery."""

    name: str
    command: str
    delivery: Delivery | None
    crash: str = ""
    plain: Delivery | None = None


def runs_of(path, seed=0, pairs=1, changes=1, keep=None):
    """With defaults, with so many `pairs` of options, and after so many `changes` that should not matter.

    Deliveries are stored in the folder `keep`, with the varied tables, and taken from there if they exist.
    """

    def built(name, options, shown=None, cells=None):
        stored = keep and keep / f"{path.name}.{seed}.{name}.pickle"
        if stored and stored.exists():
            return pickle.loads(stored.read_bytes())
        run = _run(name, path, choices.needed(path) | options, shown, cells)
        if stored:
            stored.write_bytes(pickle.dumps(run))
            if cells is not None:
                cells.to_csv(stored.with_suffix(".csv"), index=False)
        return run

    def rng(purpose):
        return random.Random(f"{seed} {path.name} {purpose}")

    yield (first := built("defaults", {}))
    if (plain := first.delivery) is None:
        return
    cells = cells_of(path)
    for number, options in enumerate(choices.ONCE_WRONG.get(path.name, [])):
        yield built(f"known{number}", options)
    for number in range(pairs):
        yield built(f"pair{number}", choices.pair_of_options(plain, cells, rng(number)))
    drawn = rng("variants").sample(variants.VARIANTS, len(variants.VARIANTS))
    # Only the findings are compared, and the other sections would double the time.
    skip = [name for name in re.findall(r'<section id="([\w-]+)"', plain.html) if name != "findings"]
    for variant in [each for each in drawn if variants.applies(each, plain)][:changes]:
        changed, options = variants.varied(variant, cells, plain, rng(variant))
        again = f"python benchmarks/audit.py {shlex.quote(str(path))} --seed {seed} --pairs 0 --changes 5  # {variant}"
        shown = command(path, choices.needed(path) | options) if options else again
        yield built(variant, options | {"skip": skip}, shown, changed)._replace(plain=plain)


def _run(name, path, options, shown, cells):
    shown = shown or command(path, options)
    with TemporaryDirectory() as folder:
        if cells is not None:
            path = Path(folder) / path.name.removesuffix(".gz")
            cells.to_csv(path, index=False)
        try:
            return Run(name, shown, deliver(path, options))
        except Exception:
            return Run(name, shown, None, crash=" ".join(traceback.format_exc(limit=-1).split()))
