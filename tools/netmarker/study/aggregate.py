"""Join features or samples: repeated ids, the taxa of a rank, the cells of a donor."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError, listing, suggestion
from netmarker.settings import OPTIONS, Recipe
from netmarker.study.lineages import RANKS, Lineage, cut_at, lineages_of, parents_of
from netmarker.study.readers import files
from netmarker.study.readers.cells import as_text
from netmarker.study.study import RawStudy

BLOCK_CELLS = 4_000_000
# Profilers print each rank's share rounded, so a taxon and its children agree only to about this share of
# the sample's largest value.
ROUNDING = 1e-4


@dataclass(frozen=True, eq=False)
class _Derived:
    """A matrix computed block by block from another study, so that it is never dense as a whole."""

    source: RawStudy
    compute: Callable[[Floats], Floats]
    shape: tuple[int, int]

    def __getitem__(self, rows: Ints) -> Floats:
        values = np.empty((len(rows), self.shape[1]))
        for block in _blocks(len(rows), len(self.source.features)):
            values[block] = self.compute(self.source.block(rows[block]))
        return values


def aggregated(raw: RawStudy, recipe: Recipe) -> RawStudy:
    """The study with its duplicates, taxa or cells merged as the recipe asks, unless that is done."""
    if raw.aggregated:
        return raw
    if recipe.merge_duplicates:
        raw = merge_duplicates(raw, recipe.merge_duplicates)
    if recipe.rank:
        raw = collapse_rank(raw, recipe.rank)
    return replace(sum_cells(raw, recipe.sum_by) if recipe.sum_by else raw, aggregated=True)


def with_zeros(raw: RawStudy, features: Sequence[str]) -> RawStudy:
    """The study with a zero in every sample for each of these features that it does not list."""
    absent = pd.Index(features).difference(raw.features.index)
    # A file with none of them has another kind of id, which is refused when it is prepared.
    if len(absent) in (0, len(features)):
        return raw
    listed = raw.features.reindex(raw.features.index.append(absent))
    note = f"Took {len(absent):,} features that the file does not list as zero."
    return _derived(raw, lambda values: np.pad(values, ((0, 0), (0, len(absent)))), listed, note)


def with_annotations(raw: RawStudy, columns: Collection[str]) -> RawStudy:
    """The study with those features that have these columns' names moved to its sample sheet."""
    moved = raw.features.index.isin(columns)
    if not moved.any():
        return raw
    cells = np.vstack([raw.block(block)[:, moved] for block in _blocks(len(raw.samples), len(moved))])
    found = as_text(pd.DataFrame(cells, raw.samples.index, raw.features.index[moved]))
    raw = replace(raw, samples=raw.samples.join(found.drop(columns=raw.samples.columns, errors="ignore")))
    note = f"Set aside {listing(found.columns)}, as options name them as columns of the sample sheet."
    return _derived(raw, lambda values: values[:, ~moved], raw.features[~moved], note)


def merge_duplicates(raw: RawStudy, how: str) -> RawStudy:
    """One feature for each id: in each sample the ``sum``, ``mean`` or ``max`` of the values present.

    An annotation is kept where the merged features agree on it.
    """
    OPTIONS["merge_duplicates"].checked(how)
    target, ids = pd.factorize(raw.features.index)
    if len(ids) == len(target):
        return raw
    order = np.argsort(target, kind="stable")
    starts = np.searchsorted(target[order], np.arange(len(ids)))

    def merged(values: Floats) -> Floats:
        values = values[:, order]
        if how == "max":
            return np.fmax.reduceat(values, starts, axis=1)
        present = np.add.reduceat(~np.isnan(values), starts, axis=1, dtype=np.int64)
        total = np.where(present > 0, np.add.reduceat(np.nan_to_num(values), starts, axis=1), np.nan)
        return total if how == "sum" else total / np.maximum(present, 1)

    repeated = sorted(ids[np.bincount(target) > 1])
    grouped = raw.features.groupby(target)
    features = grouped.first().where(grouped.nunique() == 1).astype(object).set_axis(ids)
    note = f"Features with a repeated id were merged by their {how} ({len(repeated):,}): {listing(repeated)}."
    return _derived(raw, merged, features, note)


