"""An output folder: which of its files a job may replace, and writing so that no failure loses any."""

import os
import shutil
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from netmarker.errors import FolderError, InputError, listing
from netmarker.jobs import RECORDS, Job
from netmarker.storage.archive import read_archive
from netmarker.storage.migration import adopt_test_table
from netmarker.storage.record import Header, digest, parse_record, stays_inside

_STAGING = ".writing-"
_REPORT, _PANELS = "diffnet-report.json", "panel-sizes.tsv"


@dataclass(frozen=True)
class _Record:
    """A record that is in the folder, or that a killed run was about to put there."""

    path: Path
    digest: str
    header: Header

    @property
    def files(self) -> dict[str, str]:
        """The digest of each file that it stands for, its own included."""
        return {**self.header.outputs, self.path.name: self.digest}

    def made_from(self, digests: Collection[str]) -> bool:
        return any(each in digests for each in self.header.inputs.values())


@dataclass(frozen=True)
class OutputFolder:
    """A job may replace its own earlier files, and with ``force`` any others, but never its ``inputs``."""

    path: Path
    job: Job
    inputs: Collection[Path] = ()
    force: bool = False

    def check(self, names: Collection[str] | None = None) -> None:
        """Refuse to replace these files, or by default any that the job may write."""
        existing = next(path for path in (self.path, *self.path.absolute().parents) if path.exists())
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise FolderError(f"--out: {existing} is not a folder that this user can write in.")
        if names is None:
            found = (path for pattern in self.job.files for path in self.path.glob(pattern))
            names = [path.relative_to(self.path).as_posix() for path in found]
        taken = sorted({name for name in names if os.path.lexists(self.path / name)})
        for name in taken:
            if (self.path / name).is_dir() or self._is_input(name):
                kind = "a folder" if (self.path / name).is_dir() else "an input"
                raise FolderError(
                    f"--out: writing {name} there would overwrite {kind}. Choose another folder."
                )
        if self.force or not taken:
            return
        own = [record.files for record in self._records() if record.header.role in self.job.roles]
        # A classifier and a Cox model may share a folder. Each one's record has this table too.
        tables = [record.files.get(_PANELS) for record in self._records()]
        own += [{_PANELS: each} for each in tables if each]
        if foreign := [name for name in taken if not self._written_by_job(name, own)]:
            raise FolderError(
                f"--out {self.path}: this run would replace {listing(foreign)}, which it did not write there "
                "or which changed since. Choose another folder, or give --force to replace."
            )

    def write(self, files: Mapping[str, bytes]) -> list[str]:
        """Write the files, remove the job's outdated ones, and give a note on results that are now stale.

        All are written to a hidden folder first, so a full disk changes nothing. The records move last: if
        the run is killed before that, they still prove to the next run that the new files are its own.
        """
        self.check(files)
        records = [record for record in self._records() if record.path.parent == self.path]
        before = {name: self._digest(name) for record in records for name in record.files if name in files}
        changed = {old for name, old in before.items() if old and old != digest(files[name])}
        outdated = self._outdated(files, records, changed)
        prefix = f"{_STAGING}{digest(repr(self.job).encode())[:8]}-"
        staging = _stage(files, self.path, prefix)
        steps = [*((name, False) for name in outdated), *((name, True) for name in files)]
        for name, is_new in sorted(steps, key=lambda step: (step[0].endswith(".json"), step[1])):
            if is_new:
                (staging / name).replace(self.path / name)
            else:
                (self.path / name).unlink(missing_ok=True)
        for finished in self.path.glob(f"{prefix}*"):
            shutil.rmtree(finished, ignore_errors=True)
        stale = [
            record.header.executable
            for record in records
            if record.path.name not in {*files, *outdated} and record.made_from(changed)
        ]
        note = f"The results of {listing(stale)} in --out came from files that this run replaced."
        return [note] if stale else []

    def _outdated(self, files: Collection[str], records: list[_Record], changed: set[str]) -> list[str]:
        """The files that only the job's last run wrote, unless edited or listed by another record."""
        own = [record for record in records if record.header.role in self.job.roles]
        gone = [record for record in own if record.path.name in files]
        steps = {each for record in gone for each in (record.header.steps or {}).values()}
        gone += [record for record in own if record.digest in steps]
        replaced = changed | {record.digest for record in gone if record.path.name not in files}
        gone += [record for record in own if record.path.name == _REPORT and record.made_from(replaced)]
        kept = {name for record in records if record not in gone for name in record.files}
        listed = {pair for record in gone for pair in record.files.items()}
        return [
            name
            for name, written in sorted(listed)
            if name not in {*files, *kept} and self._digest(name) == written and not self._is_input(name)
        ]

    def _records(self) -> list[_Record]:
        records = []
        for folder in (self.path, *self.path.glob(f"{_STAGING}*")):
            headers = {}
            for name in RECORDS:
                with suppress(OSError, InputError):
                    content = (path := folder / f"{name}.json").read_bytes()
                    headers[name] = parse_record(content, path.name, name, Header)
                    records.append(_Record(path, digest(content), headers[name]))
            adopt_test_table(headers)
        return records

    def _written_by_job(self, name: str, own: list[dict[str, str]]) -> bool:
        if name.startswith("shard-"):
            with suppress(OSError, InputError):
                return "shard" in read_archive(self.path / name, self.job.roles[0]).record
        found = self._digest(name)
        return found is not None and any(files.get(name) == found for files in own)

    def _digest(self, name: str) -> str | None:
        path = self.path / name
        return digest(path) if stays_inside(name) and path.is_file() else None

    def _is_input(self, name: str) -> bool:
        return (self.path / name).exists() and any((self.path / name).samefile(path) for path in self.inputs)


def _stage(files: Mapping[str, bytes], folder: Path, prefix: str) -> Path:
    """Write the files into a new hidden folder, and make the folders that they will move to."""
    folder.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=prefix, dir=folder))
    try:
        for name, content in files.items():
            for parent in (staging, folder):
                (parent / name).parent.mkdir(exist_ok=True)
            (staging / name).write_bytes(content)
    except BaseException as error:
        shutil.rmtree(staging, ignore_errors=True)
        if isinstance(error, OSError):
            raise OSError(f"--out {folder}: {error.strerror}. The files there are as they were.") from None
        raise
    return staging
