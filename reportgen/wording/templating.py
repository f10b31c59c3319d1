"""The Jinja environment: our templates, under the user's own if there are any."""

import base64
import mimetypes
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from traceback import extract_tb
from typing import Any, NoReturn

import jinja2
from jinja2.bccache import Bucket
from jinja2.debug import rewrite_traceback_stack
from markupsafe import Markup
from platformdirs import user_cache_path

from reportgen import resources
from reportgen.errors import ReportgenError
from reportgen.figures import palette, scheme
from reportgen.languages import speech
from reportgen.languages.language import Language
from reportgen.notes import Note
from reportgen.wording import formatting

_USUALLY_LISTED = 12
_FILTERS = (
    "fixed",
    "number",
    "compact",
    "cell",
    "percent",
    "p_value",
    "spelled",
    "counted",
    "quoted",
    "named",
    "names",
    "naming",
    "series",
    "article",
    "breakable",
    "upper_first",
    "paragraphs",
    "without_remedies",
)


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Our templates as bytecode, which Jinja checks against their source. Compiling them takes longer than a PCA."""

    def __init__(self) -> None:
        # Bytecode also depends on how this file sets Jinja up, which may change within a version.
        release = f"{resources.VERSION}-{jinja2.__version__}-{zlib.crc32(Path(__file__).read_bytes()):08x}"
        super().__init__(str(user_cache_path("reportgen") / "templates" / release))

    def load_bytecode(self, bucket: Bucket) -> None:
        # Jinja unpickles the start of the file, which fails in many ways if it is damaged. It is then compiled again.
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        # A home that cannot be written to only costs time.
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


def environment(overrides: Path | None = None) -> jinja2.Environment:
    """A template in `overrides` replaces ours of the same name, which it can extend as `default/NAME`."""
    return _environment(overrides, speech.current().language)


@lru_cache
def _environment(overrides: Path | None, language: Language) -> jinja2.Environment:
    """One for each language, since Jinja keeps the values that a template sets."""
    if overrides and not overrides.is_dir():
        raise ReportgenError(f"--templates: {overrides} is not a folder.")
    folders = [folder for folder in (overrides, resources.TEMPLATES) if folder]
    # A kind keeps its words and its sections in its own folder.
    of_kinds = {
        "kinds": jinja2.FileSystemLoader(resources.KINDS),
        "sections": jinja2.FileSystemLoader(sorted(path.parent for path in resources.KINDS.glob("*/words.j2"))),
    }
    ours = jinja2.ChoiceLoader([jinja2.FileSystemLoader(resources.TEMPLATES), jinja2.PrefixLoader(of_kinds)])
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(folders), ours, jinja2.PrefixLoader({"default": ours})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
        optimized=False,
        extensions=["jinja2.ext.i18n"],
        bytecode_cache=None if overrides else _CompiledTemplates(),
    )

    made.policies["ext.i18n.trimmed"] = True
    # `trans` then hands the slots to these functions, which let a translation agree with its nouns.
    vars(made)["newstyle_gettext"] = True
    made.globals.update({name: getattr(speech, name) for name in ("gettext", "ngettext", "pgettext", "npgettext")})

    def find(name: str) -> Path:
        for folder in folders:
            if (path := folder.joinpath(*jinja2.loaders.split_template_path(name))).is_file():
                return path
        raise jinja2.TemplateNotFound(name)

    def embed(name: str) -> str:
        kind = {".woff2": "font/woff2", ".ttf": "font/ttf"}.get(Path(name).suffix) or mimetypes.guess_type(name)[0]
        return f"data:{kind};base64,{base64.b64encode(find(name).read_bytes()).decode()}"

    made.filters.update({name: _at_every_use(getattr(formatting, name)) for name in _FILTERS})
    made.filters.update(tint=scheme.tint, shown=scheme.shown, recoloured=scheme.recoloured)
    made.tests["a_date"] = formatting.is_date
    made.tests["longer_than"] = lambda text, characters: len(text) > characters

    def words_of(*choices: str) -> Any:
        return made.select_template(choices).module

    def step_words(name: str) -> Any:
        return words_of(f"steps/{name}.j2", "steps/plugin.j2")

    def kind_words(name: str) -> Any:
        return words_of(f"kinds/{name}/words.j2", "plugin_kind.j2")

    def worded(words: Any, macro: str, *arguments: object) -> Markup:
        return Markup(getattr(words, macro)(*arguments).strip())

    def note_text(note: Note, most: int = _USUALLY_LISTED) -> Markup:
        return worded(words_of(f"notes/{note.topic}.j2"), note.kind, note.facts, most)

    def hue(role: str) -> str:
        colour = scheme.shown({"accent": palette.POSITIVE, "opposite": palette.NEGATIVE}[role])
        return str(vars(words_of("words/figures.j2"))["hues"][scheme.hue_of(colour)])

    made.globals.update(
        hue=hue,
        language=language,
        note_text=note_text,
        step_words=step_words,
        step_text=lambda name, facts, report: worded(step_words(name), "describe", facts, report),
        kind_text=lambda kind, *arguments: worded(kind_words(kind), *arguments),
        kind_has=lambda kind, macro: hasattr(kind_words(kind), macro),
        unknown=_unknown,
        embed=embed,
        verbatim=lambda name: Markup(find(name).read_text("utf-8")),
        palette=palette,
        zip=zip,
    )
    return made


@contextmanager
def explained(overrides: Path | None) -> Iterator[None]:
    """Name the file and line of a mistake in the user's templates."""
    try:
        yield
    except (ReportgenError, MemoryError):
        raise
    except Exception as error:
        if overrides is None:
            raise
        # Only `render` does this by itself: it turns lines of compiled code into those of the template.
        stack = extract_tb(rewrite_traceback_stack().__traceback__)
        frames = [frame for frame in stack if Path(frame.filename).is_relative_to(overrides)]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else overrides
        hint = " To extend one of ours, prefix its name with default/." if isinstance(error, RecursionError) else ""
        raise ReportgenError(f"Template {place}: {type(error).__name__}: {error}.{hint}") from error


def _unknown(case: object) -> NoReturn:
    """For the last branch of a template's choice, so that a new case cannot render as nothing."""
    raise LookupError(f"The template has no wording for {case!r}")


def _at_every_use(function: Callable[..., object]) -> Callable[..., object]:
    """Jinja would work out `1|percent` once, as it compiles, in whichever language came first."""
    return jinja2.pass_context(lambda _, *arguments, **keywords: function(*arguments, **keywords))
