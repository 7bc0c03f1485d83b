"""The samples that an analysis uses, with their groups or survival, covariates and subjects."""

from dataclasses import dataclass, replace
from itertools import chain, product

import numpy as np
import pandas as pd

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError, counted, listing, suggestion
from netmarker.settings import Design
from netmarker.study import columns
from netmarker.study.covariates import Covariate, encode, has_covariates, learn_covariate, orthonormal_basis
from netmarker.study.normaliser import require_logged
from netmarker.study.study import RawStudy, Study

HIGH_RISK, LOW_RISK = "high_risk", "low_risk"
ONE_GROUP = "all"
MAX_GROUPS, MAX_NUMBERED_GROUPS = 50, 12


@dataclass(frozen=True, eq=False)
class Cohort:
    """The usable samples of a study, in order of id. ``notes`` count those that were left out.

    ``subjects`` and ``batches`` are numbered from 0. Without a batch column, all samples are in one.
    """

    study: Study
    coding: tuple[Covariate, ...]
    covariates: Floats
    subjects: Ints
    batches: Ints
    notes: tuple[str, ...]

    @property
    def nuisance(self) -> Floats:
        """What discovery adjusts for: the covariates' terms, and one for each batch but the first."""
        return np.hstack([self.covariates, self.batches[:, None] == np.unique(self.batches)[1:]])


@dataclass(frozen=True, eq=False)
class Contrast(Cohort):
    """Samples in groups: ``group`` indexes ``levels``, where a case level comes first.

    With an ``exposure``, the groups are its upper and its lower half.
    """

    levels: tuple[str, ...]
    group: Ints
    exposure: Floats | None = None

    @property
    def is_case(self) -> Bools:
        return np.equal(self.group, 0)

    @property
    def members(self) -> list[Bools]:
        return [self.group == index for index in range(len(self.levels))]

    @property
    def sizes(self) -> dict[str, int]:
        return dict(zip(self.levels, np.bincount(self.group).tolist(), strict=True))

    def without(self, samples: Bools, note: str) -> "Contrast":
        names = ("covariates", "subjects", "batches", "group", "exposure")
        rows = {name: getattr(self, name)[~samples] for name in names if getattr(self, name) is not None}
        return replace(self, study=self.study.take_samples(~samples), notes=(*self.notes, note), **rows)

    def require(self, least: int, purpose: str) -> None:
        """Refuse a group with too few subjects."""
        for index, level in enumerate(self.levels):
            count = len(np.unique(self.subjects[self.group == index]))
            if count < least:
                unit = "samples" if count == self.sizes[level] else "subjects"
                way_out = " --exclude can leave that group out." if len(self.levels) > 2 else ""
                raise InputError(
                    f"{self.study.sheet}: group '{level}' is too small. It has {count} usable {unit}, and "
                    f"at least {least} are needed {purpose}.{way_out}"
                )


@dataclass(frozen=True, eq=False)
class FollowUp(Cohort):
    """Samples with a time to an event or to censoring."""

    time: Floats
    event: Bools


def survival_times(study: Study | RawStudy, design: Design) -> tuple[Floats, Floats]:
    """Every sample's time and event (1 or 0), with NaN where the sheet has none."""
    if design.time is None or design.event is None:
        raise InputError("Survival needs both --time and --event, each naming a column of the sample sheet.")
    time = columns.numbers(study, design.time, "--time")
    if (time < 0).any():
        raise InputError(
            f"{columns.place(study, design.time)}: negative times for "
            f"{listing(study.samples.index[time < 0])}. Correct them, or leave the cells empty."
        )
    return time, columns.events(study, design.event, design.event_level)


def group_labels(study: Study | RawStudy, design: Design) -> pd.Series:
    """Every sample's group: from its column, with pooled levels under one name, or from its fate."""
    if design.horizon is None:
        pools = zip((design.cases, design.controls), design.group_names, strict=True)
        names = {level: name for levels, name in pools for level in levels}
        return (
            columns.column(study, design.group, "--group")
            .map(lambda level: names.get(level, level))
            .astype(object)
        )
    time, event = survival_times(study, design)
    labels = pd.Series(None, index=study.samples.index, dtype=object)
    labels[time >= design.horizon] = LOW_RISK
    labels[(time == design.horizon) & np.isnan(event)] = None
    labels[(time <= design.horizon) & (event == 1)] = HIGH_RISK
    return labels