def collapse_rank(raw: RawStudy, rank: str) -> RawStudy:
    """Sum the features of each taxon at a rank, from kingdom to species.

    A taxon's id is its whole lineage, so taxa of one name stay apart and two cohorts get the same
    ids. Features not named at the rank are summed under their last named ancestor, as
    ``...;unassigned``, which keeps each sample's total. Where a table stacks all ranks, as
    MetaPhlAn's does, a taxon's own row is used and its descendants are not counted again.
    """
    OPTIONS["rank"].checked(rank)
    lineages, from_ids = lineages_of(raw.features)
    depth = RANKS.index(rank)
    if not any(len(lineage) > depth and lineage[depth] for lineage in lineages):
        raise InputError(
            f"{raw.name} names no taxon at the rank {rank}. It needs a 'taxonomy' annotation, or ids that "
            f"are lineages, down to that rank. Its features are {listing(raw.features.index, 2)}."
        )
    target, ids = pd.factorize(pd.Index([cut_at(lineage, depth) for lineage in lineages]), sort=True)
    child, parent = _stacked(raw, lineages) if from_ids else (np.arange(0), np.arange(0))
    # A child within its parent's taxon is already counted. One in another taxon moves out of the parent's.
    counted = np.setdiff1d(np.arange(len(target)), child[target[child] == target[parent]])
    moved = target[child] != target[parent]
    shape = len(target), len(ids)
    added = _indicator(counted, target[counted], shape)
    removed = _indicator(child[moved], target[parent[moved]], shape)
    remainder = np.isin(np.arange(len(ids)), target[parent[moved]])

    most_parts = np.bincount(parent).max(initial=0)

    def collapsed(values: Floats) -> Floats:
        present = np.nan_to_num(values)
        sums = present @ added - present @ removed
        sums[remainder & (sums <= _rounding(present, most_parts))] = 0.0
        return np.where(~np.isnan(values) @ added > 0, sums, np.nan)

    kept = ~remainder
    if remainder.any():
        for block in _blocks(len(raw.samples), len(target)):
            kept |= (collapsed(raw.block(block)) > 0).any(axis=0)
    ids = ids[kept]
    names = [" ".join(i.split(";")[-2:]) if i.endswith("unassigned") else i.split(";")[-1] for i in ids]
    features = pd.DataFrame({"name": names, "taxonomy": ids.str.replace(";", "; ")}, ids, dtype=object)
    note = f"{len(target):,} features were collapsed to {len(ids):,} at the rank {rank}."
    return _derived(raw, lambda values: collapsed(values)[:, kept], features, note)


def sum_cells(raw: RawStudy, by: Sequence[str]) -> RawStudy:
    """One profile for each combination of the sheet's columns ``by``: the sum of its cells.

    A profile's id is its levels joined by '_'. The columns that are constant within every profile
    are kept. A sum over a missing value is missing.
    """
    by = list(dict.fromkeys(by))
    for name in by:
        if name not in raw.samples:
            raise InputError(
                f"{raw.sheet} has no column '{name}' to sum cells by. Its columns are "
                f"{listing(raw.samples.columns, 12)}.{suggestion('the column', name, raw.samples.columns)}"
            )
    labelled = raw.samples[by].notna().all(axis=1).to_numpy()
    if not labelled.any():
        raise InputError(f"{raw.sheet}: no cell has a value in {listing(by)}. Sum by other columns.")
    # In order of id, since a sum's last bit follows the order of its terms.
    cells = raw.take_samples(labelled)
    cells = cells.take_samples(cells.samples.index.argsort())
    target, levels = pd.MultiIndex.from_frame(cells.samples[by]).factorize(sort=True)
    ids = pd.Index(["_".join(level) for level in levels], dtype=object)
    if ids.has_duplicates:
        raise InputError(
            f"{raw.sheet}: two combinations of {listing(by)} would both be called "
            f"'{ids[ids.duplicated()][0]}'. Rename one of their levels."
        )
    files.check_cells(f"{raw.name}, once summed,", len(ids) * len(raw.features))
    sums = np.zeros((len(ids), len(raw.features)))
    counts = True
    for block in _blocks(len(target), len(raw.features)):
        part = raw.matrix[cells.rows[block]].astype(np.float64)
        stored = part.data if sparse.issparse(part) else part
        counts = counts and np.array_equal(stored, np.abs(np.round(stored)), equal_nan=True)
        touched, local = np.unique(target[block], return_inverse=True)
        summed = _indicator(local, np.arange(len(block)), (len(touched), len(block))) @ part
        sums[touched] += summed.toarray() if sparse.issparse(summed) else summed
    grouped = cells.samples.groupby(target)
    constant = (grouped.nunique(dropna=False) == 1).all()
    sheet = cells.samples.iloc[np.unique(target, return_index=True)[1]].loc[:, constant].set_axis(ids)
    sizes = np.bincount(target)
    notes = [
        f"{len(target):,} cells were summed to {len(ids):,} profiles of {sizes.min():,} to {sizes.max():,}."
    ]
    if not labelled.all():
        notes.append(f"Cells with no value in {listing(by)} were left out ({(~labelled).sum():,}).")
    if not constant.all():
        notes.append(
            f"Columns that vary within a profile were dropped: {listing(constant.index[~constant])}."
        )
    if not counts:
        notes.append(
            "The values summed are not counts. If the file has counts too, choose them with --layer."
        )
    return replace(raw, matrix=sums, rows=np.arange(len(ids)), samples=sheet, notes=(*raw.notes, *notes))


