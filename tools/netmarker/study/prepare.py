"""Preparing a study, and doing the same to new samples: scale, choose features, fill gaps."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats
from netmarker.errors import InputError, counted, listing
from netmarker.settings import Recipe
from netmarker.study import transforms
from netmarker.study.aggregate import aggregated, one_level
from netmarker.study.columns import as_numbers
from netmarker.study.filters import choose_features
from netmarker.study.normaliser import Normaliser, learn_scale, require_unique_features
from netmarker.study.study import RawStudy, Study

MAX_CELLS = 500_000_000
ZERO_VALUE = "zero_value"
"""The sample sheet column that keeps, through a file, what clr or log-cpm made of each sample's zeros."""


@dataclass(frozen=True, eq=False)
class FittedRecipe:
    """All that preparing learnt from the training samples.

    ``fill`` is each kept feature's stand-in for a gap, and ``reference`` the values that ranks refer to.
    """

    scale: Normaliser
    features: tuple[str, ...]
    fill: Floats | None = None
    reference: Floats | None = None

    def apply(self, raw: RawStudy, *, own_ranks: bool = False) -> Study:
        """New samples, prepared as the training samples were, on the kept features that they have."""
        return self.finish(self.measure(raw), own_ranks=own_ranks)

    def measure(self, raw: RawStudy) -> Study:
        """New samples normalised and transformed, with their gaps not yet filled and no ranks taken."""
        raw = aggregated(raw, self.scale.recipe)
        require_unique_features(raw)
        if not raw.features.index.isin(self.features).any():
            raise InputError(
                f"{raw.name}: none of its features ({listing(raw.features.index, 3)}) is among the training "
                f"cohort's ({listing(self.features, 3)}). Both need the same kind of id."
            )
        return _extract(raw, self.scale, self.features)

    def finish(self, study: Study, *, own_ranks: bool = False) -> Study:
        values, columns = study.values, pd.Index(self.features).get_indexer(study.features.index)
        if self.fill is not None:
            values = np.where(np.isnan(values), self.fill[columns], values)
        if self.reference is not None:
            values = transforms.normal_scores(values, values if own_ranks else self.reference[:, columns])
        return replace(study, values=values)


@dataclass(frozen=True, eq=False)
class PreparedStudy:
    """A prepared study, the means to prepare others alike, and the reason for each dropped id."""

    study: Study
    preparation: FittedRecipe
    dropped_features: dict[str, str]
    dropped_samples: dict[str, str]
    notes: tuple[str, ...]


def prepare(
    source: RawStudy | Study,
    recipe: Recipe,
    features: Collection[str] | None = None,
    *,
    whole: bool = False,
    unfit: Mapping[str, str] | None = None,
) -> PreparedStudy:
    """Merge rows or cells, normalise and transform all features, then choose features and fill gaps.

    Parameters
    ----------
    features
        Keep only these ids. Filters in the recipe choose among them.
    whole
        Keep totals beside their parts, for a study that is only converted.
    unfit
        Features to drop before the filters choose, each with its reason.

    Examples
    --------
    >>> from netmarker.simulate.scenarios import simulate
    >>> prepare(simulate("null", 30, 20).train, Recipe(top_variable=5)).study.values.shape
    (40, 5)
    """
    raw = aggregated(source if isinstance(source, RawStudy) else as_raw(source), recipe)
    # New samples need no such step, as only the training features are taken from them.
    raw = raw if whole or recipe.rank else one_level(raw, features or ())
    scale = learn_scale(raw, recipe)
    dropped = choose_features(raw, scale, features, unfit or {})
    kept = tuple(feature for feature in scale.features if feature not in dropped)
    study = _extract(raw, scale, kept)
    fill = _fill_values(study, recipe, raw.name)
    preparation = FittedRecipe(scale, kept, fill)
    if recipe.transform == "rank-normal":
        reference = np.sort(preparation.finish(study).values, axis=0)
        preparation = replace(preparation, reference=reference)
    empty = dict.fromkeys(raw.samples.index.difference(study.samples.index), "no positive value")
    notes = [*raw.notes]
    for kind, reasons in (("feature", dropped), ("sample", empty)):
        notes += [
            f"Dropped {counted(count, kind)}: {why}." for why, count in Counter(reasons.values()).items()
        ]
    if unknown := sorted(set(features or ()) - set(scale.features)):
        notes.append(f"The matrix lacks {counted(len(unknown), 'id')} of --features: {listing(unknown)}.")
    if recipe.transform == "log2":
        floor = np.log2(scale.floor[pd.Index(scale.features).get_indexer(kept)])
        if replaced := int((study.values < floor + 0.5).sum()):
            notes.append(
                f"Before taking logs, replaced {counted(replaced, 'value')} of zero or less "
                f"({replaced / study.values.size:.0%}) with half of the feature's smallest positive value."
            )
    if fill is not None and (gaps := int((np.isnan(study.values) & ~np.isnan(fill)).sum())):
        notes.append(f"Filled {counted(gaps, 'missing value')} with the feature's {recipe.impute}.")
    return PreparedStudy(preparation.finish(study), preparation, dropped, empty, tuple(notes))


