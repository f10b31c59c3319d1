"""What the names of columns, and the look of their texts, suggest."""

import re

_JOINT, _WORD = re.compile(r"(?<=[a-z])(?=[A-Z0-9])"), re.compile(r"[^\W_]+")


def any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


def _last_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?: \d+)?$")


def words_of(name: str) -> str:
    """`PatientID_2` becomes `patient id 2`."""
    return " ".join(_WORD.findall(_JOINT.sub(" ", name.replace("#", " no ")).lower()))


IDENTIFIER = re.compile(
    r"^(?:id|fips|zip|code)\b|\b(?:id|ids|uid|uuid|guid|identifier|identifiant|fips|geoid|zip|zipcode|postcode|plz|"
    r"code|codigo|código|isbn|ean|sku|naics|icpsr|seqn|iso|iso num|iso numeric|m 49)(?: \d+)?$"
    r"|^(?:user|patient|customer|subject|sample|case|resp|cust|emp|student|row|obs|person|household|hh)id$|编号|序号|代码"
)
_UNITS_OF_STUDY = "case|subject|patient|participant|respondent|sample|record|specimen|individual|student|customer|gene"
# Whole numbers under these names say which one it is, even where they repeat.
INDEX = re.compile(
    rf"^(?:{_UNITS_OF_STUDY}|serial|order|invoice)(?: (?:no|nr|num|number))?$"
    r"|^(?:index|idx|pid|entrez|run|expt|trial|rep|replicate|state|county|tract|district|level 0|unnamed 0)$"
)
# These may as well head a count of mice or of visits, so the values must be laid out as a study's are.
SUBJECT = re.compile(r"^(?:subj|mouse|animal|rat|person|child|plot|pair|litter)(?: (?:no|nr|num|number))?$")
OCCASION = re.compile(r"^(?:visit|wave|session|time ?point|occasion|round)(?: (?:no|nr|num|number))?$")
# "empid" and "pidnum" name identifiers, but "lipid" does not, so the values must all differ.
RUN_TOGETHER_ID = re.compile(r"^[a-z]+(?<!ac|lu|ol|qu|pa|um|ip|ov|ro|no)id(?:no|nr|num)?$")
# These do so only if no value repeats: "cell number" can as well be a count.
SERIAL = re.compile(r"\b(?:no|nr|num|number|numero|número|key)$|^(?:row|obs|observation|ticket)$")
R_INDEX = re.compile(r"^x$")
# What pandas calls an index that has no name.
WRITTEN_INDEX = ("index", "level 0", "unnamed 0")
# These name codes, but also a test of coding, a party identification and a price index. The values decide.
CODE_OR_QUANTITY = ("code", "pid", "index", "run")
BOOKKEEPING = re.compile(r"^(?:duration in seconds|location (?:latitude|longitude)|unit mult|decimals|time period)$")
# What Qualtrics adds to a survey.
SURVEY_EXPORT = ("Status", "Progress", "Finished")
# "Income per year" and "lines of code" are named after their first word.
QUANTITY = re.compile(r"\w (?:per|to|on|since|this|last|each) |^(?!year|date|day|type|kind|class|category)\w+ of ")
ORDERED_ANSWERS = re.compile(
    r"(?i)agree|\b(?:very|never|always|often|poor|good|low|high|not at all|satisfied|likely)\b"
)
YEAR = any_word("year|yr|yyyy|fy|année|annee|año|ano|anno|jahr|jaar|год|年|年份|cohort|season|vintage")
DATE = any_word("date|datum|fecha|datetime|timestamp|dob|дата|日期")
CALENDAR = re.compile(r"^(?:month|mo|day|weekday|day of week|week|quarter|qtr|hour|mois|jour|monat|tag|mes)$")
# "Mfg month" and "hr" name a part of a date only if the numbers run through one of its cycles.
CYCLES = {
    _last_word("month|mnth|mth|mois|monat|mes|mês|mese|maand"): ((1, 12),),
    _last_word("weekday|wday|dow|dayofweek|wochentag"): ((0, 6), (1, 7)),
    _last_word("hour|hr|heure|stunde|hora"): ((0, 23), (1, 24)),
    _last_word("day|jour|dia|día"): ((1, 31),),
    _last_word("doy|yday|dayofyear"): ((1, 365), (1, 366)),
}
# The place in a list that is sorted by it.
RANK = _last_word("rank|ranking|rk|pos|position|place|rang|classement|platz|puesto|posición")
TIME = re.compile(r"^(?:time|t|period|wave|step)$")
SURE_CATEGORIES = ("class", "group", "cluster", "batch", "site")
_KINDS = "class|classe|group|groupe|gruppe|grupo|cluster|category|type|kind|species|variety|cultivar"
CATEGORY = re.compile(
    rf"\b(?:{_KINDS}|sex|gender|sexe|region|treatment|condition|batch|site|target|label|outcome|diagnosis|party|race|"
    rf"ethnicity|status|origin|block|plate|segment|genotype|breed|strain)(?: \d+)?$|^(?:{_KINDS}|tipo) (?:of|de|di) "
)
# These name classes only if the numbers count from 0 or 1: an arm has a girth too.
PERHAPS_CATEGORY = re.compile(
    r"^(?:arms?|trt|treat|strat(?:um|a)?|inst|institution|cent(?:er|re)|hospital|clinic|school|ward|lab|zone|channel|"
    r"department|dept|occupation|marital|religion|colou?r|brand|method|location|operator|machine|season|"
    r"marriage|marital status|nationality|language|country|city|job|industry|sector|course|team|[a-z]+code)$"
)
LABEL = _last_word("name|names|nom|nombre|label|title|country|pays|state|city|sample|gene|player|item|model|名称|地区")
FREE_TEXT = any_word("comments?|notes?|remarks?|description|feedback|text|review|summary|url|link")
BIRTH = any_word(r"dob|born|birth\w*|naissance|nacimiento|geburt\w*")
# Under these names, numbers are quantities even if they look like codes.
MEASURE = re.compile(
    r"\b(?:count|total|amount|sum|score|rating|age|size|dose|level|stars|rooms|\w+rooms|floors|stories|children|"
    r"population|pop|gdp|revenue|sales|income|assets|cost|price|value|balance|budget|volume|cap|users|subscri\w+|"
    r"views|visits|reads|bytes|usd|eur|per)\b|^(?:n|no|num|number) \w"
)
_OF_IDENTIFIERS = (IDENTIFIER, RUN_TOGETHER_ID, INDEX, R_INDEX, SERIAL, SUBJECT, BOOKKEEPING, RANK)
_OF_DATES = (YEAR, DATE, CALENDAR, TIME, OCCASION, *CYCLES)
# One search that tells whether any rule of names is worth trying.
TELLING_NAME = re.compile("|".join(rule.pattern for rule in (*_OF_IDENTIFIERS, *_OF_DATES, CATEGORY, PERHAPS_CATEGORY)))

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
