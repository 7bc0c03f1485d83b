"""survival-eval: fit a Cox model, or apply a saved one."""

from netmarker.steps.call import Call
from netmarker.steps.models.fitting import fit_from_options
from netmarker.steps.models.saved import apply_model
from netmarker.validation.outcomes.survival import Survival


def run(call: Call) -> None:
    call.deliver(apply_model(call) if call["model"] else fit_from_options(call, Survival))
