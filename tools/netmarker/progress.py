"""Progress: a bar on a terminal or in a notebook, and an occasional plain line in a log."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from html import escape
from time import monotonic

from netmarker.keywords import with_keywords
from netmarker.parallel import Advance

FIRST_LINE_SECONDS = 3.0
_NOTEBOOK_SECONDS = 0.5
_SHARD_HINT_SECONDS = 3600
_ANNOUNCED_SECONDS = 60


def duration(seconds: float) -> str:
    """A rough length of time.

    >>> duration(45), duration(600), duration(9000)
    ('45 s', '10 min', '2.5 h')
    """
    if seconds < 100:
        return f"{seconds:.0f} s"
    if seconds < 6000:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 200_000 else f"{seconds / 86_400:.0f} days"


def estimate(label: str, done: int, total: int | None, pace: float) -> tuple[str, float]:
    """A line on the work ahead, and its length, at ``pace`` seconds a task.

    Only the search for the penalty has no total. Its fits foretell the permutations, which need two each.

    >>> estimate("Permutations", 100, 1000, 2.0)[0]
    'Permutations: 100 of 1,000 done, about 30 min left.'
    """
    if total is None:
        ahead = 2000 * pace
        return f"{label}: {done:,} fits done. Expect {duration(ahead)} or more for 1,000 permutations.", ahead
    ahead = pace * (total - done)
    return f"{label}: {done:,} of {total:,} done, about {duration(ahead)} left.", ahead


SHARD_HINT = (
    "Fewer features (--top-variable) shorten this most. The permutation tests and l1-classify --densities "
    "can be spread over machines, with --shard K/N and then --merge, or with the Nextflow pipeline's "
    "--shards."
)


def announce(what: str, seconds: float) -> None:
    if seconds > _ANNOUNCED_SECONDS:
        hint = with_keywords(SHARD_HINT) if _has_kernel() else SHARD_HINT
        print(f"{what} will take very roughly {duration(seconds)}. {hint}", file=sys.stderr)


def show_progress(label: str, total: int | None) -> AbstractContextManager[Advance]:
    return (_in_notebook if _has_kernel() else _on_stderr)(label, total)


def _has_kernel() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


@contextmanager
def _in_notebook(label: str, total: int | None) -> Iterator[Advance]:
    """A plain HTML bar, which needs no widgets. It appears after a moment, and goes when the work is done."""
    from IPython.display import display

    start, shown, done, handle = monotonic(), 0.0, 0, None

    def advance(count: int) -> None:
        nonlocal shown, done, handle
        done, elapsed = done + count, monotonic() - start
        if elapsed > shown + _NOTEBOOK_SECONDS:
            shown, line = elapsed, estimate(label, done, total, elapsed / done)[0]
            bar = f'<progress value="{done}" max="{total}">' if total else "<progress>"
            view = {"text/html": f"{bar}</progress> {escape(line)}", "text/plain": line}
            handle = handle or display(view, raw=True, display_id=True)
            handle.update(view, raw=True)

    try:
        yield advance
    finally:
        if handle:
            handle.update({"text/html": "", "text/plain": ""}, raw=True)


@contextmanager
def _on_stderr(label: str, total: int | None) -> Iterator[Advance]:
    from rich.console import Console
    from rich.markup import escape as as_markup
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True)
    task, on_terminal = bar.add_task(as_markup(label), total=total), sys.stderr.isatty()
    start, elapsed, due, done, hinted = monotonic(), 0.0, FIRST_LINE_SECONDS, 0, False

    def advance(count: int) -> None:
        nonlocal elapsed, due, done, hinted
        done, before, elapsed = done + count, elapsed, monotonic() - start
        if on_terminal:
            bar.advance(task, count)
        if elapsed >= due and done != total:
            due = elapsed + min(2 * elapsed + 10, 600)
            line, ahead = estimate(
                label, done, total, elapsed / done if total else (elapsed - before) / count
            )
            if not (on_terminal and total):
                console.print(line)
            if ahead > _SHARD_HINT_SECONDS and not hinted:
                hinted = True
                console.print(SHARD_HINT)

    with bar if on_terminal else nullcontext():
        yield advance
