"""The command in a report builds the same thing again."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest
from tables import towns

from reportgen import Dataset, analyze

TWO_DATASETS = """
from pathlib import Path
from reportgen import Dataset
from reportgen import hookimpl

@hookimpl
def reportgen_datasets():
    path = Path(__file__).with_name("t.csv")
    return [Dataset("whole", path), Dataset("dry", path, options={"exclude": "rain"})]
"""


@pytest.mark.parametrize(
    ("words", "command"),
    [
        (["./food"], "./food"),
        (["food"], "food"),
        (["./-t.csv", "--title", "Ann's R&D"], './-t.csv --title "Ann\'s R&D"'),
        (["dry", "--plugins-dir", "mine"], "dry --plugins-dir mine"),
        (["dry", "--plugins-dir", "."], "dry --plugins-dir ."),
        (["t.csv", "--plugins-dir", "mine"], "t.csv --plugins-dir mine"),
        (["two.py:dry"], "two.py:dry"),
    ],
)
@pytest.mark.slow
def test_the_command_gives_the_same_result(words, command, cli, saved):
    for name in ("food", "-t.csv", "t.csv", "mine/t.csv"):
        saved(towns().to_csv(index=False), name)
    saved(TWO_DATASETS, "two.py"), saved(TWO_DATASETS, "mine/two.py")
    cli("build", *words, "-o", "first.json")
    first = json.loads(Path("first.json").read_text(encoding="utf-8"))
    assert first["provenance"]["command"] == f"reportgen build {command}"
    cli("build", *shlex.split(command), "-o", "again.json")
    assert json.loads(Path("again.json").read_text(encoding="utf-8")) == first


@pytest.mark.slow
def test_each_dataset_of_a_plugin_file_has_its_own_command(cli, saved):
    saved(towns().to_csv(index=False), "t.csv"), saved(TWO_DATASETS, "two.py")
    cli("build", "two.py", "-f", "json")
    assert '"reportgen build two.py:dry"' in Path("reports/dry.json").read_text(encoding="utf-8")
    assert "Did you mean 'dry'" in cli("build", "two.py:dr", status=1)


def test_a_dataset_made_in_python_has_its_options_spelled_out(saved):
    dataset = Dataset("towns", saved(towns().to_csv(index=False)), options={"scale": "none"})
    assert analyze(dataset).findings.result.provenance.command == "reportgen build table.csv --scale none"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.slow
def test_a_latin_1_name_builds_in_every_format(cli, saved):
    name = os.fsdecode(b"caf\xe9.csv")
    saved(towns().to_csv(index=False), name)
    cli("build", name, "--title", name, "-f", "html,pdf,docx,xlsx,json")
    provenance = json.loads(Path("reports/café.json").read_text(encoding="utf-8"))["provenance"]
    assert provenance["file"] == "café.csv" and provenance["command"].startswith("reportgen build $'caf\\xe9.csv'")
    cli("project", "reports/café.json", name)
