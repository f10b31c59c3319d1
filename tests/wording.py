"""How the report words each claim. When a sentence, caption or description is reworded, change it here.

Keep the names of the groups: they say what the words claim, and the tests hold that against the data.
A claim without a `pc` group is about the component last named before it.
"""

PC = r"(?P<pc>PC\d+)"
NUMBER = r"−?\d[\d,]*(?:\.\d+)?"
SHARE = r"(?P<share>[\d.]+%)"

# The first page
HEADLINE = (
    rf"(?P<count>\w+) (?P<all_firm>firm )?(?:pattern|component)s? holds? {SHARE} of the variation "
    r"in (?P<variables>\d+) variables across (?P<rows>\d+) rows(?:; (?P<firm>\w+) (?:is|are) firm)?"
)
NOTHING_FIRM = r"but no single pattern is firm"
NO_PATTERN = r"No pattern stands out from chance"
COMPONENT_SHARE = rf"(?m)^{PC} holds {SHARE} of the variation"
PLANE_SHARE = rf"(?m)^(?P<components>PC\d+(?:, PC\d+)* and PC\d+) \({SHARE}"
CONTRAST = rf"{PC}(?: \(\S+\) is a contrast: it)? sets (?P<high>.+?) against (?P<low>.+)"
BUNDLE = rf"{PC}(?: \(\S+\))? (?:mainly follows|is led by) (?P<names>.+)"
SEPARATION = (
    r"(?P<partly>partly )?separates (?P<high>.+) \(high\) from (?P<low>.+) \(low\): "
    rf"(?P<category>.+) accounts for {SHARE}"
)
UNUSUAL_ROWS = r"There (?:is|are) (?P<count>\w+) unusual rows?(?::|, above all) (?P<names>.+)"
SMALLER_COMPONENTS = rf"(?P<count>\w+) smaller patterns? adds? {SHARE}"
WEAK_LINKS = r"All of its links are weak"
ESSENTIALLY = rf"{PC}(?: \(\S+\))? is essentially (?P<category>\w+)"
WOULD_CHANGE = r"(?m)^(?P<components>PC\d+.*) would change (?P<changes>.+)"
ONLY_ACROSS = r"Only left and right is a finding"
GAPS = rf"{SHARE} of the cells were missing"

# A finding on the first page. Its last line names its components.
MARK = rf"(?P<mark>Firm|Tentative|Small|Also): (?P<components>.+?), {SHARE} of the variation"
AGAINST = r"Rows that are higher in (?P<first>.+?) tend to be lower in (?P<second>.+)"
TOGETHER = r"Rows that are (?P<level>higher|lower) in (?P<first>.+) also tend to be (?P=level) in (?P<second>.+)"
OVERALL = (
    r"Rows that are (?P<level>higher|lower) in one variable(?:, such as \w+,)? "
    r"tend to be (?P=level) in (?P<how_many>all|most) of"
)
RELATIVE = r"Some rows are high in (?P<first>.+) relative to (?P<second>.+)"
FURTHEST_ROWS = r"(?m)^(?P<highest>.+) goes furthest this way, and (?P<lowest>.+) furthest the other way"
ALONE = r"set apart mainly by being (?P<level>high|low) in (?P<name>.+)\."
GROUPS_LEAN = (
    rf"The (?P<high>.+) group leans this way and the (?P<low>.+) group the other; (?P<category>.+) accounts for {SHARE}"
)
DIFFER_BY = (
    rf"differ (?:most )?by (?P<category>.+)\.\nIt accounts for {SHARE} of this pattern, "
    r"with (?P<high>.+) at the high end and (?P<low>.+) at the low end"
)
RIVAL = rf"\(taken alone, (?P<category>\w+) accounts for {SHARE}"
FOLLOWS = rf"Such rows tend to be (?P<level>higher|lower) in (?P<name>\w+), which .+\(correlation (?P<r>{NUMBER})\)"
DIFFER_BY_NUMBER = rf"differ by (?P<name>\w+)\.\nThat column .+ correlates with it at (?P<r>{NUMBER})"
CONFOUNDED = r"The column (?P<category>\w+) is confounded with (?P<others>[^:]+)"

# What the components mean
HIGH_SCORE = (
    r"A high score goes with (?:high values for (?P<high>.+?))?(?:, and with )?(?:low values for (?P<low>.+))?\.\n"
    r"A low score means the reverse"
)
ENDS_OF_A_PLANE = rf"On {PC}, the highest (?:are|is) (?P<highest>.+); the lowest, (?P<lowest>.+)"
STRANDS = r"It follows \w+ sets? of \w+: (?P<strands>.+)"
BETWEEN_STRANDS, BETWEEN_SIDES = "; ", " against "

# Doubts
NARROW = rf"{PC} beats chance only narrowly"
TIED = r"(?P<components>PC\d+(?:, PC\d+)* and PC\d+) \(.+?\) cannot be told apart"
UNSTEADY = rf"{PC} shifts noticeably when the rows are resampled"
FEW_ROWS = rf"Half of {PC} comes from (?:just \w+ rows|a single row) \((?P<names>.+)\)"

