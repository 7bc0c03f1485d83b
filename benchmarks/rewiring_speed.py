"""The scan beside NumPy's two correlation matrices, and the set test beside R on glassoFast, on one core.

The whole transcriptome is made up: each of its genes is a real one plus as much noise, under a name from
Reactome as long as those last.
"""

import argparse
import tempfile
import timeit
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

import netmarker as nm
from benchmarks.runs import measure, netmarker, print_table, training
from netmarker.indeed.engine import Permuter
from netmarker.indeed.standardise import network_data
from netmarker.parallel import SERIAL, serial_blas, stream
from netmarker.rewiring.set_networks import FeatureSet, SetNetworks, usual_penalty
from netmarker.settings import Design, Permutation
from netmarker.study.convert import from_frame
from netmarker.study.design import contrast
from netmarker.study.readers.collections import read_sets

SOURCE, REACTOME = "cohorts/tcga-tumour-normal/BRCA", "gene-sets/reactome.gmt"
PERMUTATIONS = 1000


def transcriptome(data: Path, features: int, folder: Path) -> pd.DataFrame:
    real, rng = nm.read(data / SOURCE / "matrix.tsv.gz", data / SOURCE / "samples.tsv"), stream(1, "genes")
    rows = real.samples.groupby("group").cumcount().to_numpy() < 100
    values = real.values[rows][:, rng.integers(len(real.features), size=features)]
    names = sorted({gene for genes in read_sets(data / REACTOME, ()).values() for gene in genes})
    names = [*names, *(f"gene{index}" for index in range(features))][:features]
    frame = pd.DataFrame(
        values + rng.normal(size=values.shape) * values.std(axis=0), real.samples.index[rows], names
    )
    folder.mkdir()
    frame.T.round(3).to_csv(folder / "matrix.tsv", sep="\t")
    real.samples[rows].to_csv(folder / "samples.tsv", sep="\t")
    return frame.assign(group=real.samples.group[rows])


@serial_blas()
def both_matrices(frame: pd.DataFrame) -> float:
    """Forming them is all that is timed, from columns of unit length, and the best of three counts."""
    units = []
    for _, rows in frame.groupby("group"):
        centred = (values := rows.drop(columns="group").to_numpy()) - values.mean(axis=0)
        units.append(centred / np.linalg.norm(centred, axis=0))
    return min(timeit.repeat(lambda: [(unit.T @ unit)[0, 0] for unit in units], number=1, repeat=3))


def scan(data: Path, scratch: Path) -> None:
    print("| features | `rewire-scan`, s | MB | NumPy, ms | times as fast |\n" + "|--:" * 5 + "|")
    for features in (5000, 10_000, 20_000, 40_000):
        frame = transcriptome(data, features, folder := scratch / str(features))
        used = netmarker("rewire-scan", *training(folder, "matrix.tsv"), "--case", "case", "--out", folder)
        each, theirs = used.seconds / PERMUTATIONS, both_matrices(frame) if features <= 20_000 else np.nan
        cells = f"{used.seconds:.1f} | {used.megabytes:.0f} | {1000 * theirs:.0f} | {theirs / each:.0f}"
        print(f"| {features:,} | {cells} |".replace("nan", ""), flush=True)


def sets_in_r(
    folder: Path, matrix: str, given: argparse.Namespace, scratch: Path
) -> tuple[int, list[float], float]:
    """The sets' number, R's seconds a permutation at each threshold, and the error of our sums."""
    raw = nm.read(folder / matrix, folder / "samples.tsv")
    study = from_frame(pd.DataFrame(raw.values, raw.samples.index, raw.features.index), raw.samples)
    data = network_data(contrast(replace(study, on_scale=True), Design(case="case")))
    ids, groups = pd.Index(data.features), Permuter(data, Permutation(), SERIAL).observed
    listed = {
        tuple(np.flatnonzero(ids.isin(genes))) for genes in read_sets(given.data / REACTOME, ()).values()
    }
    sets = [FeatureSet("", "set", np.array(each)) for each in sorted(listed) if 5 <= len(each) <= 500]
    penalties = np.array([[usual_penalty(each.size, min(map(len, groups)))] * 2 for each in sets])
    for name, rows in zip(("case", "control"), groups, strict=True):
        np.savetxt(scratch / f"{name}.tsv", rows, "%.6g")
    lines = (
        " ".join(map(str, [penalty[0], *each.members + 1]))
        for penalty, each in zip(penalties, sets, strict=True)
    )
    (scratch / "sets.txt").write_text("\n".join(lines) + "\n")
    script = Path(__file__).with_name("sets_baseline.R")
    seconds = [float(measure(given.rscript_fast, script, scratch, each, 3).output) for each in (1e-2, 1e-4)]
    networks, theirs = SetNetworks(sets, penalties), np.loadtxt(scratch / "observed.txt")
    error = np.median(
        np.abs(networks.scores(networks.squares(groups, data.weights))[0] ** 2 - theirs) / (theirs + 1e-9)
    )
    return len(sets), seconds[::-1], error


def sets(given: argparse.Namespace, scratch: Path) -> None:
    print(
        "\n| genes | sets | two cores, s | CPU s | R, s | times as fast | R at 0.01, s | times as fast | "
        "error |"
    )
    print("|--:" * 9 + "|")
    for genes, folder, matrix in (
        (2000, given.data / SOURCE, "matrix.tsv.gz"),
        (20_000, scratch / "20000", "matrix.tsv"),
    ):
        options, start = (
            [*training(folder, matrix), "--case", "case", "--sets", given.data / REACTOME],
            perf_counter(),
        )
        ours = netmarker("set-diffnet", *options, "--out", scratch / f"sets-{genes}", threads=2).seconds
        waited = perf_counter() - start
        count, theirs, error = sets_in_r(folder, matrix, given, scratch)
        # R is given the observed sets' permutations alone, and none of the random sets.
        peers = " | ".join(
            f"{each * PERMUTATIONS:,.0f} | {each * PERMUTATIONS / ours:.1f}" for each in theirs
        )
        print(f"| {genes:,} | {count:,} | {waited:.0f} | {ours:.0f} | {peers} | {error:.2%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rscript-fast", default="Rscript", help="an Rscript that has glassoFast")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scan(given.data, scratch := Path(name))
        sets(given, scratch)
        study, start = training(scratch / "20000", "matrix.tsv"), perf_counter()
        used = netmarker("indeed", *study, "--case", "case", "--out", scratch / "indeed", threads=2)
        print_table(
            ["command", "genes", "two cores, s", "MB"],
            [["`netmarker indeed`", "20,000", f"{perf_counter() - start:.0f}", f"{used.megabytes:,.0f}"]],
        )


if __name__ == "__main__":
    main()
