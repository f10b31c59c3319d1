"""The names of countries, and of the groups of them that statistical offices list in between."""

_COUNTRIES = """
afghanistan, albania, algeria, angola, argentina, armenia, australia, austria, azerbaijan, bahrain, bangladesh, belarus,
belgium, belize, benin, bhutan, bolivia, bosnia and herzegovina, botswana, brazil, bulgaria, burkina faso, burundi,
cambodia, cameroon, canada, chad, chile, china, colombia, comoros, congo, costa rica, croatia, cuba, cyprus, czechia,
czech republic, denmark, djibouti, dominican republic, ecuador, egypt, el salvador, england, eritrea, estonia, eswatini,
ethiopia, fiji, finland, france, gabon, gambia, germany, ghana, great britain, greece, guatemala, guinea, guyana, haiti,
honduras, hungary, iceland, india, indonesia, iran, iraq, ireland, israel, italy, jamaica, japan, jordan, kazakhstan,
kenya, korea, kuwait, kyrgyzstan, laos, latvia, lebanon, lesotho, liberia, libya, lithuania, luxembourg, madagascar,
malawi, malaysia, maldives, mali, malta, mauritania, mauritius, mexico, moldova, mongolia, montenegro, morocco,
mozambique, myanmar, namibia, nepal, netherlands, new zealand, nicaragua, niger, nigeria, north macedonia, norway, oman,
pakistan, panama, papua new guinea, paraguay, peru, philippines, poland, portugal, qatar, romania, russia,
russian federation, rwanda, saudi arabia, scotland, senegal, serbia, sierra leone, singapore, slovakia, slovenia,
somalia, south africa, south korea, spain, sri lanka, sudan, suriname, sweden, switzerland, syria, tajikistan, tanzania,
thailand, togo, tunisia, turkey, türkiye, turkmenistan, uganda, ukraine, united arab emirates, united kingdom,
united states, united states of america, uruguay, uzbekistan, venezuela, vietnam, wales, yemen, zambia, zimbabwe,
u.s., us, usa, uk, brasil, deutschland, españa, italia, méxico, nederland, österreich, polska, schweiz, sverige, россия
"""
COUNTRIES = [name.strip() for name in _COUNTRIES.split(",")]
# These are also people, cities, foods or materials.
_ALSO_OTHER_THINGS = "chad israel jordan chile china guinea turkey djibouti guatemala kuwait luxembourg singapore"
ALSO_OTHER_THINGS = _ALSO_OTHER_THINGS.split()

# Enough ISO 3166 codes to know a column of them, whichever part of the world it covers.
_ISO_CODES = """
ago arg aus aut bel bgd bgr bol bra can che chl chn civ cmr col cri cze deu dnk dza ecu egy esp est eth fin fra gbr gha
grc gtm hun idn ind irl irn irq isl isr ita jor jpn kaz ken kor lka ltu lva mar mex mli moz mys nga nld nor npl nzl pak
per phl pol prt pry rou rus rwa sau sen svk svn swe tha tun tur tza uga ukr ury usa ven vnm zaf zmb zwe
"""
ISO_CODES = _ISO_CODES.split()

# The World Bank's codes for its aggregates, which are the same in every language; then those of the OECD and Eurostat.
GROUP_CODE = (
    "^(?:afe|afw|arb|ceb|css|eap|ear|eas|eca|ecs|emu|euu|fcs|hic|hpc|ibd|ibt|ida|idb|idx|inx|lac|lcn|ldc|lic|lmc|lmy|"
    r"lte|mea|mic|mna|nac|oed|oss|pre|pss|pst|sas|ssa|ssf|sst|tea|tec|tla|tmn|tsa|tss|umc|wld|owid_wrl|oavg|"
    r"(?:eu|ea|g)-?\d\d?(?:_\d{4})?)$"
)

_REGION = (
    "africa|americas?|asia|europe|oceania|pacific|caribbean|baltics|middle east|near east|mediterranean|cis|eurasia"
)
_AROUND_A_REGION = (
    "(?:north|south|east|west)(?:ern)?|(?:north|south)-?(?:east|west)(?:ern)?|central|middle|latin|sub-saharan|"
    "emerging|developing|advanced|other|rest|of|and|the|total|region|&|s\\."
)
# Matched against a label in lower case, without what it has in brackets.
GROUP_NAME = (
    rf"^(?:(?:{_AROUND_A_REGION})[ ,/-]+)*(?:{_REGION})(?:[ ,/&-]+(?:{_AROUND_A_REGION}|{_REGION}))*$"
    r"|\b(?:world|global|income|oecd|opec|asean|brics|ida|ibrd|countries|economies|small states|arab states|dividend|"
    r"fragile|human development|european union|african union|euro ?(?:area|zone)|not classified)\b"
    r"|^(?:eu|ea|g)[ -]?(?:\d\d?\b|$)|^(?:monde|welt|mundo|union européenne|europäische union|unión europea)\b"
)
# These read like regions, and are countries.
LIKE_A_GROUP = ("south africa", "america")
