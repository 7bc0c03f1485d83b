"""What one executable writes: its files, and the JSON record of how they were made."""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from netmarker import __version__
from netmarker.errors import InputError

FORMAT = 1


def digest(content: bytes | Path) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def plain(value: Any) -> Any:
    """A value in JSON's own types, with null for a number that is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@dataclass(frozen=True)
class Provenance:
    """The settings and the inputs' digests behind a result, and notes on the study for its reader."""

    settings: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def using(self, *settings: Any, **inputs: bytes | Path | None) -> "Provenance":
        """With more settings, each a dataclass or a dict, and more inputs."""
        merged = dict(self.settings)
        for each in settings:
            merged |= plain(each if isinstance(each, dict) else asdict(each))
        digests = {name: digest(content) for name, content in inputs.items() if content is not None}
        return Provenance(merged, self.inputs | digests, self.notes)

    def noting(self, notes: Iterable[str]) -> "Provenance":
        return replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes])))


@dataclass(frozen=True, eq=False)
class Result:
    """Files by name, the sentences that sum them up, and the notes that qualify them."""

    files: dict[str, bytes]
    summary: list[str]
    notes: tuple[str, ...] = ()


def recorded(
    executable: str,
    provenance: Provenance,
    figures: Mapping[str, Any],
    files: dict[str, bytes],
    summary: list[str],
) -> Result:
    """The files together with ``<executable>.json``, which holds a digest of each."""
    record = {
        "format": FORMAT,
        "version": __version__,
        "executable": executable,
        "summary": summary,
        "notes": provenance.notes,
        "settings": provenance.settings,
        "inputs": provenance.inputs,
        "outputs": {name: digest(content) for name, content in files.items()},
        **figures,
    }
    text = json.dumps(plain(record), indent=1, ensure_ascii=False, allow_nan=False) + "\n"
    return Result({**files, f"{executable}.json": text.encode()}, summary, provenance.notes)


def read_record(path: Path, executable: str | None = None) -> dict[str, Any]:
    """The record that an executable wrote; any executable's, if none is named."""
    try:
        record = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path.name} is damaged, or is not JSON: {error}.") from None
    check_record(record, path, executable)
    if not all(isinstance(record.get(key), dict) for key in ("settings", "inputs", "outputs")):
        raise InputError(f"{path.name} is damaged: it does not list its settings, inputs and outputs.")
    return dict(record)


def check_record(record: Any, path: Path, executable: str | None) -> None:
    if not isinstance(record, dict) or not {"format", "executable", "settings", "inputs"} <= set(record):
        raise InputError(f"{path.name} was not written by {executable or 'netmarker'}.")
    if record["format"] != FORMAT:
        raise InputError(f"{path.name} has format {record['format']}, which needs a newer netmarker.")
    if executable not in (None, record["executable"]):
        raise InputError(
            f"{path.name} was written by {record['executable']}; this needs that of {executable}."
        )


def role(record: Mapping[str, Any]) -> str:
    """The executable, or the kind of model or repeat where one executable makes several."""
    executable: str = record["executable"]
    if executable in ("cv", "y-randomise"):
        # Only JDINAC's chain scores accuracy.
        return f"jdinac-{executable}" if "accuracy" in record.get("observed", record) else executable
    if executable not in ("l1-classify", "survival-eval"):
        return executable
    kinds = {"jdinac": "jdinac-model", "products": "products-model"}
    kind = kinds.get(
        record.get("model", ""), "cox-model" if executable == "survival-eval" else "logistic-model"
    )
    return f"saved-{kind}" if "model" in record["inputs"] else kind


def chain_record(name: str, provenance: Provenance, steps: list[Result], files: dict[str, bytes]) -> Result:
    """The record of a whole chain, which names its steps' records, and holds its own files."""
    records = {
        file: digest(data) for step in steps for file, data in step.files.items() if file.endswith(".json")
    }
    return recorded(name, provenance, {"steps": records}, files, [])
