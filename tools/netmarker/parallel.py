"""Independent tasks on threads, with results that do not depend on how many there are."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache
from typing import Protocol, TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded before it can be limited)
from threadpoolctl import ThreadpoolController

from netmarker.resources import free_memory
from netmarker.settings import OPTIONS

Task = TypeVar("Task")
Done = TypeVar("Done")
State = TypeVar("State")
Shard = tuple[int, int]
"""Part K of N."""
ALL_SHARDS = (1, 1)
Advance = Callable[[int], None]
Progress = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Given a label and the number of tasks, if known, opens a display; its value counts finished tasks."""


def no_progress(label: str, total: int | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda count: None)


class Store(Protocol):
    """Where a long job keeps the state that it has reached, to go on from it after an interruption."""

    def load(self, label: str, kind: type[State]) -> tuple[int, State] | None:
        """The number of tasks done and the state after them, if any was saved."""

    def save(self, label: str, done: int, state: object, *, finished: bool) -> None: ...


def stream(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """The random stream of one draw, the same on whichever thread or shard makes it."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), index])


def share_of(count: int, shard: Shard) -> range:
    """One shard's tasks. The shards' shares, one after the other, are all the tasks in order.

    >>> [list(share_of(5, (part, 3))) for part in (1, 2, 3)]
    [[0], [1, 2], [3, 4]]
    """
    return range((shard[0] - 1) * count // shard[1], shard[0] * count // shard[1])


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
    """How to run a method's tasks: on how many threads, who sees the progress, where state is kept.

    ``announce`` is told what lies ahead and about how many seconds it will take.
    """

    threads: int = 1
    progress: Progress = no_progress
    store: Store | None = None
    announce: Callable[[str, float], None] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "threads", OPTIONS["threads"].checked(self.threads))

    def within(self, task_bytes: int, shared_bytes: int = 0) -> "Workers":
        """With no more threads than fit in memory, given the bytes that each needs and that they share."""
        counts = range(self.threads, 1, -1)
        return replace(
            self,
            threads=next((n for n in counts if shared_bytes + n * task_bytes <= 0.9 * free_memory(n)), 1),
        )

    def repeating(self, runs: float) -> "Workers":
        """For work that will be done several times: the announced time is multiplied by ``runs``."""
        announce = self.announce
        return replace(self, announce=announce and (lambda what, seconds: announce(what, runs * seconds)))

    def map(self, work: Callable[[Task], Done], tasks: Iterable[Task], label: str = "") -> Iterator[Done]:
        """Yield each task's result in order, holding only a few at a time. A label shows progress."""
        queue = list(tasks)
        progress = self.progress if label else no_progress
        with serial_blas(), progress(label, len(queue)) as advance:
            for done in map(work, queue) if self.threads == 1 else self._on_threads(work, queue):
                advance(1)
                yield done

    def accumulate(
        self,
        work: Callable[[Task], Done],
        tasks: Iterable[Task],
        add: Callable[[State, Done], State],
        start: State,
        label: str,
    ) -> State:
        """Add the tasks' results in order to ``start``, a dataclass, going on from a stored state."""
        queue = list(tasks)
        done, state = (self.store and self.store.load(label, type(start))) or (0, start)
        for result in self.map(work, queue[done:], label):
            done, state = done + 1, add(state, result)
            if self.store:
                self.store.save(label, done, state, finished=done == len(queue))
        return state

    def remember(self, label: str, kind: type[State], compute: Callable[[], State]) -> State:
        """Compute a dataclass, unless it is stored already."""
        if self.store and (saved := self.store.load(label, kind)):
            return saved[1]
        state = compute()
        if self.store:
            self.store.save(label, 1, state, finished=True)
        return state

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
