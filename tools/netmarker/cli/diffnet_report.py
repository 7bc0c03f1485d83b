"""The diffnet-report command, and the report that ends a whole chain."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from netmarker.cli import jobs, options
from netmarker.cli.executable import FILE, executable
from netmarker.cli.invocation import Invocation

if TYPE_CHECKING:
    from netmarker.chains.inputs import Inputs
    from netmarker.results.record import Result

NAMES = [
    options.option(
        "--annotations", "A table of feature ids and the names to show in their place.", type=FILE
    ),
    options.option(
        "--label",
        "Its column of names. Without --annotations, one of the matrix's own annotation columns.",
        metavar="COLUMN",
    ),
]
IN_A_CHAIN = [*NAMES, options.option("--no-report", "Write the steps' files only.", is_flag=True)]
INPUTS = [
    options.option(
        "--results",
        "A folder of results, from one step or a whole analysis. Repeatable.",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        multiple=True,
        required=True,
    ),
    options.option(
        "--matrix", "The matrix that the steps read, for scatter plots of the top edges.", type=FILE
    ),
    options.option("--samples", "The sample sheet that they read.", type=FILE),
]


@executable("diffnet-report", jobs.diffnet_report, {"Inputs": INPUTS, "Names": NAMES})
def command(run: Invocation) -> None:
    """Show any set of results, from one step's to both methods', as a page, a PDF, a workbook and figures.

    Writes report.html, report.pdf, results.xlsx and figures/. Groups and preparation are taken from the
    results' own records.
    """
    from netmarker.chains.reporting import Labelling, folder_report

    _ensure_scratch(run["out"])
    run.deliver(folder_report(run["results"], run["matrix"], run["samples"], run.settings(Labelling)))


def with_report(run: Invocation, inputs: "Inputs") -> Callable[[Sequence["Result"]], None]:
    """What delivers a chain's results and their report. The labels are checked now, before the long work."""
    from netmarker.chains.reporting import Labelling, chain_report

    if run["no_report"]:
        return lambda results: run.deliver(*results)
    labelling = run.settings(Labelling)
    labels = labelling.read(list(inputs.train.features.index), inputs.train)

    def deliver(results: Sequence["Result"]) -> None:
        report = []
        try:
            _ensure_scratch(run["out"])
            report.append(chain_report(results, inputs.train, labelling, labels))
        finally:
            # Whatever stops the report, the analysis is not lost.
            run.deliver(*results, *report)

    return deliver


def _ensure_scratch(out: Path) -> None:
    """matplotlib cannot start without a folder to write in, and a container may offer only --out."""
    try:
        tempfile.gettempdir()
    except FileNotFoundError:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.tempdir = str(out.absolute())
