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
    r"code|codigo|código|isbn|ean|sku|naics|icpsr|seqn|ticket|iso)(?: \d+)?$"
    r"|^(?:user|patient|customer|subject|sample|case|resp|cust|emp|student|row|obs|person|household|hh)id$|编号|序号|代码"
)
# These name an identifier only if no value repeats: "patients" or "no" can as well be a count.
SERIAL = re.compile(
    r"\b(?:no|nr|num|number|numero|número|n°|key|serial)$|^(?:index|idx|row|obs|observation|case|subject|patient|"
    r"participant|respondent|sample|record|specimen|individual|student|customer|x|level 0|unnamed 0)$"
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
BARE_SUMMARY = rf"^(?:(?i:grand|sub) )?(?:{TOTAL}|{AVERAGE})\W*$"
STATISTIC = r"(?i)^(?:median|min(?:imum)?|max(?:imum)?|sd|std\.? ?(?:dev\w*)?\.?|standard deviation|variance)$"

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
