"""One step's record and the tables that the report shows, read from a folder's files and checked."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from netmarker.errors import InputError
from netmarker.results.record import check_record, digest, role

SHOWN = {
    "omics-prep": ("dropped.tsv",),
    "de-test": ("de.tsv",),
    "glasso-fit": ("lambda-cv.tsv",),
    "perm-diffnet": ("edges.tsv",),
    "activity-score": ("ranking.tsv",),
    "kde-pairs": ("pairs.tsv",),
    "l1-classify": (
        "coefficients.tsv",
        "predictions.tsv",
        "classifier-comparison.tsv",
        "pair-edges.tsv",
        "hubs.tsv",
    ),
    "survival-eval": ("cox.tsv", "risk.tsv", "survival-comparison.tsv"),
    "cv": (),
    "y-randomise": ("chance-edges.tsv",),
    "indeed": ("dropped.tsv",),
    # Version 0.1.0 listed chance-edges.tsv here.
    "jdinac": ("dropped.tsv", "chance-edges.tsv"),
}
"""Each record's tables that are shown. One is required only if the record lists it among its outputs."""

_NUMBER = int | float
_EVERY_RECORD = {
    "version": str,
    "summary": list,
    "notes": list,
    "settings": dict,
    "inputs": dict,
    "outputs": dict,
}
_CURVE = {"lambda": list, "deviance": list, "standard_error": list, "chosen": _NUMBER}
_MODEL = {"model": str, "selected": int, "lambda_cv?": _CURVE, "comparison?": list}
# What the report reads of each record. A key that ends in ? may be absent.
_KEYS: dict[str, dict[str, Any]] = {
    "de-test": {
        "study": dict,
        "test": str,
        **dict.fromkeys(("significant", "selected", "tested", "features"), int),
    },
    "glasso-fit": {"study": dict, "lambda": dict, "lambda_cv": dict, "features": list},
    "perm-diffnet": {
        "study": {"groups": dict},
        "settings": {"null": str, "association": str},
        "global_p": _NUMBER,
        "global_statistic": _NUMBER,
        "global_null": list,
        "lambda": dict,
        "features": list,
        "case": str,
        "control": str,
        "permutations": int,
        "significant_edges": int,
    },
    "activity-score": {
        "settings": {"max_edge_p": _NUMBER | None, "max_edge_q": _NUMBER | None},
        "global_p": _NUMBER | None,
        "top": int,
        "edges": int,
        "overlaps": dict,
    },
    "kde-pairs": {"study": dict, "splits": int, "candidates": int, "features": int, "screened": bool},
    "l1-classify": {
        **_MODEL,
        "case": str,
        "control": str,
        "cutoff": _NUMBER,
        "test?": {
            **dict.fromkeys(("auc", "average_precision", "sensitivity", "specificity"), _NUMBER),
            **dict.fromkeys(("cases", "controls"), int),
            "auc_interval": list,
            "roc": {"false_positive_rate": list, "true_positive_rate": list},
            "precision_recall": {"recall": list, "precision": list},
        },
    },
    "survival-eval": {
        **_MODEL,
        "test?": {"concordance": _NUMBER, "concordance_interval": list, "kaplan_meier": dict},
    },
    "cv": {"metric": str, "folds": list},
    "y-randomise": {"metric": str, "p_value": _NUMBER, "observed": dict, "shuffled": list},
}
_FITTED = {"study": dict, "candidates": int, "refitted": bool}
_ENSEMBLE = {"edges_by_weight": list, **dict.fromkeys(("splits", "min_weight", "edges"), int)}
_TEXT_COLUMNS = {"feature", "feature_a", "feature_b", "sample", "id", "group", "predicted"}


@dataclass(frozen=True, eq=False)
class Step:
    """``place`` names the record in messages, and ``digest`` is that of its bytes."""

    place: str
    digest: str
    record: dict[str, Any]
    tables: dict[str, pd.DataFrame]

    def __getitem__(self, key: str) -> Any:
        return self.record[key]

    def get(self, key: str) -> Any:
        return self.record.get(key)

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.record["settings"])

    @property
    def applied(self) -> bool:
        """Whether it is a saved model's verdict on new samples."""
        return "model" in self["inputs"]

    @property
    def role(self) -> str:
        return role(self.record)


def folder_files(folder: Path) -> dict[str, bytes]:
    """Those of a folder's files that the report reads."""
    names = {name for executable, tables in SHOWN.items() for name in (f"{executable}.json", *tables)}
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def read_steps(files: Mapping[str, bytes], folder: Path = Path()) -> list[Step]:
    """The steps among one folder's files. Every table must be the very one that its record describes."""
    present = [executable for executable in SHOWN if f"{executable}.json" in files]
    for name in sorted(files):
        owners = [executable for executable, tables in SHOWN.items() if name in tables]
        if owners and not set(owners) & set(present):
            raise InputError(
                f"{folder / owners[0]}.json is missing, and {name} cannot be shown without it. Put the "
                "record beside the table."
            )
    if not present:
        raise InputError(f"{folder} holds no results. Give --results the --out folder of an analysis.")
    return [_read_step(executable, files, folder) for executable in present]


def _read_step(executable: str, files: Mapping[str, bytes], folder: Path) -> Step:
    path = folder / f"{executable}.json"
    try:
        record = json.loads(files[path.name])
    except ValueError as error:
        raise InputError(f"{path} is damaged, or is not JSON: {error}. Run that step again.") from None
    check_record(record, path, executable)
    keys = _KEYS.get(executable, {})
    if "model" in keys and "model" not in (record["inputs"] or {}):
        keys = keys | (_ENSEMBLE if record.get("model") == "jdinac" else _FITTED)
    if key := _faulty_key(record, _EVERY_RECORD) or _faulty_key(record, keys):
        raise InputError(f"{path} is damaged: '{key}' is missing or of the wrong kind. Run that step again.")
    tables = {}
    for name in (name for name in SHOWN[executable] if name in record["outputs"]):
        if name not in files:
            raise InputError(f"{folder / name} is missing. {path.name} lists it: put it beside that record.")
        if digest(files[name]) != record["outputs"][name]:
            raise InputError(
                f"{folder / name} is not the table that {path.name} describes: it is damaged, edited or "
                "from another run. Put the original back, or run that step again."
            )
        tables[name] = _table(files[name])
    return Step(str(path), digest(files[path.name]), record, tables)


def _faulty_key(record: dict[str, Any], keys: dict[str, Any]) -> str | None:
    for key, kind in keys.items():
        name = key.removesuffix("?")
        if name not in record:
            if name == key:
                return name
        elif not isinstance(record[name], dict if isinstance(kind, dict) else kind):
            return name
        elif isinstance(kind, dict) and (inner := _faulty_key(record[name], kind)):
            return f"{name}.{inner}"
    return None


def _table(content: bytes) -> pd.DataFrame:
    """A result table, in which an id such as NA or 007 stays text."""
    names = content[: content.index(b"\n")].decode().split("\t")
    table = pd.read_csv(
        io.BytesIO(content),
        sep="\t",
        dtype=dict.fromkeys(_TEXT_COLUMNS, object),
        keep_default_na=False,
        na_values={name: ["NA"] for name in names if name not in _TEXT_COLUMNS},
        float_precision="round_trip",
    )
    for name in table.columns.intersection(["neighbours", "features"]):
        table[name] = table[name].map(json.loads)
    return table
