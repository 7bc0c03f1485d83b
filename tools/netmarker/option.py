"""What an option is. Its command-line flag, its keyword and its workflow fields are all made from this."""

import math
import re
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import click

from netmarker.errors import InputError
from netmarker.keywords import CHOICES, keyword


class Text(click.types.StringParamType):
    def __init__(self, placeholder: str) -> None:
        self.name = placeholder


class OneOf(click.Choice[str]):
    def __init__(self, choices: str) -> None:
        super().__init__(choices.split())
        CHOICES.update(self.choices)


class Number(click.FloatRange):
    """A range that refuses nan and inf too."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


class CommaList(click.ParamType[tuple[Any, ...]]):
    """Values between commas, or in a list."""

    def __init__(self, item: click.ParamType[Any] = click.STRING, placeholder: str = "A,B") -> None:
        self.item, self.name = item, placeholder

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        items = [item.strip() for item in value.split(",")] if isinstance(value, str) else value
        return tuple(self.item.convert(str(item), param, ctx) for item in items if item != "")


class FeatureCount(click.ParamType[str]):
    name = "auto|all|N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not re.fullmatch(r"auto|all|[2-9]|[1-9]\d+", str(value)):
            self.fail(f"'{value}' is not auto, all or a whole number from 2 up.", param, ctx)
        return str(value)


class ShardNumber(click.ParamType[tuple[int, int]]):
    name = "K/N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        match = re.fullmatch(r"(\d+)/(\d+)", value)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            self.fail(f"'{value}' is not K/N with K from 1 to N, such as 2/8.", param, ctx)
        return int(match[1]), int(match[2])


@dataclass(frozen=True)
class Option:
    """``published`` is the paper's own choice, where it differs from the default.

    ``made_as`` names the files of a result that can stand in for this input in Python.
    """

    default: Any
    help: str
    kind: click.ParamType[Any] = click.BOOL
    published: Any = None
    made_as: str = ""
    section: str = ""
    name: str = ""
    renamed: str = ""
    required: bool = False
    multiple: bool = False

    @property
    def flag(self) -> str:
        return "--" + (self.renamed or self.name).replace("_", "-")

    @property
    def keyword(self) -> str:
        return keyword(self.flag)

    @property
    def is_path(self) -> bool:
        return isinstance(self.kind, click.Path)

    def checked(self, value: Any) -> Any:
        """A value from Python as the command line would give it."""
        if self.multiple and isinstance(self.kind, Text):
            several = isinstance(value, list | tuple | set)
            texts = tuple(
                dict.fromkeys(map(replace(self, multiple=False).checked, value if several else [value]))
            )
            # An option that is mostly given once keeps a lone value as it is.
            return texts if len(texts) > 1 or self.default == () else next(iter(texts), None)
        is_scalar = getattr(value, "ndim", None) == 0
        listed = isinstance(self.kind, CommaList) and hasattr(value, "__iter__") and not is_scalar
        if isinstance(self.kind, Text) and not isinstance(value, str):
            # A level is spelt as the cells of a frame are.
            value = {"True": "TRUE", "False": "FALSE"}.get(str(value), str(value).removesuffix(".0"))
        try:
            return self.kind.convert(value if listed else str(value), None, None)
        except click.BadParameter as error:
            raise InputError(f"{self.keyword}: {error.message}") from None


def setting(default: Any, help: str, kind: click.ParamType[Any] = click.BOOL, **details: Any) -> Any:
    """A field of a `Settings` class."""
    return field(default=default, metadata={"option": Option(default, help, kind, **details)})


class Settings:
    """A frozen dataclass whose fields are options, and which refuses what they would."""

    section: ClassVar[str] = ""

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        declared = {each.name: each.metadata["option"] for each in fields(cls)}  # type: ignore[arg-type]
        return {
            name: replace(option, name=name, section=option.section or cls.section)
            for name, option in declared.items()
        }

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            if (value := getattr(self, name)) is not None or option.default is not None:
                object.__setattr__(self, name, option.checked(value))


class File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if any(Path(value, name).exists() for name in ZARR_FILES):
            self.fail(f"{Path(value).name} {ZARR_ADVICE}", param, ctx)
        return super().convert(within_10x(Path(value)) if Path(value).is_dir() else value, param, ctx)


def within_10x(path: Path) -> Path:
    """The matrix file of a 10x folder. Any other path stays as it is."""
    found = list(path.glob("*matrix.mtx*"))
    return found[0] if len(found) == 1 else path


ZARR_FILES = (".zgroup", "zarr.json")
ZARR_ADVICE = (
    "is a zarr store, which netmarker does not read. Convert it in Python, with "
    'anndata.read_zarr(STORE).write_h5ad("study.h5ad"), and give that file.'
)
FILE = File(exists=True, dir_okay=False, path_type=Path)
