"""Long work, done in another process so that the window never waits for it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from review_assist.failures import explain_failure
from review_assist.matter.location import Location
from review_assist.matter.workers import WorkerContext
from review_assist_ui import job_process
from review_assist_ui.job_process import Call, Reply

_CANCEL_PATIENCE_MS = 3000


class Job(QObject):
    """One call in progress. It ends with one of `done`, `failed` and `cancelled`, and then `ended`."""

    progressed = Signal(str, int, int)
    """(stage, done, total); a total of 0 means unknown."""
    drafted = Signal(object)
    """Each thing that the work yields, if it is a generator."""
    done = Signal(object)
    failed = Signal(str)
    cancelled = Signal()
    ended = Signal()
    _replied = Signal(object, object)

    def __init__(self, title: str, worker: "Worker") -> None:
        super().__init__(worker)
        self.title = title
        self.is_running = True
        self.is_cancelling = False
        self._worker = worker
        self._replied.connect(self._take)

    def cancel(self, *, patiently: bool = False) -> None:
        """Ask it to stop and, unless `patiently`, make it within seconds. What it has committed stays."""
        if self.is_running and not self.is_cancelling:
            self.is_cancelling = True
            self.progressed.emit("Stopping", 0, 0)
            self._worker.ask_to_cancel()
            if not patiently:
                QTimer.singleShot(_CANCEL_PATIENCE_MS, self, self._force)

    def _force(self) -> None:
        if self.is_running:
            self._worker.kill()

    def _take(self, reply: Reply, value: Any) -> None:
        if self._worker.is_closed:
            return
        if reply is Reply.DRAFT:
            self.drafted.emit(value)
            return
        if reply is Reply.PROGRESS:
            if not self.is_cancelling:
                self.progressed.emit(*value)
            return
        self.is_running = False
        if reply is Reply.DONE:
            self.done.emit(value)
        elif self.is_cancelling:
            self.cancelled.emit()
        else:
            self.failed.emit(value)
        self.ended.emit()


class Worker(QObject):
    """A process that takes one job at a time. It starts when first needed, and may start workers itself."""

    def __init__(self, path: Location | None, parent: QObject) -> None:
        super().__init__(parent)
        self.is_closed = self._is_cancelled = False
        self._path = path
        self._process: BaseProcess | None = None
        self._pipe: Connection | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def submit(self, title: str, call: Call) -> Job:
        job, self._is_cancelled = Job(title, self), False
        self._thread = threading.Thread(target=self._converse, args=(call, job._replied.emit), daemon=True)
        # Started from the event loop, so that the caller can connect to the job first.
        QTimer.singleShot(0, job, self._thread.start)
        return job

    def ask_to_cancel(self) -> None:
        with self._lock, suppress(OSError):
            self._is_cancelled = True
            if self._pipe:
                self._pipe.send(job_process.CANCEL)

    def kill(self) -> None:
        """Safe at any moment: the matter changes only by whole transactions."""
        with self._lock:
            if self._process:
                self._process.kill()

    def close(self) -> None:
        self.is_closed = True
        self.kill()
        if self._thread and self._thread.is_alive():
            self._thread.join()

    def _converse(self, call: Call, tell: Callable[[Reply, Any], None]) -> None:
        try:
            with self._lock:
                if self.is_closed:
                    return
                if self._is_cancelled:
                    tell(Reply.CANCELLED, None)
                    return
                pipe = self._pipe = self._pipe or self._start()
                pipe.send(call)
            while (reply := pipe.recv())[0] in (Reply.PROGRESS, Reply.DRAFT):
                tell(*reply)
        except (EOFError, ConnectionError):
            self._pipe = None
            reply = Reply.FAILED, "The work stopped unexpectedly, perhaps for lack of memory; try again."
        except Exception as error:
            reply = Reply.FAILED, explain_failure(error)
        tell(*reply)

    def _start(self) -> Connection:
        context = WorkerContext()
        near, far = context.Pipe()
        self._process = context.Process(target=job_process.serve, args=(far, self._path))
        self._process.start()
        far.close()
        return near