def _rounding(values: Floats, parts: int) -> Floats:
    """How far rounding can put each sample's totals from the sums of their parts. Counts are exact."""
    unit = np.full(len(values), np.inf)
    for decimals in range(6, -1, -1):
        unit[(np.abs(values.round(decimals) - values) < 1e-9).all(axis=1)] = 10.0**-decimals * bool(decimals)
    return np.asarray(np.minimum(ROUNDING * values.max(axis=1), unit * (parts + 1) / 2)[:, None])


def one_level(raw: RawStudy, kept: Collection[str] = ()) -> RawStudy:
    """The study without its totals or without their parts, if it lists both. The ``kept`` features stay.

    Of stacked ranks the lowest stay, and of a function's strata the total.
    """
    ids = raw.features.index
    if "taxlevel" in raw.features and raw.features.taxlevel[ids.isin(kept or ids)].nunique() > 1:
        raise InputError(
            f"{raw.name} has taxa of several levels under 'taxlevel', so it counts each read several times. "
            "Keep the rows of one level."
        )
    if not any("|" in name or ";" in name for name in ids):
        return raw
    wholes, _, parts = (pd.Index(each) for each in zip(*(name.partition("|") for name in ids), strict=True))
    is_stratum = np.asarray(parts.str.match(r"[a-z]__|unclassified$") & ~wholes.str.match(r"\w{1,2}__"))
    if (is_stratum & wholes.isin(ids)).any():
        gone, what = is_stratum, "strata, as their totals are listed too"
    else:
        lineages, _ = lineages_of(raw.features[[]])
        gone = np.isin(np.arange(len(ids)), _stacked(raw, lineages)[1])
        what = "totals of higher ranks, as their parts are listed too. --rank chooses one rank"
    if not (gone := gone & ~ids.isin(kept)).any():
        return raw
    return _derived(
        raw, lambda values: values[:, ~gone], raw.features[~gone], f"Left out {gone.sum():,} {what}."
    )


def _stacked(raw: RawStudy, lineages: list[Lineage]) -> tuple[Ints, Ints]:
    """The rows of each child and its parent, if the table's taxa include their descendants' counts.

    A row 'Bacteria;Firmicutes' beside 'Bacteria;Firmicutes;Bacilli' may be the whole phylum, or only
    what was not assigned a class. The whole is never less than its parts.
    """
    child, parent = parents_of(lineages)
    children = _indicator(child, parent, (len(lineages), len(lineages)))
    for block in _blocks(len(raw.samples) if len(child) else 0, len(lineages)):
        values = np.nan_to_num(raw.block(block))
        excess = (values @ children - values)[:, parent]
        if (excess > 100 * ROUNDING * np.abs(values).max(axis=1, keepdims=True)).any():
            if "|" in raw.features.index[child[0]]:
                taxon = raw.features.index[parent[excess.max(axis=0).argmax()]]
                raise InputError(
                    f"{raw.name} stacks its ranks, but '{taxon}' is less than the sum of the taxa under it. "
                    "Collapse the table as the profiler wrote it."
                )
            return child[:0], parent[:0]
    return child, parent


def _indicator(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _blocks(count: int, width: int) -> Iterator[Ints]:
    step = max(1, BLOCK_CELLS // width)
    return (np.arange(start, min(start + step, count)) for start in range(0, count, step))


def _derived(
    raw: RawStudy, compute: Callable[[Floats], Floats], features: pd.DataFrame, note: str
) -> RawStudy:
    rows = np.arange(len(raw.samples))
    matrix = _Derived(raw, compute, (len(rows), len(features)))
    # The preparation reads the values several times, so a result that fits in one block is kept.
    held = matrix[rows] if len(rows) * len(features) <= BLOCK_CELLS else matrix
    return replace(raw, matrix=held, rows=rows, features=features, notes=(*raw.notes, note))
