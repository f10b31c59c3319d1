"""What the names of columns, and the look of their texts, suggest. `words.txt` gives each known word a sense."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from reportgen.name_words import any_word

_LETTERS = re.compile(r"[^\W\d_]+")
# A known word that is shorter than this turns up inside other words by chance, short of these endings.
_LEAST_INNER_LETTERS = 4
_SHORT_ENDINGS = ("id", "nr", "yr", "num", "seq", "sic", "day", "sex", "grp", "wid")
_SHORT_PARTS = ("id", "no", "nr", "yr", "mo", "dy", "wk", "cd", "of", "hh", "wt")
# Longer runs of letters are sequences or sentences, and no compounds.
_MOST_LETTERS = 30
# What stands before one of these says what a column holds: "type of stone", "visits per year".
_LINKS = ("of", "de", "di", "du", "per", "to", "since", "until", "at", "in", "on", "by", "with", "for", "from")
_COUNTING = ("n", "no", "nb", "nr", "num", "number", "years", "yrs", "months", "weeks", "days", "hours", "hrs")
_RATES = frozenset(["per", "since", "until", "this", "last", "each"])
OF_TIME = frozenset(["year", "date", "calendar", "occasion"])
OF_SUBJECTS = frozenset(["identifier", "subject", "unit"])
# As a whole name, these are as often a test of coding, an element or a heart rate.
_SENSES_ALONE = {"code": "serial", **dict.fromkeys(["cd", "dy", "mo", "fy", "pk", "tp"], "plain")}


def read_lines(file: str) -> list[list[str]]:
    """The words on each line of a file of this package, short of its comments."""
    lines = Path(__file__).with_name(file).read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


_SENSES = dict.fromkeys(_LINKS, "plain") | {word: sense for sense, *words in read_lines("words.txt") for word in words}


class Name(NamedTuple):
    """What a name says of its numbers: the sense of its main word, and those of its other words.

    `guessed` says that the main word was cut from letters that are otherwise unknown, as "site" is from "andesite".
    """

    words: list[str]
    sense: str | None
    besides: frozenset[str]
    guessed: bool

    @property
    def senses(self) -> frozenset[str | None]:
        return self.besides | {self.sense}


def read_name(name: str) -> Name:
    """Capitals are ignored, so that `StoreID`, `storeid` and `STORE_ID` are read alike."""
    runs = [_split(run) for run in _LETTERS.findall(name.replace("#", " no ").replace("%", " percent ").lower())]
    words = [word for run in runs for word in run] or [""]
    end = len(words) - (len(words) > 1 and sense_of(words[-1]) == "tail")
    link = next((place for place, word in enumerate(words[1:-1], 1) if word in _LINKS and words[-1] != "id"), end)
    main = 0 if sense_of(words[link - 1]) in (None, "plain") and sense_of(words[0]) == "identifier" else link - 1
    word, sense = words[main], sense_of(words[main])
    # "Number of shops" and "shops number", but not "shop number".
    follows_plural = main > 0 and words[main - 1].endswith("s") and sense_of(words[main - 1]) == "quantity"
    is_count = (len(words) > 1 and words[0] in _COUNTING) or (word in _COUNTING and (link < end or follows_plural))
    # "10 Yr" is a span of time, where "Yr 10" may be a point in it.
    is_span = len(words) == 1 and sense in OF_TIME and re.match(r"\d+\D*$", name)
    if is_span or (is_count and sense != "identifier") or _RATES.intersection(words[1:-1]):
        sense = "quantity"
    elif len(words) == 1:
        sense = _SENSES_ALONE.get(word, sense)
    # "Week of purchase" says when, whatever it was that happened.
    is_dated = sense in ("year", "calendar") and words[link : link + 1] in (["of"], ["de"])
    besides = frozenset(filter(None, map(sense_of, words[:main] + words[main + 1 : link if is_dated else None])))
    # Codeine is no code.
    if sense == "identifier" and any(len(run) > 1 and run[0] == word and sense_of(run[-1]) is None for run in runs):
        return Name(words, "serial", besides, guessed=True)
    guessed = any(len(run) > 1 and run[-1] == word and sense_of(run[0]) is None for run in runs)
    if guessed and sense in ("class", "trait") and len(word) > _LEAST_INNER_LETTERS:
        # Such a word seldom ends another by chance, unless the name is foreign throughout: "Triturus cristatus".
        is_foreign = not besides and len(runs) > 1 and len(words[0]) > _LEAST_INNER_LETTERS
        return Name(words, None if is_foreign else sense, besides, guessed=False)
    return Name(words, sense, besides, guessed)


def has_telling_word(name: str) -> bool:
    runs = _LETTERS.findall(name.lower())
    return any(run.endswith("id") or _SENSES.get(run, "plain") not in ("plain", "quantity", "tail") for run in runs)


def sense_of(word: str) -> str | None:
    """A plural counts what its singular names."""
    is_plural = len(word) > 3 and word.endswith("s") and word[:-1] in _SENSES
    return _SENSES.get(word, "quantity" if is_plural else None)


@lru_cache(maxsize=4096)
def _split(run: str) -> tuple[str, ...]:
    """The known words in a run of letters: all of it, or else its end or its start."""
    if not 2 < len(run) <= _MOST_LETTERS:
        return (run,)
    if words := _known_words(run):
        return words
    for cut in range(1, len(run) - 1):
        end = run[cut:]
        if (len(end) >= _LEAST_INNER_LETTERS or end in _SHORT_ENDINGS or not end.isascii()) and sense_of(end):
            return (*_split(run[:cut]), end)
    # "idstud", but not "ideal", "idiom", "idle" or "idols".
    if re.match("id[^aeilo]", run):
        return ("id", run[2:])
    cuts = range(len(run) - 2, _LEAST_INNER_LETTERS - 1, -1)
    return next(((run[:cut], run[cut:]) for cut in cuts if run[:cut] in _SENSES), (run,))


def _known_words(run: str) -> tuple[str, ...]:
    if (len(run) > 2 or run in _SHORT_PARTS) and sense_of(run):
        return (run,)
    for cut in range(len(run) - 2, 1, -1):
        if (cut > 2 or run[:cut] in _SHORT_PARTS) and sense_of(run[:cut]) and (rest := _known_words(run[cut:])):
            return (run[:cut], *rest)
    return ()


# The months, weekdays, hours and so on that a word may number, as the lowest and the highest.
CYCLES = {
    **dict.fromkeys(["month", "mnth", "mth", "mo", "mois", "monat", "mes", "mês", "mese", "maand"], ((1, 12), (0, 11))),
    **dict.fromkeys(["day", "dy", "jour", "tag", "dia", "día", "doy", "yday"], ((1, 31), (0, 6), (1, 7), (1, 366))),
    **dict.fromkeys(["weekday", "wday", "dow", "wochentag"], ((0, 6), (1, 7))),
    **dict.fromkeys(["hour", "hr", "heure", "stunde", "hora"], ((0, 23), (1, 24))),
    **dict.fromkeys(["week", "wk", "woche", "semaine", "semana"], ((1, 53),)),
    **dict.fromkeys(["quarter", "qtr", "trimestre", "quartal"], ((1, 4),)),
}
# What R and pandas call an index that has no name.
WRITTEN_INDEX = ("x", "index", "level 0", "unnamed 0")
BOOKKEEPING = re.compile(r"^(?:duration in seconds|location (?:latitude|longitude)|unit mult|decimals|time period)$")
# What Qualtrics adds to a survey.
SURVEY_EXPORT = ("Status", "Progress", "Finished")
# "Income per year" and "lines of code" are named after their first word.
QUANTITY = re.compile(r"\w (?:per|to|on|since|this|last|each) |^(?!year|date|day|type|kind|class|category)\w+ of ")
ORDERED_ANSWERS = re.compile(
    r"(?i)agree|accord|acuerdo|stimme|\b(?:very|never|always|often|sometimes|rarely|poor|good|low|high|not at all|"
    r"mild|severe|more|less|much|little|slightly|somewhat|strongly|satisfied|likely|important|très|jamais|souvent|"
    r"sehr|nie|oft|muy|nunca|siempre|molto|mai|muito)\b"
)
_NAMING = "names?|nom|nombre|label|title|country|pays|state|city|sample|gene|player|item|model|名称|地区"
LABEL = re.compile(rf"\b(?:{_NAMING})(?: \d+)?$")
FREE_TEXT = any_word("comments?|notes?|remarks?|description|feedback|text|review|summary|url|link")
BIRTH = any_word(r"dob|born|birth\w*|naissance|nacimiento|geburt\w*")
# The key of a long table that names its variables.
VARIABLE = any_word(
    "variable|var|measure|metric|indicator|parameter|analyte|compound|element|feature|attribute|trait|question|item|"
    "series|gene|protein|metabolite|taxon|otu|key"
)

# In a table with its variables in rows: what they were measured along, and what describes them.
AXIS = re.compile(
    r"^(?:wave ?(?:length|number)s?|raman shift|shift|ppm|m z|mz|frequency|freq|energy|2 ?theta|retention time|rt|"
    r"time|channel|lambda|nm|cm 1)(?: \w{1,3}){0,2}$"
)
ANNOTATION = re.compile(
    r"^(?:gene |transcript |effective |row )?(?:chr|chrom|chromosome|start|end|stop|length|width|strand|gc content|"
    r"m z|mz|retention time|rt|base mean|log 2 fold change|log fc|p ?value|padj|fdr)$"
)
# These are annotations only beside the words that follow; elsewhere "Start 1" may be a sample.
EXTENT = any_word("chr|chrom|chromosome|start|end|stop|length|width|position|pos|tss|strand")
GENOMIC = any_word("chr|chrom|chromosome|strand|genes?|geneid|transcript|ensembl|locus|probe")
# Of STAR, and of HTSeq as it writes them now, as it used to, and as R renames them.
UNASSIGNED_READS = frozenset(["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]) | {
    prefix + name
    for prefix in ("__", "", "X__")
    for name in ("no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique")
}

_AREAS = (
    "(?:countr|cit|count|industr|categor)(?:y|ies)|(?:nation|state|region|province|district|area|school|sector|site|"
    "store|team|group|sample|population|respondent|household|world)s?|india"
)
# A row that stands for all the others, in lower case. "Whole milk" and "All-Bran" do not.
WHOLE = (
    rf"^(?:the )?(?:whole|entire|all|total|overall)(?:[ -](?:of )?(?:the )?(?:{_AREAS}))?$|\b(?:average|overall)$"
    r"|^(?:the )?(?:nation(?:al|wide)?|(?:state|country|city)-?wide|world|ensemble|insgesamt|gesamt|nacional|全国)"
    r"(?: (?:total|mean|level))?$"
)
COUNTRY = any_word("country|countries|nation|pays|land|pa[ií]s|paese|страна|国家")
TOTAL = (
    r"(?i)(?:^|[^\w]|_)(?:(?:sub|grand)?totals?|totaux|totale|totaal|tot|sum|summe|somme|suma|summa|soma|gesamt|"
    r"insgesamt|overall|all|ensemble|razem|итого|всего)(?:$|[^\w]|_)|合计|合計|总计|總計|小计"
)
AVERAGE = r"(?i)(?:^|[^\w]|_)(?:mean|average|avg|moy|moyenne|media|média|promedio|mittel\w*|среднее)(?:$|[^\w]|_)|平均"
SUMMARY_LIKE = r"(?i)\b(?:(?:sub)?totals?|sum|mean|average)\b|^(?:world|overall|national)$"
BARE_SUMMARY = (
    r"(?i)^\W*(?:(?:grand|sub|overall|weighted|national|class|group|sample)\W?)?(?:totals?|sum|mean|average)"
    r"(?:\W+(?:of )?all\b.*|\W*\(.*\)|\W*)$|^(?:world|overall|national)$"
)
STATISTIC = (
    r"(?i)^(?:median|min(?:imum)?|max(?:imum)?|sd|std\.? ?(?:dev\w*)?\.?|standard deviation|variance|n|count"
    r"|\d\d%|q[13])$"
)

DATE_TEXT = (
    r"(?i)^(?:\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d(?::\d\d)?|\d{4}[ -]?[QM]\d\d?|"
    r"(?:\d\d?[ -])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -](?:\d\d?,? )?\d{2,4})"
    r"(?:[ T]\d\d?:\d\d.*)?$"
)
