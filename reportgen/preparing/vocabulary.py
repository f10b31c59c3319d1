"""What the names of columns, and the look of their texts, suggest."""

import re


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


def _last_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?: \d+)?$")


def words_of(name: str) -> str:
    """`PatientID_2` becomes `patient id 2`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name.replace("#", " no "))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


IDENTIFIER = re.compile(
    r"^(?:id|fips|zip|code)\b|\b(?:id|ids|uid|uuid|guid|identifier|identifiant|fips|geoid|zip|zipcode|postcode|plz|"
    r"code|codigo|código|isbn|ean|sku|naics|icpsr|seqn|iso)(?: \d+)?$"
    r"|^(?:user|patient|customer|subject|sample|case|resp|cust|emp|student|row|obs|person|household|hh)id$|编号|序号|代码"
)
_UNITS_OF_STUDY = "case|subject|patient|participant|respondent|sample|record|specimen|individual|student|customer|gene"
# Whole numbers under these names say which one it is, even where they repeat.
INDEX = re.compile(
    rf"^(?:{_UNITS_OF_STUDY}|serial|order|invoice)(?: (?:no|nr|num|number))?$"
    r"|^(?:index|idx|pid|entrez|run|expt|trial|rep|replicate|state|county|tract|district|level 0|unnamed 0)$"
)
# These do so only if no value repeats: "cell number" can as well be a count.
SERIAL = re.compile(r"\b(?:no|nr|num|number|numero|número|key)$|^(?:row|obs|observation|ticket|x)$")
BOOKKEEPING = re.compile(r"^(?:duration in seconds|location (?:latitude|longitude)|unit mult|decimals|time period)$")
# What Qualtrics adds to a survey, and what annotates the genes in a table of counts.
SURVEY_EXPORT = ("Status", "Progress", "Finished")
GENE_ANNOTATION = re.compile(r"^(?:gene |transcript |effective )?(?:chr|chrom|chromosome|start|end|stop|length|width)$")
# "Income per year" and "lines of code" are named after their first word.
QUANTITY = re.compile(r"\w (?:per|to|on|since|this|last|each) |^(?!year|date|day)\w+ of ")
ORDERED_ANSWERS = re.compile(
    r"(?i)agree|\b(?:very|never|always|often|poor|good|low|high|not at all|satisfied|likely)\b"
)
YEAR = _any_word("year|yr|yyyy|fy|année|annee|año|ano|anno|jahr|jaar|год|年|年份|cohort|season|vintage")
DATE = _any_word("date|datum|fecha|datetime|timestamp|dob|дата|日期")
CALENDAR = re.compile(r"^(?:month|mo|day|weekday|day of week|week|quarter|qtr|hour|mois|jour|monat|tag|mes)$")
TIME = re.compile(r"^(?:time|t|period|wave|step)$")
CATEGORY = _last_word(
    "class|classe|group|groupe|gruppe|grupo|cluster|category|type|species|variety|cultivar|sex|gender|sexe|region|"
    "treatment|condition|batch|site|target|label|outcome|diagnosis|party|race|ethnicity|status|origin|block|plate|segment"
)
LABEL = _last_word("name|names|nom|nombre|label|title|country|pays|state|city|sample|gene|player|item|model|名称|地区")
FREE_TEXT = _any_word("comments?|notes?|remarks?|description|feedback|text|review|summary|url|link")
PRIVATE = _any_word(
    "e ?mail|mail|phone|telephone|tel|mobile|fax|ssn|social security|passport|address|street|iban|account|"
    "credit card|card number|ip|password|token|mrn|nhs"
)
PRIVATE_NUMBER = re.compile(
    r"^(?:(?:tele|cell |mobile )?phone|tel|mobile|fax|ssn|mrn|iban|account|passport)(?: n\w*)?$"
)

TOTAL = (
    r"(?i)(?:^|[^\w]|_)(?:(?:sub|grand)?totals?|totaux|totale|totaal|tot|sum|summe|somme|suma|summa|soma|gesamt|"
    r"insgesamt|overall|all|ensemble|razem|итого|всего)(?:$|[^\w]|_)|合计|合計|总计|總計|小计"
)
AVERAGE = r"(?i)(?:^|[^\w]|_)(?:mean|average|avg|moy|moyenne|media|média|promedio|mittel\w*|среднее)(?:$|[^\w]|_)|平均"
SUMMARY_LIKE = r"(?i)\b(?:(?:sub)?totals?|sum|mean|average)\b|^(?:world|overall|national)$"
STATISTIC = (
    r"(?i)^(?:median|min(?:imum)?|max(?:imum)?|sd|std\.? ?(?:dev\w*)?\.?|standard deviation|variance|n|count"
    r"|\d\d%|q[13])$"
)

# E-mail addresses, web and IP addresses, social security, telephone, card and bank account numbers.
PRIVATE_TEXT = (
    r"[^\s@]@[^\s@]+\.\w|^(?:https?://|www\.)|^\d{1,3}(?:\.\d{1,3}){3}$|^\d{3}-\d\d-\d{4}$|^\+\d[\d ().-]{7,}$"
    r"|^\(?\d{3,5}\)?[ .-]\d{3,4}[ .-]\d{4}$|^0\d(?:[ .]\d\d){4}$|^(?:\d{4}[ -]){3}\d{4}$|^[A-Z]{2}\d\d[A-Z0-9 ]{12,}$"
    r"|^(?:/home/|/Users/|[A-Z]:\\)"
)
DATE_TEXT = (
    r"(?i)^(?:\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d(?::\d\d)?|\d{4}[ -]?[QM]\d\d?|"
    r"(?:\d\d?[ -])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -](?:\d\d?,? )?\d{2,4})"
    r"(?:[ T]\d\d?:\d\d.*)?$"
)
