"""Frozen dataclasses in .npz files: arrays and JSON, never a pickle.

The stored names are the dataclasses' field names, so renaming a stored field changes the format.
"""

import io
import json
import zlib
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints
from zipfile import BadZipFile

import numpy as np

from netmarker import __version__
from netmarker.errors import InputError
from netmarker.results.record import FORMAT, Provenance, check_record

Content = TypeVar("Content")


def pack(executable: str, provenance: Provenance, content: object, **extra: Any) -> bytes:
    """The bytes of an archive. ``extra`` adds keys to its record."""
    arrays: dict[str, Any] = {}

    def store(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := f"array_{len(arrays)}"] = np.ascontiguousarray(value)
            return name
        if is_dataclass(value):
            return {each.name: getattr(value, each.name) for each in fields(value)}
        return value.item()

    record = {
        "format": FORMAT,
        "version": __version__,
        "executable": executable,
        "settings": provenance.settings,
        "inputs": provenance.inputs,
        **extra,
        "kind": type(content).__name__,
        "content": content,
    }
    text = np.frombuffer(json.dumps(record, default=store).encode(), dtype=np.uint8)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, format=FORMAT, record=text, **arrays)
    return buffer.getvalue()


@dataclass(frozen=True, eq=False)
class Archive:
    path: Path
    record: dict[str, Any]
    arrays: dict[str, Any]

    def holds(self, kind: type) -> bool:
        return self.record.get("kind") == kind.__name__

    def content(self, kind: type[Content], what: str) -> Content:
        """What the archive holds, which must be of this kind: ``what`` names it to the user."""
        if not self.holds(kind):
            raise InputError(f"{self.path.name} comes from {self.record['executable']}, but is not {what}.")
        try:
            content: Content = self._restore(kind, self.record["content"])
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{self.path.name} is damaged: part of {what} is missing.") from None
        return content

    def _restore(self, kind: Any, value: Any) -> Any:
        origin, parts = get_origin(kind), get_args(kind)
        if value is None:
            return None
        if origin in (UnionType, Union):
            return self._restore(next(part for part in parts if part is not NoneType), value)
        if np.ndarray in (origin, kind) or get_origin(getattr(origin, "__value__", None)) is np.ndarray:
            return self.arrays[value]
        if isinstance(kind, type) and is_dataclass(kind):
            hints = get_type_hints(kind)
            return kind(**{name: self._restore(hints[name], item) for name, item in value.items()})
        if origin is dict:
            return {key: self._restore(parts[1], item) for key, item in value.items()}
        if origin in (list, tuple):
            return origin(self._restore(parts[0], item) for item in value)
        return value


def read_archive(path: Path, executable: str) -> Archive:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            arrays = dict(stored)
        record = json.loads(arrays["record"].tobytes())
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError):
        raise InputError(f"{path.name} is damaged, or is not an .npz file that {executable} wrote.") from None
    check_record(record, path, executable)
    return Archive(path, record, arrays)
