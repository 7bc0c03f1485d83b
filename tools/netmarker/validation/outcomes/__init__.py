"""The kinds of outcome that a model predicts, and the one place that chooses between them."""

from netmarker.settings import Design
from netmarker.study.design import Contrast, FollowUp
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.outcomes.classes import Classes
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.outcomes.quantity import Quantity
from netmarker.validation.outcomes.survival import Survival


def outcome_kind(design: Design) -> type[Outcome]:
    if design.time or design.event:
        return Survival
    return Quantity if design.exposure else Classes if design.all_groups else Groups


def outcome_of(cohort: Contrast | FollowUp) -> Outcome:
    if isinstance(cohort, FollowUp):
        return Survival(cohort)
    return (Quantity if cohort.exposure is not None else Classes if len(cohort.levels) > 2 else Groups)(
        cohort
    )
