"""Open a user's file, tell its kind by content, and hold the limits on its size."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Literal
from zipfile import BadZipFile, ZipFile

from xopen import xopen

from netmarker.errors import InputError
from netmarker.option import ZARR_ADVICE, ZARR_FILES

MAX_CELLS = 1_000_000_000
MAX_SMALL_CELLS = 50_000_000
MAX_UNPACKED_BYTES = 25_000_000_000
# Workbooks and JSON are parsed whole, at many times their size in memory.
MAX_PARSED_BYTES = 2_000_000_000

Kind = Literal["hdf5", "workbook", "json", "text", "parquet", "qza", "mtx"]


def _zipped_names(path: Path) -> set[str]:
    with suppress(OSError, BadZipFile):
        if path.is_file():
            with ZipFile(path) as archive:
                return {Path(name).name for name in archive.namelist()}
    return set()


@contextmanager
def opened(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file's decompressed bytes, and the file beneath them, whose position shows the progress."""
    if not path.is_file():
        cause = "is not a regular file. Save the table to a file" if path.exists() else "does not exist"
        raise InputError(f"{path.name} {cause}.")
    try:
        # Opened by descriptor, the file has no name, so xopen goes by its content alone.
        with os.fdopen(os.open(path, os.O_RDONLY), "rb") as stored, xopen(stored, "rb", threads=0) as stream:
            yield stream, stored
    except PermissionError as error:
        raise InputError(f"{path.name} cannot be read: permission denied.") from error


@contextmanager
def damage_reported(name: str, kind: str) -> Iterator[None]:
    """Report any error of a reading library as a damaged file. Each library has its own error types."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except UnicodeError as error:
        raise InputError(
            f"{name} cannot be read as {kind}: it mixes encodings or is cut short. Save it again as UTF-8."
        ) from error
    except Exception as error:
        raise InputError(
            f"{name} cannot be read as {kind}. It may be damaged or cut short: copy or save it again."
        ) from error


def first_bytes(path: Path, count: int) -> bytes:
    """The start of the file, decompressed."""
    with damage_reported(path.name, "a compressed file"), opened(path) as (stream, _):
        return stream.read(count)


def kind_of(path: Path) -> Kind:
    """What a file holds. Its name plays no part, since Galaxy calls every file ``.dat``."""
    inside = _zipped_names(path)
    if any(name in inside or (path / name).exists() for name in ZARR_FILES):
        raise InputError(f"{path.name} {ZARR_ADVICE}")
    if {"feature-table.biom", "metadata.yaml"} <= inside:
        return "qza"
    start = first_bytes(path, 512)
    if start.startswith((b"PAR1\x15", b"%%MatrixMarket")):
        return "parquet" if start.startswith(b"PAR1") else "mtx"
    if start.startswith(b"\x89HDF\r\n\x1a\n"):
        return "hdf5"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if b"".join(start.removeprefix(b"\xef\xbb\xbf").split()).startswith(b'{"'):
        return "json"
    return "text"


def seekable(path: Path, limit: int) -> IO[bytes]:
    """The file for random access: itself, or a decompressed temporary copy of at most ``limit`` bytes."""
    with damage_reported(path.name, "a compressed file"), opened(path) as (stream, stored):
        if stream is stored:
            return path.open("rb")
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        while chunk := stream.read(1 << 22):
            copy.write(chunk)
            check_size(path.name, projected(copy.tell(), stored.tell() / path.stat().st_size), limit)
    copy.seek(0)
    return copy


def projected(so_far: int, share: float) -> float:
    """A low estimate for the whole file from the share that was read, so that a refusal comes early."""
    return max(so_far, so_far / share / 1.25)


def check_size(name: str, size: float, limit: int) -> None:
    """Refuse a file that unpacks to more than ``limit`` bytes."""
    if size > limit:
        raise InputError(
            f"{name} holds more than {limit / 1e9:g} GB once unpacked, the limit for its format. Save it as "
            "a sparse h5ad file, which is read from disk, and choose features with --top-variable."
        )


def check_cells(name: str, cells: float) -> None:
    """Refuse a table too large to hold dense."""
    if cells > MAX_CELLS:
        raise InputError(
            f"{name} has more than {MAX_CELLS:,} cells, the limit for a table held in memory. Save it as "
            "an h5ad file, which is read from disk, and choose features with --top-variable."
        )
