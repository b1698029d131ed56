"""Running work on all cores: processes for readers, which may crash, and threads for arrays."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import TypeVar

from review_assist.failures import is_debugging

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

_MOST_THREADS = 8  # each holds a block of the collection in memory
_starting = threading.Lock()


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_ahead(
    submit: Callable[[ItemT], Future[ResultT]], items: Iterable[ItemT], depth: int
) -> Iterator[tuple[ItemT, Future[ResultT]]]:
    """Each item with its future, in order, with at most `depth` more in hand."""
    pending: deque[tuple[ItemT, Future[ResultT]]] = deque()
    try:
        for item in items:
            pending.append((item, submit(item)))
            if len(pending) > depth:
                yield pending.popleft()
        while pending:
            yield pending.popleft()
    finally:
        for _, future in pending:
            future.cancel()


def map_in_threads(
    function: Callable[[ItemT], ResultT], items: Iterable[ItemT], threads: int | None = None
) -> Iterator[ResultT]:
    """Like `map`, in bounded memory, for functions that spend their time in NumPy, or waiting."""
    threads = threads or min(core_count(), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        for _, future in run_ahead(lambda item: pool.submit(function, item), items, threads):
            yield future.result()


class _Worker(SpawnProcess):
    def start(self) -> None:
        # A spawned process would import the user's script, and so run it again. Ours need nothing from it.
        with _starting:
            script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = script

    def run(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        if not is_debugging():  # libraries quote the files that they complain of
            logging.disable()
            warnings.simplefilter("ignore")
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        super().run()


class WorkerContext(SpawnContext):
    """A multiprocessing context whose processes end when their parent does."""

    Process = _Worker


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
