"""set-diffnet: which pathways, regulators or modules are rewired or shifted."""

from collections.abc import Iterable
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd

from netmarker.errors import InputError, counted
from netmarker.indeed.standardise import NetworkData, network_data
from netmarker.parallel import Workers
from netmarker.rewiring.sets import SetTally, SetTest
from netmarker.rewiring.shift import set_shifts
from netmarker.rewiring.similar import representatives
from netmarker.settings import SIGNIFICANT_Q, Design, Penalty, Permutation
from netmarker.steps.call import Call
from netmarker.steps.circular import CIRCULAR, chosen_by_scan
from netmarker.steps.forecast import plan_scan
from netmarker.steps.inputs import Background
from netmarker.steps.result import Result, ShardResult, StudySize, TableFile
from netmarker.steps.rewire_scan import label_permutations, recorded_settings
from netmarker.steps.set_diffnet.matching import Matched, choose_sets
from netmarker.storage.shards import read_shards
from netmarker.study.design import contrast
from netmarker.study.study import Study

LISTED_NETWORKS = 10
NO_MODULES = "The pooled network has no module that is large enough to test."
_COLUMNS = (
    "set size z p_value q_value relative_p_value relative_q_value shift_p_value shift_q_value leading kind "
    "relative_z shift measure partial_rewiring partial_z partial_p_value partial_q_value plain_rewiring "
    "plain_z plain_p_value plain_q_value represented_by members"
)
_EDGE_COLUMNS = "set kind measure feature_a feature_b pcor_case pcor_control delta change"


class SetCounts(msgspec.Struct):
    """How many sets of one kind reach the significant q in each test."""

    tested: int
    rewired: int
    relative: int
    partial: int
    plain: int
    shifted: int


class SetsResult(Result):
    """``counts`` and ``matched`` go by kind of set."""

    executable, method = "set-diffnet", "INDEED"
    names_patients = True
    study: StudySize
    permutations: int
    exact: bool
    counts: dict[str, SetCounts]
    matched: dict[str, Matched]
    circular: bool = False
    table, networks = TableFile("sets.tsv"), TableFile("set-edges.tsv")
    again = TableFile("set-replication.tsv")

    @property
    def recurrence(self) -> list[str]:
        """A set can be rewired in both cohorts without being rewired in the same way."""
        return [
            f"Rewired in the test cohort too (q <= {SIGNIFICANT_Q}): "
            f"{(rows.q_value <= SIGNIFICANT_Q).sum():,} of {counted(len(rows), f'rewired {kind}')}."
            for kind, rows in ([] if self.again is None else self.again.groupby("kind", sort=False))
        ]

    def findings(self, kind: str) -> list[str]:
        counts = self.counts[kind]
        lines = [
            f"Rewired {kind}s (q <= {SIGNIFICANT_Q}): {counts.rewired:,} of {counts.tested:,} "
            f"({counts.partial:,} by partial and {counts.plain:,} by plain correlation). More rewired than "
            f"random features: {counts.relative:,}. Shifted in level: {counts.shifted:,}."
        ]
        if matched := self.matched.get(kind):
            lines.append(
                f"In the file of {kind}s, {matched.matched_ids:,} of {matched.ids:,} ids matched a feature, "
                f"and {matched.tested:,} of {counted(matched.listed, kind)} had a size that could be tested."
            )
        return lines

    def summary(self) -> list[str]:
        lines = [line for kind in self.counts for line in self.findings(kind)] + self.recurrence
        return [self.study.sentence, *(lines or [NO_MODULES])]


