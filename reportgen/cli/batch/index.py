"""The page that links the reports of one batch."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from reportgen.cli.batch.jobs import Outcome
from reportgen.cli.batch.planning import INDEX
from reportgen.shell import readable
from reportgen.wording.templating import environment
from reportgen.writing.files import replacing
from reportgen.writing.ownership import is_our_page, require_ours, sealed


def write_index(outcomes: Sequence[Outcome], folder: Path, inputs: Sequence[Path]) -> Path:
    """The index may be shared, so it names failed sources without their folders, and quotes no error."""
    target = folder / f"{INDEX}.html"
    page = (
        environment()
        .get_template("index.html.j2")
        .render(
            built=[outcome for outcome in outcomes if outcome.written],
            failed=[Path(outcome.name).name for outcome in outcomes if outcome.errors and not outcome.written],
            skipped=[outcome.name for outcome in outcomes if outcome.skipped],
            link=lambda path: quote(os.fsencode(path.name)),
        )
    )
    require_ours(target, inputs, is_our_page)
    with replacing(target, inputs) as file:
        file.write(sealed(readable(page)).encode())
    return target
