"""What the table is, and how the result was asked for."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from reportgen.figures.specs import Drawing
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.options import KeyedTexts, Length, PageSize, Rotate, Scale, command_line

KeptBy = Literal["recommended", "components", "variance"]


class About(NamedTuple):
    """A noun is a singular and a plural. `columns` names every column of the prepared table, fitted or not.

    `verbs` are a plugin's words for what rows with a high value do, and rows with a low one.
    """

    title: str
    author: str
    name: str
    introduction: str
    source: str
    row_noun: tuple[str, str]
    variable_noun: tuple[str, str]
    verbs: tuple[str, str] | None
    columns: Sequence[str]


class StepTaken(NamedTuple):
    """A transform, and the facts with which `templates/steps/NAME.j2` words it, and the works that it cites."""

    name: str
    facts: Mapping[str, Any]
    citations: Sequence[str]


@frozen
class Settings:
    """The options that shaped the result. `rescaled` says that a step took variables out of their own units.

    `kind_told` says that the kind was given and not recognised. `kind_facts` are the evidence for it or, if it is
    plain, for the kind that the table is `perhaps` of.
    """

    kind: str
    kind_told: bool
    kind_facts: Mapping[str, Any]
    perhaps: str | None
    scale: Scale
    center: bool
    whiten: bool
    steps: Sequence[StepTaken]
    rescaled: bool
    of_changes: bool
    weight: str | None
    kept_by: KeptBy
    variance: float | None
    rotate: Rotate | None
    clusters: int | str | None
    notes: KeyedTexts
    skipped: Sequence[str]
    anonymous: bool
    length: Length
    page_size: PageSize
    figure_width: int


@frozen
class Provenance:
    """What a reader needs to repeat the analysis. Files are named without their folders.

    `source` is the command's words for the table, and `options` are those that the user gave. `withheld` says that
    some of them are left out.
    """

    source: Sequence[str]
    options: Mapping[str, Any]
    withheld: bool
    from_python: bool
    file: str
    sha256: str
    seed: int
    versions: Mapping[str, str]

    @property
    def command(self) -> str:
        return command_line(self.source, self.options)


class AddedSection(NamedTuple):
    """A plugin's section. `abridged` says that its table had more rows or columns than these."""

    title: str
    text: str
    figure: Drawing | None
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[float | str]]
    abridged: bool


class Dependence(NamedTuple):
    """What the tests allowed for. `worth` is how many independent rows of equal weight would say as much.

    `serial` rows follow each other by the `time` columns or, if there are none, in the order of the file. `subject`
    is the column by which rows repeat. `copies` says that some rows are copies of others. `wandering` has the
    positions of the variables that were fitted as levels although they wander in time.
    """

    serial: bool
    time: Sequence[str]
    subject: str | None
    copies: bool
    weighted: bool
    worth: float
    wandering: Sequence[int]

    @property
    def linked(self) -> bool:
        """Whether rows depend on each other, as opposed to merely differing in weight."""
        return self.serial or self.subject is not None or self.copies


class Columns(NamedTuple):
    """The columns that have one role for one reason."""

    role: str
    reason: str
    names: Sequence[str]


class Account(NamedTuple):
    columns: Sequence[Columns]
    steps: Sequence[Note]
    dropped: Sequence[Note]
    cautions: Sequence[Note]

    def named(self, role: str, but: str = "") -> list[str]:
        """The columns with this role, short of those that hold neither a name nor a value, and of the reason `but`.

        The rarest reasons come first, so that a list cut short does not hide one identifier behind 500 constants.
        """
        kinds = [each for each in self.columns if each.role == role and each.reason not in ("blank", but)]
        return [name for each in sorted(kinds, key=lambda each: len(each.names)) for name in each.names]
