"""The works that the steps' templates cite."""

from collections.abc import Iterator, Sequence

from reportgen.result.context import StepTaken

_SOURCES = {"vst": "anders", "clr": "aitchison", "snv": "barnes", "msc": "geladi", "derivative": "savitzky"}


def sources_of(steps: Sequence[StepTaken]) -> Iterator[str]:
    for step in steps:
        if step.name in _SOURCES:
            yield _SOURCES[step.name]
        if step.name == "depth" and step.facts["shared"]:
            yield "anders"
        if step.name == "clr" and step.facts["zeros"]:
            yield "martin"
