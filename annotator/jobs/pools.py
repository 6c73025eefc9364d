"""Running calls here or in other processes, a few ahead of the one whose result is wanted."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from annotator.core.errors import AnnotatorError
from annotator.jobs.garbage import collect_seldom

T = TypeVar("T")
R = TypeVar("R")
Call = Callable[[], Any]


class Pool(NamedTuple):
    begin: Callable[[Call], Call]
    """Starts a call, and gives one that waits for its result."""
    ahead: int

    def run(self, calls: Iterable[tuple[T, Callable[[], R]]]) -> Iterator[tuple[T, R]]:
        """Results in the order of the calls, each with the tag that came with its call."""
        running: deque[tuple[T, Call]] = deque()
        for tag, call in calls:
            running.append((tag, self.begin(call)))
            if len(running) > self.ahead:
                tag, result = running.popleft()
                yield tag, result()
        for tag, result in running:
            yield tag, result()


HERE = Pool(lambda call: call, 0)


def _prepare_worker() -> None:
    collect_seldom()
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """If the command is killed, its workers would wait for ever, each with its models in memory."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def processes(jobs: int) -> Iterator[Pool]:
    if jobs == 1:
        yield HERE
        return
    executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        yield Pool(lambda call: executor.submit(call).result, 3 * jobs)
    except BrokenProcessPool as error:
        raise AnnotatorError("A worker process died, perhaps for lack of memory. Try fewer jobs.") from error
    finally:
        executor.shutdown(cancel_futures=True)
