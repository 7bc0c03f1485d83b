"""Taxonomic lineages, as Greengenes, SILVA, GTDB, MetaPhlAn and phyloseq write them."""

import re

import numpy as np
import pandas as pd

from netmarker.arrays import Ints

RANKS = ("kingdom", "phylum", "class", "order", "family", "genus", "species")

# The taxon at each rank from the kingdom down, with '' where there is none.
Lineage = tuple[str, ...]

_DEPTHS = {"sk": 0, "d": 0, "k": 0, "p": 1, "c": 2, "o": 3, "f": 4, "g": 5, "s": 6, "t": 7}
_PREFIX = re.compile(r"(?:(sk|[dkpcofgst])|D_(\d+))?__")
_UNNAMED = re.compile(
    r"(?i)|na|none|other|unassigned|unknown|unclassified|unidentified|ambiguous_taxa|(\w+[ _])?metagenome|"
    r"uncultured([ _](bacterium|organism|archaeon))?"
)


def parse_lineage(text: str) -> Lineage:
    """Place each taxon by its prefix, such as ``g__`` or ``D_5__``, or else by its position.

    >>> parse_lineage("k__Bacteria; p__; c__Bacilli; o__")
    ('k__Bacteria', '', 'c__Bacilli', '')
    """
    taxa: list[str] = []
    for part in re.split(r"[;|]", text.strip().rstrip(";")):
        # mothur follows each name with its confidence.
        part = re.sub(r"\(\d+(\.\d+)?\)$", "", part.strip())
        if part == "Root" and not taxa:
            continue
        prefix = _PREFIX.match(part)
        depth = len(taxa)
        if prefix and (prefix[1] or prefix[2]):
            depth = _DEPTHS[prefix[1]] if prefix[1] else min(int(prefix[2]), len(RANKS))
        name = "" if _UNNAMED.fullmatch(part[prefix.end() if prefix else 0 :]) else part
        if depth >= len(taxa):
            taxa += [""] * (depth - len(taxa)) + [name]
        elif name:
            # A domain and a kingdom share the first rank.
            taxa[depth] = f"{taxa[depth]};{name}" if taxa[depth] else name
    return tuple(taxa)


def lineages_of(features: pd.DataFrame) -> tuple[list[Lineage], bool]:
    """Each feature's lineage, and whether it came from the id and not from columns of taxonomy."""
    columns = {name.casefold().replace("domain", "kingdom"): name for name in features.columns}
    if "taxonomy" in columns:
        texts = list(features[columns["taxonomy"]].fillna(""))
    elif sum(rank in columns for rank in RANKS) > 1:
        ranks = features.reindex(columns=[columns.get(rank, rank) for rank in RANKS]).to_numpy(object)
        texts = [";".join(taxon if isinstance(taxon, str) else "" for taxon in row) for row in ranks]
    else:
        written = any(re.search(r"[;|]", name) or _PREFIX.match(name) for name in features.index)
        return [parse_lineage(name) if written else () for name in features.index], True
    return [parse_lineage(text) for text in texts], False


def cut_at(lineage: Lineage, depth: int) -> str:
    """The id of the taxon that a lineage falls in at a rank.

    >>> cut_at(("Bacteria", "Firmicutes", ""), 1), cut_at(("Bacteria", "Firmicutes", ""), 2)
    ('Bacteria;Firmicutes', 'Bacteria;Firmicutes;unassigned')
    """
    named = [taxon for taxon in lineage[: depth + 1] if taxon]
    return ";".join(named if len(lineage) > depth and lineage[depth] else [*named, "unassigned"])


def parents_of(lineages: list[Lineage]) -> tuple[Ints, Ints]:
    """The rows that have an ancestor among the rows, and the nearest such ancestor of each."""
    row_of = {lineage: i for i, lineage in enumerate(lineages) if lineage and lineage[-1]}
    pairs = []
    for i, lineage in enumerate(lineages):
        above = (lineage[:depth] for depth in range(len(lineage) - 1, 0, -1))
        if (parent := next((row_of[start] for start in above if start in row_of), None)) is not None:
            pairs.append((i, parent))
    child, parent_rows = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return child, parent_rows
