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

# Enough names in French, German, Spanish, Italian and Portuguese to know a list of countries, without their accents.
_IN_OTHER_LANGUAGES = """
afrique du sud, algerie, allemagne, arabie saoudite, argentine, australie, autriche, belgique, bolivie, bresil,
bulgarie, cameroun, chili, chine, chypre, colombie, coree du sud, croatie, danemark, egypte, equateur, espagne, estonie,
etats-unis, ethiopie, finlande, grece, hongrie, inde, indonesie, irlande, islande, italie, japon, lettonie, liban,
lituanie, malaisie, malte, maroc, mexique, norvege, nouvelle-zelande, ouganda, pays-bas, perou, pologne,
republique tcheque, roumanie, royaume-uni, russie, slovaquie, slovenie, suede, suisse, tchad, tchequie, thailande,
tunisie, turquie, agypten, algerien, argentinien, athiopien, australien, belgien, brasilien, bulgarien, estland,
finnland, frankreich, griechenland, indien, indonesien, irak, irland, island, italien, kamerun, kanada, kenia,
kolumbien, kroatien, lettland, litauen, luxemburg, marokko, mexiko, neuseeland, niederlande, norwegen, osterreich,
polen, rumanien, russland, schweden, slowakei, slowenien, spanien, sudafrika, tschechien, tunesien, turkei, ungarn,
vereinigte staaten, vereinigtes konigreich, zypern, alemania, argelia, belgica, chequia, chipre, croacia, dinamarca,
egipto, eslovaquia, eslovenia, espana, estados unidos, etiopia, filipinas, finlandia, francia, grecia, hungria, irlanda,
islandia, letonia, lituania, luxemburgo, marruecos, noruega, nueva zelanda, paises bajos, polonia, reino unido,
republica checa, republica dominicana, rumania, rusia, sudafrica, suecia, suiza, tunez, turquia, belgio, cina,
danimarca, germania, giappone, norvegia, paesi bassi, portogallo, regno unito, spagna, stati uniti, svezia, svizzera,
ungheria, africa do sul, alemanha, equador, espanha, franca, japao, paises baixos, paraguai, suica, uruguai
"""
IN_ANY_LANGUAGE = [*COUNTRIES, *(name.strip() for name in _IN_OTHER_LANGUAGES.split(","))]

# Enough ISO 3166 codes to know a column of them, whichever part of the world it covers.
_ISO_CODES = """
ago arg aus aut bel bgd bgr bol bra can che chl chn civ cmr col cri cze deu dnk dza ecu egy esp est eth fin fra gbr gha
grc gtm hun idn ind irl irn irq isl isr ita jor jpn kaz ken kor lka ltu lva mar mex mli moz mys nga nld nor npl nzl pak
per phl pol prt pry rou rus rwa sau sen svk svn swe tha tun tur tza uga ukr ury usa ven vnm zaf zmb zwe
"""
# Eurostat's two letters. Most of them are also states of America or Germany, but those lists have no "EU27".
_EUROPEAN_CODES = "at be bg ch cy cz de dk ee el es fi fr hr hu ie it lt lu lv mt nl no pl pt ro se si sk uk"
ISO_CODES = [*_ISO_CODES.split(), *_EUROPEAN_CODES.split()]

# The World Bank's codes for its aggregates, which are the same in every language; then those of the OECD and Eurostat.
GROUP_CODE = (
    "^(?:afe|afw|arb|ceb|css|eap|ear|eas|eca|ecs|emu|euu|fcs|hic|hpc|ibd|ibt|ida|idb|idx|inx|lac|lcn|ldc|lic|lmc|lmy|"
    r"lte|mea|mic|mna|nac|oed|oss|pre|pss|pst|sas|ssa|ssf|sst|tea|tec|tla|tmn|tsa|tss|umc|wld|owid_wrl|oavg|"
    r"eu|ea|efta|(?:eu|ea|eea|g)-?\d\d?(?:_\d{4})?)$"
)

_REGION = (
    "africa|americas?|asia|europe|oceania|pacific|caribbean|baltics|middle east|near east|mediterranean|cis|eurasia|"
    "afrique|ameriques?|asie|oceanie|pacifique|caraibes|(?:moyen|proche)[ -]orient|baltes|europa|pacifico|caribe|"
    "oriente medio|medio oriente|centroamerica|(?:latino|sud|norte|ibero)america|(?:nord|sud|ost|west|mittel|zentral|"
    "latein|sudost)?(?:afrika|amerika|asien|europa)|ozeanien|pazifik|karibik|naher osten"
)
_AROUND_A_REGION = (
    "(?:north|south|east|west)(?:ern)?|(?:north|south)-?(?:east|west)(?:ern)?|central|middle|latin|sub-saharan|"
    "emerging|developing|advanced|other|rest|of|and|the|total|region|&|s\\.|"
    "nord|sud|est|ouest|norte|sur|sul|este|oeste|centrale|(?:orient|occident|meridion|septentrion|austr)ale?|latin[ae]|"
    "subsaharienne|subsahariana|al sur del sahara|subsahara|sudlich der sahara|d[eoau]|del|l|el|et|y|e|und"
)
_GROUP_WORD = (
    "world|global|income|oecd|opec|asean|brics|ida|ibrd|countries|economies|small states|arab states|dividend|"
    "fragile|human development|european union|african union|euro ?(?:area|zone|raum)|not classified|"
    "monde|welt|mundo|mondo|ocde|ocse|opep|bird|birf|revenus?|einkommen|ingresos?|renda|dividend[eo]|"
    "union europeenne|europaische union|union europea|unione europea|uniao europeia|(?:zon[ae]|area)(?: del| do)? euro|"
    "eurozona|petits etats|pequenos estados|(?:entwicklungs|industrie|schwellen)?lander|"
    "(?:pays|paises) (?:les|en|pauvres|pobres|menos|developpes|desarrollados|membres|miembros)"
)
# Matched against a label in lower case, without its accents and what it has in brackets.
GROUP_NAME = (
    rf"^(?:(?:{_AROUND_A_REGION})[ ,/-]+)*(?:{_REGION})(?:[ ,/&'’-]+(?:{_AROUND_A_REGION}|{_REGION}))*$"
    rf"|\b(?:{_GROUP_WORD})\b|^(?:eu|ue|ea|g)[ -]?(?:\d\d?\b|$)"
)
# These read like regions, and are countries.
LIKE_A_GROUP = (
    "south africa",
    "america",
    "afrique du sud",
    "sudafrika",
    "africa do sul",
    "africa del sur",
    "sud africa",
)
