"""Commands that we print give a shell back the words that went in."""

import os
import random
import shutil
import subprocess
import sys

import pytest

from reportgen.shell import command_line, readable


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="asks bash")
def test_bash_reads_back_any_word(tmp_path):
    chance = random.Random(0)
    alphabet = [*"ab1 '\"$`\\!%*?~#&|;<>(){}[],=@^\né", os.fsdecode(b"\xe9")]
    words = ["".join(chance.choices(alphabet, k=chance.randrange(5))) for _ in range(500)]
    command = command_line(["printf", "%s\\0", *words])
    printed = subprocess.run(["bash", "-c", command.encode()], cwd=tmp_path, capture_output=True, check=True).stdout
    assert printed.split(b"\0")[:-1] == [os.fsencode(word) for word in words]


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_ordinary_words_suit_every_shell(platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line(["build", "Ann's R&D.csv", "--log", "*"]) == 'build "Ann\'s R&D.csv" --log "*"'


@pytest.mark.parametrize(
    ("word", "quoted"),
    [("$5", '"$5"'), ('6" & up', '"6"" & up"'), ("%PATH% x", '^%"PATH"^%" x"'), ("a\\b\\", '"a\\b\\\\"')],
)
def test_awkward_words_for_cmd(word, quoted, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line([word]) == quoted


def test_stray_bytes_are_read_as_latin_1():
    assert readable(b"caf\xe9 \xc3\xa9".decode(errors="surrogateescape")) == "café é"
