"""Tell the names of patients, employees, students and respondents from those of places, things and public figures."""

import re

import polars as pl

from reportgen.name_words import any_word
from reportgen.roles.columns import Column, share_matching
from reportgen.roles.given_names import GIVEN_NAMES

_PRIVATE_PEOPLE = (
    "patient|pt|employee|emp|staff|staff member|worker|student|pupil|learner|respondent|participant|interviewee|"
    "person|subject name|applicant|resident|child|client|customer|donor|volunteer|trainee|parent|guardian|teacher|"
    "nurse|manager|supervisor|salesperson|sales rep|"
    "paciente|paziente|empleado|employé|salarié|mitarbeiter|alumno|aluno|"
    "estudiante|studente|étudiant|etudiant|élève|eleve|schüler|teilnehmer|患者|学生|员工|пациент|сотрудник|студент"
)
_NAME = "names?|nom|nombre|nome|naam|имя|姓名"
_PART_OF_A_NAME = (
    "(?:first|last|given|family|middle|maiden|full|your) ?name|[fl]name|surname|forename|prénom|prenom|vorname|"
    "nachname|apellidos?|cognome|sobrenome|achternaam|фамилия|фио|姓名|氏名"
)
# "Patient", "Student's name" and "Name of the employee", but not "Patient group".
_PRIVATE_HEADING = re.compile(
    rf"^(?:{_PRIVATE_PEOPLE})s?$|\b(?:{_PRIVATE_PEOPLE})(?: ?s)? ?(?:{_NAME}|{_PART_OF_A_NAME})$"
    rf"|^(?:{_NAME})(?: \w{{1,3}})* (?:{_PRIVATE_PEOPLE})s?$"
)
_SAYS_NAME = re.compile(rf"{_NAME}")
_PERSONAL_HEADING = any_word(_PART_OF_A_NAME)
_PLAIN_HEADING = re.compile(rf"^(?:{_NAME}|label|v\d+|column \d+|unnamed 0|index)$")
_PUBLIC_HEADING = any_word(
    "senator|representative|congress\\w*|legislator|mp|deputy|politician|president|governor|candidate|judge|justice|"
    "athlete|player|runner|rider|driver|swimmer|skier|golfer|boxer|fighter|batter|pitcher|competitor|winner|coach|"
    "joueur|spieler|jugador|author|writer|artist|singer|actor|director|painter|composer|character|hero|"
    "country|state|county|city|town|district|region|school|university|hospital|company|brand|product|model|species|"
    "variety|station|site|store|title|storm|team|club"
)

# What the other columns say about the people. Athletes have an age and a salary too, so those words count least.
_PRIVATE_SETTING = any_word(
    f"(?:{_PRIVATE_PEOPLE}) (?:id|no|number)|"
    "diagnos\\w+|symptoms?|treatment|medication|dose|ward|admission|glucose|cholesterol|systolic|diastolic|blood|bp|"
    "bmi|hba ?1c|heart rate|pulse|insulin|ha?emoglobin|creatinine|depression|anxiety|pain|smoker|"
    "department|dept|job|hired?|tenure|overtime|absences?|absent|sick|performance|appraisal|bonus|engagement|"
    "exams?|quiz|homework|assignment|midterm|gpa|grades?|marks|attendance|maths?|mathematics|english|physics|"
    "chemistry|biology|science|reading|history|physique|français|satisfaction|timestamp|q ?\\d+|item \\d+|"
    "e ?mail|phone|address|ssn|mrn"
)
_ONLY_OF_PEOPLE = any_word(r"sex|gender|dob|birth\w*|salary|wage")
_OFTEN_OF_PEOPLE = any_word("age|pay|income|weight|height|test|score")
# Foods have cholesterol and cars a performance, and "Corn Flakes" is spelled like a name.
_OF_THINGS = any_word(r"calories|kcal|serving|fib(?:er|re)|carb\w*|price|population|mpg|horsepower")
_PUBLIC_SETTING = any_word(
    "party|votes?|roll ?call|constituency|congress|senate|chamber|ideology|bills|elected|team|tm|club|league|season|"
    "pos|sport|event|medals?|games?|gp|matches|caps|goals|assists|tackles|passes|shots|rebounds|pts|reb|ast|rbi|"
    "wins|losses|runs|wickets|innings|aces|podiums|laps|jump|vault|put|javelin|discus|hurdles?|\\d{2,5} ?m|sprint|"
    "swim|marathon|dribbling|nationality|films?|albums?|net worth"
)

