"""Work in the background that keeps the queue and the relatives up to date, and training on request."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from review_assist.matter.models import ModelInfo
from review_assist.models.registry import get_method, method_names
from review_assist_ui.context import Change, Context
from review_assist_ui.job_process import Call, learn
from review_assist_ui.jobs import Job, Worker
from review_assist_ui.shell.training import start_training
from review_assist_ui.widgets import Dialog, Label, column, row, rule

LEARNS = "learns_while_coding"
_SETTLE_MS = 150
_PREPARE_AFTER_MS = 1500


class Learner(QObject):
    """Retrains as coding arrives, in one process that stays warm. It gives way to training on request."""

    learnt = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._worker = context, Worker(context.matter.path, context)
        self._job: Job | None = None
        self._is_wanted, self._last_failure = False, ""
        self._soon = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._soon.timeout.connect(self._start)
        context.job_started.connect(self._give_way)

    @property
    def is_busy(self) -> bool:
        return self._job is not None or self._soon.isActive()

    def request(self) -> None:
        self._is_wanted = True
        if not self._soon.isActive():
            self._soon.start()

    def _start(self) -> None:
        context = self._context
        is_training = any(changes & Change.MODEL for changes in context.running.values())
        is_allowed = context.issue and context.preferences.get(LEARNS, True) and not self._worker.is_closed
        if self._is_wanted and is_allowed and not is_training and not self._job:
            self._is_wanted = False
            self._job = self._worker.submit(
                "Learning", Call(learn, (context.issue,), {}, context.matter.reviewer)
            )
            self._job.done.connect(self._done)
            self._job.failed.connect(self._failed)
            self._job.ended.connect(self._ended)

    def _done(self, model: ModelInfo | None) -> None:
        self._context.withdraw_error(self._last_failure)
        self._last_failure = ""
        if model:
            self.learnt.emit()

    def _failed(self, reason: str) -> None:
        message = f"The model could not be updated, so the last one stays. {reason}"
        if message != self._last_failure:
            self._last_failure = message
            self._context.show_error(message)

    def _ended(self) -> None:
        if self._job:
            self._job.deleteLater()
        self._job = None
        self._start()

    def _give_way(self, job: Job) -> None:
        if self._context.running[job] & Change.MODEL:
            job.ended.connect(self._soon.start)
            if self._job:
                self._job.cancel()
                self._worker.kill()


class Preparer(QObject):
    """Reads ahead what search and near-duplicates need. The first, long, pass is made in another process."""

    ready = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._reader = context, context.reader(self)
        self._worker: Worker | None = None
        self._later = QTimer(self, singleShot=True, interval=_PREPARE_AFTER_MS)
        self._later.timeout.connect(self._start)

    @property
    def is_busy(self) -> bool:
        return (
            self._later.isActive()
            or self._reader.is_busy
            or bool(self._worker and not self._worker.is_closed)
        )

    def request(self) -> None:
        self._later.start()

    def _start(self) -> None:
        context = self._context
        if self._worker:
            self._worker.close()
        if not context.is_closed:
            self._reader.run(lambda: context.matter.search.prepare(context.stop_if_closed), lambda _: None)
            self._worker = Worker(context.matter.path, context)
            job = self._worker.submit("Comparing", Call("related.prepare", (), {}, context.matter.reviewer))
            job.done.connect(self._load)
            job.ended.connect(self._worker.close)

    def _load(self) -> None:
        context = self._context
        self._reader.run(
            lambda: context.matter.related.prepare(context.stop_if_closed), lambda _: self.ready.emit()
        )


def ask_to_train(
    parent: QWidget, context: Context, method: str | None, on_started: Callable[[Job], object]
) -> Dialog:
    issue = context.issue or ""
    dialog = Dialog(parent, f"Train {issue}", "The model learns from the coding, then scores every document.")
    choices = {name: QRadioButton(name.capitalize()) for name in method_names()}
    summaries = {name: Label("\n", "small", wrap=True) for name in choices}
    for name, choice in choices.items():
        dialog.add(column(choice, row(23, (summaries[name], 1), spacing=0), spacing=0))
    choices.get(method or "", next(iter(choices.values()))).setChecked(True)
    learns = QCheckBox("Keep learning in the background as I code")
    learns.setChecked(context.preferences.get(LEARNS, True))
    learns.toggled.connect(lambda is_on: context.preferences.put(LEARNS, is_on))

    def describe(found: dict[str, str]) -> None:
        for name, summary in found.items():
            summaries[name].setText(summary)

    def train() -> None:
        chosen = next(name for name, choice in choices.items() if choice.isChecked())
        start_training(parent, context, issue, chosen, {}, on_started)

    context.reader(dialog).run(lambda: {name: get_method(name).summary for name in choices}, describe)
    return dialog.add(rule(), learns).ask("Train", train)
