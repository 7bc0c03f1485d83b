"""de-test: each feature on its own, in the training cohort and again in a test cohort."""

import pandas as pd
from msgspec import field

from netmarker.errors import InputError
from netmarker.indeed.expression import ExpressionResult, differential_expression
from netmarker.parallel import Workers
from netmarker.settings import Design, Expression
from netmarker.steps.call import Call
from netmarker.steps.inputs import ModelData
from netmarker.steps.result import Result, StudySize, TableFile
from netmarker.storage.record import Provenance
from netmarker.study.study import Study
from netmarker.validation.outcomes import outcome_kind

CAUTIOUS = {
    "welch": "the larger p-value of Welch's and Student's t-tests",
    "linear": "a linear model, with the larger p-value from a pooled variance and from one for each group",
    "anova": "tests of each group against the rest, with Bonferroni's correction",
    "trend": "a linear trend, with the larger p-value of the usual and of robust standard errors",
    "cox": "Cox regression, with the larger p-value of the Wald and likelihood ratio tests",
}
"""What each default test does beyond its textbook form."""
_NAMED_AFTER = ("student", "welch", "wilcoxon", "cox")


class DeTestResult(Result):
    executable, names_patients = "de-test", True
    study: StudySize
    test: str
    feature_count: int = field(name="features")
    tested: int
    significant: int
    selected_count: int = field(name="selected")
    cautious: bool | None = None
    table = TableFile("de.tsv")

    @property
    def selected(self) -> list[str]:
        return list(self.table.feature[: self.selected_count])

    @property
    def finding(self) -> str:
        named = f"{self.test.title() if self.test in _NAMED_AFTER else self.test} test"
        return (
            f"On their own, {self.significant:,} of {self.tested:,} features have q <= "
            f"{self.used(Expression).max_q:g} ({CAUTIOUS[self.test] if self.cautious else named})."
        )

    def summary(self) -> list[str]:
        return [self.study.sentence, self.finding]


def run(call: Call) -> None:
    inputs, settings = call.inputs, call.settings(Expression)
    again, provenance = None, inputs.with_test.noting(inputs.prepared.notes)
    if inputs.test is not None:
        data = inputs.for_model(outcome_kind(inputs.design), call["test_scale"])
        again = replicate(data, settings, call.workers)
    if isinstance(again, str):
        provenance = provenance.noting([again])
    result = screen_features(inputs.prepared.study, inputs.design, settings, provenance, call.workers)
    if isinstance(again, pd.DataFrame):
        result.content["test-de.tsv"] = again
    call.deliver(result)


def screen_features(
    study: Study, design: Design, settings: Expression, provenance: Provenance, workers: Workers
) -> DeTestResult:
    found = differential_expression(study, design, settings, workers)
    result = DeTestResult(
        study=StudySize.of(found.cohort),
        test=found.test,
        feature_count=len(found.table),
        tested=found.table.p_value.count(),
        significant=(found.table.q_value <= settings.max_q).sum(),
        selected_count=len(found.selected),
        cautious=found.test in CAUTIOUS and not (settings.test or settings.as_published),
    )
    content = {
        "de.tsv": _table(found),
        "selected.txt": "".join(f"{name}\n" for name in found.selected).encode(),
    }
    return result.recorded(provenance.using(settings).noting(found.notes), content)


def replicate(data: ModelData, settings: Expression, workers: Workers) -> pd.DataFrame | str:
    """The same test in the sound samples of the test cohort, or a note on why it cannot be made."""
    try:
        return _table(differential_expression(*data.test_study, settings, workers))
    except InputError as error:
        return f"The features were not tested in the test cohort. {error.message}"


def _table(found: ExpressionResult) -> pd.DataFrame:
    return found.table.rename_axis("feature").reset_index()
