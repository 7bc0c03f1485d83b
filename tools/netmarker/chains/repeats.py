"""Repeats of a whole chain, from preparation on: inside folds, on shuffled outcomes and on subsamples."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Ints
from netmarker.chains.chain import Chain, Picks
from netmarker.chains.stability import Counts, Subsamples
from netmarker.errors import InputError, listing
from netmarker.jobs import repeat_role
from netmarker.parallel import ALL_SHARDS, Shard, Workers, share_of, stream
from netmarker.settings import Repeats
from netmarker.steps.inputs import Inputs, ModelData
from netmarker.steps.models import ModelResult
from netmarker.steps.models.metrics import Lead
from netmarker.steps.repeats import CrossValidation, Randomisation, Scores, Stability, mean_scores
from netmarker.steps.result import Result
from netmarker.storage.record import Provenance, as_json
from netmarker.study import columns
from netmarker.study.relabel import Relabelling
from netmarker.study.study import RawStudy
from netmarker.validation.concordance import lead_over_folds, score_interval
from netmarker.validation.outcomes import outcome_of
from netmarker.validation.outcomes.base import Outcome


@dataclass(frozen=True)
class _Done:
    scores: list[Scores]


@dataclass(frozen=True, eq=False)
class Repeated:
    """The scores of some folds and shuffles in order, and what some subsamples picked. Shards add up."""

    folds: list[Scores] = field(default_factory=list)
    shuffled: list[Scores] = field(default_factory=list)
    counts: Counts | None = None

    def __add__(self, other: "Repeated") -> "Repeated":
        counts = self.counts + other.counts if self.counts and other.counts else other.counts
        return Repeated(self.folds + other.folds, self.shuffled + other.shuffled, counts)


def _used(inputs: Inputs, outcome: Outcome) -> RawStudy:
    """The outcome's samples as they were read, in its order."""
    rows = inputs.train.samples.index.get_indexer(outcome.cohort.study.sample_ids)
    return replace(inputs.train.take_samples(rows), notes=())