def chosen_levels(study: Study | RawStudy, design: Design, *, directed: bool = True) -> tuple[str, ...]:
    """The case and control levels or, where direction does not matter and none is named, every level."""
    labels = group_labels(study, design)
    if design.horizon is not None:
        if design.case not in (None, HIGH_RISK) or design.control not in (None, LOW_RISK):
            raise InputError("--horizon makes the groups itself. Leave out --case and --control.")
        if labels.nunique() < 2:
            time, event = survival_times(study, design)
            raise InputError(
                f"{columns.place(study, str(design.time))}: --horizon {design.horizon:g} does not make "
                f"two risk groups. Times run from {pd.Series(time).min():g} to {pd.Series(time).max():g}, "
                f"with {int(np.nansum(event))} events. Give the horizon in the same unit."
            )
        return HIGH_RISK, LOW_RISK
    labels, where = columns.column(study, design.group, "--group"), columns.place(study, design.group)
    if not (known := sorted(set(labels.dropna()))):
        raise InputError(f"{where}: it is empty for every sample of the matrix.")
    has = f"Its levels are {columns.level_counts(labels)}."
    is_quantity = len(known) > MAX_NUMBERED_GROUPS and not np.isnan(columns.as_numbers(labels.dropna())).any()
    if is_quantity and not design.controls:
        raise InputError(
            f"{where}: it holds {len(known):,} different numbers, and not groups. For a quantity, give "
            f"--exposure {design.group}."
        )
    for option, levels in (("--case", design.cases), ("--control", design.controls)):
        for level in (level for level in levels if level not in known):
            raise InputError(f"{where}: no level '{level}'. {has}{suggestion(option, level, known)}")
    if design.all_groups and not 2 < len(known) <= MAX_GROUPS:
        raise InputError(f"{where}: --all-groups needs 3 to {MAX_GROUPS} levels. For two, give --case. {has}")
    others = [level for level in design.controls or known if level not in design.cases]
    more = " --all-groups compares them all." if len(known) > 2 else ""
    if design.all_groups:
        chosen = known
    elif not design.cases:
        if directed or design.controls or len(known) > MAX_GROUPS:
            raise InputError(f"{where}: say which level is the case group with --case. {has}{more}")
        return tuple(known)
    elif not others or len(others) < len(design.controls):
        raise InputError(f"{where}: a comparison needs two different levels. {has}")
    elif len(others) > 1 and not design.controls:
        raise InputError(f"{where}: say which level is the control group with --control. {has}{more}")
    else:
        chosen = [*design.cases, *others]
    for level, other in product(chosen, known):
        unused = other != level if design.all_groups else other not in chosen
        if unused and len(level) > 2 and columns.spelling(other) == columns.spelling(level):
            fate = "be a group of its own" if design.all_groups else "be left out"
            raise InputError(f"{where}: '{other}' looks like '{level}', and would {fate}. Spell them alike.")
    return tuple(known) if design.all_groups else replace(design, control=tuple(others)).group_names


def contrast(study: Study, design: Design, *, directed: bool = True) -> Contrast:
    """The samples of the groups that a design names.

    Parameters
    ----------
    directed
        If false, ``design.case`` may be absent. Every level is then a group, and a study with no
        group column is one group.

    Examples
    --------
    >>> from netmarker.simulate.scenarios import simulate
    >>> contrast(simulate("null", 10, 20).train, Design(case="case")).sizes
    {'case': 20, 'control': 20}
    """
    study = study.sorted()
    if design.exposure:
        return _along_exposure(study, design)
    unnamed = design.group == Design.group and not (
        design.case or design.control or design.horizon or design.all_groups
    )
    if not directed and unnamed and design.group not in study.samples:
        labels = pd.Series(ONE_GROUP, index=study.samples.index)
        levels: tuple[str, ...] = (ONE_GROUP,)
    else:
        labels, levels = group_labels(study, design), chosen_levels(study, design, directed=directed)
    no_group = "with no group" if design.horizon is None else "with no known outcome at the horizon"
    reasons = {no_group: labels.isna(), "of other groups": ~labels.isin(levels)}
    used, cohort = _usable(study, design, {reason: mask.to_numpy() for reason, mask in reasons.items()})
    group = pd.Index(levels).get_indexer(labels[used]).astype(np.int64)
    made = Contrast(**vars(cohort), levels=levels, group=group)
    made.require(1, "for any analysis")
    _require_apart(made, np.eye(len(levels))[group], design, "group")
    return made


