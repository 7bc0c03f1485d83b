"""What every step's result is: typed keys, tables, and the sentences that sum them up."""

from collections.abc import Callable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, Self, TypeAlias, TypeVar

import msgspec
import pandas as pd

from netmarker import __version__
from netmarker.jobs import shard_file
from netmarker.option import Settings
from netmarker.storage.archive import pack
from netmarker.storage.record import FORMAT, Provenance, as_json, digest, plain
from netmarker.storage.tables import read_result_table, tsv
from netmarker.study.design import Contrast, FollowUp

Content: TypeAlias = pd.DataFrame | bytes | Callable[[], pd.DataFrame | bytes]
"""What a file holds. A function is called only if the file is wanted, which it is not inside a fold."""
Kind = TypeVar("Kind", bound=Settings)


class TableFile:
    """A result's attribute for a table that the report shows. It is None where the result lacks the file."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, result: "Result | None", owner: type) -> Any:
        return self if result is None else result.frame(self.name)


class _Attached:
    """The parts of a result that are not its own keys. ``place`` names its record in messages.

    ``labels`` stand in for the features' ids in its summary.
    """

    # A struct manages its own __dict__, and must not inherit one.
    __slots__ = ()
    provenance: Provenance
    content: dict[str, Content]
    role: str
    place: str
    version: str = __version__
    labels: Mapping[str, str] = MappingProxyType({})


class Result(_Attached, msgspec.Struct, dict=True, eq=False, omit_defaults=True):
    """A subclass declares the keys of its record as fields. One that is None by default may be absent.

    ``roles`` are for an executable with several kinds of result. ``method`` is the paper that it is from.
    A record that lacks one of the ``vital_settings`` is damaged, since no default can stand in for them.
    One that ``names_patients`` keeps their digests, so that it can be joined with another cohort's.
    """

    executable: ClassVar[str]
    roles: ClassVar[tuple[str, ...]] = ()
    method: ClassVar[str] = ""
    vital_settings: ClassVar[tuple[str, ...]] = ()
    in_report: ClassVar[bool] = True
    names_patients: ClassVar[bool] = False

    def summary(self) -> list[str]:
        return []

    def derived_keys(self) -> dict[str, Any]:
        """More keys for the record's readers, which follow from the fields."""
        return {}

    def recorded(self, provenance: Provenance, content: Mapping[str, Content], role: str = "") -> Self:
        """With its provenance and files, and with its keys exactly as they will be read back."""
        result = msgspec.json.decode(as_json(self), type=type(self))
        result.provenance, result.content = provenance, dict(content)
        result.role, result.place = role or self.executable, f"{self.executable}.json"
        return result

    def __reduce__(self) -> Any:
        """A struct would pickle only its fields."""
        self.content = {name: self._made(name) for name in self.content}
        return *super().__reduce__()[:2], vars(self)

    def __repr__(self) -> str:
        return f"<{self.executable}: {' '.join(self.summary())}>"

    @property
    def settings(self) -> dict[str, Any]:
        return self.provenance.settings

    @property
    def inputs(self) -> dict[str, str]:
        return self.provenance.inputs

    @property
    def size(self) -> "StudySize | None":
        return getattr(self, "study", None)

    @classmethod
    def shown(cls) -> list[str]:
        """The tables that the report needs."""
        return [
            each.name for base in cls.__mro__ for each in vars(base).values() if isinstance(each, TableFile)
        ]

    def used(self, kind: type[Kind]) -> Kind:
        """The settings of this kind that it was made with."""
        return kind(**{name: self.settings[name] for name in kind.options() if name in self.settings})

    @cached_property
    def frames(self) -> dict[str, pd.DataFrame]:
        return {}

    def _made(self, name: str) -> pd.DataFrame | bytes:
        if callable(content := self.content[name]):
            self.content[name] = content = content()
        return content

    def frame(self, name: str) -> pd.DataFrame:
        if name in self.content and name not in self.frames:
            made = self._made(name)
            self.frames[name] = (
                read_result_table(made) if isinstance(made, bytes) else made.reset_index(drop=True)
            )
        return self.frames.get(name)

    def file(self, name: str) -> bytes:
        if not isinstance(made := self._made(name), bytes):
            self.content[name] = made = tsv(self.frame(name))
        return made

    @cached_property
    def outputs(self) -> dict[str, str]:
        return {name: digest(self.file(name)) for name in self.content}

    @cached_property
    def record(self) -> bytes:
        header = {
            "format": FORMAT,
            "version": self.version,
            "executable": self.executable,
            "role": self.role,
            "summary": self.summary(),
            "notes": self.provenance.notes,
            "settings": self.settings,
            "inputs": self.inputs,
            "outputs": self.outputs,
        }
        patients = {"patients": self.provenance.patients} if self.names_patients else {}
        return (
            msgspec.json.format(as_json(header | self.derived_keys() | plain(self) | patients), indent=1)
            + b"\n"
        )

    @cached_property
    def digest(self) -> str:
        return digest(self.record)

    @property
    def files(self) -> dict[str, bytes]:
        return {**{name: self.file(name) for name in self.content}, f"{self.executable}.json": self.record}


class ShardResult(Result):
    """One part of a run. It has no record of its own."""

    executable, in_report = "shard", False
    shard: tuple[int, int]

    @classmethod
    def of(cls, executable: str, provenance: Provenance, shard: tuple[int, int], part: object) -> Self:
        content = {shard_file(*shard): pack(executable, provenance, part, shard=shard)}
        return cls(shard).recorded(Provenance(), content, executable)

    def summary(self) -> list[str]:
        return [
            f"Wrote {next(iter(self.content))}. Join all {self.shard[1]} with --merge and the same options."
        ]

    @property
    def files(self) -> dict[str, bytes]:
        return {name: self.file(name) for name in self.content}


class StudySize(msgspec.Struct, omit_defaults=True):
    """The samples that a step used: the size of each group, the case group first, or the events."""

    samples: int
    subjects: int
    groups: dict[str, int] | None = None
    events: int | None = None

    @classmethod
    def of(cls, cohort: Contrast | FollowUp) -> Self:
        sizes = (cohort.sizes, None) if isinstance(cohort, Contrast) else (None, cohort.event.sum())
        return cls(len(cohort.subjects), cohort.subjects.max() + 1, *sizes)

    def __str__(self) -> str:
        counts = self.groups or {"events": self.events or 0}
        sizes = ", ".join(f"{count:,} {name}" for name, count in counts.items())
        subjects = f", from {self.subjects:,} subjects" if self.subjects < self.samples else ""
        return f"{self.samples:,} ({sizes}){subjects}"

    @property
    def sentence(self) -> str:
        return f"Samples used: {self}."
