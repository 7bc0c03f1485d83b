"""The kinds of outcome that a model predicts, and the one place that chooses between them."""

from netmarker.settings import Design
from netmarker.study.design import Contrast, FollowUp
from netmarker.validation.outcomes.base import Outcome
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.outcomes.survival import Survival


def outcome_kind(design: Design) -> type[Outcome]:
    return Survival if design.time or design.event else Groups


def outcome_of(cohort: Contrast | FollowUp) -> Outcome:
    return Groups(cohort) if isinstance(cohort, Contrast) else Survival(cohort)
