"""A model's calibration and use in decisions, and the sentences that state them."""

from msgspec import Struct


class Estimate(Struct):
    """A number with its 95% interval. None stands for one that the data do not define."""

    estimate: float | None
    low: float | None
    high: float | None

    def text(self, form: str = ".2f") -> str:
        if None in (self.estimate, self.low, self.high):
            return "not defined"
        return f"{self.estimate:{form}} ({self.low:{form}} to {self.high:{form}})"

    def side_of(self, value: float) -> int:
        """1 if the whole interval is above the value, −1 if it is below, and else 0."""
        return 0 if self.low is None or self.high is None else (self.low > value) - (self.high < value)


class RiskGroup(Struct):
    expected: float
    observed: Estimate


class AtCutoff(Struct):
    cutoff: float
    sensitivity: Estimate
    specificity: Estimate
    ppv: float | None
    npv: float | None


class AtTime(Struct):
    time: float
    auc: Estimate


class Clinical(Struct, omit_defaults=True):
    """``ratio`` is the odds or hazard ratio per standard deviation of the score, beside any covariates.

    ``net_benefit`` is at thresholds of 1% to 99%. The second of the ``cutoffs`` aims at a specificity. For
    survival, ``auc`` and all that rests on absolute risks are at the horizon.
    """

    ratio: Estimate
    slope: Estimate
    intercept: Estimate | None = None
    brier: float | None = None
    brier_of_chance: float | None = None
    observed: Estimate | None = None
    expected: float | None = None
    calibration: list[RiskGroup] = []
    prevalence: float | None = None
    net_benefit: list[float | None] = []
    cutoffs: list[AtCutoff] = []
    target_specificity: float | None = None
    auc: Estimate | None = None
    auc_over_time: list[AtTime] = []

    @property
    def faults(self) -> list[str]:
        """The ways in which its risks are clearly off."""
        level = self.observed.side_of(self.expected) if self.observed and self.expected is not None else 0
        words = ["", "too low", "too high"][level], ["", "too cautious", "too sure"][self.slope.side_of(1)]
        return [word for word in words if word]

    @property
    def sentences(self) -> list[str]:
        lines = [f"The calibration slope is {self.slope.text()}, where 1 is right."]
        if self.observed:
            lines.append(
                f"The mean predicted risk is {self.expected:.0%}, and the observed one "
                f"{self.observed.text('.0%')}. The Brier score is {self.brier:.3f}, against "
                f"{self.brier_of_chance:.3f} with one risk for all."
            )
        return lines
