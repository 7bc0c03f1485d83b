"""The JSON record of a result: what every record has, and the digests that tie it to its files."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from netmarker.errors import InputError
from netmarker.storage.migration import upgraded

FORMAT = 1
Typed = TypeVar("Typed")


@dataclass(frozen=True)
class InMemory:
    """What stands in for a file in Python: a table, or one file of a result."""

    name: str
    content: bytes = field(repr=False)

    def read_bytes(self) -> bytes:
        return self.content


Source = Path | InMemory


def digest(content: bytes | Source) -> str:
    if not isinstance(content, Path):
        return hashlib.sha256(content if isinstance(content, bytes) else content.content).hexdigest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stays_inside(name: str) -> bool:
    """Whether a file that a record lists is in that record's folder. No other is read or removed."""
    return Path(name).parent in (Path(), Path("figures"))


def as_json(value: Any) -> bytes:
    """NumPy's values become plain ones, and a number that is not finite becomes null."""
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist())


def plain(value: Any) -> Any:
    return msgspec.json.decode(as_json(value))


@dataclass(frozen=True)
class Provenance:
    """The settings and the inputs' digests behind a result, and notes on the study for its reader.

    ``patients`` has digests that tell whether two studies share samples.
    """

    settings: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    patients: str = ""

    def using(self, *settings: Any, **inputs: bytes | Source | None) -> "Provenance":
        """With more settings, each a dataclass or a dict, and more inputs."""
        merged = {name: value for each in (self.settings, *plain(settings)) for name, value in each.items()}
        digests = {name: digest(content) for name, content in inputs.items() if content is not None}
        return replace(self, settings=merged, inputs=self.inputs | digests)

    def noting(self, notes: Iterable[str]) -> "Provenance":
        return replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes])))


class Header(msgspec.Struct):
    """The keys that every record has. A chain's has the digests of its ``steps``' records too."""

    version: str
    executable: str
    role: str
    notes: tuple[str, ...]
    settings: dict[str, Any]
    inputs: dict[str, str]
    outputs: dict[str, str]
    steps: dict[str, str] | None = None
    patients: str = ""


def parse_record(content: bytes, place: str, executable: str, kind: type[Typed]) -> Typed:
    """The keys that ``kind`` declares, from a record that this executable wrote in any version."""
    try:
        record = msgspec.json.decode(content)
        check_record(record, place, executable)
        return msgspec.convert(upgraded(record), kind)
    except msgspec.DecodeError as error:
        raise InputError(f"{place} is damaged: {error}. Run that step again.") from None


def check_record(record: Any, place: str, executable: str) -> None:
    if not isinstance(record, dict) or not {"format", "executable", "settings", "inputs"} <= set(record):
        raise InputError(f"{place} was not written by {executable}.")
    if record["format"] != FORMAT:
        raise InputError(f"{place} has format {record['format']}, which needs a newer netmarker.")
    if record["executable"] != executable:
        raise InputError(f"{place} was written by {record['executable']}; this needs that of {executable}.")