# Correlations, variance and the count
STRONGEST_PAIR = rf"The strongest one here is (?P<r>{NUMBER}), between (?P<names>.+)"
STRONG_PAIRS = r"Of the (?P<pairs>\d+) pairs, (?P<strong>\d+) reach(?:es)? (?P<level>[\d.]+) in either direction"
TOTAL_VARIANCE = rf"add up to a total variance of (?P<total>{NUMBER})[;.](?!\d)"
KEPT_SHARE = rf"the first (?P<count>\w+) hold {SHARE}"
RECOMMENDED = r"We recommend keeping (?P<count>\w+) component"
LAST_PASSED = rf"{PC} has an eigenvalue of (?P<eigenvalue>{NUMBER}), and needed (?P<needed>{NUMBER})"
TIMES_NEEDED = rf"{PC} is (?P<times>{NUMBER}) times the size that it needed"
FIRST_FAILED = rf"{PC} has (?P<eigenvalue>{NUMBER}), and would have needed at least (?P<needed>{NUMBER})"
NEAR_MISS = rf"{PC} misses only narrowly"
KMO = rf"\(KMO\) measure of what the variables share is (?P<kmo>{NUMBER})"
BARTLETT = rf"Bartlett’s test finds them correlated \(χ² = (?P<chi_square>{NUMBER}), (?P<freedom>\d+) degrees"

# Maps
MAP_SHARE = rf"PC1 and PC2 together show {SHARE}"
RUNS_FROM = rf"{PC} runs from (?P<lowest>.+) to (?P<highest>.+)"
BEST_SHOWN = rf"the map shows (?P<name>.+) best, with {SHARE}"
LIE_APART = rf"Score plot: (?P<names>.+?) lie (?P<partly>partly )?apart along {PC}"
NAMED_POINTS = r"only (?P<named>\d+) of the (?P<rows>\d+) are named"
FURTHER_PAIR_SHARE = rf"(?P<components>PC\d+ and PC\d+) add {SHARE}"
FURTHER_SHARE = rf"{PC} adds {SHARE}"
AXIS = rf"{PC} \({SHARE}\)"
EDGE_CAPTION = r"(?P<level>High|Low)(?: in (?P<names>.+)|er overall)"
LESSON_PAIR = rf"Take just (?P<names>.+), the most correlated pair \((?P<r>{NUMBER})\)"
LESSON_SHARE = rf"For this pair, one axis keeps {SHARE}"

# Clusters, rotation, unusual rows and refits
SILHOUETTE = rf"The average silhouette width is (?P<width>{NUMBER})"
CLUSTERS_ARE_REAL = r"so these are further apart than that"
CLUSTERS_ARE_SLICES = r"convenient slices and not separate kinds"
ROTATED_SHARE = rf"Together they hold the same {SHARE}"
MOST_UNUSUAL = r"(?m)^(?!Figure)(?P<name>.+) is the (?:most|one) unusual row"
VALUE_AND_AVERAGE = rf"(?P<name>[^:;]+): (?P<value>{NUMBER}) \((?P<average>{NUMBER})\)(?:; )?"
REFIT = rf"(?m)^{{change}}: (?P<answer>.+) \(agreement (?P<agreement>{NUMBER}); PC1 holds {SHARE}"
CHANGES = {
    "outliers": r"Without the .*unusual rows?",
    "unscaled": r"In the original units, unscaled",
    "standardised": r"With the variables standardised",
    "logs": r"With logarithms of the skewed variable",
}
ANSWERS = {"same": "no,", "similar": "hardly;", "mixed": "partly; PC", "changed": "yes,"}

# Figures, by their text for screen readers
MAIN_MAP = r"^Scatter plot of the rows"
SCORE_MAPS = r"^(Scatter plot of the rows|Score plot|Biplot)"
GROUP_MAP = r"^Score plot:"
SMALL_MAP = r"^Map of the rows on a later component"
CLUSTER_MAP = r"clusters on the first components"
CIRCLE = r"^Correlation circle"
BIPLOT = r"^Biplot"
SCREE = r"^Scree plot"
HEAT_MAP = r"^Heat map"
DISTANCES = r"^Plot of T² and Q"
LESSON = r"^Three panels"

# Tables, by their captions
VARIABLES_TABLE = r"^The variables, in their own units"
CORRELATION_TABLE = r"^Correlations, with related"
COVARIANCE_TABLE = r"^Covariances"
PAIRS_TABLE = r"^The strongest pairs"
VARIANCE_TABLE = r"^Variance by component"
RULES_TABLE = r"^What other rules would keep"
VERDICT_TABLE = r"^How far each component can be trusted"
LINKS_TABLE = rf"tied to {PC}(?: \(|$)"
PLANE_TABLE = r"tied to PC\d+(, PC\d+)* and PC\d+"
ENDS_TABLE = rf"at either end of {PC}"
ETA_TABLE = r"^η² by category"
GROUP_MEANS_TABLE = r"^Average scores by"
SUPPLEMENTARY_TABLE = r"^Correlations of the supplementary columns"
CLUSTER_TABLE = r"^What sets each cluster apart"
ROTATED_TABLE = r"^Correlations with the rotated components"
UNUSUAL_TABLE = r"unusual.*, with averages in brackets"
LOADINGS_TABLE = r"^Correlations and weights"