class Resampler:
    """It refuses, as it is made, repeats that could not be done. ``runs`` counts all the work."""

    def __init__(self, chain: Chain, data: ModelData, settings: Repeats, workers: Workers) -> None:
        self._chain, self._inputs, self._outcome = chain, data.inputs, data.outcome
        self._settings, self._workers, self._inner = settings, workers, Workers(workers.threads)
        if settings.y_randomise and data.cohorts.test and not data.has_test_outcomes:
            raise InputError("--y-randomise needs the test cohort's outcomes, in --test-samples.")
        self._held_out = self._scorable(data.outcome) if settings.in_folds else {}
        self._subsamples = (
            Subsamples(self._by_patient(data.outcome), settings) if settings.resamples else None
        )
        folds = len(self._held_out)
        self.runs = 1 + folds + settings.y_randomise * max(folds, 1) + settings.resamples / 4

    def judge(self, steps: Sequence[Result]) -> None:
        """Take the whole study's steps, which end in the model that the repeats judge."""
        assert isinstance(steps[-1], ModelResult)
        self._steps, self._model = list(steps), steps[-1]
        self._model.cross_validated = True if self._settings.in_folds else None
        self.provenance = self._chain.provenance.using({"folds": self._model.settings["folds"]})

    @property
    def of_shards(self) -> Provenance:
        outputs = [step.outputs for step in self._steps if step.role != "shape-test"]
        return self._chain.identity.using(results=as_json(outputs))

    def run(self, shard: Shard = ALL_SHARDS) -> Repeated:
        """Do one shard's share of the folds, of the shuffles and of the subsamples."""
        folds = self._in_folds(self._inputs, self._workers, shard) if self._held_out else []
        label, shuffles = (
            "Repeating the chain on shuffled outcomes",
            share_of(self._settings.y_randomise, shard),
        )
        shuffled = self._each(self._shuffled, shuffles, label, self._workers) if shuffles else []
        if not self._subsamples:
            return Repeated(folds, shuffled)
        chain, whole, raw = self._chain, self._chain.picks(self._steps), _used(self._inputs, self._outcome)

        def picks(samples: Bools) -> Picks:
            inputs = replace(self._inputs, train=raw.take_samples(samples), test=None)
            return chain.picks_again(inputs.for_model(chain.outcome, None), whole, self._inner)

        return Repeated(folds, shuffled, self._subsamples.counts(whole, picks, self._workers, shard))

    def results(self, done: Repeated) -> list[Result]:
        chain, metric, provenance = self._chain, self._outcome.truth.metric, self.provenance
        role, results = partial(repeat_role, chain.record.executable), list[Result]()
        if done.folds:
            result = self._cross_validation(done.folds)
            results.append(result.recorded(provenance.noting(self._unscored), {}, role("cv")))
        if null := done.shuffled:
            real = mean_scores(done.folds) if done.folds else chain.scores(self._model)
            p_value = (sum(each[metric] >= real[metric] for each in null) + 1) / (len(null) + 1)
            shuffles, files = Randomisation(metric, p_value, real, null), chain.chance_files(real, null)
            results.append(shuffles.recorded(provenance, files, role("y-randomise")))
        if self._subsamples and done.counts:
            tables = self._subsamples.tables(chain.picks(self._steps), done.counts)
            stability = Stability(metric, self._settings.resamples, self._subsamples.share)
            results.append(stability.recorded(provenance, tables, role("stability")))
        return results

    def _score(self, inputs: Inputs, *, shuffled: bool) -> Scores:
        """The held-out samples are a part of the study, or were checked before, so their scale is not."""
        data = inputs.for_model(self._chain.outcome, self._chain.call["test_scale"] or "training")
        chain, workers = self._chain, self._inner
        return chain.scores(
            chain.shuffled_model(data, workers) if shuffled else chain.steps(data, workers, repeat=True)[1]
        )

    def _each(
        self, work: Callable[[int], Scores], tasks: Iterable[int], label: str, outer: Workers
    ) -> list[Scores]:
        # One repeat at a time, each on all threads, so that memory is that of one run.
        done = replace(outer, threads=1).accumulate(
            work, tasks, lambda so_far, scores: _Done([*so_far.scores, scores]), _Done([]), label
        )
        return done.scores

    def _by_patient(self, outcome: Outcome) -> Outcome:
        """A patient's samples stay together, even where only the column's name shows who is who."""
        study = outcome.cohort.study
        subjects = columns.subjects(study, columns.subject_column(study, self._inputs.design.pair))
        return outcome_of(replace(outcome.cohort, subjects=subjects))

    def _folds(self, outcome: Outcome) -> tuple[Ints, list[str]]:
        """Each sample's fold, and how each fold is called in messages."""
        outcome, count, name = self._by_patient(outcome), self._settings.cv, self._settings.cv_by
        if name is None:
            names = [f"fold {fold + 1} of --cv {count}" for fold in range(count or 0)]
            return outcome.folds(count, self._settings.seed, "--cv"), names
        study = outcome.cohort.study
        sites, where = columns.levels_of(study, name, "--cv-by"), columns.place(study, name)
        if sites.isna().any():
            raise InputError(f"{where}: it is empty for {listing(sites.index[sites.isna()], 3)}. Fill it in.")
        if (spanning := sites.groupby(outcome.cohort.subjects).transform("nunique") > 1).any():
            raise InputError(
                f"{where}: one subject's samples have different levels "
                f"({listing(sites.index[spanning], 3)}), so a model would be judged on a patient that it has "
                "seen. Keep each patient at one level."
            )
        folds, levels = pd.factorize(sites, sort=True)
        return folds, list(levels)

    def _scorable(self, outcome: Outcome) -> dict[int, str]:
        """The folds that can be scored. A site with one group only is always among the training samples."""
        (folds, names), self._unscored = self._folds(outcome), []
        if not self._settings.cv_by:
            return dict(enumerate(names))
        partners = outcome.truth.in_strata(folds).partners[0].reshape(len(folds), -1).sum(axis=1)
        scorable = {fold: name for fold, name in enumerate(names) if partners[folds == fold].any()}
        if len(scorable) < 2:
            raise InputError(
                f"{columns.place(outcome.cohort.study, self._settings.cv_by)}: --cv-by needs two levels "
                f"whose own samples differ in outcome, and there {'is 1' if scorable else 'are none'}. Use "
                "--cv instead."
            )
        if others := [name for name in names if name not in scorable.values()]:
            self._unscored = [f"Never left out {listing(others)}, whose samples all have the same outcome."]
        return scorable

    def _in_folds(self, inputs: Inputs, outer: Workers, shard: Shard = ALL_SHARDS) -> list[Scores]:
        outcome = self._chain.outcome.of(inputs.prepared.study, inputs.design)
        folds, raw = self._folds(outcome)[0], _used(inputs, outcome)

        def run(fold: int) -> Scores:
            train, test = raw.take_samples(folds != fold), raw.take_samples(folds == fold)
            try:
                return self._score(
                    replace(inputs, train=train, test=test), shuffled=inputs is not self._inputs
                )
            except InputError as error:
                name = self._held_out[fold]
                where = f"With '{name}' left out" if self._settings.cv_by else f"In {name}"
                raise InputError(f"{where}: {error.message}") from None

        own = [list(self._held_out)[place] for place in share_of(len(self._held_out), shard)]
        return self._each(run, own, "Cross-validating the whole chain", outer)

    def _cross_validation(self, scores: list[Scores]) -> CrossValidation:
        """Its interval is that of pairs within folds, at twice the variance, as two folds meet twice."""
        truth, folds, mean = self._outcome.truth, self._folds(self._outcome)[0], mean_scores(scores)
        within = self._outcome.truth_in_folds(folds)
        # The folds count alike, so the mean is less sure than their pairs suggest if some are small.
        sizes = np.bincount(folds)[list(self._held_out)]
        uneven = (1 / sizes).mean() * sizes.mean() if self._settings.cv_by else 1
        result = CrossValidation(truth.metric, scores)
        setattr(result, f"{truth.metric}_interval", score_interval(within, mean[truth.metric], 2 * uneven))
        result.held_out = list(self._held_out.values()) if self._settings.cv_by else None
        if "baseline" in mean:
            result.added = Lead(**lead_over_folds([each[truth.metric] - each["baseline"] for each in scores]))
        if "single" in mean:
            result.pairs_added = Lead(**lead_over_folds([each["auc"] - each["single"] for each in scores]))
        return result

    def _shuffled(self, index: int) -> Scores:
        """A run with the training outcomes dealt out anew, subject by subject and within batches and sites.

        Covariates go with their outcomes, so that only the features lose their power to predict.
        """
        inputs, cohort = self._inputs, self._outcome.cohort
        design, sheet, ids = inputs.design, inputs.train.samples.copy(), cohort.study.sample_ids
        outcomes = [
            design.time,
            design.event,
            design.exposure or (design.group if design.horizon is None else None),
        ]
        moved = sheet.columns.intersection([*outcomes, *design.covariates])
        strata = cohort.batches + (len(ids) * self._folds(self._outcome)[0] if self._settings.cv_by else 0)
        relabelling = Relabelling(self._outcome.shuffled_as, cohort.subjects, strata)
        sources = relabelling.sources(stream(self._settings.seed, "y-randomisation", index))
        sheet.loc[ids, moved] = sheet.loc[ids, moved].to_numpy()[sources]
        inputs = replace(inputs, train=replace(inputs.train, samples=sheet))
        return (
            mean_scores(self._in_folds(inputs, self._inner))
            if self._held_out
            else self._score(inputs, shuffled=True)
        )
