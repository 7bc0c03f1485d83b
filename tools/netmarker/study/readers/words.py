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

# What a counter could not assign to any feature.
TALLIES = _words(
    """nofeature ambiguous toolowaqual notaligned alignmentnotunique nunmapped nmultimapping nnofeature
    nambiguous unmapped readsunmapped unintegrated ungrouped numotus numasvs"""
)
# Numbers that describe a sample, and so are no feature. None of these is the symbol of a human gene.
OF_SAMPLES = (
    SAMPLE_IDS
    | SUBJECT_IDS
    | _words(
        """id idx index label class group condition treatment phenotype diagnosis outcome response status
        dose time timepoint day days week weeks month months year visit age sex gender bmi weight height
        stage grade smoking smoker batch plate replicate cohort pair order runorder injectionorder
        sampletype event censored survival survivaltime ostime osmonths osstatus followup
        total totals grandtotal sum mean average librarysize"""
    )
    | TALLIES
)
# Numbers that describe a feature, and so are no sample.
OF_FEATURES = FEATURE_IDS | _words(
    """id idx index entrez entrezid entrezgene entrezgeneid ncbitaxid taxid taxonomyid cladetaxid pubchem
    pubchemid chr chrom chromosome start end stop position strand length genelength effectivelength width
    gc gccontent mz rt rtmin retentiontime retentionindex rowid rowmz rowretentiontime mass molweight
    charge score confidence total sum mean average median sd basemean logfc log2foldchange pvalue padj
    qvalue fdr gweight masstocharge averagemz averagertmin"""
)
TAXONOMY = _words("taxonomy taxon lineage consensuslineage")
MASSES = _words("mz rowmz masstocharge averagemz")
TIMES = _words("rt retentiontime rowretentiontime averagert")

LINEAGE = re.compile(r"(sk|[dk]|D_0)__|.*[;|] ?([pcofgs]|D_\d)?__|(?i:unassigned|unclassified)$")
LIKE_FEATURE = re.compile(
    rf"{LINEAGE.pattern}|(?i:otu|asv|ens[a-z]*|hmdb|cg|ilmn|seq|gene|feature|protein|metabolite)[\W_]?\d|"
    r"(sp|tr)\||hsa-|.*_at$|[OPQ]\d[A-Z\d]{3}\d$"
)
LIKE_SAMPLE = re.compile(
    r"(?i)(GSM|[SED]RR|SAMN|sample|patient|subject|control|ctrl|case)[\W_]?\d|TCGA[-.]|S\d+$|"
    r"[ACGT]{12,16}(-\d+)?$|.*\.(bam|cel|raw|mzml)$"
)
LIKE_STATISTIC = re.compile(r"(?i:.*(score|probability|sequences|length|peaks|[pq].?value))|(mz|rt)m|.*Len$")
_QUANTITY = (
    "intensity|ibaq|counts?|area|height|abundances?|tpm|[fr]pkm|quantity|peptides|coverage|num|frac|var|norm|"
    "avg_signal|avg_beta|detection.pval"
)
_KIND = "lfq|maxlfq|spectral|unique|total|razor|reporter|corrected|peak|normali.ed|scaled|grouped|sequence"
_LABEL = rf"(?:(?:{_KIND}|pg)[\W_]+)*(?:{_QUANTITY})(?:[\W_]+(?:{_KIND}|{_QUANTITY}))*"
_LABELLED = re.compile(rf"(?i)({_LABEL})[\W_]+[^\W_].*|.*?[^\W_][\W_]+({_LABEL})\)?")


def quantity(name: str) -> str:
    """The name of a quantity that starts or ends a column's name, or ''.

    >>> quantity("LFQ intensity ctrl 1"), quantity("K01 MaxLFQ Intensity"), quantity("Sequence coverage")
    ('LFQ intensity', 'MaxLFQ Intensity', '')
    """
    found = None if re.fullmatch(_LABEL, name, re.IGNORECASE) else _LABELLED.fullmatch(name)
    return found[1] or found[2] if found else ""


def share(pattern: re.Pattern[str], names: Sequence[str]) -> float:
    """The share of the first names that match."""
    return sum(pattern.match(name) is not None for name in names[:200]) / max(len(names[:200]), 1)


def counts_rows(name: str, cells: Sequence[str]) -> bool:
    """Whether a column only numbers the rows, as R and pandas do. To match by it is to match by position."""
    if key(name) not in COUNTERS or not all(cell.isascii() and cell.isdigit() for cell in cells):
        return False
    return not any(len(cell) > 6 or (len(cell) > 1 and cell.startswith("0")) for cell in cells)
