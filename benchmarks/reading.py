"""Time and memory of reading large matrices, beside ``pandas.read_csv``.

Usage: python -m benchmarks.reading [text] [numbers] [h5ad]

Each figure comes from a fresh process. Time is CPU time without the imports; memory is the process's
peak resident size, imports included. The files, up to 2.5 GB each, go to a temporary folder.
"""

import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from netmarker.settings import Recipe
from netmarker.study.prepare import prepare
from netmarker.study.readers import read_study
from netmarker.study.readers.cells import NO_NUMBER, Style, parse_numbers

SAMPLES = 1000
BLOCK = 1000
CELLS, GENES, DENSITY = 100_000, 30_000, 0.1
SPELLINGS: dict[str, Callable[[float], str]] = {
    "counts": lambda value: str(int(value)),
    "4 decimals, 5% NA": lambda value: "NA" if value < 0.75 else f"{value:.4f}",
    "17 digits": repr,
}


def write_text(folder: Path, features: int, spell: Callable[[float], str]) -> Path:
    """A tab-separated matrix that repeats one block of random rows, with a sample sheet beside it."""
    ids = [f"sample{j}" for j in range(SAMPLES)]
    values = np.random.default_rng(0).lognormal(3, 2, (BLOCK, SAMPLES))
    rows = ["\t".join(map(spell, row)) for row in values.tolist()]
    pd.DataFrame({"sample": ids, "group": "a"}).to_csv(folder / "samples.csv", index=False)
    with (folder / "matrix.tsv").open("w") as file:
        print("feature", *ids, sep="\t", file=file)
        file.writelines(f"gene{i}\t{rows[i % BLOCK]}\n" for i in range(features))
    return folder / "matrix.tsv"


def write_h5ad(path: Path, storage: str) -> None:
    """A sparse h5ad file, grown block by block so that writing it needs little memory."""
    import anndata
    import h5py

    shape = (BLOCK, GENES) if storage == "csr" else (CELLS, BLOCK)
    block = sparse.random(*shape, DENSITY, storage, np.float32, rng=0)
    block.indptr = block.indptr.astype(np.int64)
    obs, var = (pd.DataFrame(index=[f"id{i}" for i in range(count)]) for count in (CELLS, GENES))
    anndata.AnnData(obs=obs, var=var).write_h5ad(path)
    with h5py.File(path, "a") as file:
        anndata.io.write_elem(file, "X", block)
        for _ in range((CELLS if storage == "csr" else GENES) // BLOCK - 1):
            anndata.io.sparse_dataset(file["X"]).append(block)


def with_pandas(path: Path) -> None:
    pd.read_csv(path, sep="\t", index_col=0)


def with_netmarker(path: Path) -> None:
    """Reading, and one pass over the values as the preparation makes."""
    raw = read_study(path, path.with_name("samples.csv"))
    for rows in np.array_split(np.arange(SAMPLES), 20):
        raw.block(rows)


def pick_features(path: Path) -> None:
    """What ``--top-variable 500`` does."""
    prepare(read_study(path, None), Recipe(top_variable=500), None)


def measured(job: Callable[[Path], None], path: Path) -> tuple[float, float]:
    start = time.process_time()
    job(path)
    seconds = time.process_time() - start
    # getrusage would count the parent's peak as well.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return seconds, int(peak) * 1024


def measure(job: Callable[[Path], None], path: Path, repeats: int = 1) -> tuple[float, float]:
    """The least CPU seconds of some runs, and that run's peak bytes."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        return min(pool.submit(measured, job, path).result() for _ in range(repeats))


def text_table(folder: Path) -> None:
    print("| values | shape | netmarker (s) | pandas (s) | ratio | peak memory (MB) | times the array |")
    print("|---|---|---|---|---|---|---|")
    for name, spell in SPELLINGS.items():
        for features in 6_000, 60_000:
            path = write_text(folder, features, spell)
            (ours, peak), (theirs, _) = measure(with_netmarker, path, 2), measure(with_pandas, path, 2)
            print(
                f"| {name} | {features:,} x {SAMPLES:,} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} | "
                f"{peak / 1e6:,.0f} | {peak / (8 * features * SAMPLES):.1f} |",
                flush=True,
            )


def numbers_table(folder: Path) -> None:
    """What pyarrow is there for: three million cells as correctly rounded numbers, with and without it."""
    print("| values | pyarrow (s) | NumPy (s) | pandas (s) |\n|---|---|---|---|")
    missing = dict.fromkeys(NO_NUMBER, "nan")
    for name, spell in SPELLINGS.items():
        path = write_text(folder, 3000, spell)
        rows = [line.partition("\t")[2] for line in path.read_text().splitlines()[1:]]
        times = [time.process_time()]
        for start in range(0, len(rows), 100):
            parse_numbers(pc.split_pattern(pa.array(rows[start : start + 100]), "\t").flatten(), Style())
        times.append(time.process_time())
        for cells in (row.split("\t") for row in rows):
            np.array(list(map(missing.get, cells, cells)), dtype=float)
        times.append(time.process_time())
        pd.read_table(path, index_col=0, float_precision="round_trip")
        spent = np.diff([*times, time.process_time()])
        print(f"| {name} | {' | '.join(f'{seconds:.2f}' for seconds in spent)} |")


def h5ad_table(folder: Path) -> None:
    print(f"| {CELLS:,} x {GENES:,}, {DENSITY:.0%} filled | time (s) | peak memory (MB) |\n|---|---|---|")
    for storage in "csr", "csc":
        write_h5ad(folder / "cells.h5ad", storage)
        seconds, peak = measure(pick_features, folder / "cells.h5ad")
        print(f"| {storage.upper()} | {seconds:.0f} | {peak / 1e6:,.0f} |", flush=True)


if __name__ == "__main__":
    for part, table in ("text", text_table), ("numbers", numbers_table), ("h5ad", h5ad_table):
        if part in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                table(Path(scratch))
            print()
