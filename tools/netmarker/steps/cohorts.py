"""netmarker cohorts: a sheet of cohorts and their layers, as files and options for a workflow engine."""

from collections import defaultdict
from typing import Any

from netmarker.errors import InputError, listing
from netmarker.settings import OPTIONS
from netmarker.steps.call import Call
from netmarker.steps.listed import listed_rows
from netmarker.steps.result import Result
from netmarker.storage.record import Provenance

_OPTIONAL = ("samples", "test_matrix", "test_samples", "layer", "transform")


class CohortsResult(Result):
    """Paths are as the sheet gives them. A cohort's matrices, names and transforms are lists, by layer."""

    executable, in_report = "cohorts", False
    cohorts: list[dict[str, Any]]

    def summary(self) -> list[str]:
        return [f"The cohorts are {listing(each['id'] for each in self.cohorts)}."]


def run(call: Call) -> None:
    sheet, layers = call["cohorts"], defaultdict(list)
    for place, row in listed_rows(sheet, "cohort", ("id", "matrix"), _OPTIONAL):
        try:
            OPTIONS["transform"].checked(row["transform"] or "none")
        except InputError as error:
            raise InputError(f"{place}: {error.message}") from None
        layers[row["id"].lower()].append(row)
    cohorts = [_cohort(f"{sheet.name}, cohort '{rows[0]['id']}'", rows) for rows in layers.values()]
    call.deliver(CohortsResult(cohorts).recorded(Provenance().using(cohorts=sheet), {}))


def _cohort(place: str, rows: list[dict[str, str]]) -> dict[str, Any]:
    cells = {name: [row[name] for row in rows if row[name]] for name in ("matrix", *_OPTIONAL)}
    if len(rows) > 1 and len(set(cells["layer"])) < len(rows):
        raise InputError(
            f"{place} has {len(rows)} rows. Give each cohort its own id, or name each layer in a "
            "column 'layer'."
        )
    for name in ("test_matrix", "transform"):
        if 0 < len(cells[name]) < len(rows):
            raise InputError(f"{place}: {name} is filled in for only some layers. Give it for all or none.")
    for name in ("samples", "test_samples"):
        if len(set(cells[name])) > 1:
            raise InputError(f"{place}: its layers differ in {name}. Give one sheet for all of them.")
    files = {name: cells[name] for name in ("matrix", "test_matrix")}
    files |= {name: cells[name][:1] for name in ("samples", "test_samples")}
    options = {"names": cells["layer"] if len(rows) > 1 else [], "transform": ",".join(cells["transform"])}
    return {
        "id": rows[0]["id"],
        "files": {name: paths for name, paths in files.items() if paths},
        "options": {name: value for name, value in options.items() if value},
    }
