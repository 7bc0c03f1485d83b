"""Repeats of a whole chain, from preparation on: inside folds, and on shuffled outcomes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from netmarker.arrays import Ints
from netmarker.chains.chain import Chain
from netmarker.errors import InputError
from netmarker.jobs import repeat_role
from netmarker.parallel import Workers, stream
from netmarker.settings import Repeats
from netmarker.steps.inputs import Inputs, ModelData
from netmarker.steps.models import ModelResult
from netmarker.steps.models.metrics import Lead
from netmarker.steps.repeats import CrossValidation, Randomisation, Scores, mean_scores
from netmarker.steps.result import Result
from netmarker.storage.record import Provenance
from netmarker.study import columns
from netmarker.study.relabel import Relabelling
from netmarker.validation.concordance import lead_over_folds, score_interval
from netmarker.validation.outcomes import outcome_of
from netmarker.validation.outcomes.base import Outcome


@dataclass(frozen=True)
class _Done:
    scores: list[Scores]


class Resampler:
    """It refuses, as it is made, repeats that could not be done."""

    def __init__(self, chain: Chain, data: ModelData, settings: Repeats, workers: Workers) -> None:
        self._chain, self._inputs, self._outcome = chain, data.inputs, data.outcome
        self._settings, self._workers, self._inner = settings, workers, Workers(workers.threads)
        if settings.y_randomise and data.cohorts.test and not data.has_test_outcomes:
            raise InputError("--y-randomise needs the test cohort's outcomes, in --test-samples.")
        if settings.cv:
            self._folds(data.outcome)

    def results(self, model: ModelResult, provenance: Provenance) -> list[Result]:
        """``provenance`` ties them to the model that they judge."""
        chain, settings, metric = self._chain, self._settings, self._outcome.truth.metric
        results: list[Result] = []
        if settings.cv:
            folds = self._in_folds(self._inputs, self._workers)
            role = repeat_role(chain.record.executable, "cv")
            results.append(self._cross_validation(folds).recorded(provenance, {}, role))
        if settings.y_randomise:
            real = mean_scores(folds) if settings.cv else chain.scores(model)
            label = "Repeating the chain on shuffled outcomes"
            null = self._each(self._shuffled, settings.y_randomise, label, self._workers)
            p_value = (sum(each[metric] >= real[metric] for each in null) + 1) / (len(null) + 1)
            role, files = repeat_role(chain.record.executable, "y-randomise"), chain.chance_files(real, null)
            results.append(Randomisation(metric, p_value, real, null).recorded(provenance, files, role))
        return results

    def _score(self, inputs: Inputs) -> Scores:
        """The held-out samples are a part of the study, or were checked before, so their scale is not."""
        data = inputs.for_model(self._chain.outcome, self._chain.call["test_scale"] or "training")
        return self._chain.scores(self._chain.steps(data, self._inner, repeat=True)[1])

    def _each(self, work: Callable[[int], Scores], count: int, label: str, outer: Workers) -> list[Scores]:
        # One repeat at a time, each on all threads, so that memory is that of one run.
        done = replace(outer, threads=1).accumulate(
            work, range(count), lambda so_far, scores: _Done([*so_far.scores, scores]), _Done([]), label
        )
        return done.scores

    def _folds(self, outcome: Outcome) -> Ints:
        """A patient's samples stay in one fold, even where only the column's name shows who is who."""
        study = outcome.cohort.study
        subjects = columns.subjects(study, columns.subject_column(study, self._inputs.design.pair))
        regrouped = outcome_of(replace(outcome.cohort, subjects=subjects))
        return regrouped.folds(self._settings.cv, self._settings.seed, "--cv")

    def _in_folds(self, inputs: Inputs, outer: Workers) -> list[Scores]:
        outcome, count = self._chain.outcome.of(inputs.prepared.study, inputs.design), self._settings.cv or 0
        folds = self._folds(outcome)
        used = inputs.train.samples.index.get_indexer(outcome.cohort.study.sample_ids)
        raw = replace(inputs.train.take_samples(used), notes=())

        def run(fold: int) -> Scores:
            train, test = raw.take_samples(folds != fold), raw.take_samples(folds == fold)
            try:
                return self._score(replace(inputs, train=train, test=test))
            except InputError as error:
                raise InputError(f"In fold {fold + 1} of --cv {count}: {error.message}") from None

        return self._each(run, count, "Cross-validating the whole chain", outer)

    def _cross_validation(self, scores: list[Scores]) -> CrossValidation:
        """Its interval is that of pairs within folds, at twice the variance, as two folds meet twice."""
        truth, folds, mean = self._outcome.truth, self._folds(self._outcome), mean_scores(scores)
        by_batch = replace(truth, strata=folds + len(folds) * self._outcome.cohort.batches)
        within = by_batch if by_batch.comparable else replace(truth, strata=folds)
        result = CrossValidation(truth.metric, scores)
        setattr(result, f"{truth.metric}_interval", score_interval(within, mean[truth.metric], inflation=2))
        if "baseline" in mean:
            result.added = Lead(**lead_over_folds([each[truth.metric] - each["baseline"] for each in scores]))
        return result

    def _shuffled(self, index: int) -> Scores:
        """A run with the training outcomes dealt out anew, subject by subject and within batches.

        Covariates go with their outcomes, so that only the features lose their power to predict.
        """
        inputs, cohort = self._inputs, self._outcome.cohort
        design, sheet, ids = inputs.design, inputs.train.samples.copy(), cohort.study.sample_ids
        outcomes = [design.time, design.event, design.group if design.horizon is None else None]
        moved = sheet.columns.intersection([*outcomes, *design.covariates])
        relabelling = Relabelling(self._outcome.shuffled_as, cohort.subjects, cohort.batches)
        sources = relabelling.sources(stream(self._settings.seed, "y-randomisation", index))
        sheet.loc[ids, moved] = sheet.loc[ids, moved].to_numpy()[sources]
        inputs = replace(inputs, train=replace(inputs.train, samples=sheet))
        return mean_scores(self._in_folds(inputs, self._inner)) if self._settings.cv else self._score(inputs)
