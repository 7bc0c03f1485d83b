"""Standardising features with what the training samples alone say of them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError
from netmarker.study.study import Study
from netmarker.study.transforms import nan_median

MIN_COHORT = 10


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Each feature's training median, which fills gaps, and its mean, standard deviation and range.

    In the ``on_off`` features a gap means too little to detect, and ``median`` is a value below all that were
    measured. ``offsets`` has a row for each of the training ``batches``, and is taken out first.
    """

    features: tuple[str, ...]
    median: Floats
    mean: Floats
    deviation: Floats
    low: Floats
    high: Floats
    on_off: tuple[str, ...] = ()
    batches: tuple[str, ...] = ()
    offsets: Floats | None = None

    @classmethod
    def learn(cls, study: Study, on_off: Collection[str] = (), batches: pd.Series | None = None) -> Self:
        """Batches are centred with no regard to the outcome, which could otherwise leak through them."""
        frame, is_on_off = pd.DataFrame(study.values), study.features.index.isin(on_off)
        undetected = (frame.min() - frame.std().fillna(0).replace(0, 1)).to_numpy()
        values = np.where(np.isnan(study.values) & is_on_off, undetected, study.values)
        levels = ()
        offsets = None
        if batches is not None:
            frame = pd.DataFrame(values)
            means = (frame.groupby(batches.to_numpy()).mean() - frame.mean()).fillna(0)
            values = values - means.loc[batches].to_numpy()
            levels = tuple(means.index)
            offsets = means.to_numpy()
        median = np.where(is_on_off, undetected, nan_median(values))
        filled = np.where(np.isnan(values), median, values)
        summary = (filled.mean(axis=0), filled.std(axis=0), filled.min(axis=0), filled.max(axis=0))
        ids = study.features.index
        return cls(tuple(ids), median, *summary, tuple(ids[is_on_off]), levels, offsets)

    def apply(
        self,
        study: Study,
        test_scale: str,
        name: str = "The test cohort",
        batches: pd.Series | None = None,
    ) -> Study:
        """Standardise the known features of a study, with no gap left.

        ``training`` uses the training metrics, so that no sample affects another. ``cohort`` uses the
        study's own.
        """
        study, columns = self._known(study)
        if test_scale == "cohort":
            if len(study.values) < MIN_COHORT:
                raise InputError(
                    f"{name}: --test-scale cohort needs at least {MIN_COHORT} samples to learn their scale "
                    f"from, and there are {len(study.values)}. If they are from the training cohort's "
                    "platform, give --test-scale training."
                )
            return Standardiser.learn(study, self.on_off, batches).apply(study, "training", name, batches)
        values = self._corrected(study, columns, batches)
        filled = np.where(np.isnan(values), self.median[columns], values)
        spread = np.where(self.high > self.low, self.deviation, np.inf)[columns]
        return replace(study, values=np.nan_to_num((filled - self.mean[columns]) / spread))

    def require_same_scale(self, study: Study, name: str, batches: pd.Series | None) -> None:
        """Refuse a study that is plainly on another scale as a whole."""
        study, columns = self._known(study)
        if sign := self._other_scale(self._corrected(study, columns, batches), columns, batches):
            raise InputError(
                f"{name} is on another scale than the training cohort: {sign}. For another platform, give "
                "--test-scale cohort to standardise each cohort on its own. To use the values as they are, "
                "give --test-scale training."
            )

    def beyond_range(self, study: Study, batches: pd.Series) -> Floats:
        """How many standard deviations each value of a known feature lies outside its training range."""
        study, columns = self._known(study)
        values = self._corrected(study, columns, batches)
        distance = np.maximum(self.low[columns] - values, values - self.high[columns]).clip(min=0)
        return np.asarray(distance / np.where(self.high > self.low, self.deviation, np.nan)[columns])

    def wild(self, standardised: Study) -> Bools:
        """The values that are further from their mean than ten times the width of the training range."""
        columns = pd.Index(self.features).get_indexer(standardised.features.index)
        return np.asarray(
            np.abs(standardised.values) * self.deviation[columns] > 10 * (self.high - self.low)[columns]
        )

    def _known(self, study: Study) -> tuple[Study, Ints]:
        """The study with only the features that were learnt, and their places among those."""
        study = study.take_features(study.features.index.isin(self.features))
        return study, pd.Index(self.features).get_indexer(study.features.index)

    def _corrected(self, study: Study, columns: Ints, batches: pd.Series | None) -> Floats:
        """The values with undetected ones filled, less the offsets of known batches."""
        undetected = np.isnan(study.values) & study.features.index.isin(self.on_off)
        values = np.where(undetected, self.median[columns], study.values)
        if self.offsets is None or batches is None:
            return values
        batch = pd.Index(self.batches).get_indexer(batches)
        return values - np.where(batch[:, None] >= 0, self.offsets[:, columns][batch], 0)

    def _other_scale(self, values: Floats, columns: Ints, batches: pd.Series | None) -> str | None:
        if batches is not None:
            # A new batch is expected to have offsets of its own, so only its spread is checked.
            frame, new = pd.DataFrame(values), ~batches.isin(self.batches).to_numpy()
            own = frame.groupby(batches.to_numpy()).transform("median").to_numpy()
            values = np.where(new[:, None], values - own + self.mean[columns], values)
        margin = self.deviation[columns] / 2
        outside = (values < self.low[columns] - margin) | (values > self.high[columns] + margin)
        share = outside.sum() / max((~np.isnan(values)).sum(), 1)
        if share > 0.25:
            return f"{share:.0%} of its values lie well outside their feature's training range"
        # Values that collapse onto one point, or onto one end of the ranks, stay inside the range.
        ratio = np.median(pd.DataFrame(values).std().fillna(0) / self.deviation[columns])
        usually_varies = np.median(self.median[columns] > self.low[columns]) > 0
        if len(values) >= MIN_COHORT and usually_varies and ratio < 0.25:
            return f"its typical feature varies only {ratio:.2g} times as much"
        return None
