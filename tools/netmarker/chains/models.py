"""The work that l1-classify and survival-eval share: fitting a linear model on a run's files."""

from collections.abc import Callable
from pathlib import Path

from netmarker.chains.inputs import Inputs
from netmarker.parallel import Workers
from netmarker.results.ranking import read_ranking
from netmarker.results.record import Result
from netmarker.results.signature import signature_result
from netmarker.settings import Design, Validation
from netmarker.study.design import Contrast, FollowUp, contrast, follow_up
from netmarker.study.study import Study
from netmarker.validation.linear import with_folds
from netmarker.validation.signature import validate


def fit_model(
    inputs: Inputs, ranking: Path | None, settings: Validation, workers: Workers, *, survival: bool
) -> Result:
    usable: Callable[[Study, Design], Contrast | FollowUp] = follow_up if survival else contrast
    prepared, cohort, cohorts = inputs.aligned(usable, settings.test_scale)
    settings = with_folds(cohort, settings)
    validated = validate(cohort, cohorts, ranking and read_ranking(ranking), settings, workers)
    provenance = inputs.with_test.using(settings, ranking=ranking).noting([*prepared.notes, *cohorts.notes])
    return signature_result(cohort, validated, provenance)
