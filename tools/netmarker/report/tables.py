"""The report's tables, and how their cells read."""

from typing import Any

import pandas as pd

from netmarker.report.content import Table
from netmarker.report.findings import Findings, Model
from netmarker.report.names import Names, printable

_NAME_COLUMNS = {"feature": "name", "feature_a": "name_a", "feature_b": "name_b"}
_PAIR = {"feature_a": "Feature A", "feature_b": "Feature B"}
_TESTED = {"p_value": "p", "q_value": "q"}
_DETECTION = {"detection_effect": "Detection effect", "detection_p_value": "Detection p"}
_SCORES = {"score": "Score", "marginal_score": "From levels", "dependence_score": "From relation"}
_SCORE_PARTS = (
    "The score says how well a pair's joint density tells the groups apart. It is split into what the two "
    "features' own levels give, and what their relation adds."
)


def cell_text(value: Any) -> str:
    """
    >>> [cell_text(each) for each in (0.123456, 2.5e-12, 12345.6, 0.0, 7, float("nan"), "007")]
    ['0.123', '2.5e-12', '12,346', '0', '7', '–', '007']
    """
    if isinstance(value, str):
        return printable(value)
    if pd.isna(value):
        return "–"
    if isinstance(value, int) or 1000 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    if value == 0:
        return "0"
    return f"{value:#.3g}".rstrip(".") if 0.001 <= abs(value) < 1000 else f"{value:.1e}"


def shown_rows(table: Table, most: int) -> list[list[Any]]:
    rows: list[list[Any]] = table.rows[list(table.headings)][:most].to_numpy(dtype=object).tolist()
    return rows


def numeric_columns(table: Table) -> list[bool]:
    return [pd.api.types.is_numeric_dtype(table.rows[column]) for column in table.headings]


def _table(
    name: str, title: str, caption: str, rows: pd.DataFrame | None, headings: dict[str, str], names: Names
) -> list[Table]:
    """A table, unless it is absent or empty. Labels stand in for a pair's ids, and beside a feature's."""
    if rows is None or rows.empty:
        return []
    rows = rows.copy()
    shown: dict[str, str] = {}
    for column, heading in headings.items():
        if names.labelled and column in _NAME_COLUMNS:
            rows.insert(rows.columns.get_loc(column) + 1, _NAME_COLUMNS[column], rows[column].map(names.full))
            shown |= {_NAME_COLUMNS[column]: heading} | ({column: "Id"} if column == "feature" else {})
        elif column in rows:
            shown[column] = heading
    return [Table(name, title, caption, rows, shown)]


def tested_groups(findings: Findings) -> list[str]:
    """The groups of de-test, in the order that gives its effects their sign."""
    step = findings.step("de-test")
    return list(step["study"].get("groups", {})) if step else []


def undirected(findings: Findings) -> bool:
    """Whether de-test compared all levels, so that its effects have no sign."""
    step = findings.step("de-test")
    return bool(step and step["test"] == "anova" and not (step.settings["case"] or step.settings["horizon"]))


def effect_meaning(findings: Findings) -> str:
    if undirected(findings):
        return "range of the groups' means"
    step = findings.step("de-test")
    if step and step["test"] in ("cox", "logistic"):
        return f"log {'hazard' if step['test'] == 'cox' else 'odds'} ratio per unit"
    groups = tested_groups(findings)
    return " minus ".join(groups) if len(groups) == 2 else "as in the table of p-values"


def feature_tables(findings: Findings, names: Names) -> list[Table]:
    ranking = _table(
        "ranking",
        "Features by activity score",
        "Degree counts a feature's neighbours in the differential network.",
        findings.table("ranking.tsv"),
        {
            "rank": "Rank",
            "feature": "Feature",
            "activity_score": "Activity score",
            "p_value": "Own p",
            "effect": "Effect",
            "degree": "Degree",
            "de_rank": "Rank by p",
            "published_rank": "Rank as published",
        },
        names,
    )
    expression = _table(
        "de",
        "Each feature on its own",
        f"Effect: {effect_meaning(findings)}. The q-value allows for testing many features.",
        findings.table("de.tsv"),
        {"feature": "Feature", "effect": "Effect", "statistic": "Statistic", **_TESTED, **_DETECTION},
        names,
    )
    return ranking + expression


def association(findings: Findings) -> str:
    step = findings.step("perm-diffnet")
    kind = step.settings["association"] if step else "partial"
    return f"{kind if kind == 'partial' else kind.title()} correlation"


