"""densities.npz, and the check that it was made from a given study."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Ints
from netmarker.errors import InputError, listing
from netmarker.jdinac.densities import bandwidths
from netmarker.jdinac.splits import Densities
from netmarker.study.design import Contrast


@dataclass(frozen=True, eq=False)
class StoredDensities:
    """Densities with the study that their rows and columns refer to."""

    samples: tuple[str, ...]
    is_case: Bools
    subjects: Ints
    features: tuple[str, ...]
    densities: Densities


def match_densities(
    stored: StoredDensities, contrast: Contrast, known: pd.Index, name: str
) -> tuple[Contrast, Densities]:
    """The contrast and the densities on the features that they share, if they are of one study.

    ``known`` are all the study's features, with those that a test cohort lacks.
    """

    def refuse(difference: str) -> InputError:
        return InputError(
            f"{name} was made from another study: {difference}. Give kde-pairs and l1-classify the same "
            "files, groups, covariates and preparation."
        )

    study = contrast.study
    if unshared := sorted(set(stored.samples) ^ set(study.sample_ids)):
        raise refuse(f"the samples {listing(unshared, 3)} are in only one of the two")
    if not np.array_equal(stored.is_case, contrast.is_case):
        raise refuse("its cases and controls differ")
    if not np.array_equal(stored.subjects, contrast.subjects):
        raise refuse("its subjects (--pair) differ")
    if absent := sorted(set(stored.features) - set(known)):
        raise refuse(f"this one lacks the features {listing(absent, 3)}")
    shared = np.flatnonzero(pd.Index(stored.features).isin(study.feature_ids))
    study = study.take_features(study.features.index.isin(stored.features))
    splits = tuple(split.take_features(shared) for split in stored.densities.splits)
    # Bandwidths tell whether the values are the same, whatever the file's form or a machine's last bits.
    for split in splits[:2]:
        half = split.in_density
        ours = bandwidths(study.values[half], contrast.is_case[half], stored.densities.kernel.bandwidth)
        if not np.allclose(ours, split.bandwidths, rtol=1e-6, atol=0):
            raise refuse("its values differ")
    if len(shared) < len(stored.features) and not any(len(split.pairs) for split in splits):
        raise InputError(f"The test cohort has no pair of {name}. Give kde-pairs --test-matrix too.")
    return replace(contrast, study=study), replace(stored.densities, splits=splits)
