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
_CHECKED_WITH_STUDY = {"group", "case", "control", "horizon"}


@dataclass(frozen=True, eq=False)
class Model:
    """A model's step, with a ``name`` for its files and a ``title`` that no other model shares."""

    name: str
    title: str
    step: Step


@dataclass(frozen=True, eq=False)
class Findings:
    """``notes`` say which of the given results are left out."""

    steps: tuple[Step, ...]
    notes: tuple[str, ...] = ()

    def step(self, *roles: str) -> Step | None:
        """The step with the first of these roles that any has."""
        return next((step for role in roles for step in self.steps if step.role == role), None)

    def repeat(self, model: Step, executable: str) -> Step | None:
        """The cross-validation or Y-randomisation of the chain that ends in this model."""
        repeats = (step for step in self.steps if step["executable"] == executable)
        judging = (step for step in repeats if _chain_of(step)[-1] == model.role)
        return next((step for step in judging if not self.difference(step, model)), None)

    def difference(self, repeat: Step, step: Step) -> str | None:
        """An option in which a step differs from the same step of a repeat's chain."""
        chain, *_, model = _chain_of(repeat)
        # Version 0.1.0 kept the other steps' settings only in the chain's record.
        whole = self.step(chain)
        settings = (whole.settings if whole else {}) | repeat.settings
        shared = sorted(settings.keys() & step.settings.keys() - _CHECKED_WITH_STUDY)
        differing = [name for name in shared if settings[name] != step.settings[name]]
        files = {model: ("features", "test_matrix", "test_samples"), "kde-pairs": ("pairs",)}.get(
            step.role, ()
        )
        differing += [name for name in files if step["inputs"].get(name) != repeat["inputs"].get(name)]
        if (chain, step.role) == ("indeed", model) and "ranking" not in step["inputs"]:
            differing.append("ranking")
        return f"{step['executable']} had another --{differing[0].replace('_', '-')}" if differing else None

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
    outdated = {step: why for step in findings.steps if (why := _outdated_repeat(findings, step))}
    notes = [
        f"Left out {step['executable']}.json, which judged another analysis than this one: {why}."
        for step, why in outdated.items()
    ]
    return Findings(tuple(step for step in findings.steps if step not in outdated), tuple(notes))


def _outdated_repeat(findings: Findings, repeat: Step) -> str | None:
    """How the chain that was cross-validated or shuffled differs from the steps that are shown with it."""
    if repeat["executable"] not in ("cv", "y-randomise"):
        return None
    steps = [
        findings.difference(repeat, step) for step in findings.steps if step.role in _chain_of(repeat)[:-1]
    ]
    models = [
        findings.difference(repeat, step) for step in findings.steps if step.role == _chain_of(repeat)[-1]
    ]
    return next(filter(None, steps + (models if all(models) else [])), None)


def _chain_of(repeat: Step) -> tuple[str, ...]:
    """The roles of a repeat's chain: its own record first, and its model last."""
    if repeat.role.startswith("jdinac"):
        return "jdinac", "kde-pairs", "jdinac-model"
    model = "cox-model" if repeat.settings.get("time") else "logistic-model"
    return "indeed", "de-test", "glasso-fit", "perm-diffnet", "activity-score", model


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
