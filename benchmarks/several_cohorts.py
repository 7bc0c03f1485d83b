"""Recurrence and joined cohorts in real studies, cohort-meta beside metafor, and memory as the work grows."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import netmarker as nm
from benchmarks.runs import measure, netmarker, print_table, simulated, training
from netmarker.parallel import stream

PAIRS = [
    ("ibd-multiomics", "PRISM", "Netherlands", {"transform": "log2", "top_variable": 300}),
    ("breast-er-status", "expO", "VDX", {}),
    ("breast-er-status", "expO", "NKI", {}),
    ("breast-er-status", "VDX", "NKI", {}),
    ("alzheimer-csf-proteomics", "Berlin", "Sweden", {"top_variable": 200}),
    ("crc-metagenome", "ZellerG_2014", "YuJ_2015", {"transform": "clr", "min_prevalence": 0.2}),
    ("crc-plasma-proteomics", "training", "validation", {}),
]
ORAL = [
    "Fusobacterium_nucleatum",
    "Gemella_morbillorum",
    "Solobacterium_moorei",
    "Peptostreptococcus_stomatis",
    "Parvimonas_micra",
]


def recurrence(data: Path, shuffles: int) -> None:
    print(
        "| study | cohorts | significant edges | z | p | shuffled: mean z | p ≤ 0.05 |\n" + "|---" * 7 + "|"
    )
    for name, *named, recipe in PAIRS:
        first, second = (data / name / each for each in named)
        study = {"matrix": first / "matrix.tsv.gz", "samples": first / "samples.tsv", "case": "case"}
        study |= {**recipe, "quiet": True}
        fit, sheet = nm.glasso_fit(**study), pd.read_table(second / "samples.tsv", index_col=0, dtype=str)
        study |= {"fit": fit, "test_matrix": second / "matrix.tsv.gz", "test_scale": "cohort"}
        real, null = nm.perm_diffnet(**study, test_samples=sheet), []
        for index in range(shuffles):
            shuffled = sheet.assign(group=stream(1, "shuffle", index).permutation(sheet.group))
            null.append(
                nm.perm_diffnet(**study, test_samples=shuffled, permutations=19, seed=index).recurrence
            )
        print(
            f"| {name} | {first.name}, {second.name} | {real.significant_edges} | {real.recurrence.z:.1f} | "
            f"{real.recurrence.p_value:.2g} | {np.mean([each.z for each in null]):.1f} | "
            f"{sum(each.p_value <= 0.05 for each in null)} of {shuffles} |",
            flush=True,
        )


def joined(study: Path, recipe: list[object], scratch: Path) -> pd.DataFrame:
    folders, out = (
        [scratch / study.name / each.parent.name for each in study.glob("*/samples.tsv")],
        scratch / "m",
    )
    for folder in folders:
        netmarker("de-test", *training(study / folder.name), "--case", "case", *recipe, "--out", folder)
    usage = netmarker("cohort-meta", *(f"--results={each}" for each in folders), "--out", out)
    peer = measure(
        "Rscript", Path(__file__).with_name("meta_baseline.R"), out / "cohort-effects.tsv", out / "r"
    )
    ours, theirs = (pd.read_table(out / name, index_col=0) for name in ("meta-features.tsv", "r"))
    errors = (ours[theirs.columns] - theirs).abs().max()
    print(
        f"| {study.name} | {len(folders)} | {len(ours):,} | {errors.drop('i2').max():.0e} | {errors.i2:.0e} "
        f"| {usage.seconds:.1f} | {peer.seconds:.1f} |"
    )
    return ours


def memory(scratch: Path) -> None:
    print("\n| | MB with few | MB with ten times as many |\n|---|---|---|")
    study, folders = simulated(scratch / "study", "rewired", 200, 40), []
    networks = ["--lambda", 0.25, "--case", "case"]
    for index in range(30):
        folders.append(folder := scratch / "cohorts" / str(index))
        cohort = nm.diffnet_simulate(n_features=200, n_per_group=40, seed=index, quiet=True)
        matrix, samples = (each.set_index(each.columns[0]) for each in (cohort.matrix, cohort.samples))
        named = matrix.add_suffix(f"-{index}"), samples.add_suffix(f"-{index}", axis=0)
        nm.run_indeed(
            *named, case="case", lambda_=0.25, permutations=20, no_report=True, quiet=True, out=folder
        )
    chain = ["indeed", *study, *networks, "--permutations", 20, "--no-report"]
    runs = {
        "3 cohorts": lambda times: ["cohort-meta", *(f"--results={each}" for each in folders[: 3 * times])],
        "1,000 permutations, in two cohorts": lambda times: [
            *("perm-diffnet", *study, *networks, "--permutations", 1000 * times)
        ],
        "5 subsamples": lambda times: [*chain, "--resamples", 5 * times],
    }
    for name, line in runs.items():
        sizes = [
            netmarker(*line(times), "--out", tempfile.mkdtemp(dir=scratch)).megabytes for times in (1, 10)
        ]
        print("| {} | {:.0f} | {:.0f} |".format(name, *sizes), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--shuffles", type=int, default=60)
    given = parser.parse_args()
    data = given.data / "cohorts"
    with tempfile.TemporaryDirectory() as name:
        memory(scratch := Path(name))
        print(
            "\n| study | cohorts | features | largest difference | in I², % | CPU s | metafor |\n"
            + "|---" * 7
            + "|"
        )
        species = joined(data / "crc-metagenome", ["--transform", "clr", "--min-prevalence", 0.05], scratch)
        for study, recipe in {"breast-er-status": [], "tcga-tumour-normal": ["--pair", "subject"]}.items():
            joined(data / study, recipe, scratch)
        ranks = [(f"*{each.replace('_', ' ')}*", species.index.get_loc(each) + 1) for each in ORAL]
        print_table(["species", "rank"], ranks)
    recurrence(data, given.shuffles)


if __name__ == "__main__":
    main()
