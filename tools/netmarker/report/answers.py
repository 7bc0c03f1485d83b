"""The answers that open the report, mostly in the records' own sentences, and the facts of the study."""

from typing import Any

from netmarker.errors import counted
from netmarker.report.content import Answer, Tone
from netmarker.report.findings import Findings, Model
from netmarker.report.names import Names
from netmarker.report.steps import Step
from netmarker.results.networks import global_verdict
from netmarker.results.performance import NO_FIGURE
from netmarker.validation.concordance import metric_name

LEADING = 10
# Sentences that the report says elsewhere, or says again with labels in place of ids.
_RESTATED = ("Samples used:", "Top features by", "Heaviest edges:")
_RIVALS = {
    "p_value": "p-values",
    "degree": "degree",
    "published": "the published score",
    "random": "random sets",
}
_COMPARING = ("The network ranking beat", "Every ranking's top", "In the same folds")


def _said(step: Step | None) -> list[str]:
    lines = step["summary"] if step else []
    return [line.replace("q <= ", "q ≤ ") for line in lines if not line.startswith(_RESTATED)]


def answers(findings: Findings, names: Names) -> list[Answer]:
    found = [_difference(findings), _leaders(findings, names), _pairs(findings, names)]
    for model in findings.models:
        found += [prediction_answer(findings, model), _rivals(findings, model)]
    if not findings.models:
        found += [
            Answer("How did the whole chain do?", _said(step)[0], "neutral", _said(step)[1:])
            for step in findings.steps
            if step["executable"] in ("cv", "y-randomise")
        ]
    prepared = Answer("What was done?", "The study was only prepared.", "neutral", _said(findings.steps[0]))
    return [answer for answer in found if answer] or [prepared]


def networks_differ(findings: Findings) -> bool:
    """Whether the global test, under a null that can show it, says so."""
    test = findings.step("perm-diffnet")
    return bool(test and test.settings["null"] == "labels" and test["global_p"] <= 0.05)


def _difference(findings: Findings) -> Answer | None:
    question = "Do the networks differ between the groups?"
    if test := findings.step("perm-diffnet"):
        if test.settings["null"] != "labels":
            return Answer(question, "This run cannot tell.", "neutral", _said(test))
        if networks_differ(findings):
            verdict = "Yes." if test["significant_edges"] else "Yes, though no single edge is significant."
            return Answer(question, verdict, "yes", _said(test))
        return Answer(question, "No evidence that they do.", "no", _said(test))
    if (ranking := findings.step("activity-score")) and (p := ranking["global_p"]) is not None:
        if p > 0.05:
            return Answer(question, "No evidence that they do.", "no", [global_verdict(p)])
        unknown = f"Global p = {p:.2g}, but what that shows depends on the null. Add perm-diffnet's results."
        return Answer(question, "These results cannot tell.", "neutral", [unknown])
    if step := findings.step("glasso-fit", "activity-score"):
        lines = _said(step) if step.role == "glasso-fit" else []
        return Answer(question, "Not tested.", "neutral", [*lines, "perm-diffnet makes that test."])
    return None


def _leaders(findings: Findings, names: Names) -> Answer | None:
    expression, ranking = findings.step("de-test"), findings.step("activity-score")
    if ranking is None:
        if expression is None:
            return None
        best = expression.tables["de.tsv"].feature[: min(LEADING, expression["significant"])]
        verdict = ", ".join(names.full[feature] for feature in best) or "None."
        tone: Tone = "neutral" if len(best) else "no"
        return Answer("Which features stand out on their own?", verdict, tone, _said(expression))
    table = ranking.tables["ranking.tsv"]
    how = "They rank highest by activity score: a feature's own evidence plus that of its neighbours."
    if not ranking["edges"]:
        how = "The network adds nothing here: these are the features with the smallest p-values."
    elif not networks_differ(findings):
        how += " The networks were not shown to differ, so treat this order with caution."
    verdict = ", ".join(names.full[feature] for feature in table.feature[:LEADING])
    lines = [how, *_said(expression), *_said(ranking)]
    return Answer("Which features are the leading candidates?", verdict, "neutral", lines)


