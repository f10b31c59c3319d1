"""Tell the names of genes and taxa from other names."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

from reportgen.name_words import any_word, words_of

Features = Literal["genes", "taxa", "features"]

_GENE_IDS = (
    r"^(?:gene[:_-])?(?:ENS[A-Z]*[GT]\d{6}|[NX][MR]_\d|FB(?:gn|tr)\d|WBGene\d|AT[1-5CM]G\d{5}|Y[A-P][LR]\d{3}[WC]|"
    r"LOC_?(?:Os)?\d|Os\d\d[gt]\d|Solyc\d|Zm\d{5}|GRMZM|Glyma|Traes|Potri|PF3D7_|MSTRG\.|XLOC_|TRINITY_|ERCC-)"
    r"|(?i)^(?:[a-z]{3}-)?(?:mir|let)-?\d|^(?:gene|transcript)[ _.-]?\d"
)
# Most symbols follow no pattern, but these large families are in any list of a few hundred.
_GENE_FAMILIES = (
    r"(?i)^(?:M?RP[LS]\d+[A-Z]?|ZNF\d+|ZFP\d+|SLC\d+A\d+|TMEM\d+[A-Z]?|CCDC\d+|C\d+orf\d+|FAM\d+[A-Z]|ABC[A-G]\d+|"
    r"CYP\d+[A-Z]\d+|COL\d+A\d|NDUF[ABSV]\d+|PSM[A-E]\d+|KRT\d+|RAB\d+[A-Z]?|EIF\d[A-Z]\d?|CXCL\d+|ACTB|GAPDH|"
    r"\w{7,8}\d\dRik|A[CLP]\d{6}\.\d+|RP\d+-\d+[A-Z]\d+\.\d+|LINC\d{5})$|(?-i:^(?:Gm|CG|Rv)\d{4,5}c?$)"
)
_TAXON_IDS = (
    r"(?i)^(?:z?otu|asv|sotu|esv|denovo|taxon|taxa|species)[ _.-]?\d|(?:^|[;|. ])[dkpcofgs]__"
    r"|^(?:bacteria|archaea)[;|.]|^[ACGT]{50,}$"
)
_MICROBES = (
    r"[A-Z][a-z]*(?:aceae|ales|bacter|bacteri(?:a|um)|coccus|monas|bacillus|vibrio|myces|spira|ella|oides|idium|plasma)"
    r"(?:[^a-z]|$)"
)
# The share of the names that must be identifiers, of those families, or of microbes; and how many, against luck.
_LEAST_IDS, _LEAST_FAMILIES, _LEAST_MICROBES = 0.5, 0.01, 0.2
_LEAST_MATCHES = 5
# More names than this beside the identifiers are features too, such as those of another source.
_MOST_TRAITS = 20
# So many names, evenly spread, stand for all.
_NAMES_READ = 3000

_GENE_HEADING = any_word("genes?|geneid|ensgene|ensembl|entrez|entrezid|hgnc|transcripts?|mi ?rna|locus tag")
_TAXON_HEADING = any_word("otus?|otuid|asvs?|taxon|taxa|taxonomy|clade")
_FEATURE_HEADING = any_word("feature ?id|peak ?id")


def by_names(names: Sequence[str] | pl.Series) -> Features | None:
    cells = pl.Series(names[:: len(names) // _NAMES_READ + 1], dtype=pl.String)

    def reach(pattern: str, share: float) -> bool:
        return cells.str.contains(pattern).sum() >= max(share * len(cells), _LEAST_MATCHES)

    if reach(_GENE_IDS, _LEAST_IDS) or reach(_GENE_FAMILIES, _LEAST_FAMILIES):
        return "genes"
    if reach(_TAXON_IDS, _LEAST_IDS) or reach(_MICROBES, _LEAST_MICROBES):
        return "taxa"
    return None


def by_heading(heading: str) -> Features | None:
    """What the column that names the features says they are."""
    words = words_of(heading)
    if _GENE_HEADING.search(words):
        return "genes"
    if _TAXON_HEADING.search(words):
        return "taxa"
    return "features" if _FEATURE_HEADING.search(words) else None


def outside_the_identifiers(names: Sequence[str]) -> list[str]:
    """Where nearly all the names are identifiers, the few others that stand before or after them."""
    found = pl.Series(names, dtype=pl.String).str.contains(f"(?:{_GENE_IDS})|(?:{_TAXON_IDS})").arg_true()
    if len(found) < _LEAST_IDS * len(names) or found[-1] - found[0] >= len(found):
        return []
    others = [*names[: found[0]], *names[found[-1] + 1 :]]
    return others if len(others) <= _MOST_TRAITS else []
