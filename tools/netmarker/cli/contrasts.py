"""The netmarker contrasts command."""

import re
from pathlib import Path
from typing import Any

from netmarker.cli import jobs, options
from netmarker.cli.executable import FILE, executable
from netmarker.cli.invocation import Invocation
from netmarker.errors import InputError, listing

NEEDED = ("id", "variable", "reference", "target")
# An id names a folder, on any file system and in any shell.
ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,99}")
SHEET = options.option("--contrasts", "The sheet: delimited text or xlsx.", type=FILE, required=True)


@executable("contrasts", jobs.contrasts, {"Input": [SHEET]})
def command(run: Invocation) -> None:
    """Check a sheet of contrasts, and write the options of each to contrasts.json, for a workflow engine.

    The columns are id, variable (--group), reference (--control), target (--case) and, if needed, blocking
    (--covariates, between semicolons).
    """
    from netmarker.results.record import Provenance, recorded

    contrasts = _read_contrasts(run["contrasts"])
    provenance = Provenance().using(contrasts=run["contrasts"])
    summary = [f"The contrasts are {listing(each['id'] for each in contrasts)}."]
    run.deliver(recorded("contrasts", provenance, {"contrasts": contrasts}, {}, summary))


def _read_contrasts(path: Path) -> list[dict[str, Any]]:
    from netmarker.study.readers import read_table

    table = read_table(path)
    if absent := [name for name in NEEDED if name not in table]:
        raise InputError(
            f"{path.name}: no column {listing(absent)}. Its columns are {listing(table.columns, 10)}. "
            f"A sheet of contrasts needs {listing(NEEDED)}."
        )
    # To pass over a filter, a formula or a misspelt 'blocking' would run another analysis than was meant.
    if unknown := [name for name in table if name not in (*NEEDED, "blocking", "") and any(table[name])]:
        raise InputError(
            f"{path.name}: the column {listing(unknown)} would have no effect. "
            f"Keep only {listing([*NEEDED, 'blocking'])}."
        )
    contrasts: dict[str, dict[str, Any]] = {}
    for number, row in enumerate(table.to_dict("records"), start=1):
        place = f"{path.name}, contrast {number}"
        if empty := [name for name in NEEDED if not row[name]]:
            raise InputError(f"{place}: {listing(empty)} is empty. Fill it in.")
        if not ID.fullmatch(row["id"]):
            raise InputError(
                f"{place}: the id '{row['id']}' cannot name a folder. Start with a letter or digit, and "
                "use at most 100 of A-Z, a-z, 0-9 and _ . + -"
            )
        if row["id"].lower() in contrasts:
            raise InputError(f"{place}: the id '{row['id']}' is taken. Give each contrast its own.")
        if row["reference"] == row["target"]:
            raise InputError(f"{place}: reference and target are both '{row['target']}'. Name two levels.")
        # R writes NA for an empty cell.
        blocking = [name.strip() for name in row.get("blocking", "").split(";")]
        contrasts[row["id"].lower()] = {
            "id": row["id"],
            "options": {
                "group": row["variable"],
                "case": row["target"],
                "control": row["reference"],
                "covariates": [name for name in blocking if name not in ("", "NA")],
            },
        }
    if not contrasts:
        raise InputError(f"{path.name} has no contrast. Add a row below the header.")
    return list(contrasts.values())
