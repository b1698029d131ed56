"""What every page is given: the matter, what is chosen in it, and ways to work without freezing."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from enum import Flag, auto
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from review_assist import CancelledError, Matter
from review_assist.errors import ServerAwayError
from review_assist.matter.issues import Issue
from review_assist_ui.failures import explain_unsaved
from review_assist_ui.job_process import Call, Work
from review_assist_ui.jobs import Job, Worker
from review_assist_ui.preferences import Preferences
from review_assist_ui.threads import OnFailed, Runner

ResultT = TypeVar("ResultT")
_READING_THREADS = 4
_CLOSING_SECONDS = 2


class Change(Flag):
    NOTHING = 0
    DOCUMENTS = auto()
    CODING = auto()
    MODEL = auto()
    ISSUE = auto()
    """Another issue was chosen, or an issue was added or edited."""
    POPULATIONS = auto()
    VALIDATION = auto()
    ANYTHING = DOCUMENTS | CODING | MODEL | ISSUE | POPULATIONS | VALIDATION


class Context(QObject):
    changed = Signal(Change)
    leaving = Signal()
    """The user means to leave: save whatever is half typed."""
    closing = Signal()
    """The last chance to ask for a write."""
    failed = Signal(object)
    recovered = Signal(str)
    notified = Signal(str)
    server_missed = Signal(object)
    job_started = Signal(Job)
    page_wanted = Signal(str)
    documents_wanted = Signal(object, str)
    blind_review_wanted = Signal(str, object)

    def __init__(self, matter: Matter, preferences: Preferences, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.matter, self.preferences = matter, preferences
        self.issues = _issues_of(matter)
        """By name, as of the last change announced."""
        remembered = preferences.of_matter(matter.path, "issue")
        self.issue: str | None = remembered if remembered in self.issues else next(iter(self.issues), None)
        """The issue chosen in the top bar; None until the matter has one."""
        self.listed: Sequence[int] = ()
        """The ids of the documents in Review's list, in its order."""
        self.selection: Sequence[int] = ()
        """The ids of those that are selected."""
        self.is_closed = False
        self.is_in_background = False
        """While a change is announced, whether it came about without the user's asking."""
        self.running: dict[Job, Change] = {}
        """The jobs in progress, with what each will change."""
        self._unsaved = ""
        self._reading = ThreadPoolExecutor(_READING_THREADS, "reading")
        self._writing = ThreadPoolExecutor(1, "writing")
        self._writer = Runner(self._writing, self.show_unsaved, self, keeps_all=True)
        self._runners: list[Runner] = [self._writer]

    def choose_issue(self, name: str) -> None:
        self.issue = name
        self.preferences.put_of_matter(self.matter.path, "issue", name)
        self._tell(Change.ISSUE)

    def announce(self, change: Change, *, in_background: bool = False) -> None:
        """Tell every page what has changed in the matter."""
        if change & (Change.ISSUE | Change.MODEL):
            self.read_issues(partial(self._tell, change, in_background))
        elif change:
            self._tell(change, in_background)

    def read_issues(self, then: Callable[[], object]) -> None:
        def take(issues: dict[str, Issue]) -> None:
            self.issues, self.issue = issues, self.issue or next(iter(issues), None)
            then()

        self._writer.run(partial(_issues_of, self.matter), take, self.show_error)

    def reader(self, owner: QObject, executor: Executor | None = None) -> Runner:
        """A runner for one kind of read. Make it once and keep it: each call supersedes the last."""
        self._runners.append(Runner(executor or self._reading, self.show_error, owner))
        return self._runners[-1]

    def write(
        self,
        work: Callable[[], ResultT],
        on_done: Callable[[ResultT], object] | None = None,
        *,
        changes: Change = Change.NOTHING,
        on_failed: OnFailed | None = None,
    ) -> None:
        """Make a short change to the matter, after those asked for earlier, and announce it once saved."""

        def saved(result: ResultT) -> None:
            if on_done:
                on_done(result)
            self.announce(changes)

        self._writer.run(work, saved, on_failed)

    def save_everything(self, then: Callable[[str], object]) -> None:
        """Once every write has landed, call `then` with why one of them failed, or with ""."""
        self._unsaved = ""
        self.leaving.emit()
        if self.is_saving:
            self._writer.run(lambda: None, lambda _: then(self._unsaved))
        else:
            then("")

    def run_job(
        self, title: str, work: Work, /, *arguments: Any, changes: Change = Change.NOTHING, **options: Any
    ) -> Job:
        """Run `work` in a process of its own, with progress and Cancel in the status line.

        Arguments and result are pickled. `progress` is passed if `work` takes it. A failure is shown, and
        `changes` is announced however the job ends.
        """
        worker = Worker(self.matter.path, self)
        job = worker.submit(title, Call(work, arguments, options, self.matter.reviewer))
        self.running[job] = changes
        job.ended.connect(lambda: self.running.pop(job))
        job.failed.connect(lambda message: self.show_error(f"{title} failed. {message}"))
        job.cancelled.connect(lambda: self.notify(f"{title} was stopped."))
        job.ended.connect(worker.close)
        job.ended.connect(lambda: self.announce(changes))
        self.job_started.emit(job)
        return job

    @property
    def is_busy(self) -> bool:
        """Whether any read or write has yet to land."""
        return any(runner.is_busy for runner in self._runners if isValid(runner))

    @property
    def is_saving(self) -> bool:
        return self._writer.is_busy

    def stop_if_closed(self, stage: str, done: int, total: int) -> None:
        """The `progress` for a long read on a thread, so that closing the matter need not wait for it."""
        if self.is_closed:
            raise CancelledError

    def show_error(self, error: BaseException | str) -> None:
        """Show a failure at the top of the window until it is dismissed."""
        self.failed.emit(error)

    def show_unsaved(self, error: BaseException, what: str = "That") -> str:
        """Show that a change failed, and return the message."""
        self._unsaved = message = explain_unsaved(what, error)
        self.show_error(message)
        if isinstance(error, ServerAwayError):
            self.server_missed.emit(error)
        return message

    def withdraw_error(self, message: str) -> None:
        """Take a failure down, if it is still showing, because the same thing has now worked."""
        self.recovered.emit(message)

    def notify(self, message: str) -> None:
        """Say for a few seconds that something went well."""
        self.notified.emit(message)

    def go_to(self, page: str) -> None:
        """Show "Data", "Review", "Model", "Validate" or "Reports"."""
        self.page_wanted.emit(page)

    def show_documents(self, ids: Sequence[int], title: str) -> None:
        """List these documents in Review, in this order, under a title."""
        self.documents_wanted.emit(list(ids), title)

    def review_blind(self, issue: str, ids: Sequence[int]) -> None:
        """Have a validation sample coded, in this order, with nothing shown that could sway the reviewer."""
        self.blind_review_wanted.emit(issue, list(ids))

    def close(self) -> None:
        """Finish the writes that were asked for, and drop all other work."""

        def finish() -> None:
            self._writing.shutdown()
            self._reading.shutdown(cancel_futures=True)
            self.matter.close()

        self.leaving.emit()
        self.closing.emit()
        self.is_closed = True
        for worker in self.findChildren(Worker):
            worker.close()
        for runner in self._runners:
            runner.close()
        finishing = threading.Thread(target=finish)  # a long read or a frozen server holds up only this
        finishing.start()
        finishing.join(_CLOSING_SECONDS)

    def _tell(self, change: Change, in_background: bool = False) -> None:
        self.is_in_background = in_background
        self.changed.emit(change)
        self.is_in_background = False


def _issues_of(matter: Matter) -> dict[str, Issue]:
    return {issue.name: issue for issue in matter.issues.all()}
