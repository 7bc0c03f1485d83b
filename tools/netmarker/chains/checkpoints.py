"""The finished parts of a long run, kept in its output folder until it is whole."""

import json
import shutil
import time
from contextlib import suppress
from pathlib import Path

from netmarker import __version__
from netmarker.errors import InputError
from netmarker.parallel import State
from netmarker.storage.archive import pack, read_archive
from netmarker.storage.record import Provenance, digest

SECONDS_BETWEEN_SAVES = 2.0
MAX_SAVING_SHARE = 0.02
_OWNER = "an unfinished run"


class Checkpoints:
    """A store for one run. Its folder is named by the inputs, settings and version, so no other uses it."""

    def __init__(self, out: Path, provenance: Provenance) -> None:
        key = json.dumps([__version__, provenance.settings, provenance.inputs], sort_keys=True)
        self.folder = out / f".unfinished-{digest(key.encode())[:16]}"
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES

    def _name(self, label: str) -> str:
        return f"{digest(label.encode())[:16]}.npz"

    def load(self, label: str, kind: type[State]) -> tuple[int, State] | None:
        # What is absent, or was damaged by a power cut, is simply done again.
        with suppress(FileNotFoundError, InputError):
            archive = read_archive(self.folder / self._name(label), _OWNER)
            return archive.record["done"], archive.content("a checkpoint", kind)
        return None

    def save(self, label: str, done: int, state: object, *, finished: bool) -> None:
        start = time.monotonic()
        if start >= self._due or (finished and self.folder.exists()):
            self.folder.mkdir(parents=True, exist_ok=True)
            partial = self.folder / "partial"
            partial.write_bytes(pack(_OWNER, Provenance(), state, done=done))
            partial.replace(self.folder / self._name(label))
            self._due = start + max(SECONDS_BETWEEN_SAVES, (time.monotonic() - start) / MAX_SAVING_SHARE)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
