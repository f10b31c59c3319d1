"""The first page's sentences about rows, in each language and for each kind of variable."""

from itertools import product
from types import SimpleNamespace

import pytest

from reportgen.languages.language import language_named
from reportgen.languages.speech import speaking, speech_in
from reportgen.sections.findings.statements import Statement
from reportgen.wording.templating import environment
from reportgen.wording.words import plain_text

TEA, OIL, RICE = (SimpleNamespace(name=name) for name in ("Tea", "Oil", "Rice"))
EAT = {
    "en": ("eat more", "eat less"),
    "fr": ("consomment plus de", "consomment moins de"),
    "es": ("consumen más", "consumen menos"),
}
NOUNS = {
    "en": (("town", "towns"), ("product", "products")),
    "fr": (("ville", "villes", "f"), ("produit", "produits", "m")),
    "es": (("ciudad", "ciudades", "f"), ("producto", "productos", "m")),
}


def said(code, statement, verbs=None, changed=(), has_answers=False, scale=None):
    speech = speech_in(language_named(code), *NOUNS[code])
    report = SimpleNamespace(
        verbs=verbs,
        changed=changed,
        are_changes=lambda leaders: all(each.name in changed for each in leaders),
        kind=SimpleNamespace(has_answers=has_answers),
        result=SimpleNamespace(variables=lambda: SimpleNamespace(answer_scale=scale)),
    )
    with speaking(speech):
        module = (
            environment()
            .get_template("statements.j2")
            .make_module({"report": report, "variable": speech.variables.one})
        )
        return plain_text(module.statement(statement))


@pytest.mark.parametrize(
    ("code", "listed", "expected"),
    [
        ("en", False, "Towns that eat more Tea tend to eat less Oil and Rice."),
        ("en", True, "Towns that eat more of the first product below tend to eat less of the other two."),
        ("fr", False, "les villes qui consomment plus de Tea consomment moins d’Oil et Rice."),
        ("fr", True, "qui consomment plus du premier produit ci-dessous consomment moins des deux autres."),
        ("es", False, "las ciudades que consumen más Tea consumen menos Oil y Rice."),
        ("es", True, "que consumen más del primer producto de la lista consumen menos de los otros dos."),
    ],
)
def test_a_plugins_verb_joins_what_follows_it(code, listed, expected):
    assert said(code, Statement("against", [TEA], [OIL, RICE], False, listed), EAT[code]).endswith(expected)


@pytest.mark.parametrize("code", EAT)
def test_opposite_findings_never_share_a_sentence(code):
    scale = SimpleNamespace(of_all=True, high_label="Agree", low_label="Disagree")
    kinds = [{}, {"verbs": EAT[code]}, {"has_answers": True}, {"scale": scale}]
    kinds += [{"changed": names} for names in (["Tea"], ["Oil"], ["Tea", "Oil"])]
    cases = [("against", False), ("relative", False), *product(["together", "all", "most", "alone"], [False, True])]
    for kind, listed in product(kinds, [False, True]):
        sentences = {
            said(
                code,
                Statement(form, [TEA], [OIL] * (form in ("against", "relative", "together")), falling, listed),
                **kind,
            )
            for form, falling in cases
        }
        assert len(sentences) == len(cases), sentences
