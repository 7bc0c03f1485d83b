"""What each level of evidence finds between tumour and normal tissue, and the shape test's accuracy."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import netmarker as nm
from netmarker.parallel import stream
from netmarker.simulate.scenarios import simulate

TOP_SHARE = 0.1
SHAPES = ["1", "2", "3", "4", "exponential", "variance", "outliers", "unbalanced"]


def levels(data: Path, sheet: pd.DataFrame, permutations: int) -> dict[str, pd.DataFrame]:
    """Each level's table, with a z that rises with the evidence."""
    study = {"matrix": data / "tcga-brca/matrix.tsv.gz", "samples": sheet, "case": "tumor", "pair": "patient"}
    study |= {"permutations": permutations, "quiet": True}
    found = nm.run_indeed(**study, sets=data / "gene-sets/reactome.gmt")
    edges = found.edges.set_index(["feature_a", "feature_b"])
    tables = {"edges": edges.assign(z=edges.delta.abs())}
    tables |= {
        "genes, partial": found.rewiring.set_index("feature"),
        "genes, plain": found.scan.set_index("feature"),
    }
    wiki = nm.set_diffnet(**study, sets=data / "gene-sets/wikipathways.gmt").sets
    for name, table in {
        "Reactome": found.sets.set_index("set"),
        "WikiPathways": wiki.set_index("set"),
    }.items():
        tables[name] = table
        tables[f"{name}, relative"] = table.assign(
            z=-np.log(table.relative_p_value), q_value=table.relative_q_value
        )
    return tables


def agreement(first: pd.DataFrame, second: pd.DataFrame) -> list[float]:
    """The halves' rank correlation, and the share of the top tenth that they have in common."""
    both = pd.concat([first.z, second.z], axis=1, keys=["first", "second"]).dropna()
    tops = both.rank(ascending=False, method="first") <= len(both) * TOP_SHARE
    return [both.corr("spearman").iloc[0, 1], tops.all(axis=1).sum() / tops["first"].sum()]


def tumours(data: Path, halvings: int) -> None:
    sheet = pd.read_table(data / "tcga-brca/samples.tsv", index_col=0, dtype=str)
    whole, agreed = levels(data, sheet, 1000), []
    for halving in range(halvings):
        patients = stream(1, "halves", halving).permutation(sheet.patient.unique())
        inside = sheet.patient.isin(patients[::2])
        first, second = (levels(data, sheet[rows], 200) for rows in (inside, ~inside))
        agreed.append([agreement(first[name], second[name]) for name in whole])
    print("| level | tested | q ≤ 0.1 | ρ with size | ρ of halves | top tenth shared |\n" + "|---" * 6 + "|")
    for (name, table), (rho, shared) in zip(whole.items(), np.mean(agreed, axis=0), strict=True):
        with_size = f"{table.z.corr(table['size'], 'spearman'):.2f}" if "size" in table else ""
        print(
            f"| {name} | {len(table):,} | {(table.q_value <= 0.1).sum()} | {with_size} | {rho:.2f} | "
            f"{shared:.0%} |"
        )


def shapes(studies: int) -> None:
    print("\n| scenario | F1 | FDR | studies with a call |\n" + "|---" * 4 + "|")
    for name in SHAPES:
        rows = []
        for seed in range(studies):
            drawn = simulate(f"jdinac-{name}", 100, 100, seed)
            edges = nm.perm_diffnet(
                drawn.train, case="case", association="shape", permutations=200, quiet=True
            ).edges
            called = set(edges[edges.q_value <= 0.05].set_index(["feature_a", "feature_b"]).index)
            # In the third scenario only variances change, so no relation does.
            true = set() if name == "3" else set(drawn.pairs)
            found = len(called & true)
            rows.append(
                [
                    2 * found / max(len(called) + len(true), 1),
                    1 - found / len(called) if called else 0,
                    bool(called),
                ]
            )
        print("| `jdinac-{}` | {:.2f} | {:.2f} | {:.0%} |".format(name, *np.mean(rows, axis=0)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--halvings", type=int, default=3)
    parser.add_argument("--studies", type=int, default=60)
    given = parser.parse_args()
    tumours(given.data, given.halvings)
    shapes(given.studies)


if __name__ == "__main__":
    main()
