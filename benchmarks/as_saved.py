"""Check the reader against files as their producers saved them.

Usage: python -m benchmarks.as_saved DATA_FOLDER

Each file of DATA_FOLDER/as-saved is read without a sample sheet, and with one that lists its samples in
reverse, and is compared with its line of EXPECTED.tsv. A refusal is tried again with the option it names.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from netmarker.errors import InputError
from netmarker.settings import Layout
from netmarker.study.readers import read_study, read_table
from netmarker.study.study import RawStudy


def faults(raw: RawStudy, expected: pd.Series) -> list[str]:
    """The figures of EXPECTED.tsv that a study does not give."""
    values = pd.DataFrame(raw.block(np.arange(len(raw.samples))), raw.samples.index, raw.features.index)
    found = {
        "n_features": str(values.shape[1]),
        "n_samples": str(len(values)),
        "first_feature": values.columns[0],
        "first_sample": values.index[0],
        "n_missing": str(values.isna().to_numpy().sum()),
    }
    wrong = [f"{name} is {value}" for name, value in found.items() if value != expected[name]]
    value = values.loc[expected["check_sample"], expected["check_feature"]]
    return wrong + [f"check_value is {value}"] * bool(value != float(expected["check_value"]))


def check_matrix(path: Path, expected: pd.Series, scratch: Path) -> tuple[str, str]:
    """The outcomes without a sample sheet and with one."""
    needed = ""
    try:
        raw = read_study(path, None)
    except InputError as error:
        if "--sample-prefix" not in error.message:
            return f"WRONG: {error}", "not tried"
        prefix = expected["first_sample"].rpartition(" ")[0]
        raw, needed = (
            read_study(path, None, Layout(sample_prefix=prefix)),
            f" with `--sample-prefix '{prefix}'`",
        )
    sheet = scratch / "samples.csv"
    pd.DataFrame({"sample": raw.samples.index[::-1], "group": "a"}).to_csv(sheet, index=False)
    listed = read_study(path, sheet, columns=["group"])
    return verdict(faults(raw, expected)) + needed, verdict(faults(listed, expected))


def check_sheet(path: Path, expected: pd.Series) -> str:
    """The outcome for a sample sheet."""
    table = read_table(path)
    table = table.set_index(table.columns[0])
    found = {
        "n_samples": str(len(table)),
        "first_sample": table.index[0],
        "check_value": table.loc[expected["check_sample"], expected["check_feature"]],
    }
    return verdict([f"{name} is {value}" for name, value in found.items() if value != expected[name]])


def verdict(wrong: list[str]) -> str:
    return "WRONG: " + ", ".join(wrong) if wrong else "right"


def main(data: Path) -> int:
    folder = data / "as-saved"
    lines = []
    print("| file | alone | with a sample sheet |\n|---|---|---|")
    for _, expected in pd.read_csv(folder / "EXPECTED.tsv", sep="\t", dtype=str).iterrows():
        path = folder / expected["file"]
        with tempfile.TemporaryDirectory() as scratch:
            if pd.isna(expected["n_features"]):
                outcomes = check_sheet(path, expected), "is one"
            else:
                outcomes = check_matrix(path, expected, Path(scratch))
        lines.append(f"| {path.name} | {' | '.join(outcomes)} |")
        print(lines[-1])
    return any("WRONG" in line for line in lines)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
