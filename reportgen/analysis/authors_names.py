"""The names that the author gives to components."""

from collections import Counter

from reportgen.analysis.model import Model
from reportgen.errors import UsageError, did_you_mean, quoted
from reportgen.reading.names import tidy
from reportgen.result.fitted import component_name

# A name must fit along an axis, and head a column of numbers.
_LONGEST = 50


def given_names(model: Model) -> dict[str, str]:
    """From PC1, RC1 and so on to the author's names."""
    names = {key.upper(): tidy(text) for key, text in model.options.name}
    if not names:
        return names
    keys = [*map(component_name, range(model.fit.rank)), *model.rotated_columns]
    for key, name in names.items():
        if key not in keys:
            raise UsageError(f"--name: there is no component {quoted(key)}. {did_you_mean(key, keys)}")
        if len(name) > _LONGEST:
            raise UsageError(f"--name {key}: a name has at most {_LONGEST} characters. Say more with --note meaning.")
    name, uses = Counter(names.get(key, key) for key in keys).most_common(1)[0]
    if uses > 1:
        raise UsageError(f"--name: two components would be called {quoted(name)}.")
    return names
