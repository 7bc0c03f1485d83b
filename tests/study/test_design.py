from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netmarker.errors import InputError
from netmarker.settings import Design
from netmarker.study.columns import events
from netmarker.study.design import contrast, group_labels
from netmarker.study.folds import assign_folds
from netmarker.study.relabel import Relabelling

SUBJECTS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)).filter(any), min_size=2, max_size=5)


def with_columns(study, **columns):
    study = study.take_samples(np.arange(len(next(iter(columns.values())))))
    return replace(study, samples=study.samples.assign(**columns))


def samples_of(counts):
    is_case = np.array([case for a, b in counts for case in [True] * a + [False] * b])
    return is_case, np.repeat(np.arange(len(counts)), [a + b for a, b in counts])


@pytest.mark.parametrize(
    "cells", [["1", "0"], ["1.0", "0.0"], ["1:DECEASED", "0:LIVING"], ["Yes", "no"], ["TRUE", "FALSE"]]
)
def test_spellings_of_events(study, cells):
    np.testing.assert_array_equal(events(with_columns(study, e=[*cells, None]), "e", None), [1, 0, np.nan])


def test_ambiguous_events_need_their_level(study):
    study = with_columns(study, status=["2", "1"], censored=["0", "1"])
    for name, level in (("status", "2"), ("censored", "0")):
        with pytest.raises(InputError, match="`event_level`"):
            events(study, name, None)
        assert list(events(study, name, level)) == [1, 0]


def test_risk_groups_at_the_horizon(study):
    study = with_columns(study, time=["0", "2", "5", "5", "7"], event=["1", "0", "1", "0", "1"])
    labels = group_labels(study, Design(time="time", event="event", horizon=5))
    assert list(labels.fillna("")) == ["high_risk", "", "high_risk", "low_risk", "low_risk"]


def test_samples_left_out_are_counted(study):
    study = with_columns(
        study, group=["a", "a", "b", "b", "b", None, "c"], age=["1", "2", "1", "2", None, "4", "5"]
    )
    made = contrast(study, Design(case="b", control="a", covariates=("age",)))
    assert made.sizes == {"b": 2, "a": 2}
    assert len(made.notes) == 3


def test_a_slip_in_a_numeric_covariate_is_not_a_category(study):
    with pytest.raises(InputError, match="'S160' has '6o'"):
        contrast(
            with_columns(study, age=[*study.samples.age[:-1], "6o"]), Design(case="case", covariates=("age",))
        )


@given(SUBJECTS, st.integers(0, 99))
def test_relabelling_respects_subjects(counts, seed):
    is_case, subjects = samples_of(counts)
    relabelling = Relabelling(is_case, subjects)
    every = {tuple(labels) for labels in [is_case, *relabelling.others()]}
    assert len(every) == relabelling.count
    assert tuple(relabelling.draw(np.random.default_rng(seed))) in every
    for labels in map(np.array, every):
        assert len(set(subjects[labels])) == len(set(subjects[is_case]))
        for subject, (cases, controls) in enumerate(counts):
            swapped = (labels != is_case)[subjects == subject]
            assert swapped.all() or not swapped.any(), (cases, controls)


@given(SUBJECTS, st.integers(0, 99))
def test_each_sample_takes_its_label_from_a_source_in_its_stratum(counts, seed):
    is_case, subjects = samples_of(counts)
    relabelling = Relabelling(is_case, subjects, subjects % 2)
    sources = relabelling.sources(np.random.default_rng(seed))
    assert (is_case[sources] == relabelling.draw(np.random.default_rng(seed))).all()
    assert (subjects[sources] % 2 == subjects % 2).all()


def test_relabellings_are_equally_likely():
    relabelling, rng = Relabelling(*samples_of([(1, 1), (1, 0), (0, 1), (0, 1)])), np.random.default_rng(0)
    counts = Counter(tuple(relabelling.draw(rng)) for _ in range(3000))
    assert len(counts) == 6
    assert 430 < min(counts.values()) <= max(counts.values()) < 570


@given(
    st.lists(st.sampled_from([(1, 0), (0, 1), (1, 1), (2, 0)]), min_size=6, max_size=40), st.integers(2, 5)
)
def test_folds_are_balanced_and_keep_subjects_whole(counts, folds):
    is_case, subjects = samples_of(counts)
    fold = assign_folds(is_case, subjects, folds, np.random.default_rng(0))
    assert len(set(zip(subjects, fold, strict=True))) == len(counts)
    for rows in (is_case, ~is_case):
        per_fold = [len(set(subjects[rows & (fold == index)])) for index in range(folds)]
        assert max(per_fold) - min(per_fold) <= 1