def _pairs(findings: Findings, names: Names) -> Answer | None:
    question, model = "Which pairs tell the groups apart?", findings.step("jdinac-model")
    if model is None:
        densities = findings.step("kde-pairs")
        lines = [*_said(densities), "l1-classify --densities selects among them."]
        return Answer(question, "Scored, but not yet selected.", "neutral", lines) if densities else None
    edges = model.tables["pair-edges.tsv"][: min(5, model["edges"])]
    lines = [line for line in _said(model) if not _is_performance(line)]
    lines += _said(findings.step("jdinac"))
    if edges.empty:
        return Answer(question, "None was selected often enough to count.", "no", lines)
    verdict = ", ".join(f"{names.full[a]} × {names.full[b]}" for a, b in edges.iloc[:, :2].to_numpy())
    caution = "A weight is not a p-value: a few pairs are selected even when the groups do not differ."
    return Answer(question, verdict, "neutral", [*lines, caution])


def _is_performance(line: str) -> bool:
    return line == NO_FIGURE or line.startswith("Test cohort")


def prediction_answer(findings: Findings, model: Model) -> Answer:
    step, test = model.step, model.step.get("test")
    folds, shuffled = findings.repeat(model.step, "cv"), findings.repeat(model.step, "y-randomise")
    lines = [line for line in _said(step) if step.role != "jdinac-model" or _is_performance(line)]
    lines = [
        line
        for line in [*lines, *_said(folds), *_said(shuffled)]
        if not line.startswith(_COMPARING) and not (folds and line == NO_FIGURE)
    ]
    which = model.title[0].lower() + model.title[1:] if model.title[1].islower() else model.title
    question = f"Does the {which} predict in independent samples?"
    if step.settings.get("covariates"):
        question = f"Do the features of the {which} add to the covariates in independent samples?"
    metrics = test or (folds.record if folds else None)
    if not metrics:
        return Answer(question, "Not tested.", "neutral", lines)
    # With few shuffles p cannot fall to 0.05, and only one that matched the real run is a warning.
    doubted = shuffled and shuffled["p_value"] > max(0.05, 1 / (len(shuffled["shuffled"]) + 1))
    word, tone, reason = _verdict(metrics, bool(step.settings.get("covariates")))
    if tone != "no" and doubted:
        word, tone, reason = "Perhaps", "neutral", f"{reason}, but shuffled outcomes can do as well"
    if not test:
        word, tone = (
            ("Cross-validated only", "neutral") if tone != "no" else (f"{word} in cross-validation", tone)
        )
    return Answer(question, f"{word}: {reason}.", tone, lines)


def _verdict(metrics: dict[str, Any], adjusted: bool) -> tuple[str, Tone, str]:
    """A word for how a model did, its tone, and the numbers behind it."""
    metric = "auc" if "auc" in metrics else "concordance"
    value = f"{metric_name(metric)} {metrics[metric]:.2f}"
    against_chance = f"{value}, where chance is 0.5"
    if f"{metric}_interval" not in metrics:
        return "No interval", "neutral", against_chance
    low, high = metrics[f"{metric}_interval"]
    if high is not None and high < 0.5:
        return "No, it does worse than chance", "no", against_chance
    better = low is not None and low > 0.5
    if "added" in metrics:
        reason = f"{value}, where the covariates alone reach {metrics['baseline']:.2f}"
        return (
            ("Yes", "yes", reason)
            if better and metrics["added"]["low"] > 0
            else ("Not clearly", "no", reason)
        )
    if not better:
        return "Not clearly", "no", against_chance
    if adjusted:
        return "These results cannot tell", "neutral", f"{value}, but the covariates alone were not tried"
    return ("Weakly", "neutral", against_chance) if metrics[metric] < 0.7 else ("Yes", "yes", against_chance)


