"""What one executable writes: its files, and the JSON record of how they were made."""

import hashlib
import json
import math
import os
from collections.abc import Collection, Iterable, Mapping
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


def write_files(files: Mapping[str, bytes], folder: Path, inputs: Collection[Path] = ()) -> None:
    """Write every file under a temporary name, then give all their own, so that none is seen in part."""
    for name in files:
        if (folder / name).exists() and any((folder / name).samefile(path) for path in inputs):
            raise InputError(f"--out: writing {name} there would overwrite an input. Choose another folder.")
    partial = {
        folder / name: (folder / name).with_name(f".{Path(name).name}.{os.getpid()}") for name in files
    }
    try:
        for path, content in zip(partial.values(), files.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        for target, path in partial.items():
            path.replace(target)
    finally:
        for path in partial.values():
            path.unlink(missing_ok=True)


def outdated_figures(files: Collection[str], folder: Path) -> list[Path]:
    """An earlier report's figures that a new one does not replace, and that nobody has changed since."""
    if "diffnet-report.json" not in files:
        return []
    try:
        earlier = read_record(folder / "diffnet-report.json")["outputs"]
    except (FileNotFoundError, InputError):
        return []
    present = {f"figures/{path.name}": path for path in folder.glob("figures/*.*")}
    return [path for name, path in present.items() if name not in files and earlier.get(name) == digest(path)]