def _along_exposure(study: Study, design: Design) -> Contrast:
    name = str(design.exposure)
    values = columns.numbers(study, name, "--exposure")
    used, cohort = _usable(study, design, {f"with no '{name}'": np.isnan(values)})
    if np.ptp(values := values[used]) == 0:
        raise InputError(
            f"{columns.place(study, name)}: every usable sample has {values[0]:g}, but an exposure must vary."
        )
    group = (centred_ranks(values) <= 0).astype(np.int64)
    made = Contrast(**vars(cohort), levels=(f"high {name}", f"low {name}"), group=group, exposure=values)
    _require_apart(made, values[:, None], design, "exposure")
    return made


def centred_ranks(values: Floats) -> Floats:
    """Mid-ranks on a scale from −½ to ½.

    >>> centred_ranks(np.array([7.0, 0, 0, 1])).tolist()
    [0.375, -0.25, -0.25, 0.125]
    """
    return np.asarray((pd.Series(values).rank().to_numpy() - (len(values) + 1) / 2) / len(values))


def _require_apart(made: Contrast, terms: Floats, design: Design, what: str) -> None:
    parts = (terms, made.nuisance, np.hstack([terms, made.nuisance]))
    own, nuisance, together = (orthonormal_basis(each).shape[1] for each in parts)
    if together < own + nuisance:
        named = {"--covariates": design.covariates, "--batch": [design.batch] if design.batch else []}
        raise InputError(
            f"{made.study.sheet}: the {what} is fully determined by {listing(chain(*named.values()))}, so "
            "the two effects cannot be told apart. Leave that column out of "
            f"{' or '.join(option for option, names in named.items() if names)}."
        )


def follow_up(study: Study, design: Design) -> FollowUp:
    """The samples whose time and event are known."""
    study = study.sorted()
    time, event = survival_times(study, design)
    used, cohort = _usable(study, design, {"with no time or event": np.isnan(time + event)})
    if not event[used].any():
        raise InputError(
            f"{columns.place(study, str(design.event))}: no events among the {used.sum()} usable samples. "
            "Survival cannot be modelled when every sample is censored."
        )
    if at_start := int((time[used] == 0).sum()):
        note = f"Kept {counted(at_start, 'sample')} with a time of 0, as the earliest of all."
        cohort = replace(cohort, notes=(*cohort.notes, note))
    return FollowUp(**vars(cohort), time=time[used], event=event[used] == 1)


def _usable(study: Study, design: Design, reasons: dict[str, Bools]) -> tuple[Bools, Cohort]:
    require_logged(study)
    reasons = {
        **reasons,
        "with no measured value": study.empty_samples,
        "with a missing covariate": ~has_covariates(study, design.covariates),
        "with no batch": columns.batch_labels(study, design.batch).isna().to_numpy(),
    }
    used = np.ones(len(study.samples), dtype=bool)
    notes = []
    for reason, mask in reasons.items():
        if count := int((mask & used).sum()):
            notes.append(f"Left out {counted(count, 'sample')} {reason}.")
        used &= ~mask
    if not used.any():
        raise InputError(f"{study.sheet}: no sample is usable. {' '.join(notes)}")
    kept = study if used.all() else study.take_samples(used)
    coding = tuple(learn_covariate(kept, name) for name in design.covariates)
    notes += [note for covariate in coding for note in covariate.notes]
    unpaired = not design.pair and columns.repeated_subjects(kept, [*design.covariates, design.batch])
    if unpaired:
        notes.append(
            f"Column '{unpaired}' names only {kept.samples[unpaired].nunique():,} subjects for "
            f"{len(kept.samples):,} samples, which are treated as independent. If they share subjects, the "
            f"p-values are wrong: give --pair {unpaired}."
        )
    batches = pd.factorize(columns.batch_labels(kept, design.batch), sort=True)[0]
    subjects = columns.subjects(kept, design.pair)
    return used, Cohort(kept, coding, encode(coding, kept), subjects, batches, tuple(notes))
