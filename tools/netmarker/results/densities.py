"""The files of kde-pairs, and the list of pairs that it can be given."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, listing
from netmarker.jdinac.densities import bandwidths
from netmarker.jdinac.splits import Densities
from netmarker.results.archive import pack, read_archive
from netmarker.results.record import Provenance, Result, recorded
from netmarker.results.study import cohort_figures, cohort_line
from netmarker.results.tables import tsv
from netmarker.study.design import Contrast
from netmarker.study.readers import read_table


@dataclass(frozen=True, eq=False)
class StoredDensities:
    """Densities with the study that their rows and columns refer to."""

    samples: tuple[str, ...]
    is_case: Bools
    subjects: Ints
    features: tuple[str, ...]
    densities: Densities


def read_pairs(path: Path, features: list[str]) -> tuple[Ints, list[str]]:
    """The pairs under feature_a and feature_b, or in the first two columns, as numbers; and notes."""
    table = read_table(path)
    if {"feature_a", "feature_b"} <= set(table.columns):
        ids = table[["feature_a", "feature_b"]].to_numpy()
    elif table.shape[1] >= 2:
        # With no header line, the first pair has been read as the columns' names.
        first = [list(table.columns[:2])] * (table.columns[0] in features or table.columns[1] in features)
        ids = np.array([*first, *table.iloc[:, :2].to_numpy()], dtype=object)
    else:
        raise InputError(f"{path.name} has one column. --pairs needs two feature ids on each line.")
    columns = pd.Index(features).get_indexer(ids.ravel()).reshape(-1, 2)
    usable = (columns >= 0).all(axis=1) & (columns[:, 0] != columns[:, 1])
    if not usable.any():
        raise InputError(
            f"{path.name}: no pair matches two features of the study. It names {listing(ids.ravel(), 4)}, "
            f"and the study has {listing(features, 3)}. Use the same kind of id in both."
        )
    lost = int((~usable).sum())
    notes = [f"{lost:,} of the {len(ids):,} listed pairs do not join two usable features."] * (lost > 0)
    return np.unique(np.sort(columns[usable], axis=1), axis=0).astype(np.int64), notes


def feature_matrix(names: pd.DataFrame, samples: list[str], ratios: Floats) -> bytes:
    """Log ratios laid out like matrix.tsv, a pair to a row."""
    matrix = pd.DataFrame(ratios.T.round(6), columns=samples)
    matrix.insert(0, "feature", (names.feature_a + " × " + names.feature_b).to_numpy(), allow_duplicates=True)
    return tsv(matrix)


def densities_result(
    contrast: Contrast,
    densities: Densities,
    candidates: int,
    scores: pd.DataFrame,
    matrices: dict[str, bytes],
    provenance: Provenance,
) -> Result:
    study, kernel = contrast.study, densities.kernel
    stored = StoredDensities(
        tuple(study.sample_ids), contrast.is_case, contrast.subjects, tuple(study.feature_ids), densities
    )
    order = "dependence_score" if kernel.dependence_only else "score"
    files = {
        "densities.npz": pack("kde-pairs", provenance, stored),
        "pairs.tsv": tsv(scores.sort_values(order, ascending=False, kind="stable")),
        **matrices,
    }
    screened = candidates > kernel.max_pairs
    figures = {
        "study": cohort_figures(contrast),
        "splits": kernel.splits,
        "features": len(study.features),
        "candidates": candidates,
        "screened": screened,
        "pairs": len(scores),
    }
    kept = f"the best {kernel.max_pairs:,} of" if screened else "all"
    summary = [cohort_line(contrast), f"Each of {kernel.splits} splits kept {kept} {candidates:,} pairs."]
    return recorded("kde-pairs", provenance, figures, files, summary)


def read_densities(path: Path) -> StoredDensities:
    return read_archive(path, "kde-pairs").content(StoredDensities, "a set of densities")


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
