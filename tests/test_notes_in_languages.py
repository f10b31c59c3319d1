"""Which words of the notes follow the reader's language, and which stay English."""

from gettext import NullTranslations
from types import SimpleNamespace

from reportgen.doubts import column_doubt
from reportgen.languages.language import Language
from reportgen.languages.speech import speaking, speech_in
from reportgen.notes import Note
from reportgen.wording.formatting import without_remedies
from reportgen.wording.questions import worded
from reportgen.wording.templating import environment
from reportgen.wording.words import DOUBTS, Words


class Marking(NullTranslations):
    def gettext(self, message):
        return f"[{message}]"


MARKED = speech_in(Language(code="xx", messages=Marking()))


def test_a_doubt_is_stored_in_english_and_shown_in_the_readers_language():
    doubt = column_doubt("Age", "exclude", "score", shown=["Age"])
    with speaking(MARKED):
        assert worded(doubt).question == "Should Age be left out of the fit?"
        assert DOUBTS("question", doubt) == "[Should Age be left out of the fit?]"


def test_a_plugins_description_stands_only_in_an_english_sentence():
    report = SimpleNamespace(
        settings=SimpleNamespace(kind="ballots", kind_told=True), kind=SimpleNamespace(description="ranked votes")
    )
    assert Words("plugin_kind")("summary", {}, report) == "The table was analysed as ranked votes."
    translated = Words("plugin_kind", speech=MARKED)("summary", {}, report)
    assert "ballots" in translated and "ranked votes" not in translated


def test_an_option_is_marked_as_english_and_goes_with_its_remedy():
    with speaking(MARKED):
        note = environment().globals["note_text"](Note("dominant", name="Area", share=0.9))
    assert '<bdi lang="en">--scale standard</bdi>' in note
    assert without_remedies(note).strip().endswith("dominates the result.]")
