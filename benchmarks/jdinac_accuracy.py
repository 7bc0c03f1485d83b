"""Tables 1 and 2 and Figure 3 of Ji et al. (2017), with the paper's comparators, at the default settings.

Usage: python -m benchmarks.jdinac_accuracy

Every study has 100 features, 600 training samples and 600 test samples. The defaults were chosen on
seeds below 100; these start at 1000.
"""

import math

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB

from benchmarks.jdinac_peers import dedn, diffcorr
from netmarker.api.options import call_of
from netmarker.arrays import Bools
from netmarker.commands import COMMANDS
from netmarker.jdinac.classifier import fit_products
from netmarker.jdinac.combined import combine
from netmarker.jdinac.ensemble import fit_ensemble
from netmarker.jdinac.network import least_weight
from netmarker.jdinac.pairs import name_pairs
from netmarker.jdinac.splits import estimate_densities
from netmarker.parallel import SERIAL, serial_blas
from netmarker.settings import Kernel, Selection, Validation, Verdict
from netmarker.simulate.jdinac import SCENARIOS
from netmarker.simulate.scenarios import simulate
from netmarker.steps.inputs import ModelData
from netmarker.validation.linear_models import fit_signature
from netmarker.validation.outcomes.groups import Groups, youden_cutoff

FEATURES, PER_GROUP, FIRST_SEED = 100, 300, 1000
REPLICATES = {name: 30 if name[-1].isdigit() else 3 for name in SCENARIOS}
WEIGHTS = (1, 2, 3, 4, 6, 8, 10, 12, 16, 20)
LASSO = Validation(ridge=0, clip=0)
Rows = list[dict[str, object]]


def edge_figures(found: pd.DataFrame, truth: list[tuple[str, str]]) -> dict[str, float]:
    """In percent. Precision, the paper's TDR, is undefined when nothing is found."""
    right = len(set(map(tuple, found.to_numpy())) & set(truth))
    return {
        "precision": 100 * right / len(found) if len(found) else np.nan,
        "recall": 100 * right / len(truth),
        "specificity": 100 - 100 * (len(found) - right) / (math.comb(FEATURES, 2) - len(truth)),
        "F1": 200 * right / (len(found) + len(truth)),
    }


def draw(scenario: str, seed: int) -> tuple[ModelData, Bools, list[tuple[str, str]]]:
    """The cohorts as the commands prepare them, which test samples are cases, and the true pairs."""
    study = simulate(scenario, FEATURES, PER_GROUP, seed)
    call = call_of(COMMANDS["jdinac"], {"matrix": study.train, "test_matrix": study.test, "case": "case"})
    aligned = call.inputs.for_model(Groups, None)
    return aligned, (aligned.cohorts.test.study.samples.group == "case").to_numpy(), study.pairs


def figure_rows(networks: dict, truth: list[tuple[str, str]], probabilities: dict, is_case: Bools) -> Rows:
    return [{"method": name, **edge_figures(found, truth)} for name, found in networks.items()] + [
        {"method": name, "error": 100 * np.mean((p > 0.5) != is_case)} for name, p in probabilities.items()
    ]


def jdinac_rows(scenario: str, seed: int) -> Rows:
    aligned, is_case, truth = draw(scenario, seed)
    groups, test = aligned.groups, aligned.cohorts.test
    ensemble = fit_ensemble(groups, densities := estimate_densities(groups, Kernel()), Selection())
    combined = combine(
        groups, aligned.outcome, aligned.cohorts, densities, ensemble, Selection(), Verdict(), SERIAL
    )
    pairs, weights = ensemble.weights()
    least = {"JDINAC": least_weight(None, Kernel.splits), **{weight: weight for weight in WEIGHTS}}
    networks = {
        name: name_pairs(groups.study.feature_ids, pairs[weights >= at]) for name, at in least.items()
    }
    probability = combined.model.predict(test.study, test.covariates)
    rows = figure_rows(networks, truth, {"JDINAC": probability}, is_case)
    for name, cutoff in (("0.5", 0.5), ("Youden's", youden_cutoff(groups.is_case, combined.held_out))):
        wrong = (probability > cutoff) != is_case
        rows.append({"method": name, "balanced": 50 * (wrong[is_case].mean() + wrong[~is_case].mean())})
    return rows


def peer_rows(scenario: str, seed: int) -> Rows:
    aligned, is_case, truth = draw(scenario, seed)
    groups, cohorts, test = aligned.groups, aligned.cohorts, aligned.cohorts.test
    x, y, features = groups.study.values, groups.is_case, groups.study.feature_ids
    products = fit_products(aligned.outcome, cohorts, LASSO, None).model
    linear, _ = fit_signature(aligned.outcome, cohorts, features, LASSO)
    networks = {
        "DiffCorr": name_pairs(features, diffcorr(x, y)),
        "DEDN": name_pairs(features, dedn(x, y)),
        "cPLR": name_pairs(products.features, products.pairs),
    }
    forest = RandomForestClassifier(random_state=seed).fit(x, y)
    probabilities = {
        "random forest": forest.predict_proba(test.study.values)[:, 1],
        "naive Bayes": GaussianNB().fit(x, y).predict_proba(test.study.values)[:, 1],
        "cPLR": products.predict(test.study, test.covariates),
        "linear": linear.predict(test.study, test.covariates),
    }
    return figure_rows(networks, truth, probabilities, is_case)


def show(title: str, results: pd.DataFrame, methods: tuple[object, ...], cell: str) -> None:
    """A row for each scenario. ``cell`` formats the figures' means, and ``se`` the error's standard error."""
    print(f"\n{title}\n\n| scenario | {' | '.join(map(str, methods))} |\n|---{'|---' * len(methods)}|")
    for scenario, rows in results.groupby("scenario", sort=False):
        parts = [rows[rows.method == method] for method in methods]
        cells = [cell.format(**part.mean(numeric_only=True), se=part.error.sem()) for part in parts]
        print(f"| {scenario} | {' | '.join(cells).replace('nan', '–')} |")


def main() -> None:
    rows = []
    with serial_blas():
        for scenario, count in REPLICATES.items():
            for seed in range(FIRST_SEED, FIRST_SEED + count):
                both = jdinac_rows(scenario, seed) + peer_rows(scenario, seed)
                rows += [{"scenario": scenario, **row} for row in both]
    results, edges = pd.DataFrame(rows), "{precision:.1f} / {recall:.1f} / {specificity:.1f} / {F1:.1f}"
    show(
        "Edges: precision / recall / specificity / F1, %",
        results,
        ("JDINAC", "DiffCorr", "DEDN", "cPLR"),
        edges,
    )
    show(
        "Test error, % (standard error)",
        results,
        ("JDINAC", "random forest", "naive Bayes", "cPLR", "linear"),
        "{error:.2f} ({se:.2f})",
    )
    show(
        "JDINAC's precision / recall, %, by least weight", results, WEIGHTS, "{precision:.0f} / {recall:.0f}"
    )
    show("JDINAC's balanced error, %, by cut-off", results, ("0.5", "Youden's"), "{balanced:.1f}")


if __name__ == "__main__":
    main()