def _rivals(findings: Findings, model: Model) -> Answer | None:
    question = "Does the network's ranking beat p-values and random sets?"
    if len(findings.models) > 1:
        question = f"{question[:-1]} in the {model.title}?"
    said = [*_said(model.step), *_said(findings.repeat(model.step, "cv"))]
    lines = [line for line in said if line.startswith(_COMPARING)]
    outcomes = {_RIVALS[row["ranking"]]: row["verdict"] for row in model.step.get("comparison") or []}
    verdicts = set(outcomes.values())
    if not verdicts:
        return Answer(question, "Only a test cohort can settle that.", "neutral", lines) if lines else None
    if verdicts == {"same features"}:
        return Answer(question, "They could not be compared.", "neutral", lines)
    if verdicts == {"better"}:
        return Answer(question, "Yes.", "yes", lines)
    beaten, better, level = (
        [rival for rival, verdict in outcomes.items() if verdict in wanted]
        for wanted in (["better"], ["worse"], ["unclear", "same features"])
    )
    short = f"does worse than {' and '.join(better)}" if better else f"not {' or '.join(level)}"
    if beaten:
        return Answer(question, f"It beats {' and '.join(beaten)}, but {short}.", "neutral", lines)
    return Answer(question, f"No, it {short}." if better else "No.", "no", lines)


def study_facts(findings: Findings) -> list[tuple[str, str]]:
    """Samples, groups and features, as rows of a small table."""
    facts = []
    for step in findings.steps:
        study, test, settings = step.get("study"), step.get("test"), step.settings
        if step.role == "omics-prep":
            facts.append(("Preparation", " ".join(step["summary"])))
        if study:
            sizes = ", ".join(f"{count:,} {level}" for level, count in study.get("groups", {}).items())
            subjects = f", from {study['subjects']:,} subjects" * (study["subjects"] < study["samples"])
            what = f"{study['samples']:,} ({sizes or counted(study['events'], 'event')}){subjects}"
            facts.append(("Training samples" if sizes else "Training follow-up", what))
        if settings.get("horizon") is not None:
            meaning = f"high_risk: an event by time {settings['horizon']:g}; low_risk: followed past it"
            facts.append(("Risk groups", meaning))
        if settings.get("covariates"):
            facts.append(("Adjusted for", ", ".join(settings["covariates"])))
        if settings.get("batch"):
            facts.append(("Batches taken out", settings["batch"]))
        if step.role == "de-test":
            facts.append(("Features tested", f"{step['tested']:,} of {step['features']:,}"))
        if step.role in ("glasso-fit", "perm-diffnet"):
            facts.append(("Features in the networks", f"{len(step['features']):,}"))
        if step.role == "kde-pairs":
            facts.append(("Pairs considered", f"{step['candidates']:,}, of {step['features']:,} features"))
        if isinstance(test, dict) and "cases" in test:
            sizes = f"{test['cases']:,} {step['case']}, {test['controls']:,} {step['control']}"
            facts.append(("Test samples", f"{test['cases'] + test['controls']:,} ({sizes})"))
        elif isinstance(test, dict):
            facts.append(("Test patients", f"{test['patients']:,} ({counted(test['events'], 'event')})"))
    return sorted(dict.fromkeys(facts), key=lambda fact: not fact[0].startswith(("Training", "Test ")))


def study_notes(findings: Findings) -> list[str]:
    """What was left out, filled in or found doubtful. Beside JDINAC, each method's own notes are marked."""
    sides: dict[str, set[bool]] = {}
    for step in findings.steps:
        for note in step["notes"]:
            sides.setdefault(note, set()).add("jdinac" in step.role or step.role == "kde-pairs")
    both = findings.step("kde-pairs", "jdinac-model") and findings.step("perm-diffnet", "glasso-fit")
    shared = {note for step in findings.steps if step.role == "omics-prep" for note in step["notes"]}
    return [
        f"{'JDINAC' if True in side else 'INDEED'}: {note}"
        if both and len(side) == 1 and note not in shared
        else note
        for note, side in sides.items()
    ] + list(findings.notes)
