"""The results that one report shows, and the checks that they belong together."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from netmarker.commands import COMMANDS
from netmarker.errors import InputError
from netmarker.jobs import MODEL_TITLES
from netmarker.settings import Design
from netmarker.steps.glasso_fit import GlassoFitResult
from netmarker.steps.loading import Kind
from netmarker.steps.perm_diffnet import PermDiffnetResult
from netmarker.steps.repeats import RepeatResult
from netmarker.steps.result import Result
from netmarker.validation.outcomes import outcome_kind

_REPEATS = ["cv", "jdinac-cv", "y-randomise", "jdinac-y-randomise", "stability", "jdinac-stability"]
_CHAINS = [name for name, command in COMMANDS.items() if command.layer == "chains"]
_ORDER = [
    *(name for name in COMMANDS if name not in _CHAINS),
    *MODEL_TITLES,
    "shape-test",
    *_REPEATS,
    *_CHAINS,
]
_REPEATABLE = {"omics-prep", "study-qc", *MODEL_TITLES} - {"jdinac-model"}
# A step's input by name, and the step and file that it must be, if that step is given too.
_LINKS = {
    "edges": ("perm-diffnet", "edges.tsv"),
    "pvalues": ("de-test", "de.tsv"),
    "ranking": ("activity-score", "ranking.tsv"),
    "densities": ("kde-pairs", "densities.npz"),
}
Repeat = TypeVar("Repeat", bound=RepeatResult)
_CHECKED_WITH_STUDY = {"group", "case", "control", "horizon"}


@dataclass(frozen=True, eq=False)
class Findings:
    """``notes`` say which of the given results are left out."""

    steps: tuple[Result, ...]
    notes: tuple[str, ...] = ()

    def find(self, kind: type[Kind]) -> Kind | None:
        """A test of shapes stands for the network only if there is no other test, and no JDINAC."""
        steps = [step for step in self.steps if step.role != "shape-test" or not self._has_other_network]
        return next((step for step in steps if isinstance(step, kind)), None)

    @property
    def _has_other_network(self) -> bool:
        return any(
            step.role in ("glasso-fit", "perm-diffnet", "kde-pairs", "jdinac-model") for step in self.steps
        )

    def repeat(self, model: Result, kind: type[Repeat]) -> Repeat | None:
        """The cross-validation or Y-randomisation of the chain that ends in this model."""
        judging = (
            step for step in self.steps if isinstance(step, kind) and _chain_of(step)[-1] == model.role
        )
        return next((step for step in judging if not self.difference(step, model)), None)

    def difference(self, repeat: RepeatResult, step: Result) -> str | None:
        """An option in which a step differs from the same step of a repeat's chain."""
        chain, *_, model = _chain_of(repeat)
        # Version 0.1.0 kept the other steps' settings only in the chain's record.
        whole = next((each for each in self.steps if each.role == chain), None)
        settings = (whole.settings if whole else {}) | repeat.settings
        shared = sorted(settings.keys() & step.settings.keys() - _CHECKED_WITH_STUDY)
        # Only the model depends on --top, whose default there is its own.
        shared = [name for name in shared if name != "top" or step.role == model]
        differing = [name for name in shared if settings[name] != step.settings[name]]
        files = {model: ("features", "test_matrix", "test_samples"), "kde-pairs": ("pairs",)}.get(
            step.role, ()
        )
        differing += [name for name in files if step.inputs.get(name) != repeat.inputs.get(name)]
        if (chain, step.role) == ("indeed", model) and "ranking" not in step.inputs:
            differing.append("ranking")
        return f"{step.executable} had another --{differing[0].replace('_', '-')}" if differing else None

    @property
    def fitted(self) -> list[Result]:
        """The steps that read the training study."""
        return [
            step
            for step in self.steps
            if "matrix" in step.inputs and "model" not in step.inputs and step.role != "omics-prep"
        ]

    @property
    def with_samples(self) -> Result | None:
        """The step whose samples are plotted: one that compared groups, and if possible made a network."""
        steps = [step for step in self.fitted if step.size and step.size.groups]
        return min(
            steps,
            key=lambda step: step.role not in ("perm-diffnet", "jdinac-model", "kde-pairs"),
            default=None,
        )

    @property
    def groups(self) -> dict[str, int]:
        """The training groups' sizes, the case group first, or nothing if no step compared groups."""
        steps = sorted(self.fitted, key=lambda step: step.role in ("study-qc", "de-test", "glasso-fit"))
        return next((step.size.groups for step in steps if step.size and step.size.groups), {})

    @property
    def features(self) -> list[str]:
        """Every feature that a table of the report names."""
        tables = [
            table for step in self.steps for table in map(step.frame, step.shown()) if table is not None
        ]
        # A model's single features have no pair, which a file gives as the text NA.
        tables = [
            each
            for table in tables
            for each in (
                [table[["feature"]], table[table.kind == "pair"]]
                if {"kind", "feature", "feature_a"} <= {*table}
                else [table]
            )
        ]
        ids = {
            feature
            for table in tables
            for column in table.columns.intersection(
                ["feature", "feature_a", "feature_b", "leading", "members"]
            )
            for feature in table[column].explode().dropna().unique()
        }
        return sorted(ids)


