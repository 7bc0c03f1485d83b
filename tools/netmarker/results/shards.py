"""Shard files, and the checks that a set of them makes up exactly one run."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from netmarker import __version__
from netmarker.errors import InputError, listing
from netmarker.results.archive import Content, pack, read_archive
from netmarker.results.record import Provenance, Result


def shard_result(executable: str, provenance: Provenance, shard: tuple[int, int], content: object) -> Result:
    name = "shard-{}-of-{}.npz".format(*shard)
    summary = f"Wrote {name}. Join all {shard[1]} with --merge and the same options."
    return Result({name: pack(executable, provenance, content, shard=shard)}, [summary])


def shard_paths(given: Iterable[Path]) -> list[Path]:
    """The files that --merge names, a folder standing for the shards in it."""
    paths = []
    for path in given:
        found = sorted(path.glob("shard-*-of-*.npz")) if path.is_dir() else [path]
        if not found:
            raise InputError(f"--merge: the folder {path} holds no shard-K-of-N.npz file.")
        paths += found
    return paths


def read_shards(
    given: Iterable[Path], executable: str, provenance: Provenance, kind: type[Content]
) -> Iterator[Content]:
    """Check that the shards are this run's and all there once, then give their contents in order."""
    numbered = [(_checked(path, executable, provenance), path) for path in shard_paths(given)]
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
    return (read_archive(path, executable).content(kind, "a shard") for _, path in sorted(numbered))


def _checked(path: Path, executable: str, provenance: Provenance) -> tuple[int, int]:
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
