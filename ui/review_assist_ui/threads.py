"""Short work, done on a thread, whose result comes back on the window's."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

ResultT = TypeVar("ResultT")
OnFailed = Callable[[BaseException], object]
_PAINTING_MS = 40


class Runner(QObject):
    """Only the latest call's result lands, and none after `cancel` or once the parent is gone.

    With `keeps_all`, as for writes, every call is made and answered.
    """

    _finished = Signal(object)

    def __init__(
        self, executor: Executor, on_failed: OnFailed, parent: QObject, *, keeps_all: bool = False
    ) -> None:
        super().__init__(parent)
        self._executor, self._on_failed, self._keeps_all = executor, on_failed, keeps_all
        self._waiting: dict[Future[Any], tuple[Callable[[Any], object], OnFailed]] = {}
        self._is_closed = False
        self._put_off: Callable[[], None] | None = None
        self._painted = QTimer(self, singleShot=True, interval=_PAINTING_MS)
        self._painted.timeout.connect(self._take_up)
        self._finished.connect(self._land, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or self._put_off)

    def run(
        self,
        work: Callable[[], ResultT],
        on_done: Callable[[ResultT], object],
        on_failed: OnFailed | None = None,
    ) -> None:
        """`work` must touch no widget. Without `on_failed`, a failure is shown at the top of the window."""
        if self._is_closed:
            return
        if not self._keeps_all:
            self.cancel()
        future = self._executor.submit(work)
        self._waiting[future] = on_done, on_failed or self._on_failed
        future.add_done_callback(self._hand_over)

    def run_after_painting(
        self,
        work: Callable[[], ResultT],
        on_done: Callable[[ResultT], object],
        on_failed: OnFailed | None = None,
    ) -> None:
        """For what nobody is waiting for. A busy thread would halve the speed of painting what they are."""
        self.cancel()
        self._put_off = partial(self.run, work, on_done, on_failed)
        self._painted.start()

    def cancel(self) -> None:
        waiting, self._waiting, self._put_off = self._waiting, {}, None
        for future in waiting:
            future.cancel()

    def close(self) -> None:
        """From now on, nothing starts or lands. With `keeps_all`, what was asked for is still done."""
        self._is_closed = True
        if self._keeps_all:
            self._waiting = {}
        self.cancel()

    def _take_up(self) -> None:
        run, self._put_off = self._put_off, None
        if run:
            run()

    def _hand_over(self, future: Future[Any]) -> None:
        with suppress(RuntimeError):  # the parent has been deleted
            self._finished.emit(future)

    def _land(self, future: Future[Any]) -> None:
        if future not in self._waiting or future.cancelled():
            return
        on_done, on_failed = self._waiting.pop(future)
        if error := future.exception():
            on_failed(error)
        else:
            on_done(future.result())