def edge_tables(findings: Findings, names: Names) -> list[Table]:
    if not (step := findings.step("perm-diffnet")):
        return []
    groups = {"pcor_case": f"In {step['case']}", "pcor_control": f"In {step['control']}"}
    meaning = "Many edges with a small p are chance. q is the share of chance among those as strong."
    if step.settings["null"] != "labels":
        meaning = "Under this run's null, a small p or q does not show that an edge changed."
    return _table(
        "edges",
        "Edges, likeliest change first",
        f"Each pair's {association(findings)} in both groups, and how it changed in {step['case']}. "
        + meaning,
        step.tables["edges.tsv"],
        {**_PAIR, **groups, "delta": "Difference", "change": "Change", **_TESTED},
        names,
    )


def pair_tables(findings: Findings, names: Names) -> list[Table]:
    if not findings.step("jdinac-model"):
        scored = findings.table("pairs.tsv")
        return _table("pairs", "Pairs by score", _SCORE_PARTS, scored, _PAIR | _SCORES, names)
    edges = _table(
        "pair-edges",
        "Selected pairs",
        f"The weight is the number of splits that selected the pair. {_SCORE_PARTS}",
        findings.table("pair-edges.tsv"),
        {**_PAIR, "weight": "Weight", **_SCORES},
        names,
    )
    hubs = _table(
        "hubs",
        "Hubs",
        "The features with most edges in the network of pairs.",
        findings.table("hubs.tsv"),
        {"feature": "Feature", "degree": "Edges", "total_weight": "Total weight"},
        names,
    )
    return edges + hubs


def model_tables(model: Model, names: Names) -> list[Table]:
    tables, cox = model.step.tables, model.step["executable"] == "survival-eval"
    terms = tables["cox.tsv" if cox else "coefficients.tsv"]
    headings = {"feature": "Term", "coefficient": "Coefficient", "coefficient_per_sd": "Per SD"}
    if "feature_a" in terms:
        # A pair's term is called by its two features.
        pairs = terms[terms.kind == "pair"]
        both = zip(pairs.feature, pairs.feature_a, pairs.feature_b, strict=True)
        called = {term: f"{names.full[a]} × {names.full[b]}" for term, a, b in both}
        names = Names(names.full | called, {}, names.labelled)
    outcome = "the hazard" if cox else f"the odds of {model.step['case']}"
    coefficients = _table(
        f"{model.name}-terms",
        f"{model.title}: terms",
        f"A positive coefficient raises {outcome}. The terms were selected on the training samples, so "
        "they have no p-values.",
        terms,
        headings | {"hazard_ratio": "Hazard ratio", "kind": "Kind"},
        names,
    )
    samples = tables["risk.tsv" if cox else "predictions.tsv"]
    risk = {"time": "Time", "event": "Event", "risk_score": "Risk score", "risk_group": "Risk group"}
    classes = {"group": "True group", "probability": "Probability", "predicted": "Predicted"}
    refused = "reason" in samples and samples.reason.notna().any()
    reason = {"reason": "Why no prediction"} if refused else {}
    if cox:
        samples = samples.astype({"event": "Int64"})
    predictions = _table(
        f"{model.name}-test",
        f"{model.title}: test samples",
        "Training samples are left out, since a model flatters the samples that made it.",
        samples[samples.cohort == "test"],
        {"sample": "Sample", **(risk if cox else classes), **reason},
        names,
    )
    rivals = tables.get("survival-comparison.tsv" if cox else "classifier-comparison.tsv")
    comparison = _table(
        f"{model.name}-rankings", f"{model.title}: each ranking's score", "", rivals, {}, names
    )
    return coefficients + predictions + comparison


def dropped_tables(findings: Findings, names: Names) -> list[Table]:
    rows = [
        tuple(row)
        for step in findings.steps
        if "dropped.tsv" in step.tables
        for row in step.tables["dropped.tsv"].to_numpy()
    ]
    rows += [
        (feature, "feature", f"not in the networks: {reason}")
        for step in findings.steps
        for feature, reason in (step.get("left_out") or {}).items()
    ]
    headings = {"id": "Id", "kind": "Kind", "reason": "Reason"}
    dropped = pd.DataFrame(list(dict.fromkeys(rows)), columns=list(headings))
    return _table(
        "dropped", "Features and samples set aside", "Each with its reason.", dropped, headings, names
    )
