"""The work that l1-classify and survival-eval share: fitting a linear model on a run's files."""

from pathlib import Path

from netmarker.chains.inputs import Inputs
from netmarker.parallel import Workers
from netmarker.results.ranking import read_ranking
from netmarker.results.record import Result
from netmarker.results.signature import signature_result
from netmarker.settings import Validation
from netmarker.study.design import contrast, follow_up
from netmarker.validation.cohorts import align_cohorts
from netmarker.validation.signature import validate


def fit_model(
    inputs: Inputs, ranking: Path | None, settings: Validation, workers: Workers, *, survival: bool
) -> Result:
    prepared = inputs.prepared()
    cohort = (follow_up if survival else contrast)(prepared.study, inputs.design)
    cohorts = align_cohorts(cohort, prepared.preparation, inputs.design, inputs.test, settings.test_scale)
    validated = validate(cohort, cohorts, ranking and read_ranking(ranking), settings, workers)
    provenance = inputs.with_test.using(settings, ranking=ranking).noting([*prepared.notes, *cohorts.notes])
    return signature_result(cohort, validated, provenance)
