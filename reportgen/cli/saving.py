"""Write the settings file of `inspect --save`."""

from pathlib import Path

from reportgen.analysis.doubting import doubts_of
from reportgen.analysis.loading import Loaded
from reportgen.analysis.spelling_out import spelled_out
from reportgen.errors import ReportgenError
from reportgen.host.settings_file import as_toml, dataset_of
from reportgen.writing.files import replacing
from reportgen.writing.ownership import is_stamped, stamp


def save_settings(loaded: Loaded, path: Path) -> None:
    settings, comments = spelled_out(loaded, path, doubts_of(loaded))
    content = as_toml(settings, comments).encode()
    # The stamp tells our own unedited file, and only of this table.
    table = str(settings["table"])
    if path.is_file() and not is_stamped(path, table) and path.read_bytes() != content:
        raise ReportgenError(f"{path} has settings that would be lost. Delete it, or give --save another name.")
    with replacing(path, loaded.inputs) as file:
        # A file that could not be built from is not written.
        dataset_of(settings, path)
        file.write(content)
    stamp(path, table)