_WORD = r"\p{L}[\p{L}\p{M}'\u2019.-]*"
_LETTERS_ONLY = rf"^{_WORD}(?:,? {_WORD}){{0,5}}$"
_FULL_NAME = rf"^\p{{Lu}}[\p{{L}}'\u2019.-]*(?:,? {_WORD}){{0,3}},? \p{{Lu}}[\p{{L}}'\u2019.-]*$"
_TITLED = r"^(?:Mrs?|Ms|Miss|Dr|Mme|Herr|Frau|Sra?)\.? |, (?:Mrs?|Ms|Miss)\b"
_PLACE_OR_BODY = (
    r"(?i)\b(?:school|high|elementary|academy|college|university|hospital|clinic|cent(?:er|re)|county|city|district|"
    r"park|street|road|lake|river|islands?|north|south|east|west|new|san|st|inc|ltd|llc|co|corp|group|bank|and|of)\b"
)

# The list of given names is short, so it knows only some of any real set of people, but almost no set of things.
_LEAST_SHARE_GIVEN = 0.25
_LEAST_GIVEN = 2
_MOST_CELLS = 0.8
_MOST_PLACES = 0.15
# Under a heading such as "Respondent", fewer different words than this are kinds of people, such as "Mother".
_LEAST_PEOPLE = 8


def names_private_people(column: Column, texts: pl.Series, labels_rows: bool) -> bool:
    """`texts` are the column's different texts; `labels_rows` if there is about one to a row."""
    heading, count_names = column.words, column.facts.count_names
    if _PRIVATE_HEADING.search(heading):
        many = len(texts) >= _LEAST_PEOPLE or labels_rows
        return has_given_names(texts) or (_are_words(texts) and (many or bool(_SAYS_NAME.search(heading))))
    if _PUBLIC_HEADING.search(heading) or (column.meaning.sense == "class" and not _are_full_names(texts)):
        return False

    private = count_names(_PRIVATE_SETTING)
    if count_names(_PUBLIC_SETTING) > private:
        return False
    known = has_given_names(texts)
    if _PERSONAL_HEADING.search(heading):
        return known or _are_words(texts)
    if not (_PLAIN_HEADING.search(heading) and labels_rows):
        return known and (private > 0 or _are_full_names(texts))
    # The user called the column "Name", and the names may be anyone's. The rest of the table must say whose.
    if private or count_names(_ONLY_OF_PEOPLE):
        return known or (_are_full_names(texts) and not count_names(_OF_THINGS))
    return known and count_names(_OFTEN_OF_PEOPLE) > 0


def _are_words(texts: pl.Series) -> bool:
    return share_matching(texts, _LETTERS_ONLY) >= _MOST_CELLS


def _are_full_names(texts: pl.Series) -> bool:
    if share_matching(texts, " ") < _MOST_CELLS:
        return False
    capitalised = texts.str.to_titlecase() if texts.equals(texts.str.to_lowercase()) else texts
    return share_matching(capitalised, _FULL_NAME) >= _MOST_CELLS and not _are_places(texts)


def _are_places(texts: pl.Series) -> bool:
    return share_matching(texts, _PLACE_OR_BODY) > _MOST_PLACES


def has_given_names(texts: pl.Series) -> bool:
    if len(texts) < _LEAST_GIVEN:
        return False
    plain = texts.str.normalize("NFD").str.replace_all(r"\p{M}", "").str.to_lowercase()
    words, given = plain.str.extract_all(r"\p{L}+"), texts.str.contains(_TITLED)
    if present := GIVEN_NAMES.intersection(words.explode().unique().to_list()):
        given |= words.list.eval(pl.element().is_in(list(present))).list.any()
    found = int(given.sum())
    return found >= max(_LEAST_GIVEN, _LEAST_SHARE_GIVEN * len(texts)) and not _are_places(texts)
