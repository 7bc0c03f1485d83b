"""l1-classify: fit a linear classifier or JDINAC's ensemble, or apply a saved one."""

from dataclasses import replace

from netmarker.steps.call import Call
from netmarker.steps.ensemble import fit_from_densities
from netmarker.steps.models.fitting import fit_from_options
from netmarker.steps.models.saved import apply_model
from netmarker.validation.outcomes import outcome_kind
from netmarker.validation.outcomes.base import Outcome


def _outcome(call: Call) -> type[Outcome]:
    """Survival times here only make the two risk groups."""
    return outcome_kind(replace(call.inputs.design, time=None, event=None))


def run(call: Call) -> None:
    if call["densities"]:
        call.deliver(fit_from_densities(call))
    else:
        call.deliver(apply_model(call) if call["model"] else fit_from_options(call, _outcome(call)))
