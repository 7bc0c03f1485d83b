"""The first half of preparation: normalise and transform, using all of a study's features."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, listing
from netmarker.settings import Recipe
from netmarker.study import transforms
from netmarker.study.study import RawStudy, Study

_BLOCK_CELLS = 2**19
_SURVEY_CELLS = 2**23
_MAX_ABSENT_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Block:
    """Some samples on the analysis scale. ``zero_value`` is what a transform made of a sample's zeros."""

    samples: Ints
    values: Floats
    zeros: Bools
    zero_value: Floats | None


@dataclass(frozen=True, eq=False)
class Normaliser:
    """What normalising and transforming learnt from the training samples.

    ``profile`` is the median sample and ``size`` the size that samples are normalised to. ``share`` is
    each feature's part of a sample's total. ``floor`` stands in for values that log2 cannot take.
    """

    recipe: Recipe
    features: tuple[str, ...]
    profile: Floats
    share: Floats
    size: float
    floor: Floats

    @property
    def by_sample(self) -> bool:
        """Whether a value depends on its sample's other features."""
        return self.recipe.normalise is not None or self.recipe.transform in ("clr", "log-cpm")

    def blocks(self, raw: RawStudy) -> Iterator[Block]:
        """The study in order of sample id, on the training features. Empty samples cannot be scaled."""
        for samples, values in self._normalised(raw):
            zeros, zero_value = values == 0, None
            if self.recipe.transform == "log2":
                values = np.log2(np.where(values <= 0, self.floor, values))
            elif self.recipe.transform == "log-cpm":
                values, zero_value = transforms.log_cpm(values)
            elif self.recipe.transform == "clr":
                values, zero_value = transforms.clr(values)
            yield Block(samples, values, zeros, zero_value)

    def _normalised(self, raw: RawStudy) -> Iterator[tuple[Ints, Floats]]:
        columns = raw.features.index.get_indexer(self.features)
        absent = columns < 0
        if self.by_sample and self.share[absent].sum() > _MAX_ABSENT_SHARE:
            raise InputError(
                f"{raw.name}: it lacks {absent.sum():,} features that made up {self.share[absent].sum():.0%} "
                "of a training sample, so its samples cannot be normalised in the same way. Give the whole "
                "table, not a selection of features."
            )
        in_order = np.array_equal(columns, np.arange(len(raw.features)))
        order = raw.samples.index.argsort()
        step = max(1, _BLOCK_CELLS // len(raw.features))
        for samples in np.split(order, range(step, len(order), step)):
            values = raw.block(samples) if in_order else raw.block(samples).take(columns, axis=1)
            # Tables of counts leave out what was never seen.
            values[:, absent] = 0.0 if self.by_sample else np.nan
            if self.recipe.zero_as_missing:
                values[values == 0] = np.nan
            if self.by_sample:
                self._check_signs(raw, samples, values)
                filled = (values > 0).any(axis=1)
                samples, values = samples[filled], values[filled]
            if self.recipe.normalise:
                sizes = transforms.sample_sizes(values, self.recipe.normalise, self.profile)
                values *= (self.size / sizes)[:, None]
            yield samples, values

    def _check_signs(self, raw: RawStudy, samples: Ints, values: Floats) -> None:
        if (values < 0).any():
            row, column = np.argwhere(values < 0)[0]
            asked = self.recipe.normalise
            option = f"--normalise {asked}" if asked else f"--transform {self.recipe.transform}"
            raise InputError(
                f"{raw.name}: feature '{self.features[column]}' is negative in sample "
                f"'{raw.samples.index[samples[row]]}', and {option} needs counts or amounts. If the values "
                "are logged already, leave the option out."
            )


def survey(raw: RawStudy, cells: int = _SURVEY_CELLS) -> Floats:
    """An even selection of samples that has about ``cells`` values, with features in order of id."""
    order = raw.samples.index.argsort()
    count = min(len(order), max(50, cells // len(raw.features)))
    chosen = order[np.linspace(0, len(order) - 1, count).round().astype(np.int64)]
    return np.asarray(raw.block(chosen).take(raw.features.index.argsort(), axis=1))


def unlogged_kind(source: RawStudy | Study) -> str | None:
    """The kind of unlogged values, such as 'counts', or None. At most 2,000 features are looked at."""
    values = (
        survey(source, 2**20)
        if isinstance(source, RawStudy)
        else source.values[:: 1 + len(source.values) // 500]
    )
    seen = values[:, (values != 0).any(axis=0)]
    return transforms.unlogged_kind(seen[:, :: 1 + seen.shape[1] // 2000])


def require_logged(source: RawStudy | Study) -> None:
    """Refuse to analyse plainly unlogged values for which no transform, not even 'none', was chosen."""
    if not source.on_scale and (kind := unlogged_kind(source)):
        raise InputError(
            f"{source.name if isinstance(source, RawStudy) else 'The study'}: the values look like unlogged "
            f"{kind}, whose few largest would decide every correlation and test. Choose --transform log2 "
            "(intensities), log-cpm (RNA-seq counts), clr (microbiome counts or proportions) or rank-normal "
            "(any). To analyse the values as they are, give --transform none."
        )


def require_unique_features(raw: RawStudy) -> None:
    ids: pd.Index = raw.features.index
    if ids.has_duplicates:
        better = [name for name, cells in raw.features.items() if cells.is_unique and not cells.hasnans]
        other = f"give --id-column one of {listing(better, 4)}" if better else "make the ids unique"
        raise InputError(
            f"{raw.name}: duplicate feature ids {listing(ids[ids.duplicated()].unique())}. If they are "
            f"different features, {other}. If they measure the same thing, join them with --merge-duplicates "
            "sum, mean or max."
        )


def learn_scale(raw: RawStudy, recipe: Recipe) -> Normaliser:
    require_unique_features(raw)
    ones = np.ones(len(raw.features))
    scale = Normaliser(recipe, tuple(raw.features.index.sort_values()), ones, ones, 1.0, ones)
    if recipe.transform == "log-cpm" and recipe.normalise:
        raise InputError("--transform log-cpm normalises by itself. Leave out --normalise, or use log2.")
    if scale.by_sample:
        scale = _with_reference(scale, raw)
    if recipe.transform == "log2":
        _refuse_centred(raw)
        least = np.full(len(ones), np.nan)
        for _, values in scale._normalised(raw):
            least = np.fmin(least, np.fmin.reduce(transforms.positive(values), axis=0, initial=np.nan))
        scale = replace(scale, floor=np.nan_to_num(least, nan=np.fmin.reduce(least, initial=1.0)) / 2)
    return scale


def _refuse_centred(raw: RawStudy) -> None:
    """Refuse centred values. Small negative ones, as background subtraction leaves, are allowed."""
    values = survey(raw, 2**20)
    values = values[~np.isnan(values)]
    if (values < 0).sum() > 0.2 * len(values) and -np.quantile(values, 0.01) > np.quantile(values, 0.99) / 4:
        raise InputError(
            f"{raw.name}: {(values < 0).mean():.0%} of its values are negative, so it looks logged or "
            "centred already, and --transform log2 would replace them all. Leave the option out."
        )


def _with_reference(scale: Normaliser, raw: RawStudy) -> Normaliser:
    amounts = transforms.positive(survey(raw))
    amounts = amounts[~np.isnan(amounts).all(axis=1)]
    if not len(amounts):
        raise InputError(f"{raw.name}: it has no positive value, so its samples cannot be normalised.")
    totals = np.nansum(amounts, axis=1, keepdims=True)
    if scale.recipe.transform == "log-cpm" and totals.max() < 101 and np.nanmax(amounts % 1) > 0:
        raise InputError(f"{raw.name}: log-cpm needs counts, and these are proportions. Use --transform clr.")
    shares = amounts / totals
    profile = transforms.nan_median(shares)
    sizes = transforms.sample_sizes(amounts, scale.recipe.normalise or "total", profile)
    share = np.nan_to_num(shares).mean(axis=0)
    return replace(scale, profile=profile, share=share, size=float(np.median(sizes)))
