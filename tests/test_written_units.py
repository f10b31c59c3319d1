"""New rows must be in the units of the fitted ones."""

import pytest
from numpy.testing import assert_allclose
from tables import factors

from reportgen import ReportgenError, analyze, project

TABLE = (factors(30, (3,)) + 9).round(2)


def written(*spellings):
    return TABLE.assign(x0=[spellings[row % len(spellings)].format(value) for row, value in enumerate(TABLE.x0)])


@pytest.mark.parametrize("anonymous", [False, True])
@pytest.mark.slow
def test_a_stored_result_stops_at_another_unit(anonymous, tmp_path):
    result = analyze(written("{} kg"), anonymous=anonymous).save(tmp_path / "r.json")
    with pytest.raises(ReportgenError, match="'x0' was fitted in 'kg', but new rows give it in 'lb'"):
        project(result, written("{} lb"))


@pytest.mark.parametrize(
    ("fitted", "new"),
    [("${}", ["€{}"]), ("{} min", ["{} h"]), ("{} kg", ["{} kg", "{} g"]), ("{}", ["{} kg", "{} lb"])],
)
def test_other_and_mixed_units_stop(fitted, new):
    with pytest.raises(ReportgenError, match="Convert them"):
        analyze(written(fitted)).project(written(*new))


@pytest.mark.parametrize(("fitted", "new"), [("{} lb", "{} lbs"), ("€{}", "{} EUR"), ("{} kg", "{}"), ("{}", "{} kg")])
def test_another_spelling_or_none_is_no_other_unit(fitted, new):
    analysis = analyze(written(fitted))
    assert_allclose(analysis.project(written(new)), analysis.scores, atol=1e-9)


def test_a_column_that_was_not_fitted_may_have_any_unit():
    analysis = analyze(written("{} kg"), exclude="x0")
    assert_allclose(analysis.project(written("{} lb", "{} g")), analysis.scores, atol=1e-9)


def test_the_values_of_a_long_table_have_a_unit():
    def long(unit):
        rows = TABLE.assign(shop=[f"shop {row}" for row in range(30)]).melt("shop")
        return rows.assign(value=[f"{value} {unit}" for value in rows.value])

    with pytest.raises(ReportgenError, match="'value' was fitted in 'kg'"):
        analyze(long("kg"), label="shop", pivot=("variable", "value")).project(long("lb"))
