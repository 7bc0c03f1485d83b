"""L1 logistic and Cox paths on one core, beside glmnet at its default threshold and on its own penalties."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.glasso_speed import least_seconds
from netmarker.arrays import Floats
from netmarker.parallel import serial_blas
from netmarker.solvers.l1 import Cox, Logistic, Loss, l1_path


def read(folder: Path, cohorts: tuple[str, ...]) -> tuple[Floats, Cox]:
    """Some cohorts joined, each standardised on its own."""
    blocks, sheets = [], []
    for prefix in cohorts:
        sheets.append(pd.read_csv(folder / f"{prefix}samples.tsv", sep="\t", index_col=0))
        matrix = pd.read_csv(folder / f"{prefix}matrix.tsv.gz", sep="\t", index_col=0)[sheets[-1].index].T
        blocks.append((matrix - matrix.mean()) / matrix.std())
    sheet = pd.concat(sheets)
    # glmnet refuses a time of 0, and only the order of times matters.
    return pd.concat(blocks).to_numpy(), Cox(sheet.time.to_numpy() + 1, sheet.event.to_numpy() == 1)


def problems(data: Path) -> list[tuple[Floats, Cox]]:
    """Simulated columns, genes of two cohorts, products of pairs of genes, and a short signature."""
    genes, outcome = read(data / "breast-survival", ("",))
    first, second = (each[:60_000] for each in np.triu_indices(347, 1))
    rng = np.random.default_rng(0)
    simulated = rng.normal(size=(300, 5000)) + rng.normal(size=(300, 1)) / 2
    time = rng.exponential(np.exp(simulated[:, :10] @ np.resize([0.5, -0.5], 10)))
    return [
        (simulated, Cox(time.clip(max=1), time < 1)),
        read(data / "breast-survival-wide", ("", "test-")),
        (genes[:110, first] * genes[:110, second], outcome.take(np.arange(110))),
        (genes[:270, :50], outcome.take(np.arange(270))),
    ]


def objective(x: Floats, loss: Loss, penalties: Floats, intercepts: Floats, coefficients: Floats) -> Floats:
    """The penalised loss at each penalty. The coefficients are penalties x columns."""
    predictors = coefficients @ x.T + intercepts[:, None]
    if isinstance(loss, Logistic):
        terms = np.logaddexp(0, predictors) - loss.y * predictors
    else:
        at_risk = np.exp(predictors) @ (loss.time[:, None] >= loss.time)
        terms = loss.event * (np.log(at_risk) - predictors)
    values: Floats = terms.mean(axis=1) + penalties * (np.abs(coefficients) @ x.std(axis=0))
    return values


def row(x: Floats, outcome: Cox, family: str) -> str:
    loss = outcome if family == "cox" else Logistic(outcome.event)
    with tempfile.TemporaryDirectory() as scratch:
        for name, values in {"x": x.T, "time": outcome.time, "event": outcome.event}.items():
            values.astype(float).tofile(Path(scratch, name))
        theirs = float(
            subprocess.check_output(["Rscript", Path(__file__).with_suffix(".R"), scratch, family])
        )
        penalties, intercepts, coefficients = (
            np.fromfile(Path(scratch, name)) for name in ("penalties", "intercepts", "coefficients")
        )
    ours = least_seconds(lambda: l1_path(x, loss, penalties=penalties))
    path = l1_path(x, loss, penalties=penalties)
    own = np.array([path.coefficients(k) for k in range(len(penalties))])
    excess = objective(x, loss, penalties, path.intercepts, own)
    excess -= objective(x, loss, penalties, intercepts, coefficients.reshape(own.shape))
    return (
        f"| {len(x)} x {x.shape[1]:,} | {type(loss).__name__} | {len(penalties)} | {1000 * ours:,.1f} | "
        f"{1000 * theirs:,.1f} | {theirs / ours:.1f} | {excess.min():.0e} to {excess.max():.0e} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    data = parser.parse_args().data
    print("| samples x columns | loss | penalties | netmarker ms | glmnet ms | ratio | objective gap |")
    print("|---|---|--:|--:|--:|--:|--:|")
    with serial_blas():
        for x, outcome in problems(data):
            for family in ("binomial", "cox"):
                print(row(np.ascontiguousarray(x), outcome, family), flush=True)


if __name__ == "__main__":
    main()
