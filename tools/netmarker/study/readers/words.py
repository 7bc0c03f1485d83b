"""The usual names of id columns and annotations. Content decides most things; these settle the rest."""

import re
from collections.abc import Sequence


def key(name: str) -> str:
    """A name without its case, punctuation and unit.

    >>> key("#Sample ID"), key("Age (years)")
    ('sampleid', 'age')
    """
    return re.sub(r"(?<=\w)\s*[(\[][^\d()]*[)\]]$|[\W_]", "", name.casefold())


def _with_ids(words: str) -> frozenset[str]:
    endings = ("", "s", "id", "ids", "name", "names", "identifier", "symbol", "number", "no")
    return frozenset(word + ending for word in words.split() for ending in endings)


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


SAMPLE_IDS = _with_ids("sample specimen") | _words("geoaccession")
SUBJECT_IDS = _with_ids("patient subject participant individual donor animal mouse")
FEATURE_IDS = _with_ids(
    "feature gene hugo transcript probe probeset protein peptide "
    "otu asv taxon clade compound metabolite lipid"
) | _words("idref symbol")
IDS = SAMPLE_IDS | SUBJECT_IDS | FEATURE_IDS | _words("id name")
COUNTERS = frozenset({"", *_words("idx index row rownumber unnamed0 x v1 no nr number")})

# Numbers that describe a sample, and so are no feature. None of these is the symbol of a human gene.
OF_SAMPLES = (
    SAMPLE_IDS
    | SUBJECT_IDS
    | _words(
        """id idx index label class group condition treatment phenotype diagnosis outcome response status
        dose time timepoint day days week weeks month months year visit age sex gender bmi weight height
        stage grade smoking smoker batch plate replicate cohort pair order runorder injectionorder
        sampletype event censored survival survivaltime ostime osmonths osstatus followup
        total totals grandtotal sum mean average librarysize nofeature ambiguous toolowaqual notaligned
        alignmentnotunique nunmapped nmultimapping nnofeature nambiguous"""
    )
)
# Numbers that describe a feature, and so are no sample.
OF_FEATURES = FEATURE_IDS | _words(
    """id idx index entrez entrezid entrezgene entrezgeneid ncbitaxid taxid taxonomyid cladetaxid pubchem
    pubchemid chr chrom chromosome start end stop position strand length genelength effectivelength width
    gc gccontent mz rt rtmin retentiontime retentionindex rowid rowmz rowretentiontime mass molweight
    charge score confidence total sum mean average median sd basemean logfc log2foldchange pvalue padj
    qvalue fdr gweight"""
)
TAXONOMY = _words("taxonomy taxon lineage consensuslineage")


def counts_rows(name: str, cells: Sequence[str]) -> bool:
    """Whether a column only numbers the rows, as R and pandas do. To match by it is to match by position."""
    if key(name) not in COUNTERS or not all(cell.isascii() and cell.isdigit() for cell in cells):
        return False
    return not any(len(cell) > 6 or (len(cell) > 1 and cell.startswith("0")) for cell in cells)
