"""One call of an executable: its options as settings, its inputs, and the delivery of its results."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from netmarker.errors import FolderError, InputError
from netmarker.results.job import Job
from netmarker.settings import PUBLISHED, Design, Layout, Recipe, Validation

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

    from netmarker.chains.inputs import Inputs
    from netmarker.parallel import Workers
    from netmarker.results.folder import OutputFolder
    from netmarker.results.record import Provenance, Result

Settings = TypeVar("Settings", bound="DataclassInstance")


class Invocation:
    def __init__(self, options: dict[str, Any], job: Callable[["Invocation"], Job]) -> None:
        self._options, self._job = options, job

    def __getitem__(self, name: str) -> Any:
        return self._options[name]

    def get(self, name: str) -> Any:
        """An option that this command may not have."""
        return self._options.get(name)

    @property
    def folder(self) -> "OutputFolder":
        from netmarker.results.folder import OutputFolder

        values = [
            each
            for value in self._options.values()
            for each in (value if isinstance(value, tuple) else [value])
        ]
        inputs = [value for value in values if isinstance(value, Path) and value.is_file()]
        return OutputFolder(self["out"], self._job(self), inputs, self["force"])

    def settings(self, kind: type[Settings]) -> Settings:
        """A settings dataclass, from the options that have its fields' names."""
        given = {each.name: self._options.get(each.name) for each in fields(kind)}
        chosen = {name: value for name, value in given.items() if value is not None and value is not False}
        return kind(**self._published(kind) | chosen)

    def _published(self, kind: type) -> dict[str, Any]:
        given = self.get
        if not given("as_published") or (kind is Validation and given("products")):
            return {}
        # INDEED leaves one out for its logistic model only, which l1-classify fits even with --time.
        cox = given("time") and "products" not in self._options
        folded = {"leave_one_out": False} if kind is Validation and (cox or given("folds")) else {}
        return PUBLISHED.get(kind, {}) | folded

    def at_most_one(self, *names: str) -> None:
        flags = {option.name: option.opts[0] for option in click.get_current_context().command.params}
        if len(given := [flags[name] for name in names if self[name]]) > 1:
            raise InputError(f"{' and '.join(given)} do not go together. Give one of them.")

    def workers(self) -> "Workers":
        from netmarker.cli.progress import announce, show_progress
        from netmarker.parallel import Workers
        from netmarker.resources import MB, cores

        workers = Workers(self["threads"] or cores()).within(50 * MB)
        return workers if self["quiet"] else replace(workers, progress=show_progress, announce=announce)

    @contextmanager
    def resuming(self, provenance: "Provenance") -> Iterator["Workers"]:
        """Workers that go on from an interrupted run. Its parts go when the block ends, or on bad input."""
        from netmarker.chains.checkpoints import Checkpoints

        store = Checkpoints(self["out"], provenance)
        if store.folder.exists() and not self["quiet"]:
            click.echo("Going on from the finished parts of an interrupted run.", err=True)
        try:
            yield replace(self.workers(), store=store)
        except InputError as error:
            if not isinstance(error, FolderError):
                store.clear()
            raise
        store.clear()

    def inputs(self) -> "Inputs":
        from netmarker.chains.inputs import Files, read_inputs

        if self.get("absent_as_zero"):
            raise InputError("--absent-as-zero is for a saved model's new samples, and needs --model.")
        return read_inputs(
            self.settings(Files), self.settings(Layout), self.settings(Recipe), self.settings(Design)
        )

    def apply_model(self, executable: str) -> "Result":
        """Apply the model that --model names."""
        from netmarker.chains.inputs import Files
        from netmarker.chains.saved import Application, apply_model

        study = (self.settings(Files), self.settings(Layout), self.settings(Recipe), self.settings(Design))
        given = Application(self["model"], *study, self["test_scale"], self["absent_as_zero"])
        return apply_model(given, executable, self.workers())

    def deliver(self, *results: "Result") -> None:
        """Write all the results' files, then print their notes and summaries, each once."""
        stale = self.folder.write({name: data for result in results for name, data in result.files.items()})
        if not self["quiet"]:
            notes = [f"Note: {note}" for note in chain(*(result.notes for result in results), stale)]
            for line in dict.fromkeys([*notes, *(line for result in results for line in result.summary)]):
                click.echo(line, err=True)
            click.echo(f"Results are in {self['out']}", err=True)
