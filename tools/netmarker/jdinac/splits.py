"""Steps 1 and 2 of JDINAC: halve the samples, and let one half make the densities and choose the pairs."""

import math
from dataclasses import dataclass, replace

import numpy as np

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError
from netmarker.jdinac.densities import Reference, log_ratios, spreads
from netmarker.jdinac.screening import all_pairs, screen
from netmarker.parallel import ALL_SHARDS, SERIAL, Shard, Workers, share_of, stream
from netmarker.settings import Kernel
from netmarker.study.design import Contrast
from netmarker.study.folds import assign_folds

# Three subjects in a half: two are still there when one is left out.
LEAST_SUBJECTS = 6
MAX_RATIOS = 200_000_000


@dataclass(frozen=True, eq=False)
class Split:
    """The samples of one density half, each feature's bandwidth there, and the pairs that it kept."""

    in_density: Bools
    bandwidths: Floats
    pairs: Ints
    on_grid: bool = False

    def log_ratios(self, values: Floats, is_case: Bools, queries: Floats, kernel: Kernel) -> Floats:
        """The queries' log ratios on the kept pairs, given all training samples."""
        half = self.in_density
        reference = Reference(values[half], is_case[half], self.bandwidths, kernel.pseudo_count, self.on_grid)
        return log_ratios(reference, queries, self.pairs, kernel.dependence_only)

    def take_features(self, columns: Ints) -> "Split":
        """On these columns, in rising order, and the pairs among them."""
        among = self.pairs[np.isin(self.pairs, columns).all(axis=1)]
        return replace(self, bandwidths=self.bandwidths[:, columns], pairs=np.searchsorted(columns, among))


@dataclass(frozen=True, eq=False)
class Densities:
    """Every split of one study. Splits 2t and 2t + 1 are the two directions of halving t."""

    kernel: Kernel
    splits: tuple[Split, ...]

    def kept_pairs(self) -> Ints:
        return np.unique(np.concatenate([split.pairs for split in self.splits]), axis=0)


def require_halves(contrast: Contrast, kernel: Kernel, among: Ints | None = None) -> None:
    """Refuse a study or settings that cannot be split."""
    contrast.require(LEAST_SUBJECTS, "to halve it")
    if kernel.splits % 2:
        raise InputError(
            f"--splits {kernel.splits} is odd, but each halving is used in both directions. "
            f"Give --splits {kernel.splits + 1}."
        )
    samples, features = contrast.study.values.shape
    if np.count_nonzero(spreads(contrast.study.values)) < 2:
        raise InputError("A pair needs two features that vary between samples, and the study has fewer.")
    kept = min(kernel.max_pairs, math.comb(features, 2) if among is None else len(among))
    if kept * max(samples, 4 * kernel.splits) > MAX_RATIOS:
        raise InputError(
            f"{kept:,} pairs in each split are too many to hold. "
            f"Give --max-pairs {MAX_RATIOS // max(samples, 4 * kernel.splits)} or fewer."
        )


def make_split(contrast: Contrast, kernel: Kernel, index: int, among: Ints | None = None) -> Split:
    """One split. Nothing in it but the halving depends on the samples of the regression half."""
    halving, side = divmod(index, 2)
    half = (
        assign_folds(contrast.is_case, contrast.subjects, 2, stream(kernel.seed, "halving", halving)) == side
    )
    values = contrast.study.values[half]
    reference = Reference.of(values, contrast.is_case[half], kernel.bandwidth, kernel.pseudo_count)
    widths = reference.bandwidths
    # A pair with a constant feature is the other feature alone, and would be a false edge.
    varying = np.flatnonzero(widths[0])
    if among is not None:
        among = np.searchsorted(varying, among[(widths[0, among] > 0).all(axis=1)])
    if (math.comb(len(varying), 2) if among is None else len(among)) > kernel.max_pairs:
        reference = reference.take_features(varying)
        pairs = screen(reference, contrast.subjects[half], kernel.max_pairs, kernel.dependence_only, among)
    else:
        pairs = all_pairs(len(varying)) if among is None else among
    return Split(half, widths, varying[pairs], reference.on_grid)


def estimate_densities(
    contrast: Contrast,
    kernel: Kernel,
    among: Ints | None = None,
    workers: Workers = SERIAL,
    shard: Shard = ALL_SHARDS,
) -> Densities:
    """Make every split, or those of one shard.

    Parameters
    ----------
    among
        The pairs to consider, as column numbers i < j in rising order. By default all.

    Examples
    --------
    >>> from netmarker.settings import Design
    >>> from netmarker.simulate.scenarios import simulate
    >>> from netmarker.study.design import contrast
    >>> groups = contrast(simulate("jdinac-4", 6, 100).train, Design(case="case"))
    >>> estimate_densities(groups, Kernel(splits=2, max_pairs=3)).kept_pairs().tolist()
    [[0, 3], [1, 4], [2, 5]]
    """
    require_halves(contrast, kernel, among)
    return workers.accumulate(
        lambda index: make_split(contrast, kernel, index, among),
        share_of(kernel.splits, shard),
        lambda so_far, split: Densities(kernel, (*so_far.splits, split)),
        Densities(kernel, ()),
        "Densities",
    )
