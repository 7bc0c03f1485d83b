"""Independent tasks on threads, with results that do not depend on how many there are."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded before it can be limited)
from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Done = TypeVar("Done")
Advance = Callable[[int], None]
Progress = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Given a label and the number of tasks, if known, opens a display; its value counts finished tasks."""


def no_progress(label: str, total: int | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda count: None)


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """The random stream of one draw, the same on whichever thread or shard makes it."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), index])


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on one thread: its sums change in the last bit with the number of threads."""
    with _controller().limit(limits=1):
        yield


@dataclass(frozen=True)
class Workers:
    """How to run a method's tasks: on how many threads, and who is told of the progress."""

    threads: int = 1
    progress: Progress = no_progress

    def map(self, work: Callable[[Task], Done], tasks: Iterable[Task], label: str = "") -> Iterator[Done]:
        """Yield each task's result in order, holding only a few at a time. A label shows progress."""
        queue = list(tasks)
        progress = self.progress if label else no_progress
        with serial_blas(), progress(label, len(queue)) as advance:
            for done in map(work, queue) if self.threads == 1 else self._on_threads(work, queue):
                advance(1)
                yield done

    def _on_threads(self, work: Callable[[Task], Done], tasks: list[Task]) -> Iterator[Done]:
        pool = ThreadPoolExecutor(self.threads)
        pending: deque[Future[Done]] = deque()
        try:
            for task in tasks:
                pending.append(pool.submit(work, task))
                if len(pending) > 4 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


SERIAL = Workers()
