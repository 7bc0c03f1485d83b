"""What a call will write, given its options, so that a clash is refused before the work starts.

A record's role is its executable or, where that makes several kinds of result, the kind.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from netmarker.commands import COMMANDS
from netmarker.rules import ASSOCIATIONS
from netmarker.settings import Permutation

RECORDS = [*COMMANDS, "cv", "y-randomise", "stability"]
MODEL_TITLES = {
    "logistic-model": "Logistic model",
    "multiclass-model": "Model of all groups",
    "linear-model": "Linear model",
    "cox-model": "Cox model",
    "jdinac-model": "JDINAC classifier",
    "products-model": "Model on products of features",
    "saved-logistic-model": "Saved logistic model",
    "saved-cox-model": "Saved Cox model",
    "saved-multiclass-model": "Saved model of all groups",
    "saved-linear-model": "Saved linear model",
    "saved-jdinac-model": "Saved JDINAC classifier",
    "saved-products-model": "Saved model on products",
}
_REPEATS = {"cv": ("cv", "cv_by"), "y-randomise": ("y_randomise",), "stability": ("resamples",)}
_FIGURES = {
    "indeed": "network network-penalty global-test edge-evidence activity ranking-overlap volcano *-model-* "
    "shift-rewiring shift-scan *-ranking *-networks recurrence",
    "jdinac": "pair-network pair-weights pair-evidence jdinac-model-roc shape-recurrence",
}


@dataclass(frozen=True)
class Job:
    """``files`` are glob patterns. It may replace the files of earlier records that have its ``roles``."""

    roles: tuple[str, ...] = ()
    files: tuple[str, ...] = ()

    def __add__(self, other: "Job") -> "Job":
        return Job(self.roles + other.roles, self.files + other.files)


def repeat_role(chain: str, executable: str) -> str:
    return executable if chain == "indeed" else f"{chain}-{executable}"


def shard_file(number: int, count: int) -> str:
    return f"shard-{number}-of-{count}.npz"


def job_of(name: str, given: Mapping[str, Any]) -> Job:
    if given.get("shard"):
        return Job((name,), (shard_file(*given["shard"]),))
    if name in _FIGURES and given.get("contrasts"):
        return Job(("contrasts",), ("contrasts.json",))
    files = (f"{name}.json", *(each.name for each in COMMANDS[name].outputs if each.is_written(given)))
    return Job(_roles(name, given), files) + (_chain_job(name, given) if name in _FIGURES else Job())


def _roles(name: str, given: Mapping[str, Any]) -> tuple[str, ...]:
    if name == "survival-eval":
        return ("saved-cox-model" if given.get("model") else "cox-model",)
    if name == "perm-diffnet":
        return ("shape-test",) if given.get("shape_test") else (name, "shape-test")
    if name != "l1-classify":
        return (name,)
    if given.get("model"):
        return tuple(role for role in MODEL_TITLES if role.startswith("saved-") and "cox" not in role)
    kinds = {"densities": "jdinac", "products": "products", "all_groups": "multiclass", "exposure": "linear"}
    kind = next((kind for option, kind in kinds.items() if given.get(option)), "logistic")
    return (f"{kind}-model",)


def chain_steps(name: str, given: Mapping[str, Any]) -> list[str]:
    """The executables that a chain runs with these options, up to its repeats and its report."""
    if name == "jdinac":
        tests_pairs = given.get("shape_permutations") != 0
        return ["study-qc", "kde-pairs", "l1-classify", *(["perm-diffnet"] if tests_pairs else [])]
    wanted = {
        "glasso-fit": ASSOCIATIONS[given.get("association", Permutation.association)].sparse,
        "rewire-scan": not given.get("no_scan"),
        "set-diffnet": not given.get("no_sets"),
    }
    model = "survival-eval" if given.get("time") else "l1-classify"
    return ["study-qc", "de-test", "perm-diffnet", "activity-score", model, *filter(wanted.get, wanted)]


def _chain_job(name: str, given: Mapping[str, Any]) -> Job:
    """Its steps' jobs. It also clears the steps of its last run that this one does not have."""
    steps = chain_steps(name, given)
    if name == "indeed":
        models = (f"{kind}-model" for kind in ("logistic", "multiclass", "linear", "cox"))
        job = Job(("glasso-fit", "rewire-scan", "set-diffnet", *models))
        given = {**given, "test_pvalues": given.get("test_matrix")}
    else:
        given = {**given, "densities": True, "shape_test": True}
        job = Job(("shape-test",), ("chance-edges.tsv",) if given.get("y_randomise") else ())
    repeats = [each for each, options in _REPEATS.items() if any(map(given.get, options))]
    roles = (*(repeat_role(name, each) for each in _REPEATS), "diffnet-report")
    files = [*(f"{each}.json" for each in repeats), *(["*stability.tsv"] if "stability" in repeats else [])]
    if not given.get("no_report"):
        figures = [*_FIGURES[name].split(), "study-*", *(repeat_role(name, each) for each in repeats)]
        files += [f"figures/{figure}.{kind}" for figure in figures for kind in ("svg", "png")]
        steps.append("diffnet-report")
    return sum((job_of(step, given) for step in steps), job + Job(roles, tuple(files)))
