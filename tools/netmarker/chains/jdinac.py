"""JDINAC from a study to a network and a validated classifier."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from netmarker.chains.inputs import Inputs
from netmarker.chains.pair_steps import align, density_step, ensemble_step, judge_ensemble
from netmarker.chains.repeats import baseline_score, beside_repeats, check_repeats, repeat_chain
from netmarker.errors import InputError
from netmarker.jdinac.ensemble import Ensemble, fit_ensemble
from netmarker.jdinac.network import edges_by_weight, least_weight
from netmarker.jdinac.splits import LEAST_SUBJECTS, estimate_densities
from netmarker.parallel import SERIAL, Workers
from netmarker.results.record import Provenance, Result, chain_record
from netmarker.results.repeats import Scores, weight_scores
from netmarker.results.study import dropped_file, dropped_rows
from netmarker.settings import Kernel, Repeats, Selection, Verdict
from netmarker.validation.classes import Evaluation, class_truth


@dataclass(frozen=True)
class JdinacSettings:
    """``pairs`` is a file of the pairs to consider."""

    kernel: Kernel = field(default_factory=Kernel)
    selection: Selection = field(default_factory=Selection)
    verdict: Verdict = field(default_factory=Verdict)
    repeats: Repeats = field(default_factory=Repeats)
    pairs: Path | None = None
    write_features: bool = False

    def provenance(self, inputs: Inputs) -> Provenance:
        return inputs.with_test.using(
            self.kernel, self.selection, self.verdict, self.repeats, pairs=self.pairs
        )


def _scores(settings: JdinacSettings, ensemble: Ensemble, judged: Evaluation) -> Scores:
    if judged.figures is None:
        raise InputError(f"The held-out fold cannot be scored, as {judged.obstacle}. Use fewer folds.")
    scores = {name: float(judged.figures[name]) for name in ("auc", "accuracy")} | baseline_score(judged)
    return scores | (weight_scores(edges_by_weight(ensemble)) if settings.repeats.y_randomise else {})


def _score_chain(settings: JdinacSettings, inputs: Inputs, workers: Workers) -> Scores:
    aligned = align(inputs, settings.verdict.test_scale or "training")
    among, _ = aligned.known_pairs(settings.pairs)
    densities = estimate_densities(aligned.groups, settings.kernel, among, workers)
    ensemble = fit_ensemble(aligned.groups, densities, settings.selection, workers)
    return _scores(settings, ensemble, judge_ensemble(aligned, ensemble, settings.verdict.cutoff, workers)[1])


def run_jdinac(inputs: Inputs, settings: JdinacSettings, workers: Workers = SERIAL) -> list[Result]:
    """Every step's files. Whatever can be found wrong with the input is found before the long work."""
    kernel, selection, verdict, repeats = (
        settings.kernel,
        settings.selection,
        settings.verdict,
        settings.repeats,
    )
    aligned = align(inputs, verdict.test_scale)
    groups, test = aligned.groups, aligned.cohorts.test
    least_weight(verdict.min_weight, kernel.splits)
    truth = test and class_truth(test, aligned.cohorts.intake.design).comparable
    check_repeats(inputs, groups, repeats, test_outcomes=bool(truth))
    if repeats.cv:
        least = -(-LEAST_SUBJECTS * repeats.cv // (repeats.cv - 1))
        groups.require(least, f"to halve it inside each fold of --cv {repeats.cv}")

    workers = aligned.planned(kernel, settings.pairs, workers.repeating(repeats.runs))
    densities, pairs = density_step(aligned, kernel, settings.pairs, settings.write_features, workers)
    ensemble = fit_ensemble(groups, densities, selection, workers)
    judged, model = ensemble_step(
        aligned, ensemble, pairs.files["densities.npz"], selection, verdict, workers
    )
    on_test = _scores(settings, ensemble, judged) if truth else None
    whole, chain = settings.provenance(inputs), partial(_score_chain, settings)
    repeated = repeat_chain(chain, replace(inputs, with_test=whole), groups, on_test, repeats, workers)
    steps = [pairs, beside_repeats(model, repeats), *repeated]
    return [*steps, chain_record("jdinac", whole, steps, dropped_file(dropped_rows(aligned.prepared)))]
