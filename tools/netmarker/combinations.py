"""Options that need or exclude each other. The commands, the API and the pipeline all check these."""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

from netmarker.settings import OPTIONS


class Combination(NamedTuple):
    """With ``option``, one of ``needs`` must be given, or else ``excludes`` may not be."""

    option: str
    message: str
    needs: tuple[str, ...] = ()
    excludes: str = ""

    def is_broken(self, given: Collection[str], offered: Collection[str]) -> bool:
        lacking = any(name in offered for name in self.needs) and not any(n in given for n in self.needs)
        return self.option in given and (lacking or self.excludes in given)


def _at_most_one(*names: str) -> list[Combination]:
    message = "{} and {} do not go together. Give one of them."
    return [
        Combination(first, message.format(OPTIONS[first].flag, OPTIONS[second].flag), excludes=second)
        for first, second in combinations(names, 2)
    ]


_SURVIVAL = "Survival needs both --time and --event, each naming a column of the sample sheet."
_ENSEMBLE = "{} is for JDINAC's ensemble, and needs --densities."
COMBINATIONS = [
    # A saved model knows both columns, and either may be renamed on its own.
    Combination("time", _SURVIVAL, ("event", "model")),
    Combination("event", _SURVIVAL, ("time", "model")),
    Combination("horizon", _SURVIVAL, ("time", "model")),
    Combination("samples", "--samples needs --matrix, the study's values.", ("matrix",)),
    Combination("test_samples", "--test-samples needs --test-matrix, the test values.", ("test_matrix",)),
    Combination("cv", "Give either a test cohort or --cv, and not both.", (), "test_matrix"),
    Combination(
        "y_randomise",
        "--y-randomise needs samples to score on: give a test cohort, or --cv 5.",
        ("cv", "cv_by", "test_matrix"),
    ),
    Combination("max_qc_cv", "--max-qc-cv needs --qc-samples, such as type=QC.", ("qc_samples",)),
    Combination("absent_as_zero", "--absent-as-zero is for new samples, and needs --model.", ("model",)),
    *_at_most_one("model", "ranking", "densities", "products"),
    *_at_most_one("products", "panel"),
    *(rule for fixed in ("panel", "specificity") for rule in _at_most_one("model", fixed)),
    *_at_most_one("fit", "lambdas"),
    *_at_most_one("cv_by", "cv"),
    *_at_most_one("cv_by", "test_matrix"),
    *_at_most_one("expect", "test_matrix"),
    *(
        rule
        for design in ("all_groups", "exposure")
        for other in ("case", "control", "time", "densities", "products", "contrasts")
        for rule in _at_most_one(design, other)
    ),
    *_at_most_one("all_groups", "exposure"),
    *_at_most_one("exposure", "group"),
    *(rule for other in ("group", "case", "control", "horizon") for rule in _at_most_one("contrasts", other)),
    *_at_most_one("no_values", "draw"),
    *_at_most_one("no_sets", "sets"),
    *_at_most_one("no_sets", "regulators"),
    *_at_most_one("shard", "merge"),
    *_at_most_one("contrasts", "results"),
    *(
        Combination(name, f"--{name} needs --results, the folder of the finished steps.", ("results",))
        for name in ("shard", "merge")
    ),
    *_at_most_one("densities", "refit"),
    *(
        Combination(name, _ENSEMBLE.format(OPTIONS[name].flag), ("densities",))
        for name in ("shard", "merge", "min_weight", "pairs_only", "shape_permutations", "shape_features")
    ),
]
