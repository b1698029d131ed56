"""Reading on all cores, or on a cluster, in a fixed order, whatever the readers do."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Any

from pebble import ProcessExpired, ProcessPool

from review_assist.errors import ReviewAssistError
from review_assist.matter.cluster import Cluster
from review_assist.matter.loading import remote
from review_assist.matter.loading.records import Item, Record
from review_assist.matter.loading.watchdog import HUNG_EXIT_CODE
from review_assist.matter.loading.worker import Outcome, Task, read_task
from review_assist.matter.workers import WorkerContext, core_count, run_ahead
from review_assist.readers import limits
from review_assist.readers.contract import ReadOptions
from review_assist.status import Status
from review_assist.text.vocabulary import Vocabulary

_TASK_BYTES = 2 * limits.MEGABYTE
_MOST_TASK_ITEMS = 400
_NO_WORKERS = "The reading processes cannot run; free some memory, then load again to carry on."


class Pipeline:
    """Turns items into records, each followed by all that is inside it."""

    def __init__(
        self,
        spool_folder: Path,
        vocabulary: Vocabulary,
        options: ReadOptions,
        item_count: int,
        cluster: Cluster | None,
    ) -> None:
        self.found = item_count
        """Items known so far; it grows as containers are opened."""
        self.done = 0
        self.warnings: set[str] = set()
        self._spool_folder, self._vocabulary, self._options = spool_folder, vocabulary, options
        self._allowance = 0
        self._cluster, self._width = cluster, cluster.width if cluster else core_count()
        self._sent: set[Future[Any]] = set()
        self._pool = ProcessPool(core_count(), context=WorkerContext())
        shutil.rmtree(spool_folder, ignore_errors=True)  # what a killed load left
        spool_folder.mkdir()

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()
        shutil.rmtree(self._spool_folder, ignore_errors=True)

    def read(self, items: Iterable[Item], *, isolates: bool = False) -> Iterator[Record]:
        """A large native's file lasts only until the next record is asked for."""
        for task, future in run_ahead(self._submit, self._tasks(items, isolates), 2 * self._width):
            try:
                outcome = self._outcome(task, future)
            except ProcessExpired as death:
                yield from self._after_death(task, death)
            else:
                self.done += len(task.items)
                self.warnings.update(outcome.warnings)
                yield from self._unfold(task, outcome)
            shutil.rmtree(task.spool_folder, ignore_errors=True)

    def _tasks(self, items: Iterable[Item], isolates: bool) -> Iterator[Task]:
        # Enough tasks that a few slow files, such as scans, still spread over the cores.
        most = 1 if isolates else min(_MOST_TASK_ITEMS, 1 + (self.found - self.done) // (8 * self._width))
        for batch in _batches(items, most):
            folder = tempfile.mkdtemp(dir=self._spool_folder)
            yield Task(batch, self._options, folder, limits.PATIENCE_SECONDS, isolates)

    def _submit(self, task: Task) -> "Future[Any]":
        if not self._cluster or task.isolates or not (parcel := remote.pack(task)):
            return self._submit_here(task)
        future = self._cluster.submit(remote.read, parcel)
        self._sent.add(future)
        return future

    def _outcome(self, task: Task, future: "Future[Any]") -> Outcome:
        if self._cluster and future in self._sent:
            self._sent.remove(future)
            if reply := self._cluster.result(future):
                return remote.unpack(reply, task)
            future = self._submit_here(task)
        outcome: Outcome = future.result()
        return outcome

    def _submit_here(self, task: Task) -> "Future[Outcome]":
        try:
            future: Future[Any] = self._pool.schedule(read_task, [task])
        except RuntimeError as error:
            raise ReviewAssistError(_NO_WORKERS) from error
        return future

    def _unfold(self, task: Task, outcome: Outcome) -> Iterator[Record]:
        corpus = outcome.corpus.recode(self._vocabulary.add(outcome.words))
        words, bounds = corpus.words.astype("<i4", copy=False), corpus.bounds.tolist()
        for record, start, end in zip(outcome.records, bounds, bounds[1:], strict=False):
            record.words = words[start:end].tobytes()
            if record.depth == 0:
                self._allowance = limits.expansion_allowance(record.size)
            else:
                self._allowance -= record.size
            children, record.unread_children = record.unread_children, []
            yield record
            if children:
                self.found += len(children)
                rationed = (replace(child, allowance=self._allowance) for child in children)
                yield from self.read(rationed, isolates=task.isolates)

    def _after_death(self, task: Task, death: ProcessExpired) -> Iterator[Record]:
        """Read each file by itself, to find the one that did it."""
        if not task.isolates:
            yield from self.read(task.items, isolates=True)
            return
        (item,) = task.items
        if not item.wants_reading:
            raise ReviewAssistError(_NO_WORKERS) from death
        hung = death.exitcode == HUNG_EXIT_CODE
        failure = (
            (Status.TOO_LARGE, "Reading it passed the time limit.")
            if hung
            else (Status.CORRUPT, "It crashed the reader.")
        )
        yield from self.read([replace(item, failure=failure, wants_reading=False)], isolates=True)


def _batches(items: Iterable[Item], most: int) -> Iterator[list[Item]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += item.size
        if len(batch) >= most or size >= _TASK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
