"""One call of a command, from the command line or from Python: its options, its inputs and its results."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from netmarker.combinations import COMBINATIONS
from netmarker.commands import Command
from netmarker.errors import InputError
from netmarker.jobs import job_of
from netmarker.parallel import Workers
from netmarker.progress import announce, show_progress
from netmarker.resources import MB, cores
from netmarker.settings import Design, Layout, Recipe, Validation
from netmarker.steps.inputs import Inputs, ModelData, read_inputs
from netmarker.steps.result import Kind, Result
from netmarker.storage.folder import OutputFolder
from netmarker.study.sources import StudySource
from netmarker.validation.outcomes import outcome_kind


class Call:
    """``given`` has the options that the user gave, already checked one by one."""

    def __init__(self, command: Command, given: Mapping[str, Any], *, prints_summary: bool = False) -> None:
        self.command, self.prints_summary = command, prints_summary
        self.given = {name: v for name, v in given.items() if v is not None and v is not False}
        for name, value in self.given.items():
            if command.options[name].multiple and not command.options[name].is_path:
                self.given[name] = command.options[name].checked(value)
        self.results: list[Result] = []
        self.study: Inputs | None = None
        self.parts: dict[str, Call] = {}
        # What differs from its default, with True for a file or a study.
        self._changed = {
            name: value if isinstance(value, str | int | float | tuple) else True
            for name, value in self.given.items()
            if not isinstance(value, str | int | float | tuple) or value != command.options[name].default
        }
        for combination in COMBINATIONS:
            if combination.is_broken(self._changed, command.options):
                raise InputError(combination.message)

    def __getitem__(self, name: str) -> Any:
        return self.given.get(name)

    def settings(self, kind: type[Kind]) -> Kind:
        """The given options of a settings class, over its defaults or with --as-published the paper's."""
        options, published = kind.options(), {}
        if self["as_published"] and not (kind is Validation and self["products"]):
            published = {name: each.published for name, each in options.items() if each.published is not None}
        # INDEED leaves one out for its logistic model only, which l1-classify fits even with --time.
        if self["folds"] or (self["time"] and self.command.name != "l1-classify"):
            published.pop("leave_one_out", None)
        return kind(**published | {name: self[name] for name in options if name in self.given})

    def part(self, name: str, options: Mapping[str, Any]) -> "Call":
        """The call for one of several analyses, with other options and a folder of its own."""
        given = self.given | dict(options) | {"out": self["out"] and self["out"] / name}
        return Call(self.command, given, prints_summary=self.prints_summary)

    def source(self, prefix: str = "") -> StudySource:
        return StudySource(self[f"{prefix}matrix"], self[f"{prefix}samples"], self.settings(Layout))

    @property
    def inputs(self) -> Inputs:
        """The study that the options name. Plainly unlogged values are refused."""
        if self.study is None:
            sources, recipe = (self.source(), self.source("test_")), self.settings(Recipe)
            self.study = read_inputs(sources, self["features"], recipe, self.settings(Design))
        return self.study

    @cached_property
    def cohorts(self) -> ModelData | None:
        """The study and its test cohort, if there is one with outcomes."""
        if self.inputs.test is None:
            return None
        data = self.inputs.for_model(outcome_kind(self.inputs.design), self["test_scale"])
        return data if data.has_test_outcomes else None

    @cached_property
    def workers(self) -> Workers:
        workers = Workers(self["threads"] or cores()).within(50 * MB)
        return workers if self["quiet"] else replace(workers, progress=show_progress, announce=announce)

    def folder_at(self, path: Path, force: bool) -> OutputFolder:
        values = [
            each for value in self.given.values() for each in (value if isinstance(value, tuple) else [value])
        ]
        inputs = [value for value in values if isinstance(value, Path) and value.is_file()]
        return OutputFolder(path, job_of(self.command.name, self._changed), inputs, force)

    def check_folder(self) -> None:
        if self["out"]:
            self.folder_at(self["out"], self["force"]).check()

    def execute(self) -> None:
        self.check_folder()
        import_module(self.command.module).run(self)

    def deliver(self, *results: Result) -> None:
        """Keep the results. With --out, write their files, and print their notes and summaries, each once."""
        self.results += results
        if not self["out"]:
            return
        files = {name: data for result in results for name, data in result.files.items()}
        stale = self.folder_at(self["out"], self["force"]).write(files)
        if self.prints_summary and not self["quiet"]:
            notes = [note for result in results for note in result.provenance.notes] + stale
            lines = [f"Note: {note}" for note in notes] + [
                line for each in results for line in each.summary()
            ]
            print(*dict.fromkeys(lines), f"Results are in {self['out']}", sep="\n", file=sys.stderr)
