"""rewire-scan: each feature's change in plain correlation with all the others."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from netmarker.indeed.scores import NullScores
from netmarker.indeed.standardise import network_data
from netmarker.rewiring.scan import Scan
from netmarker.settings import SIGNIFICANT_Q, Permutation
from netmarker.steps.call import Call
from netmarker.steps.circular import CIRCULAR, chosen_by_scan
from netmarker.steps.forecast import plan_scan
from netmarker.steps.perm_diffnet import rewired_sentence
from netmarker.steps.result import Result, ShardResult, StudySize, TableFile
from netmarker.storage.record import Provenance
from netmarker.storage.shards import read_shards
from netmarker.study.design import contrast

NO_SECOND_TEST = "Features that are chosen from the scan need new samples for any further test of rewiring."


class ScanResult(Result):
    executable, method = "rewire-scan", "INDEED"
    names_patients = True
    study: StudySize
    global_p: float
    permutations: int
    exact: bool
    feature_count: int
    rewired_features: int
    left_out: dict[str, str]
    circular: bool = False
    table = TableFile("scan.tsv")

    @property
    def overall(self) -> str:
        verdict = "differ" if self.global_p <= 0.05 else "were not shown to differ"
        return f"As a whole, the plain correlations {verdict} (global p = {self.global_p:.2g})."

    def summary(self) -> list[str]:
        counts = rewired_sentence(self.rewired_features, self.feature_count, "plain correlation")
        return [self.study.sentence, self.overall, counts, NO_SECOND_TEST]


def label_permutations(call: Call) -> Permutation:
    """The paper has neither the scan nor sets, so its null is never theirs."""
    return Permutation(**{name: call[name] for name in ("permutations", "seed") if name in call.given})


def recorded_settings(settings: Permutation) -> dict[str, int]:
    return {"permutations": settings.permutations, "seed": settings.seed}


def run(call: Call) -> None:
    settings, groups = label_permutations(call), contrast(call.inputs.prepared.study, call.inputs.design)
    workers, provenance = (
        plan_scan(groups, call.workers),
        call.inputs.noted.using(recorded_settings(settings)),
    )
    shards = read_shards(call["merge"], "rewire-scan", provenance, NullScores) if call["merge"] else None
    scan = Scan(network_data(groups, plain=True), settings, workers)
    if shard := call["shard"]:
        call.deliver(ShardResult.of("rewire-scan", provenance, shard, scan.tally(shard)))
    else:
        circular = chosen_by_scan(call.inputs, workers)
        call.deliver(scanned(scan, shards or [scan.tally()], provenance, circular=circular))


def scanned(
    scan: Scan, tallies: Iterable[NullScores], provenance: Provenance, *, circular: bool
) -> ScanResult:
    data, total = scan.data, sum(tallies, scan.empty)
    (table, global_p), (places, deltas) = scan.judge(total), scan.partners()
    partners = {
        "partners": np.array(data.features, dtype=object)[places[table.index]].tolist(),
        "partner_deltas": (deltas[table.index].round(3) + 0.0).tolist(),
    }
    table = pd.concat(
        [table.loc[:, :"q_value"].assign(**partners), table.loc[:, "q_value":].iloc[:, 1:]], axis=1
    )
    result = ScanResult(
        study=StudySize.of(data.contrast),
        global_p=global_p,
        permutations=scan.permuter.count,
        exact=scan.permuter.exact,
        feature_count=len(table),
        rewired_features=(table.q_value <= SIGNIFICANT_Q).sum(),
        left_out=data.left_out,
        circular=circular,
    )
    notes = [*data.notes, *scan.permuter.notes, *([CIRCULAR] if circular else [])]
    return result.recorded(provenance.noting(notes), {"scan.tsv": table})
