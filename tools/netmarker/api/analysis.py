"""What every function of the API returns: the results of one or more steps."""

import fnmatch
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netmarker.api.annotation import annotate
from netmarker.api.options import call_of
from netmarker.commands import COMMANDS
from netmarker.errors import InputError, counted, listing
from netmarker.jobs import Job
from netmarker.keywords import with_keywords
from netmarker.settings import OPTIONS
from netmarker.steps.call import Call
from netmarker.steps.diffnet_report import reporter_for
from netmarker.steps.result import Result
from netmarker.storage.folder import OutputFolder

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDER = ("rewire-scan", "set-diffnet")


def _each_once(sentences: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(with_keywords(line) for lines in sentences for line in lines))


class Analysis:
    """Each table is an attribute with its file's name, such as ``edges``, ``ranking`` or ``predictions``.

    So is each field of a step's result, such as ``global_p`` or ``test``. Where steps share a field, the
    later step has it, unless that is the scan or the set test. ``analysis["de-test"]`` is a step's own
    result.
    """

    def __init__(self, steps: tuple[Result, ...], call: Call | None = None) -> None:
        self.steps, self._call = steps, call

    def __iter__(self) -> Iterator[str]:
        return (step.executable for step in self.steps)

    def __getitem__(self, executable: str) -> Result:
        if executable not in self:
            raise KeyError(f"No step '{executable}'. This result has {listing(self, 20)}.")
        return self.steps[list(self).index(executable)]

    @property
    def _tables(self) -> dict[str, tuple[Result, str]]:
        files = [(step, name) for step in self.steps for name in step.content if name.endswith(".tsv")]
        return {name.removesuffix(".tsv").replace("-", "_"): (step, name) for step, name in files}

    @property
    def _main_keys(self) -> set[str]:
        return {name for step in self.steps if step.role not in _WIDER for name in step.__struct_fields__}

    @property
    def _keys(self) -> dict[str, Result]:
        return {
            name: step
            for step in self.steps
            for name in (*step.__struct_fields__, "edges", "selected")
            if hasattr(type(step), name) and not (step.role in _WIDER and name in self._main_keys)
        }

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "steps":
            raise AttributeError(name)
        if name in self._tables:
            step, file = self._tables[name]
            # JDINAC's edges are those of its network, and not all the pairs that it tested.
            if not (name == "edges" and self._keys[name] is not step):
                return step.frame(file).copy()
        if name in self._keys:
            return getattr(self._keys[name], name)
        raise AttributeError(f"This result has no '{name}'. Its tables are {listing(self._tables, 20)}.")

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._tables, *self._keys})

    @property
    def summary(self) -> list[str]:
        return _each_once(step.summary() for step in self.steps)

    @property
    def notes(self) -> list[str]:
        """What was left out, filled in or found doubtful."""
        return _each_once(step.provenance.notes for step in self.steps)

    def _lines(self) -> list[str]:
        notes = [f"Note: {note}" for note in self.notes]
        more = [f"{len(notes) - 3} more notes are in .notes."] if len(notes) > 4 else notes[3:]
        summary = [line for line in self.summary if not line.startswith("Alarm: ")]
        if count := len(self.summary) - len(summary):
            summary.insert(1, f"The study raised {counted(count, 'alarm')}: see .alarms.")
        tables = sorted(self._tables, key=lambda name: self._tables[name][0].role == "study-qc")
        named = ", ".join(tables[:10]) + (f" and {len(tables) - 10} more" if tables[10:] else "")
        return [*summary, *notes[:3], *more, f"Tables: {named or 'none'}."]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        return "<ul>{}</ul>".format("".join(f"<li>{escape(line)}</li>" for line in self._lines()))

    def _report_call(self, options: dict[str, Any]) -> Call:
        """The labels are the analysis's own, unless others are given."""
        call = call_of(COMMANDS["diffnet-report"], {"results": self, **options})
        if own := self._call:
            call.study = own.study
            if not (call["annotations"] or call["label"]):
                call.given |= {"annotations": own["annotations"], "label": own["label"]}
            if "no_values" not in options:
                call.given["no_values"] = own["no_values"]
        return call

    def plot(self, name: str | None = None, **options: Any) -> "Figure":
        """A figure of the report, by default the main one. ``options`` are those of `diffnet_report`.

        The end of a name will do, such as ``roc`` for ``logistic-model-roc``.
        """
        from netmarker.report.figures.canvas import drawn, text_figure

        parts = reporter_for(self._report_call(options), self.steps).draft(self.steps).ordered_parts
        parts.sort(key=lambda part: part.section == "quality")
        plots = {plot.name: plot for part in parts for plot in part.plots}
        for pattern in (name, f"*-{name}") if name else ["*"]:
            if matching := fnmatch.filter(plots, pattern):
                return drawn(plots[matching[0]])[0]
        notes = " ".join(note for part in parts for note in part.notes)
        # An empty network is a finding, and must not stop a notebook.
        if name == "network" and any(part.section in ("network", "pairs") and part.notes for part in parts):
            return text_figure(notes)
        raise InputError(f"No such figure. This result has {listing(plots, 30) or 'none'}. {notes}".strip())

    def save(self, out: str | Path, *, force: bool = False) -> None:
        """Write the files that the command would. Only ``force`` replaces files that it did not write."""
        path, roles = OPTIONS["out"].checked(Path(out)), Job(tuple(step.role for step in self.steps))
        folder = self._call.folder_at(path, force) if self._call else OutputFolder(path, roles, (), force)
        folder.write({name: data for step in self.steps for name, data in step.files.items()})

    def report(self, out: str | Path, **options: Any) -> Path:
        """Write the page, the PDF, the workbook and the figures, and give the page's path."""
        self._report_call({"out": out, **options}).execute()
        return Path(out) / "report.html"

    def annotate(self, data: Any, key: str = "netmarker") -> None:
        """Write the results into an AnnData's var, varp and uns, under names that start with ``key``."""
        annotate(data, self.steps, key)
