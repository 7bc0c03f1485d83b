"""Shard files, and the checks that a set of them makes up exactly one run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from netmarker import __version__
from netmarker.errors import InputError, listing
from netmarker.storage.archive import read_archive
from netmarker.storage.record import Provenance, Source, Typed


def _shard_files(given: Iterable[Source]) -> list[Source]:
    """The files that --merge names, a folder standing for the shards in it."""
    paths: list[Source] = []
    for path in given:
        found: Sequence[Source] = (
            sorted(path.glob("shard-*-of-*.npz")) if isinstance(path, Path) and path.is_dir() else [path]
        )
        if not found:
            raise InputError(f"--merge: the folder {path} holds no shard-K-of-N.npz file.")
        paths += found
    return paths


def read_shards(
    given: Iterable[Source], executable: str, provenance: Provenance, kind: type[Typed]
) -> Iterator[Typed]:
    """Check that the shards are this run's and all there once, then give their contents in order."""
    numbered = [(_checked(path, executable, provenance), path) for path in _shard_files(given)]
    totals = sorted({total for (_, total), _ in numbered})
    if len(totals) > 1:
        raise InputError(f"--merge: the shards are from runs of {listing(totals)} parts. Give one run's.")
    counts = Counter(number for (number, _), _ in numbered)
    if repeated := sorted(number for number, count in counts.items() if count > 1):
        raise InputError(f"--merge: shard {listing(repeated)} of {totals[0]} is repeated. Give each once.")
    if missing := [number for number in range(1, totals[0] + 1) if number not in counts]:
        raise InputError(
            f"--merge: shard {listing(missing)} of {totals[0]} is missing. Run it, and give all."
        )
    in_order = sorted(numbered, key=lambda each: each[0])
    return (read_archive(path, executable).content("a shard", kind) for _, path in in_order)


def _checked(path: Source, executable: str, provenance: Provenance) -> tuple[int, int]:
    record = read_archive(path, executable).record
    if "shard" not in record:
        raise InputError(f"--merge: {path.name} is not a shard.")
    if record["version"] != __version__:
        raise InputError(
            f"{path.name} is from netmarker {record['version']}, not {__version__}. Run it again."
        )
    for name in sorted({*record["inputs"], *provenance.inputs}):
        if record["inputs"].get(name) != provenance.inputs.get(name):
            option = name.replace("_", "-")
            raise InputError(
                f"{path.name} was made from another --{option} file. Merge with the same inputs."
            )
    for name, ours in provenance.settings.items():
        if (theirs := record["settings"].get(name)) != ours:
            raise InputError(
                f"{path.name} was made with other settings: {name.replace('_', '-')} was {theirs}, and is "
                f"{ours} here. Merge with the same options."
            )
    return record["shard"][0], record["shard"][1]
