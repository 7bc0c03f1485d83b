"""Repeats of a whole chain, from preparation on: inside folds, and on shuffled outcomes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from netmarker.arrays import Ints
from netmarker.chains.inputs import Inputs
from netmarker.errors import InputError
from netmarker.parallel import Workers, stream
from netmarker.results.performance import NO_FIGURE
from netmarker.results.record import Result
from netmarker.results.repeats import Scores, cv_result, randomisation_result
from netmarker.settings import Design, Repeats
from netmarker.study import columns
from netmarker.study.design import Contrast, FollowUp, contrast, follow_up
from netmarker.study.relabel import Relabelling
from netmarker.study.study import RawStudy
from netmarker.validation.classes import Evaluation
from netmarker.validation.concordance import Truth, score_interval
from netmarker.validation.linear import stratified_folds

Chain = Callable[[Inputs, Workers], Scores]
"""Runs on ``train`` and scores on ``test``, whose scale needs no check. The first score is the headline."""


@dataclass(frozen=True)
class _Done:
    scores: list[Scores]


def check_repeats(
    inputs: Inputs, cohort: Contrast | FollowUp, settings: Repeats, *, test_outcomes: bool
) -> None:
    """Refuse, before any long work, repeats that could not be done."""
    if settings.cv and inputs.test is not None:
        raise InputError("Give either a test cohort or --cv: each judges the chain on its own.")
    if settings.y_randomise and not settings.cv and inputs.test is None:
        raise InputError("--y-randomise needs samples to score on: give a test cohort, or --cv 5.")
    if settings.y_randomise and inputs.test is not None and not test_outcomes:
        raise InputError("--y-randomise needs the test cohort's outcomes, in --test-samples.")
    if settings.cv:
        _folds(cohort, inputs.design, settings)


def _folds(cohort: Contrast | FollowUp, design: Design, settings: Repeats) -> Ints:
    """A patient's samples stay in one fold, even where only the column's name shows who is who."""
    subjects = columns.subjects(cohort.study, columns.subject_column(cohort.study, design.pair))
    return stratified_folds(replace(cohort, subjects=subjects), settings.cv, settings.seed, "--cv")


def baseline_score(judged: Evaluation) -> Scores:
    metrics = judged.figures or {}
    return {"baseline": metrics["baseline"]} if "baseline" in metrics else {}


def beside_repeats(model: Result, settings: Repeats) -> Result:
    """A model's result, less its advice on how to get a figure where --cv gives one."""
    return (
        replace(model, summary=[line for line in model.summary if line != NO_FIGURE])
        if settings.cv
        else model
    )


def repeat_chain(
    chain: Chain,
    inputs: Inputs,
    cohort: Contrast | FollowUp,
    on_test: Scores | None,
    settings: Repeats,
    workers: Workers,
) -> list[Result]:
    """The results of --cv and --y-randomise. ``on_test`` holds the real chain's scores on the test cohort.

    ``inputs.with_test`` must have every setting of the chain: they tie the results to the model they judge.
    """
    provenance, inner, results = inputs.with_test.using(settings), Workers(workers.threads), []

    def each(work: Callable[[int], Scores], tasks: Iterable[int], label: str, outer: Workers) -> list[Scores]:
        # One repeat at a time, each on all threads, so that memory is that of one run.
        def add(done: _Done, scores: Scores) -> _Done:
            return _Done([*done.scores, scores])

        return replace(outer, threads=1).accumulate(work, tasks, add, _Done([]), label).scores

    def in_folds(given: Inputs, outer: Workers) -> list[Scores]:
        study = given.prepared().study
        used = (
            follow_up(study, given.design) if isinstance(cohort, FollowUp) else contrast(study, given.design)
        )
        folds = _folds(used, given.design, settings)
        raw = replace(
            given.train.take_samples(given.train.samples.index.get_indexer(used.study.sample_ids)), notes=()
        )

        def run(fold: int) -> Scores:
            split = replace(
                given, train=raw.take_samples(folds != fold), test=raw.take_samples(folds == fold)
            )
            try:
                return chain(split, inner)
            except InputError as error:
                raise InputError(f"In fold {fold + 1} of --cv {settings.cv}: {error}") from None

        return each(run, range(settings.cv or 0), "Cross-validating the whole chain", outer)

    def shuffled(index: int) -> Scores:
        rng = stream(settings.seed, "y-randomisation", index)
        given = replace(inputs, train=_shuffled(inputs, cohort, rng))
        return _mean(in_folds(given, inner)) if settings.cv else chain(given, inner)

    if settings.cv:
        folds = in_folds(inputs, workers)
        on_test = _mean(folds)
        results.append(
            cv_result(
                on_test,
                folds,
                _cv_interval(cohort, _folds(cohort, inputs.design, settings), on_test),
                provenance,
            )
        )
    if settings.y_randomise and on_test:
        null = each(
            shuffled, range(settings.y_randomise), "Repeating the chain on shuffled outcomes", workers
        )
        results.append(randomisation_result(on_test, null, provenance))
    return results


def _mean(scores: list[Scores]) -> Scores:
    """Folds are averaged, not pooled: their models' intercepts differ, which biases a pooled AUC."""
    return {
        name: float(np.mean([each[name] for each in scores]))
        for name in scores[0]
        if all(name in each for each in scores)
    }


def _cv_interval(cohort: Contrast | FollowUp, folds: Ints, mean: Scores) -> list[float]:
    """The score interval of pairs within folds, at twice the variance, as each pair of folds meets twice."""
    everyone = np.ones(len(folds), dtype=bool)
    truth = (
        Truth.of_classes(everyone, cohort.is_case, cohort.subjects)
        if isinstance(cohort, Contrast)
        else Truth(everyone, cohort.time, cohort.event, cohort.subjects)
    )
    by_fold, by_batch = (replace(truth, strata=each) for each in (folds, folds + len(folds) * cohort.batches))
    return score_interval(
        by_batch if by_batch.comparable else by_fold, next(iter(mean.values())), inflation=2
    )


def _shuffled(inputs: Inputs, cohort: Contrast | FollowUp, rng: np.random.Generator) -> RawStudy:
    """The training study with its outcomes dealt out anew, subject by subject and within batches.

    Covariates go with their outcomes, so that they predict as well as before, and only the features do not.
    """
    design, sheet, ids = inputs.design, inputs.train.samples.copy(), cohort.study.sample_ids
    is_case = cohort.is_case if isinstance(cohort, Contrast) else np.zeros(len(ids), dtype=bool)
    outcomes = [design.time, design.event, design.group if design.horizon is None else None]
    moved = sheet.columns.intersection([*outcomes, *design.covariates])
    sources = Relabelling(is_case, cohort.subjects, cohort.batches).sources(rng)
    sheet.loc[ids, moved] = sheet.loc[ids, moved].to_numpy()[sources]
    return replace(inputs.train, samples=sheet)