def as_raw(study: Study) -> RawStudy:
    rows = np.arange(len(study.values))
    return RawStudy(
        study.values, rows, study.samples, study.features, sheet=study.sheet, on_scale=study.on_scale
    )


def _extract(raw: RawStudy, scale: Normaliser, features: tuple[str, ...]) -> Study:
    ids = pd.Index(features)
    ids = ids[ids.isin(raw.features.index)]
    if len(ids) * len(raw.samples) > MAX_CELLS:
        raise InputError(
            f"{raw.name}: {len(ids):,} features x {len(raw.samples):,} samples is past the limit of "
            f"{MAX_CELLS:,} values. Choose fewer features, with --top-variable or --features."
        )
    columns = pd.Index(scale.features).get_indexer(ids)
    values = np.empty((len(raw.samples), len(ids)))
    zeros = np.empty(values.shape, dtype=bool)
    rows: list[int] = []
    zero_values: list[float] = []
    for block in scale.blocks(raw):
        span = slice(len(rows), len(rows) + len(block.samples))
        values[span], zeros[span] = block.values[:, columns], block.zeros[:, columns]
        rows += block.samples.tolist()
        zero_values += [] if block.zero_value is None else block.zero_value.tolist()
    if not rows:
        raise InputError(f"{raw.name}: no sample has a positive value, so none can be normalised.")
    values, samples = values[: len(rows)], raw.samples.iloc[rows]
    if zero_values:
        samples = samples.assign(**{ZERO_VALUE: list(map(repr, zero_values))})
    marks = zeros[: len(rows)] if zero_values else _earlier_zeros(values, samples)
    return Study(
        values, samples, raw.features.loc[ids], marks, raw.sheet, raw.on_scale or bool(scale.recipe.transform)
    )


def _earlier_zeros(values: Floats, samples: pd.DataFrame) -> Bools | None:
    """The zeros of a table that came transformed already, which are equal within each sample."""
    noted = [as_numbers(samples[name]) for name in samples if str(name).startswith(ZERO_VALUE)]
    if noted:
        return np.asarray(
            np.any([np.isclose(values, zero[:, None], rtol=1e-12, atol=0) for zero in noted], axis=0)
        )
    least = np.fmin.reduce(values, axis=1, keepdims=True)
    tied = values == least
    tied &= tied.sum(axis=1, keepdims=True) > 1
    return tied if tied.mean() > 0.05 and len(np.unique(least)) > len(least) / 2 else None


def _fill_values(study: Study, recipe: Recipe, name: str) -> Floats | None:
    if recipe.impute is None:
        return None
    if recipe.impute == "median":
        return transforms.nan_median(study.values)
    least: Floats = np.fmin.reduce(study.values, axis=0)
    halving = {"log2": 1.0, "log-cpm": 1.0, "clr": np.log(2)}.get(recipe.transform or "")
    if halving is None and (least < 0).any():
        raise InputError(f"{name}: half-minimum cannot be used with negative values. Use --impute median.")
    return least / 2 if halving is None else least - halving
