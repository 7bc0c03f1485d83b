"""The files of l1-classify and survival-eval for a linear model."""

from typing import Any

import numpy as np
import pandas as pd

from netmarker.errors import counted
from netmarker.results.archive import Archive, pack
from netmarker.results.performance import performance_lines
from netmarker.results.ranking import RANKING_NAMES
from netmarker.results.record import Provenance, Result, recorded
from netmarker.results.study import cohort_figures, cohort_line
from netmarker.results.tables import tsv
from netmarker.study.design import Contrast, FollowUp
from netmarker.validation.classes import Evaluation
from netmarker.validation.concordance import metric_name
from netmarker.validation.signature import Signature, Validated

_VERDICTS = {
    "better": "beat",
    "worse": "did worse than",
    "unclear": "did not clearly differ from",
    "same features": "chose the same features as",
}


def _comparison_lines(differences: list[dict[str, Any]], metric: str) -> list[str]:
    if not differences:
        return []
    if all(row["verdict"] == "same features" for row in differences):
        return ["Every ranking's top holds all the features, so give a smaller --top to compare them."]
    name = metric_name(metric)
    clauses = [
        f"{_VERDICTS[row['verdict']]} {'ranking by ' * (row['ranking'] != 'random')}"
        f"{RANKING_NAMES[row['ranking']]} ({name} {row[metric]:.2f})"
        for row in differences
    ]
    wins = sum(row["verdict"] == "better" for row in differences)
    extent = "all" if wins == len(differences) else "only some" if wins else "none"
    return [f"The network ranking beat {extent} of the others. It {'; '.join(clauses)}."]


def _model_files(signature: Signature, judged: Evaluation) -> dict[str, bytes]:
    terms = signature.coefficients()
    if not signature.survival:
        return {"coefficients.tsv": tsv(terms), "predictions.tsv": tsv(judged.table)}
    with np.errstate(over="ignore"):
        terms.insert(2, "hazard_ratio", np.exp(terms.coefficient))
    return {"cox.tsv": tsv(terms), "risk.tsv": tsv(judged.table)}


def _model_figures(signature: Signature, judged: Evaluation) -> dict[str, Any]:
    figures = {"model": "linear", "selected": len(signature.features), "cutoff": signature.cutoff}
    if not signature.survival:
        design, scaling = signature.intake.design, signature.intake.scaling
        centre = pd.Series(scaling.mean / scaling.deviation, scaling.features)[list(signature.features)]
        offset = (signature.weights[len(signature.weights) - len(centre) :] * centre).sum()
        figures |= {"case": design.case, "control": design.control, "intercept": signature.intercept - offset}
    return figures | ({"test": judged.figures} if judged.figures else {})


def signature_result(cohort: Contrast | FollowUp, validated: Validated, provenance: Provenance) -> Result:
    signature, judged, fit = validated.signature, validated.judged, validated.fit
    executable, model, comparison, metric, kind = (
        ("survival-eval", "cox-model.npz", "survival-comparison.tsv", "concordance", "Cox")
        if signature.survival
        else ("l1-classify", "classifier.npz", "classifier-comparison.tsv", "auc", "logistic")
    )
    # A model owes nothing to the test cohort's outcomes, so neither do its bytes.
    files = {
        model: pack(executable, Provenance(provenance.settings), signature),
        **_model_files(signature, judged),
    }
    if validated.comparison is not None:
        files[comparison] = tsv(validated.comparison)
    figures = {
        "study": cohort_figures(cohort),
        "candidates": validated.candidates,
        "refitted": fit.refitted,
        "comparison": validated.differences,
        **_model_figures(signature, judged),
        "lambda_cv": fit.curve,
    }
    summary = [
        cohort_line(cohort),
        f"The L1 {kind} model kept {len(signature.features):,} of {validated.candidates:,} features"
        f"{', and was refitted without the penalty' * fit.refitted}.",
        *performance_lines(judged),
        *_comparison_lines(validated.differences, metric),
    ]
    return recorded(executable, provenance.noting([*fit.notes, *judged.notes]), figures, files, summary)


def applied_result(signature: Signature, judged: Evaluation, provenance: Provenance) -> Result:
    executable = "survival-eval" if signature.survival else "l1-classify"
    summary = [f"Applied the saved model to {counted(judged.table.reason.isna().sum(), 'sample')}."]
    summary += performance_lines(judged) if judged.figures or judged.obstacle else []
    return recorded(
        executable,
        provenance.noting(judged.notes),
        _model_figures(signature, judged),
        _model_files(signature, judged),
        summary,
    )


def read_signature(archive: Archive) -> Signature:
    return archive.content(Signature, "a saved model")
