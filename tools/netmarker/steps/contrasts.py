"""netmarker contrasts: a sheet of comparisons, as options for a workflow engine."""

from typing import Any

from netmarker.errors import InputError, listing
from netmarker.steps.call import Call
from netmarker.steps.listed import listed_rows
from netmarker.steps.result import Result
from netmarker.storage.record import Provenance, Source

NEEDED = ("id", "variable", "reference", "target")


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
    contrasts: dict[str, dict[str, Any]] = {}
    for place, row in listed_rows(path, "contrast", NEEDED, ["blocking"]):
        if row["id"].lower() in contrasts:
            raise InputError(f"{place}: the id '{row['id']}' is taken. Give each contrast its own.")
        if row["reference"] == row["target"]:
            raise InputError(f"{place}: reference and target are both '{row['target']}'. Name two levels.")
        blocking = [name.strip() for name in row["blocking"].split(";")]
        contrasts[row["id"].lower()] = {
            "id": row["id"],
            "options": {
                "group": row["variable"],
                "case": row["target"],
                "control": row["reference"],
                "covariates": [name for name in blocking if name],
            },
        }
    return list(contrasts.values())
