"""The whole chain on real studies with default settings, and the INDEED authors' own saved result."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.runs import cohorts, netmarker, print_table, record, training

SURVIVAL = "--time time --event event --horizon 5 --test-scale cohort"
QUICK = ("--no-scan", "--no-sets", "--no-report")
STUDIES = {
    "hcc-metabolomics": "--case HCC --top 10",
    "two-class-validation": "--case AML --transform log2 --top-variable 300",
    "microbiome": "--case CRC --transform clr --min-prevalence 0.1",
    "breast-survival": SURVIVAL,
    "breast-survival-wide": SURVIVAL,
}


def reproduce(folder: Path, out: Path) -> None:
    papers_way = ["--case", "HCC", "--lambda", 0.253, "--as-published"]
    netmarker("perm-diffnet", *training(folder), *papers_way, "--out", out)
    tables = ["--edges", out / "edges.tsv", "--pvalues", folder / "pvalues.tsv"]
    netmarker("activity-score", *tables, "--as-published", "--out", out)
    theirs = pd.read_table(folder / "reference-edges.tsv")
    pairs = [tuple(sorted(pair)) for pair in zip(theirs.feature1, theirs.feature2, strict=True)]
    ours = pd.read_table(out / "edges.tsv", index_col=[0, 1]).reindex(pairs).fillna({"delta": 0})
    top = pd.read_table(folder / "reference-top10.tsv").feature.isin(
        pd.read_table(out / "ranking.tsv").feature[:10]
    )
    error = abs(ours.delta.to_numpy() - theirs.weight).max()
    print_table(
        [
            "largest difference in `delta`",
            "their edges",
            "of those, p < 0.05 here",
            "of their top 10, in ours",
        ],
        [[f"{error:.0e}", len(theirs), (ours.p_value < 0.05).sum(), top.sum()]],
    )


def validate(folder: Path, options: str, out: Path) -> str:
    netmarker("indeed", *cohorts(folder, "matrix.tsv.gz"), *options.split(), *QUICK, "--out", out)
    executable, metric = ("survival-eval", "concordance") if options == SURVIVAL else ("l1-classify", "auc")
    model, network = record(out, executable), record(out, "perm-diffnet")
    low, high = model["test"][f"{metric}_interval"]
    top = pd.read_table(next(out.glob("*-comparison.tsv")))[metric][0]
    rivals = " | ".join(
        f"{row[metric]:.2f}" + {"better": " (beaten)", "worse": " (better)"}.get(row["verdict"], "")
        for row in model["comparison"]
    )
    return (
        f"| {folder.name} | {len(network['features'])} | {network['global_p']:.2g} | {metric} "
        f"| {model['test'][metric]:.2f} ({low:.2f} to {high:.2f}) | {top:.2f} | {rivals} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        reproduce(data / "hcc-metabolomics", Path(scratch))
        print(
            "| study | size | global p | metric | model | activity | p-value | degree | published | random |"
        )
        print("|---" * 10 + "|")
        for name, options in STUDIES.items():
            print(validate(data / name, options, Path(scratch, name)), flush=True)


if __name__ == "__main__":
    main()
