"""netmarker contrasts: a sheet of comparisons, as options for a workflow engine."""

import re
from typing import Any

from netmarker.errors import InputError, listing
from netmarker.steps.call import Call
from netmarker.steps.result import Result
from netmarker.storage.record import Provenance, Source
from netmarker.storage.tables import text_table

NEEDED = ("id", "variable", "reference", "target")
# An id names a folder, on any file system and in any shell.
ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,99}")


class ContrastsResult(Result):
    executable, in_report = "contrasts", False
    contrasts: list[dict[str, Any]]

    def summary(self) -> list[str]:
        return [f"The contrasts are {listing(each['id'] for each in self.contrasts)}."]


def run(call: Call) -> None:
    call.deliver(contrasts_result(call["contrasts"]))


def contrasts_result(sheet: Source) -> ContrastsResult:
    return ContrastsResult(_read_contrasts(sheet)).recorded(Provenance().using(contrasts=sheet), {})


def _read_contrasts(path: Source) -> list[dict[str, Any]]:
    table = text_table(path)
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
