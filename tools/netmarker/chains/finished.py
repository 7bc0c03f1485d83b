"""A chain's steps that were run one by one, as a workflow engine runs them, taken in place of new runs."""

from pathlib import Path

from netmarker.chains.chain import Chain
from netmarker.commands import COMMANDS
from netmarker.errors import InputError
from netmarker.jobs import chain_steps
from netmarker.steps.findings import gather
from netmarker.steps.loading import read_folder
from netmarker.steps.result import Result

# Each step gives these a value of its own where the user gave none.
_SETTLED_BY_STEPS = ("top", "folds", "match_by")
# The files that a step must share with the chain, besides the study.
_FILES = {
    "de-test": ("features",),
    "set-diffnet": ("sets", "regulators"),
    "kde-pairs": ("features", "pairs"),
    "l1-classify": ("features", "test_matrix", "test_samples"),
    "survival-eval": ("features", "test_matrix", "test_samples"),
}


def finished_steps(chain: Chain) -> list[Result]:
    """The steps in --results, in order, if they are all there and were made as the chain would make them."""
    call = chain.call
    # JDINAC's test of its pairs is no step of its own, and the chain makes it.
    needed = chain_steps(call.command.name, call.given | {"shape_permutations": 0})
    given = [
        result
        for each in call["results"]
        for result in (read_folder(each, whole=True) if isinstance(each, Path) else [each])
    ]
    steps = {
        step.executable: step for step in gather(each for each in given if each.executable in needed).steps
    }
    if absent := [name for name in needed if name not in steps]:
        raise InputError(f"--results has no result of {absent[0]}. Add its folder, or leave out --results.")
    for step in steps.values():
        _require_same(chain, step)
    in_order = [steps[name] for name in COMMANDS if name in steps]
    return [step.recorded(step.provenance, step.content, step.role) for step in in_order]


def _require_same(chain: Chain, step: Result) -> None:
    if lost := sorted(step.outputs.keys() - step.content.keys()):
        raise InputError(
            f"{step.place} lists {lost[0]}, which is missing or was edited. Run that step again."
        )
    ours = chain.identity
    shared = sorted(ours.settings.keys() & step.settings.keys())
    differing = [
        name
        for name in shared
        if ours.settings[name] != step.settings[name] and (name not in _SETTLED_BY_STEPS or chain.call[name])
    ]
    files = [*(["matrix", "samples"] if "matrix" in step.inputs else []), *_FILES.get(step.executable, ())]
    differing += [name for name in files if ours.inputs.get(name) != step.inputs.get(name)]
    if differing:
        raise InputError(
            f"{step.place} was made with another --{differing[0].replace('_', '-')}. Give the steps and this "
            "command the same files and options."
        )
