"""The answers and the methods say what the records say, weak or strong."""

import msgspec
import pytest

from netmarker.report.names import column_labels, name_features
from netmarker.steps.de_test.section import own_evidence
from netmarker.steps.diffnet_report.compose import compose, fill
from netmarker.steps.draft import Draft
from netmarker.steps.findings import gather
from netmarker.steps.loading import read_folder
from netmarker.steps.models import ModelResult, Rival


def findings_of(folder, only=None, **changes):
    """A folder's findings, with some keys of its results changed."""
    steps = [step for step in read_folder(folder) if only in (None, step.role)]
    for step in steps:
        for key, value in changes.get(step.executable.replace("-", "_"), {}).items():
            if key == "settings":
                step.settings.update(value)
            else:
                setattr(step, key, msgspec.structs.replace(step.test, **value) if key == "test" else value)
    return gather(steps)


def draft_of(findings):
    return fill(Draft(findings, name_features(findings.features, {}), None))


def answer(findings, word):
    (found,) = (each for part in draft_of(findings).parts for each in part.answers if word in each.question)
    return found


@pytest.mark.parametrize(
    ("change", "verdict", "cautious"),
    [
        ({}, "Yes.", False),
        ({"significant_edges": 0}, "Yes, though no single edge is significant.", False),
        ({"global_p": 0.052}, "No evidence that they do.", True),
        ({"settings": {"null": "within-group"}}, "This run cannot tell.", True),
    ],
)
def test_whether_the_networks_differ(indeed, change, verdict, cautious):
    findings = findings_of(indeed, perm_diffnet=change)
    assert answer(findings, "differ").verdict == verdict
    assert ("caution" in answer(findings, "leading").lines[0]) == cautious


def test_each_of_the_records_sentences_stands_under_its_question(indeed):
    findings = findings_of(indeed)
    said = findings.find(ModelResult).summary()
    assert answer(findings, "predict").lines == said[1:-2]
    assert answer(findings, "How few").lines[0] == said[-2]
    assert answer(findings, "beat").lines == said[-1:]
    assert said[0] not in answer(findings, "differ").lines
    assert (
        findings_of(indeed, "activity-score").steps[0].summary()[0] not in answer(findings, "leading").lines
    )


def test_a_ranking_alone_does_not_know_the_null(indeed):
    assert answer(findings_of(indeed, "activity-score"), "differ").verdict == "These results cannot tell."


@pytest.mark.parametrize(
    ("auc", "interval", "start"),
    [
        (0.9, [0.8, 1], "Yes"),
        (0.6, [0.51, 0.7], "Weakly"),
        (0.75, [0.5, 1], "Not clearly"),
        (0.2, [0.1, 0.3], "No,"),
    ],
)
def test_whether_the_model_predicts(indeed, auc, interval, start):
    findings = findings_of(indeed, l1_classify={"test": {"auc": auc, "auc_interval": interval}})
    assert answer(findings, "predict").verdict.startswith(start)


@pytest.mark.parametrize(
    ("p_value", "random", "verdict"),
    [
        ("better", "better", "Yes."),
        ("unclear", "unclear", "No."),
        ("unclear", "better", "It beats random sets, but not p-values."),
        ("worse", "better", "It beats random sets, but does worse than p-values."),
        ("worse", "unclear", "No, it does worse than p-values."),
        ("same features", "same features", "They could not be compared."),
    ],
)
def test_whether_the_ranking_wins(indeed, p_value, random, verdict):
    rows = [Rival("p_value", 0, [0, 0], p_value, auc=0.7), Rival("random", 0, [0, 0], random, auc=0.6)]
    assert answer(findings_of(indeed, l1_classify={"rivals": rows}), "beat").verdict == verdict


def test_training_samples_give_no_performance_figure(cli, cohorts, awkward, tmp_path):
    cli("l1-classify", matrix=cohorts["matrix"], samples=cohorts["samples"], case=awkward[1], out=tmp_path)
    report = compose(draft_of(findings_of(tmp_path)))
    assert report.answers[0].verdict == "Not tested."
    assert not any("AUC" in line for each in report.answers for line in each.lines)
    assert [chart.name for chart in report.charts] == ["logistic-model-penalty"]
    assert [table.name for table in report.tables] == ["logistic-model-terms"]


def test_methods_and_answers_follow_the_settings(cli, cohorts, awkward, tmp_path):
    options = {"top_variable": 6, "transform": "rank-normal", "test": "wilcoxon", "lambda_": 0.25, "seed": 7}
    options |= {"permutations": 20, "null": "within-group", "max_edge_q": 0.2, "cv": 2, "random_sets": 0}
    study = {name: cohorts[name] for name in ("matrix", "samples")}
    cli("indeed", **study, case=awkward[1], **options, no_report=True, out=tmp_path)
    findings = findings_of(tmp_path)
    report = compose(draft_of(findings))
    text, references = " ".join(report.methods), report.references
    for phrase in ("The 6 features", "ranks", "Wilcoxon", "λ = 0.25", "seed 7", "q ≤ 0.2", "each of 2 folds"):
        assert phrase in text
    assert "20 permutations of each feature within its group" in text
    assert "geometric mean" not in text
    assert [work.split()[0] for work in references] == ["Benjamini", "Friedman", "Paul", "Zou", "Zuo"]
    predicts = answer(findings, "predict")
    assert predicts.verdict.startswith("Cross-validated only")
    assert not any("No performance is measured" in line for line in predicts.lines)
    assert dict(report.sections[0].facts)["Features in the networks"] == "6"


def test_an_empty_network_is_said_to_be_empty(cli, cohorts, awkward, tmp_path):
    study = {name: cohorts[name] for name in ("matrix", "samples")}
    cli("perm-diffnet", **study, case=awkward[1], lambda_=1, permutations=9, out=tmp_path)
    report = compose(draft_of(findings_of(tmp_path)))
    assert report.answers[0].tone == "no"
    assert "no differential network to draw" in report.sections[1].notes[0]
    assert report.sections[1].explorer is None


@pytest.mark.parametrize(
    ("case", "start"), [(1, "Higher in <i>$ill_1$"), (2, "Lower in _=a&b"), (None, "Differs, q ≤ 0.05")]
)
def test_colours_give_the_direction_that_was_tested(cli, cohorts, awkward, tmp_path, case, start):
    study = {name: cohorts[name] for name in ("matrix", "samples")}
    cli("de-test", **study, test="anova", case=case and awkward[case], out=tmp_path)
    (result,) = read_folder(tmp_path)
    colours, key = own_evidence(result, result.table)
    assert key[colours[0]].startswith(start)


def test_long_names_stay_distinct_when_shortened():
    ids = [f"{'x' * 40}{middle}{'y' * 40}" for middle in "ab"]
    short = name_features(ids, {}).short
    assert len(set(short.values())) == 2
    assert max(map(len, short.values())) < 40


def test_labels_from_a_column_skip_gaps_and_keep_every_name(study):
    annotations = study.features.iloc[[0, 0, 1, 2]].assign(symbol=["A", "B", "", None])
    assert column_labels(annotations, "symbol", "matrix") == {study.feature_ids[0]: "A / B"}