class SetStep:
    """The sets that a call names, matched to the study, which finds any fault before the permutations."""

    def __init__(self, call: Call, data: NetworkData, workers: Workers) -> None:
        settings, lambdas = label_permutations(call), call.settings(Penalty).lambdas
        if len(lambdas) not in (0, 1, groups := len(data.levels)):
            raise InputError(f"--lambda has {len(lambdas)} values for {groups} groups. Give one.")
        self._settings, self._lambdas, self._workers = settings, lambdas, workers
        self._chosen, self._design = choose_sets(call, data), call.inputs.design
        self.test = SetTest(data, self._chosen.sets, lambdas, settings, workers)
        self.provenance = call.inputs.noted.using(
            recorded_settings(settings), self._chosen.settings, {"lambdas": lambdas}, **self._chosen.files
        )

    def result(self, tallies: Iterable[SetTally], known: Background) -> SetsResult:
        test, data = self.test, self.test.data
        table, edges = (pd.DataFrame(columns=names.split()) for names in (_COLUMNS, _EDGE_COLUMNS))
        if test.sets:
            found = test.table(tallies).join(set_shifts(data, test.sets, self._design))
            found["members"] = [
                [data.features[place] for place in each.members[each.has_hub :]] for each in test.sets
            ]
            found = found.sort_values(["kind", "relative_p_value", "z"], ascending=[False, True, False])
            apart = [name for name in found if name == "apart" or name.startswith("excess_")]
            table = found.assign(represented_by=representatives([test.sets[row] for row in found.index]))[
                [*table.columns, *apart]
            ]
            first = first_sets(table).measure.items()
            edges = pd.concat([test.edges(test.sets[row], measure) for row, measure in first])
        tests = ["q_value", "relative_q_value", "partial_q_value", "plain_q_value", "shift_q_value"]
        counts = {
            kind: SetCounts(len(rows), *(rows[tests] <= SIGNIFICANT_Q).sum())
            for kind, rows in table.groupby("kind", sort=False)
        }
        permuter = test.permuter
        result = SetsResult(
            StudySize.of(data.contrast),
            permuter.count,
            permuter.exact,
            counts,
            self._chosen.matched,
            known.circular,
        )
        notes = [*data.notes, *permuter.notes, *([CIRCULAR] if known.circular else [])]
        content, provenance = {"sets.tsv": table, "set-edges.tsv": edges}, self.provenance
        if known.cohorts:
            provenance = replace(known, provenance=provenance).with_test
            try:
                rewired = table[table.q_value <= SIGNIFICANT_Q]
                content["set-replication.tsv"] = self.retest(
                    rewired, *known.cohorts.test_study, self._settings
                )
            except InputError as error:
                notes.append(f"The sets were not tested in the test cohort. {error.message}")
        return result.recorded(provenance.noting(notes), content)

    def retest(
        self,
        rows: pd.DataFrame,
        study: Study,
        design: Design,
        settings: Permutation,
        workers: Workers | None = None,
    ) -> pd.DataFrame:
        """Some rows of sets.tsv, tested in other samples on the members that those have."""
        known = rows[["set", "kind", "z", "q_value"]].rename(
            columns={"z": "expected_z", "q_value": "expected_q_value"}
        )
        tested = pd.DataFrame(columns=["size", "z", "p_value", "q_value"], dtype=float)
        if len(rows):
            ids, sets = np.array(self.test.data.features, dtype=object), {}
            own = {(each.name, each.kind): each for each in self.test.sets}
            listed = [own[key] for key in zip(rows.set, rows.kind, strict=True)]
            used = study.features.index.isin(ids[np.concatenate([each.members for each in listed])])
            data = network_data(contrast(study.take_features(used), design))
            features = pd.Index(data.features)
            for row, each in zip(rows.index, listed, strict=True):
                places = features.get_indexer(ids[each.members])
                if (places >= 0).sum() > 1 and (places[0] >= 0 or not each.has_hub):
                    sets[row] = replace(each, members=places[places >= 0])
            if sets:
                test = SetTest(data, list(sets.values()), self._lambdas, settings, workers or self._workers)
                tested = test.retest().set_axis(list(sets))
                tested.insert(0, "size", [each.size for each in sets.values()])
        return known.join(tested)


def distinct_sets(table: pd.DataFrame) -> pd.DataFrame:
    """One set for each group of near-identical ones, in the table's order but the rewired ones first."""
    distinct = table[table.set == table.represented_by]
    return distinct.iloc[(distinct.q_value > SIGNIFICANT_Q).to_numpy().argsort(kind="stable")]


def first_sets(table: pd.DataFrame) -> pd.DataFrame:
    return distinct_sets(table).groupby("kind").head(LISTED_NETWORKS)


def run(call: Call) -> None:
    groups = contrast(call.inputs.prepared.study, call.inputs.design)
    workers, cohorts = plan_scan(groups, call.workers), None if call["shard"] else call.cohorts
    step = SetStep(call, network_data(groups), workers)
    if shard := call["shard"]:
        call.deliver(ShardResult.of("set-diffnet", step.provenance, shard, step.test.tally(shard)))
        return
    shards = read_shards(call["merge"], "set-diffnet", step.provenance, SetTally) if call["merge"] else None
    call.deliver(
        step.result(
            shards or [step.test.tally()],
            Background(cohorts=cohorts, circular=chosen_by_scan(call.inputs, workers)),
        )
    )