def gather(steps: Iterable[Result]) -> Findings:
    """The steps in the order of an analysis, whatever that of their folders, if they are of one study."""
    unique = {step.digest: step for step in steps if step.in_report}.values()
    replicas = {step.inputs.get("test_pvalues") for step in unique}
    replicas -= {None, *(step.inputs.get("pvalues") for step in unique)}
    # The test cohort's own de-test is summed up in the ranking's record.
    kept = [step for step in unique if step.outputs.get("de.tsv") not in replicas]
    findings = Findings(tuple(sorted(kept, key=lambda step: (_ORDER.index(step.role), step.digest))))
    for first, second in combinations(findings.steps, 2):
        if first.role == second.role and first.role not in _REPEATABLE:
            raise _mismatch(first, second, "they are two different runs of one step")
    _check_links(findings)
    _check_study(findings)
    outdated = {step: why for step in findings.steps if (why := _outdated_repeat(findings, step))}
    notes = [
        f"Left out {step.executable}.json, which judged another analysis than this one: {why}."
        for step, why in outdated.items()
    ]
    return Findings(tuple(step for step in findings.steps if step not in outdated), tuple(notes))


def _outdated_repeat(findings: Findings, repeat: Result) -> str | None:
    """How the chain that was cross-validated or shuffled differs from the steps that are shown with it."""
    if not isinstance(repeat, RepeatResult):
        return None
    steps = [
        findings.difference(repeat, step) for step in findings.steps if step.role in _chain_of(repeat)[:-1]
    ]
    models = [
        findings.difference(repeat, step) for step in findings.steps if step.role == _chain_of(repeat)[-1]
    ]
    return next(filter(None, steps + (models if all(models) else [])), None)


def _chain_of(repeat: RepeatResult) -> tuple[str, ...]:
    """The roles of a repeat's chain: its own record first, and its model last."""
    if repeat.chain == "jdinac":
        return "jdinac", "kde-pairs", "jdinac-model"
    model = f"{outcome_kind(repeat.used(Design)).model}-model"
    return "indeed", "de-test", "glasso-fit", "perm-diffnet", "activity-score", model


def _mismatch(first: Result, second: Result, why: str) -> InputError:
    return InputError(
        f"{first.place} and {second.place} do not belong together: {why}. Leave out the one that is not "
        "of this analysis, or run that step again."
    )


def _check_links(findings: Findings) -> None:
    for step in findings.steps:
        for name, (role, file) in _LINKS.items():
            source = next((each for each in findings.steps if each.role == role), None)
            if source and name in step.inputs and step.inputs[name] != source.outputs.get(file):
                raise _mismatch(step, source, f"the first was made from another {file}")
    fit, test = findings.find(GlassoFitResult), findings.find(PermDiffnetResult)
    if fit and test and (fit.lambdas, fit.features) != (test.lambdas, test.features):
        raise _mismatch(fit, test, "their penalties or features differ")


def _check_study(findings: Findings) -> None:
    # A study that omics-prep wrote counts as the one that it read.
    origins = {
        step.outputs.get(f"{name}.tsv"): step.inputs.get(name, step.digest)
        for step in findings.steps
        if step.role == "omics-prep"
        for name in ("matrix", "samples")
    }
    for first, second in combinations(findings.fitted, 2):
        for name in ("matrix", "samples"):
            ours, theirs = first.inputs.get(name), second.inputs.get(name)
            if ours and theirs and origins.get(ours, ours) != origins.get(theirs, theirs):
                raise _mismatch(first, second, f"they were given different --{name} files")
        for name in ("case", "control", "horizon", "exposure", "only", "exclude"):
            ours, theirs = first.settings.get(name), second.settings.get(name)
            if None not in (ours, theirs) and ours != theirs:
                raise _mismatch(first, second, f"one has --{name} {ours}, and the other {theirs}")
