"""Frozen dataclasses in .npz files: arrays and JSON, never a pickle.

The stored names are those of the outer class and of all fields, so renaming one changes the format.
"""

import io
import json
import zlib
from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile

import msgspec
import numpy as np

from netmarker import __version__
from netmarker.errors import InputError
from netmarker.storage.record import FORMAT, Provenance, Source, Typed, check_record


def pack(executable: str, provenance: Provenance, content: object, **extra: Any) -> bytes:
    """The bytes of an archive. ``extra`` adds keys to its record."""
    arrays: dict[str, Any] = {}

    def store(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value.item()
        arrays[name := f"array_{len(arrays)}"] = np.ascontiguousarray(value)
        return name

    record = {
        "format": FORMAT,
        "version": __version__,
        "executable": executable,
        "settings": provenance.settings,
        "inputs": provenance.inputs,
        **extra,
        "kind": type(content).__name__,
        "content": msgspec.to_builtins(content, enc_hook=store),
    }
    text, buffer = np.frombuffer(json.dumps(record).encode(), dtype=np.uint8), io.BytesIO()
    np.savez_compressed(buffer, format=FORMAT, record=text, **arrays)
    return buffer.getvalue()


@dataclass(frozen=True, eq=False)
class Archive:
    name: str
    record: dict[str, Any]
    arrays: dict[str, Any]

    def content(self, what: str, *kinds: type[Typed]) -> Typed:
        """What the archive holds, which must be of one of these kinds. ``what`` names it to the user."""
        kind = next((kind for kind in kinds if kind.__name__ == self.record.get("kind")), None)
        if kind is None:
            raise InputError(f"{self.name} comes from {self.record['executable']}, but is not {what}.")
        try:
            content = msgspec.convert(self.record["content"], kind, dec_hook=lambda _, key: self.arrays[key])
        except (KeyError, msgspec.ValidationError):
            raise InputError(f"{self.name} is damaged: part of {what} is missing.") from None
        # To pass over a field that a later version added could change a prediction.
        if _has_more(self.record["content"], content):
            raise InputError(
                f"{self.name} is from netmarker {self.record['version']}, and needs that version."
            )
        return content


def _has_more(stored: Any, restored: Any) -> bool:
    if not isinstance(stored, dict) or isinstance(restored, dict):
        return False
    return any(not hasattr(restored, key) or _has_more(stored[key], getattr(restored, key)) for key in stored)


def read_archive(source: Source, executable: str) -> Archive:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(source.read_bytes()), allow_pickle=False) as stored:
            arrays = dict(stored)
        record = json.loads(arrays["record"].tobytes())
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError):
        raise InputError(
            f"{source.name} is damaged, or is not an .npz file that {executable} wrote."
        ) from None
    check_record(record, source.name, executable)
    return Archive(source.name, record, arrays)
