"""The words of answer scales, each with its rank, and the words of those who gave no answer."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

# A scale that has two poles is ranked around 0. One that rises from nothing starts here, clear of those ranks.
RISING = 100

# From the weakest to the strongest. The empty one is the bare word.
_DEGREES = (
    "slightly|a little|mildly",
    "somewhat|tend to|partly|partially|rather|fairly|more or less",
    "moderately",
    "",
    "mostly|quite",
    "very|highly",
    "strongly|very strongly|extremely|definitely",
    "completely|totally|entirely|fully|absolutely",
)
_MIDDLE = "neutral|neither|undecided|not sure|unsure|uncertain|indifferent"
_POLES = {
    "agree": "disagree",
    "satisfied": "dissatisfied|unsatisfied",
    "likely": "unlikely",
    "important": "unimportant",
    "accurate": "inaccurate",
    "true": "untrue|false",
    "easy": "difficult|hard",
    "happy": "unhappy",
    "comfortable": "uncomfortable",
    "confident": "unconfident",
    "concerned": "unconcerned",
    "interested": "uninterested",
    "familiar": "unfamiliar",
    "useful": "useless",
    "helpful": "unhelpful",
    "effective": "ineffective",
    "acceptable": "unacceptable",
    "positive": "negative",
    "favorable": "unfavorable",
    "favourable": "unfavourable",
    "support": "oppose",
    "approve": "disapprove",
    "like": "dislike",
}
# Each is listed from its low end. Those with two poles have their middle in the middle.
_TWO_POLES = {
    "zustimmung": "stimme überhaupt nicht zu|stimme gar nicht zu|trifft überhaupt nicht zu|trifft gar nicht zu, "
    "stimme nicht zu|trifft nicht zu, stimme eher nicht zu|trifft eher nicht zu, neutral|weder noch|teils teils, "
    "stimme eher zu|trifft eher zu, stimme zu|trifft zu, "
    "stimme voll zu|stimme voll und ganz zu|stimme völlig zu|trifft voll zu|trifft voll und ganz zu|trifft völlig zu",
    "accord": "pas du tout d accord|tout à fait en désaccord, pas d accord|en désaccord, "
    "plutôt pas d accord|plutôt en désaccord, neutre|ni d accord ni pas d accord|ni en accord ni en désaccord, "
    "plutôt d accord, d accord, tout à fait d accord",
    "acuerdo": "totalmente en desacuerdo, muy en desacuerdo, en desacuerdo, "
    "neutral|indiferente|ni de acuerdo ni en desacuerdo, de acuerdo, muy de acuerdo, totalmente de acuerdo",
    "concordância": "discordo totalmente, discordo, discordo parcialmente, "
    "neutro|indiferente|não concordo nem discordo|nem concordo nem discordo, "
    "concordo parcialmente, concordo, concordo totalmente",
}
_RISING = {
    "frequency": "never, almost never|hardly ever|very rarely, rarely|seldom, occasionally|once in a while, "
    "sometimes|some of the time, about half the time, fairly often, often|frequently, very often|very frequently, "
    "usually|most of the time, almost always, always|all the time|all of the time",
    "interval": "never, yearly|once a year, less than monthly, monthly|once a month, weekly|once a week, "
    "several times a week, daily|every day",
    "days": "not at all, several days, more than half the days, nearly every day",
    "amount": "not at all, very little|very slightly, a little|a little bit|slightly, somewhat, "
    "moderately|a moderate amount, quite a bit, a lot|very, very much|a great deal, extremely",
    "quality": "terrible, very poor|very bad, poor|bad, below average, fair|average|neutral|ok|okay|satisfactory, "
    "above average, good, very good, excellent, outstanding",
    "severity": "none|absent, very mild, mild, moderate, severe, very severe, extreme",
    "häufigkeit": "nie, selten, manchmal|gelegentlich, oft|häufig, sehr oft|sehr häufig, immer",
    "fréquence": "jamais, rarement, parfois, souvent, très souvent, toujours",
    "frecuencia": "nunca, casi nunca, rara vez|raramente, a veces|às vezes, a menudo|frecuentemente|frequentemente, "
    "casi siempre, siempre|sempre",
}
_NON_ANSWER = re.compile(
    r"(?:-?\d+ )?(?:(?:i )?(?:don ?t|do not) know|can ?t say|no opinion|refused|refusal|no answer|not answered"
    r"|no response|not applicable|does not apply|prefer not|keine angabe|weiß nicht|ne sai[st] pas|no sabe"
    r"|(?:n ?a|refuse|missing(?: data| values?| unknown)?|dk(?: (?:n ?a|nr|ref\w*|no answer|don ?t know))*)$)"
)


def folded(text: str) -> str:
    """Lower case, with single spaces for all that is no letter or digit."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower()))


def is_non_answer(text: str) -> bool:
    return bool(_NON_ANSWER.match(folded(text)))


def non_answers(labels: Mapping[float, str]) -> list[float]:
    """The codes that are labelled like "Don't know"."""
    # Among FR and IE, DK is Denmark and NA is Namibia.
    abbreviations = [text for text in labels.values() if re.fullmatch("[A-Z]{2}", text)]
    countries = abbreviations if set(abbreviations) - {"DK", "NA", "RF", "NR"} else []
    return [code for code, text in labels.items() if is_non_answer(text) and text not in countries]


@cache
def scales() -> dict[str, dict[str, int]]:
    """For each scale by name, the rank of every folded phrase. Stored results refer to these names and ranks."""
    found = {name: _ranked(steps.split(", "), -(steps.count(", ") // 2)) for name, steps in _TWO_POLES.items()}
    found |= {name: _ranked(steps.split(", "), RISING) for name, steps in _RISING.items()}
    for high, lows in _POLES.items():
        found[high] = _two_poles(high, lows.split("|"))
        found[f"how {high}"] = _from_nothing(high)
    return found


@cache
def phrases() -> frozenset[str]:
    return frozenset(phrase for scale in scales().values() for phrase in scale)


@cache
def vocabulary() -> frozenset[str]:
    """Every word with which a phrase can start. This is much quicker to list than the phrases."""
    lists = ("not", _MIDDLE, *_DEGREES, *_POLES, *_POLES.values(), *_TWO_POLES.values(), *_RISING.values())
    return frozenset(phrase.partition(" ")[0] for phrase in re.split(r"\||, ", "|".join(lists)))


def _ranked(steps: Iterable[str], first: int) -> dict[str, int]:
    return {phrase: rank for rank, step in enumerate(steps, start=first) for phrase in step.split("|")}


def _two_poles(high: str, lows: list[str]) -> dict[str, int]:
    ranks = dict.fromkeys(_MIDDLE.split("|"), 0)
    for low in lows:
        for one, other in ((high, low), (low, high)):
            ranks[f"neither {one} nor {other}"] = ranks[f"neither {one} or {other}"] = 0
    for degree, rank in _ranked(_DEGREES, 1).items():
        for word, signed in ((high, rank), *((low, -rank) for low in lows)):
            ranks[f"{degree} {word}".strip()] = ranks[f"{word} {degree}".strip()] = signed
    return ranks


def _from_nothing(word: str) -> dict[str, int]:
    degrees = _ranked(("not at all", "not", "not very|not so|not too", *_DEGREES), RISING)
    ranks = {f"{degree} {word}".strip(): rank for degree, rank in degrees.items()}
    return {**ranks, f"not {word} at all": RISING, "not at all": RISING}
