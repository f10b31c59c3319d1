"""The claims that several sections share. Templates know this as `report`."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from reportgen.languages.language import ENGLISH, Language
from reportgen.languages.speech import speech_in
from reportgen.options import Length
from reportgen.pca.count.classroom_rules import Adequacy, Rules, classroom_rules
from reportgen.pca.resampling.units import UnitKind
from reportgen.result import Result
from reportgen.result.categories import Supplementary
from reportgen.result.context import Account
from reportgen.sections.clusters import Clusters, clusters_of
from reportgen.sections.contents import Contents
from reportgen.sections.correlations import Correlations, correlations_of
from reportgen.sections.findings.told import Finding, finding_of
from reportgen.sections.robustness import Robustness, robustness_of
from reportgen.sections.shared.curves import axis_of
from reportgen.sections.shared.estimates import departure_of_scores
from reportgen.sections.shared.groups import MOST_GROUPS, Group, groups_of, supplementary_of
from reportgen.sections.shared.interpretation import Interpretation, interpretations_of
from reportgen.sections.shared.leads import Leads, leads_of
from reportgen.sections.shared.links import Leader
from reportgen.sections.shared.plotted import Plotted, plotted_of
from reportgen.sections.shared.rotation import Rotation, rotation_of
from reportgen.sections.shared.variables import Loadings, Variable, loadings_of, summaries_of, summarised
from reportgen.sections.shared.verdicts import Verdict, verdicts_of
from reportgen.sections.unusual import Unusual, unusual_of
from reportgen.wording.words import Words

# The share that textbooks most often aim for.
_USUAL_TARGET = 0.9
_NEARLY_ALL = 0.9
# With fewer rows for each variable, or more imputed cells, resampled ranges cover the truth less often than 95%.
_ROWS_PER_VARIABLE = 2
_HARMLESS_GAPS = 0.03
# Where each component needs a figure or a table of its own, so many fit on a page with their text.
_MOST_CURVES, _MOST_TABLES = 4, 2


class Sampling(NamedTuple):
    """How many rows each approximate step used. `intervals` is False where ranges show stability only."""

    resamples: int
    resampled_rows: int
    drawn: UnitKind
    refitted: bool
    intervals: bool
    many_gaps: bool
    held_rows: int


class Report:
    """Each claim is worked out when first needed. docs/reports.md lists the attributes that stay stable."""

    def __init__(self, result: Result, templates: Path | None = None, language: Language = ENGLISH) -> None:
        about, components, spectrum = result.about, result.components, result.spectrum
        self.result, self.kind = result, result.kind
        self.templates = templates
        self.title, self.author, self.name = about.title, about.author, about.name
        self.introduction, self.source = about.introduction, about.source
        self.speech = speech_in(language, about.row_noun, about.variable_noun)
        self.row_noun, self.variable_noun = self.speech.rows, self.speech.variables
        self.verbs = about.verbs
        self.rows, self.variables = result.rows, len(components.weights)
        self.recommended, self.kept = spectrum.recommended, components.kept
        self.settings, self.provenance, self.gaps = result.settings, result.provenance, result.gaps
        self.components, self.spectrum, self.count = components, spectrum, spectrum.count
        self.dependence = result.dependence
        self.target = result.settings.variance or _USUAL_TARGET

    @property
    def length(self) -> Length:
        return self.settings.length

    @cached_property
    def contents(self) -> Contents:
        return Contents(self)

    def words(self, topic: str) -> Words:
        """The words in `templates/words/TOPIC.j2`."""
        return Words(f"words/{topic}", self.templates, self.speech)

    def reading(self, theme: Interpretation) -> object | None:
        """How the table's kind reads this component, if it has a way of its own."""
        if self.kind.read and (key := tuple(theme.names)) not in self._readings:
            self._readings[key] = self.kind.read(self, theme)
        return self._readings.get(tuple(theme.names))

    @cached_property
    def _readings(self) -> dict[tuple[str, ...], object | None]:
        return {}

    def finding_reading(self, finding: Finding) -> object | None:
        """Likewise, of a kind that reads it only on the first page."""
        return self.kind.read_finding(self, finding) if self.kind.read_finding else None

    def leads(self, component: int) -> Leads:
        """The variables or bands that weigh most in this component."""
        return leads_of(self.result, self.components.weights[:, component], self.words("figures"))

    @cached_property
    def own(self) -> Any:
        """The claims of the table's kind."""
        return self.kind.claims(self) if self.kind.claims else None

    @property
    def has_structure(self) -> bool:
        """Whether anything stands out from chance, if only once the variables are standardised."""
        return bool(self.count.recommended or self.spectrum.count_if_standardised)

    @property
    def worth_less(self) -> bool:
        """Whether the rows are worth so much less than their number that a reader must be told."""
        return self.dependence.worth < _NEARLY_ALL * self.rows

    @property
    def account(self) -> Account:
        return self.result.account()

    @property
    def adequacy(self) -> Adequacy | None:
        return self.result.adequacy()

    @cached_property
    def rules(self) -> Rules:
        return classroom_rules(self.spectrum.shares, self.variables, self.target)

    @cached_property
    def summaries(self) -> list[Variable]:
        return summaries_of(self.result, summarised(self.result))

    @cached_property
    def loadings(self) -> Loadings:
        return loadings_of(self.result, summarised(self.result))

    @property
    def departure_of_scores(self) -> tuple[str, float] | None:
        return departure_of_scores(self.result)

    @cached_property
    def correlations(self) -> Correlations:
        return correlations_of(self.result, self.contents.length_of("correlations") == "full")

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return verdicts_of(self.result, self.rotation)

    @cached_property
    def themes(self) -> list[Interpretation]:
        return interpretations_of(self.result, self.verdicts, self.groups, self.rotation)

    @cached_property
    def evidenced(self) -> list[Interpretation]:
        """The themes whose loadings are shown. Those of a tied or tentative one would invite reading into noise."""
        if self.contents.length_of("meaning") == "full":
            return self.themes
        # A band means nothing without its curve.
        if self.kind.bands:
            return self.themes[:_MOST_CURVES]
        # The weights of ordered variables, such as maturities, are drawn as curves.
        if self.contents.section("over_time") and axis_of(self.result):
            return []
        firm = [each for each in self.themes if all(verdict.grade == "firm" for verdict in each.components)]
        return firm[:_MOST_TABLES] if self.kind.by_weight else firm

    @cached_property
    def rotation(self) -> Rotation | None:
        return rotation_of(self.result)

    @cached_property
    def changed(self) -> frozenset[str]:
        """The variables that were analysed as changes, of which "higher" would wrongly suggest the level."""
        lists = [step.facts.get(way, ()) for step in self.settings.steps for way in ("changes", "returns")]
        return frozenset(name for names in lists for name in names)

    def are_changes(self, leaders: Sequence[Leader]) -> bool:
        return bool(self.changed) and all(leader.name in self.changed for leader in leaders)

    @cached_property
    def findings(self) -> list[Finding]:
        return [finding_of(self.result, theme) for theme in self.themes]

    @cached_property
    def groups(self) -> list[Group]:
        return groups_of(self.result)

    @cached_property
    def supplementary(self) -> list[Supplementary]:
        return supplementary_of(self.result)

    @cached_property
    def clustering(self) -> Clusters | None:
        return clusters_of(self.result, self.words("figures"))

    @cached_property
    def unusual(self) -> Unusual:
        return unusual_of(self.result, self.words("figures"))

    @cached_property
    def robustness(self) -> list[Robustness]:
        return robustness_of(self.result, self.verdicts, self.themes)

    @cached_property
    def plotted(self) -> Plotted:
        groups = self.groups[:MOST_GROUPS]
        if self.clustering:
            groups.append(self.clustering.group)
        return plotted_of(self.result, groups, self.themes, self.words("figures"))

    @cached_property
    def sampling(self) -> Sampling | None:
        if (stability := self.result.stability()) is None or (resamples := stability.resamples) is None:
            return None
        many_gaps = self.gaps is not None and self.gaps.share > _HARMLESS_GAPS
        enough_rows = self.dependence.worth >= _ROWS_PER_VARIABLE * self.variables
        return Sampling(
            resamples=len(resamples.shares),
            resampled_rows=resamples.rows,
            drawn=resamples.drawn,
            refitted=resamples.refitted,
            intervals=resamples.refitted and enough_rows and not many_gaps,
            many_gaps=many_gaps,
            held_rows=stability.held_rows,
        )
