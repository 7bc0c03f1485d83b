from dataclasses import replace

import numpy as np
import pytest

from netmarker.simulate.scenarios import simulate

AWKWARD = [
    "<script>",
    "=1+1",
    "$x_1$",
    "a&b",
    "</script><b>",
    "007",
    "NA",
    "遺伝子🧬",
    "<r>x</r>",
    '_"q"\x01',
]
GROUPS = {"case": "<i>$ill_1$", "control": "_=a&b"}


@pytest.fixture(scope="session")
def awkward():
    """Ids, then the case and control groups' names."""
    return AWKWARD, *GROUPS.values()


@pytest.fixture(scope="session")
def cohorts(tmp_path_factory, save):
    """The options of two small cohorts with awkward names, and with survival."""
    folder, options = tmp_path_factory.mktemp("study"), {}
    simulation, rng = simulate("rewired", len(AWKWARD), 100), np.random.default_rng(0)
    for prefix, study in (("", simulation.train), ("test_", simulation.test)):
        samples = study.samples.assign(
            group=study.samples.group.map(GROUPS),
            time=rng.exponential(np.exp(-study.values[:, 0])).round(4),
            event=(rng.random(len(study.samples)) < 0.7).astype(int),
        )
        study = replace(study, samples=samples, features=study.features.set_axis(AWKWARD))
        options |= save(study, folder, prefix)
    return options


@pytest.fixture(scope="session")
def indeed(tmp_path_factory, cli, cohorts):
    """INDEED's results, with no report."""
    out = tmp_path_factory.mktemp("indeed")
    settings = {"case": GROUPS["case"], "permutations": 99, "top": 4, "random_sets": 2}
    cli("indeed", **cohorts, **settings, no_report=True, threads=1, out=out)
    return out
