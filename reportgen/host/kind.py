"""A kind of data, as a plugin declares it and as the rest of reportgen asks it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

    from reportgen.analysis.diagnostics import Diagnostics
    from reportgen.api import Analysis
    from reportgen.arrays import Floats
    from reportgen.figures.specs import Spec
    from reportgen.host.dataset import Section
    from reportgen.notes import Note
    from reportgen.options import Options
    from reportgen.pca.fit.decomposition import Fit
    from reportgen.preparing.examining import Examined
    from reportgen.preparing.prepare import Prepared
    from reportgen.preparing.steps.step import Step
    from reportgen.result import Result
    from reportgen.sections.findings.told import Finding
    from reportgen.sections.report import Report
    from reportgen.sections.shared.interpretation import Interpretation
    from reportgen.sections.shared.leads import Leads
    from reportgen.sections.shared.sheet import Sheet
    from reportgen.wording.words import Words

Noun = tuple[str, str]


@dataclass(frozen=True)
class Kind:
    """A kind of table that its field analyses in a way of its own. Return it from `reportgen_kinds()`.

    Attributes:
        name: What `--kind` calls it.
        description: What such a table holds, to follow "The table was analysed as".
        recognise: Says whether a table is of this kind. It gets the first rows of the measurements, as a pandas
            DataFrame indexed by the rows' labels. Without it, the kind must be asked for.
        options: Defaults for the options of `analyze()`, but for those of reading. A dataset's and the user's win.
        rows: What the prose calls one row and several.
        variables: What the prose calls one variable and several.
        sections: Gives a `Section`, several or None, for an `Analysis` of this kind.
    """

    name: str
    description: str
    _: KW_ONLY
    recognise: Callable[[DataFrame], bool] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    rows: Noun | None = None
    variables: Noun | None = None
    sections: Callable[[Analysis], Iterable[Section] | Section | None] | None = None


@dataclass(frozen=True)
class Evidence:
    """Evidence that is not `strong` leaves the analysis plain, and only names the option.

    `facts` are for the kind's `words.j2`. As in a Note, only `reason` and `setting` may be keywords of ours.
    """

    strong: bool
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class FullKind:
    """Every place at which a kind can differ from a plain table. The bundled kinds fill these in; none is public."""

    name: str
    description: str
    rows: Noun | None = None
    variables: Noun | None = None

    # Preparing. `defaults` are the options that the field's expert would give, and `steps` go before any transform.
    recognise: Callable[[Examined, Options], Evidence | None] | None = None
    defaults: Callable[[Examined, Options], Mapping[str, Any]] | None = None
    notes: Callable[[Examined, Prepared, Options], list[Note]] | None = None
    nouns: Callable[[Mapping[str, Any], Prepared], tuple[Noun | None, Noun | None]] | None = None
    steps: Sequence[type[Step]] = ()
    # A category of yes and no is fitted as one variable, and findings speak of answers.
    has_answers: bool = False
    # Without a column for the time, the rows follow each other in the order of the file.
    in_time: bool = False
    # It judges the scales that --item and --reversed declare.
    has_scales: bool = False

    # Fitting: a factor for each variable's divisor, given the means; votes on each component's sign, given the
    # weights; and how many of the counted components to keep for a rotation, which such a kind has as a rule.
    scale_factors: Callable[[Prepared, Floats], tuple[float, ...]] | None = None
    sign_votes: Callable[[Prepared, Floats], Floats] | None = None
    count_for_rotation: Callable[[Fit, int], int] | None = None
    # These fill `Result.of_kind`, which an anonymous result keeps, and `Individuals.of_kind`, which it lacks.
    measure: Callable[[Diagnostics], Any] | None = None
    measure_rows: Callable[[Diagnostics], Any] | None = None

    # Reporting. All variables share one unit, so weights say more than correlations; and they are too many to list.
    by_weight: bool = False
    many_variables: bool = False
    # A component that is nearly a category is told alone, though it is tied with its neighbour.
    categories_part_ties: bool = False
    # What stands for a vector over the variables, if not single variables.
    bands: Callable[[Result, Floats, Words], Leads] | None = None
    # `claims` gives `report.own`. The readings are facts for the macros of `words.j2`, or None for the usual wording.
    claims: Callable[[Report], Any] | None = None
    read: Callable[[Report, Interpretation], Any] | None = None
    read_finding: Callable[[Report, Finding], Any] | None = None
    # The captions at the low and the high end of a component that goes by weight.
    ends: Callable[[Report, int], tuple[str, str]] | None = None
    # The first page's figure in place of the map, which the macro `picture` of `words.j2` titles and explains.
    picture: Callable[[Report], Spec | None] | None = None
    meaning_figures: Callable[[Report], Mapping[str, Spec]] | None = None
    # Each of its own sections, to the shared one that it follows; and the shared ones that give way.
    sections: Mapping[str, str] = field(default_factory=dict)
    replaces: Sequence[str] = ()
    sheets: Callable[[Report, int], Iterable[Sheet]] | None = None
    stored: Callable[[Report], Mapping[str, Any]] | None = None


PLAIN = FullKind(name="plain", description="measurements, fitted as they stand")
