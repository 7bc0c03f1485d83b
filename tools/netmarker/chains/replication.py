"""The test of single features in the training cohort, and again in the test cohort."""

from dataclasses import replace

from netmarker.chains.inputs import Inputs
from netmarker.errors import InputError
from netmarker.indeed.expression import ExpressionResult, differential_expression
from netmarker.parallel import Workers
from netmarker.results.expression import expression_result
from netmarker.results.record import Result
from netmarker.settings import Expression
from netmarker.study.columns import column_like
from netmarker.study.design import contrast, follow_up
from netmarker.study.study import RawStudy
from netmarker.validation.cohorts import TrainAndTest


def replicate(
    test: RawStudy, cohorts: TrainAndTest, settings: Expression, workers: Workers
) -> ExpressionResult | str:
    """The test on the training cohort's features in the sound test samples, or why it cannot be made."""
    assert cohorts.test is not None
    sound = cohorts.test.study.samples.index
    study = cohorts.intake.preparation.apply(
        test.take_samples(test.samples.index.isin(sound)), own_ranks=True
    )
    design = cohorts.intake.design
    design = replace(design, pair=column_like(study, design.pair), batch=column_like(study, design.batch))
    try:
        return differential_expression(study, design, settings, workers)
    except InputError as error:
        return f"The features were not tested in the test cohort. {error}"


def run_expression(inputs: Inputs, settings: Expression, test_scale: str | None, workers: Workers) -> Result:
    """The files of de-test, for the training cohort and any test cohort."""
    if inputs.test is None:
        prepared, again = inputs.prepared(), None
    else:
        prepared, _, cohorts = inputs.aligned(follow_up if inputs.design.time else contrast, test_scale)
        again = replicate(inputs.test, cohorts, settings, workers)
    tested = differential_expression(prepared.study, inputs.design, settings, workers)
    provenance = inputs.with_test.noting([*prepared.notes, *([again] if isinstance(again, str) else [])])
    return expression_result(
        tested, settings, provenance, again if isinstance(again, ExpressionResult) else None
    )
