"""The release's version and the folders that ship with it."""

from pathlib import Path

VERSION = "0.1.0"

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
PLUGINS = _ROOT / "plugins"
FONTS = TEMPLATES / "fonts"
KINDS = Path(__file__).parent / "kinds"
