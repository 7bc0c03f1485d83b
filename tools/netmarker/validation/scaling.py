"""Standardising features with what the training samples alone say of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netmarker.arrays import Floats, Ints
from netmarker.errors import InputError
from netmarker.study.study import Study
from netmarker.study.transforms import nan_median

MIN_COHORT = 10


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each feature's training median, which fills gaps, and its mean, standard deviation and range."""

    features: tuple[str, ...]
    median: Floats
    mean: Floats
    deviation: Floats
    low: Floats
    high: Floats

    @classmethod
    def learn(cls, study: Study) -> "Scaling":
        median = nan_median(study.values)
        filled = np.where(np.isnan(study.values), median, study.values)
        ids = tuple(study.feature_ids)
        return cls(
            ids, median, filled.mean(axis=0), filled.std(axis=0), filled.min(axis=0), filled.max(axis=0)
        )

    def apply(self, study: Study, test_scale: str | None, name: str = "The test cohort") -> Study:
        """Standardise the known features of a study, with no gap left.

        ``training`` uses the training figures, so that no sample affects another. ``cohort`` uses the
        study's own. With neither, the first holds unless the study is plainly on another scale.
        """
        study = study.take_features(study.features.index.isin(self.features))
        columns = pd.Index(self.features).get_indexer(study.features.index)
        if test_scale == "cohort":
            if len(study.values) < MIN_COHORT:
                raise InputError(
                    f"{name}: --test-scale cohort needs at least {MIN_COHORT} samples to learn their scale "
                    f"from, and there are {len(study.values)}."
                )
            own = Scaling.learn(study)
            spread = np.where(own.high > own.low, own.deviation, np.inf)
            filled = np.where(np.isnan(study.values), own.median, study.values)
            return replace(study, values=np.nan_to_num((filled - own.mean) / spread))
        if test_scale is None and (sign := self._other_scale(study.values, columns)):
            raise InputError(
                f"{name} is on another scale than the training cohort: {sign}. For another platform, give "
                "--test-scale cohort to standardise each cohort on its own; --test-scale training insists."
            )
        filled = np.where(np.isnan(study.values), self.median[columns], study.values)
        return replace(study, values=(filled - self.mean[columns]) / self.deviation[columns])

    def _other_scale(self, values: Floats, columns: Ints) -> str | None:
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
