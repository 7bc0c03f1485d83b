"""The steps that one report shows, and the checks that they belong together."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from netmarker.errors import InputError
from netmarker.report.steps import SHOWN, Step

MODEL_TITLES = {
    "logistic-model": "L1 logistic model",
    "cox-model": "L1 Cox model",
    "jdinac-model": "JDINAC classifier",
    "products-model": "Model on products of features",
    "saved-logistic-model": "Saved logistic model",
    "saved-cox-model": "Saved Cox model",
    "saved-jdinac-model": "Saved JDINAC classifier",
    "saved-products-model": "Saved model on products",
}
_REPEATABLE = {"omics-prep", *MODEL_TITLES} - {"jdinac-model"}
# A step's input by name, and the step and file that it must be, if that step is given too.
_LINKS = {
    "edges": ("perm-diffnet", "edges.tsv"),
    "pvalues": ("de-test", "de.tsv"),
    "ranking": ("activity-score", "ranking.tsv"),
    "densities": ("kde-pairs", "densities.npz"),
}


@dataclass(frozen=True, eq=False)
class Model:
    """A model's step, with a ``name`` for its files and a ``title`` that no other model shares."""

    name: str
    title: str
    step: Step


@dataclass(frozen=True, eq=False)
class Findings:
    steps: tuple[Step, ...]

    def step(self, *roles: str) -> Step | None:
        """The step with the first of these roles that any has."""
        return next((step for role in roles for step in self.steps if step.role == role), None)

    def table(self, name: str) -> pd.DataFrame | None:
        return next((step.tables[name] for step in self.steps if name in step.tables), None)

    @property
    def models(self) -> list[Model]:
        models = []
        for role, title in MODEL_TITLES.items():
            steps = [step for step in self.steps if step.role == role]
            for number, step in enumerate(steps, 1):
                mark = f" {number}" * (len(steps) > 1)
                models.append(Model((role + mark).replace(" ", "-"), title + mark, step))
        return models

    @property
    def fitted(self) -> list[Step]:
        """The steps that read the training study."""
        return [
            step
            for step in self.steps
            if "matrix" in step["inputs"] and not step.applied and step.role != "omics-prep"
        ]

    @property
    def groups(self) -> dict[str, int]:
        """The training groups' sizes, the case group first, or nothing if no step compared groups."""
        steps = sorted(self.fitted, key=lambda step: step.role in ("de-test", "glasso-fit"))
        return next((sizes for step in steps if (sizes := (step.get("study") or {}).get("groups"))), {})

    @property
    def features(self) -> list[str]:
        """Every feature that a table or record names."""
        ids = {
            feature
            for step in self.steps
            for table in step.tables.values()
            for column in table.columns.intersection(["feature", "feature_a", "feature_b"])
            for feature in table[column].unique()
        }
        return sorted(ids)


def gather(steps: Iterable[Step]) -> Findings:
    """The steps in the order of an analysis, whatever that of their folders, if they are of one study."""
    unique = {step.digest: step for step in steps}.values()
    replicas = {step["inputs"].get("test_pvalues") for step in unique}
    replicas -= {None, *(step["inputs"].get("pvalues") for step in unique)}
    # The test cohort's own de-test is summed up in the ranking's record.
    kept = [step for step in unique if step["outputs"].get("de.tsv") not in replicas]
    order = list(SHOWN)
    findings = Findings(tuple(sorted(kept, key=lambda step: (order.index(step["executable"]), step.digest))))
    for first, second in combinations(findings.steps, 2):
        if first.role == second.role and first.role not in _REPEATABLE:
            raise _mismatch(first, second, "they are two different runs of one step")
    _check_links(findings)
    _check_study(findings)
    return findings


def _mismatch(first: Step, second: Step, why: str) -> InputError:
    return InputError(
        f"{first.place} and {second.place} do not belong together: {why}. Leave out the one that is not "
        "of this analysis, or run that step again."
    )


def _check_links(findings: Findings) -> None:
    for step in findings.steps:
        for name, (role, file) in _LINKS.items():
            source = findings.step(role)
            if source and name in step["inputs"] and step["inputs"][name] != source["outputs"].get(file):
                raise _mismatch(step, source, f"the first was made from another {file}")
    fit, test = findings.step("glasso-fit"), findings.step("perm-diffnet")
    if fit and test and (fit["lambda"], fit["features"]) != (test["lambda"], test["features"]):
        raise _mismatch(fit, test, "their penalties or features differ")
    for chain, prefix in (("indeed", ""), ("jdinac", "jdinac-")):
        for role in ("cv", "y-randomise"):
            whole, repeat = findings.step(chain), findings.step(prefix + role)
            if whole and repeat and any(whole.settings.get(k) != v for k, v in repeat.settings.items()):
                raise _mismatch(repeat, whole, "their settings differ")


def _check_study(findings: Findings) -> None:
    # A study that omics-prep wrote counts as the one that it read.
    origins = {
        step["outputs"].get(f"{name}.tsv"): step["inputs"].get(name, step.digest)
        for step in findings.steps
        if step.role == "omics-prep"
        for name in ("matrix", "samples")
    }
    for first, second in combinations(findings.fitted, 2):
        for name in ("matrix", "samples"):
            ours, theirs = first["inputs"].get(name), second["inputs"].get(name)
            if ours and theirs and origins.get(ours, ours) != origins.get(theirs, theirs):
                raise _mismatch(first, second, f"they were given different --{name} files")
        for name in ("case", "control", "horizon"):
            ours, theirs = first.settings.get(name), second.settings.get(name)
            if None not in (ours, theirs) and ours != theirs:
                raise _mismatch(first, second, f"one has --{name} {ours}, and the other {theirs}")
