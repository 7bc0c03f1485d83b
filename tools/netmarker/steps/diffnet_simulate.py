"""diffnet-simulate: two cohorts with a known truth."""

from dataclasses import asdict

import pandas as pd

from netmarker.settings import Scenario
from netmarker.simulate.scenarios import simulate
from netmarker.steps.call import Call
from netmarker.steps.result import Result
from netmarker.storage.record import Provenance
from netmarker.storage.studies import study_tables


class SimulationResult(Result):
    executable, in_report = "diffnet-simulate", False
    pairs: int
    markers: list[str]

    def summary(self) -> list[str]:
        features = self.used(Scenario).n_features
        return [f"Drew two cohorts of {features:,} features. {self.pairs:,} pairs differ between the groups."]


def run(call: Call) -> None:
    settings = call.settings(Scenario)
    drawn = simulate(**asdict(settings))
    tables = study_tables(drawn.train) | study_tables(drawn.test, "test-")
    tables["truth.tsv"] = pd.DataFrame(drawn.pairs, columns=["feature_a", "feature_b"])
    call.deliver(
        SimulationResult(len(drawn.pairs), drawn.markers).recorded(Provenance().using(settings), tables)
    )
