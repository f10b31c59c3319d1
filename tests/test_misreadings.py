"""Sentences that would be true of the fit, and still leave a reader with a false belief about the table."""

import numpy as np
import pandas as pd
import pytest
from series_tables import prices
from survey_tables import households
from tables import factors, words

from reportgen import ReportgenError, analyze
from reportgen.sections.findings.first_figure import first_figure

pytestmark = pytest.mark.slow


def long_tailed(crash):
    """Row 7 breaks the pattern. Row 3 follows it, as far out as `crash`."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1500, 1)) + 0.5 * rng.normal(size=(1500, 4))
    values = np.sinh(np.clip(values, -3.2, 3.2))
    values[3], values[7] = crash, [6, -6, 6, -6]
    return pd.DataFrame(values, columns=list("abcd"), index=[f"Shop {row}" for row in range(1500)])


def test_an_extreme_row_is_named_though_it_has_no_flag():
    table = long_tailed(-25)
    analysis = analyze(table)
    assert "Shop 3" not in [each.label for each in analysis.findings.unusual.worst]
    assert "Shop 3 lies" in words(analysis, "findings")
    standard = (table - table.mean()) / table.std()
    scores = standard @ np.linalg.eigh(table.corr())[1][:, -1]
    text = words(analysis, "unusual")
    assert f"Shop 3 lies {abs(scores.iloc[3]) / scores.std():.1f} standard deviations" in text
    assert "most unusual row" not in text
    assert "Shop" not in words(analyze(table, anonymous=True))


def test_a_flagged_row_is_not_also_called_unflagged():
    table = factors(200, (4,))
    table.iloc[5] = 12
    text = words(analyze(table))
    assert "one unusual row" in text and "standard deviations out" not in text


def test_the_ends_of_a_map_speak_of_answers_and_of_changes():
    assert "walls: mud" in first_figure(analyze(households()).findings).ends
    answers = factors(300, (4, 3)).map(lambda value: "yes" if value > 0 else "no")
    ends = first_figure(analyze(answers).findings).ends
    assert ends[0].startswith("“No” for x") and ends[1].startswith("“Yes” for x")
    returns = analyze(prices(0))
    assert list(first_figure(returns.findings).ends[:2]) == ["Falling overall", "Rising overall"]
    assert "overall level" not in words(returns, "meaning")


def test_tied_patterns_with_long_names_show_both_sides_of_every_set():
    table = factors(200, (4, 4))
    table.iloc[:, [1, 5]] *= -1
    topics = ["harbours", "schools", "pensions", "forests", "tariffs", "prisons", "railways", "vaccines"]
    table.columns = [" ".join(f"{topic}{part}" for part in range(5)) for topic in topics]
    text = words(analyze(table, rotate="none"), "findings")
    assert "differ most over two sets of variables" in text and text.count("4 variables") == 2
    assert "schools0" in text and "prisons0" in text


def test_the_terminal_names_the_labels_only_beside_other_unfitted_columns(cli, saved):
    table = factors(40, (4,)).assign(town=[f"Town {row}" for row in range(40)])
    assert "Labels" not in cli("build", saved(table.to_csv(index=False)))
    table["side"] = ["east", "west"] * 20
    assert "Labels: town. Groups" in cli("build", saved(table.to_csv(index=False), "sides.csv"))


@pytest.mark.parametrize("whole", [True, False])
def test_a_matrix_of_distances_is_refused(whole):
    places = np.random.default_rng(0).normal(size=(8, 2)) * 500
    distances, names = np.linalg.norm(places[:, None] - places, axis=2).round(), [f"Town {each}" for each in "ABCDEFGH"]
    table = pd.DataFrame(distances, names, names).where(np.tri(8, dtype=bool) | whole)
    with pytest.raises(ReportgenError, match="matrix of distances"):
        analyze(table)
    assert len(analyze(table.fillna(1) + np.tri(8, k=-1), missing="impute").variables) == 8
