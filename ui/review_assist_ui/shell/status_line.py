"""The line along the bottom: how far the review has come, and what is running."""

from datetime import datetime

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from review_assist import Matter
from review_assist.matter.coding import Decision
from review_assist.plurals import counted
from review_assist_ui import formats
from review_assist_ui.context import Context
from review_assist_ui.jobs import Job
from review_assist_ui.widgets import STRETCH, JobProgress, OneLine, restyle, row

_SETTLE_MS = 250


class StatusLine(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        restyle(self, role="footer")
        self.setFixedHeight(28)
        self._context, self._reader = context, context.reader(self)
        self._tally = ""
        self._trained_at: datetime | None = None
        self.summary, self._jobs = OneLine(role="small"), row(spacing=20)
        self.setLayout(row(self.summary, STRETCH, self._jobs, margins=(14, 0, 12, 0)))
        self._soon = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._soon.timeout.connect(self._refresh)
        clock = QTimer(self, interval=1000)
        clock.timeout.connect(self._say)
        clock.start()
        context.changed.connect(lambda: self._soon.isActive() or self._soon.start())
        context.job_started.connect(self._watch)
        self._soon.start()

    def _watch(self, job: Job) -> None:
        progress = JobProgress(compact=True)
        self._jobs.addWidget(progress)
        progress.watch(job)
        job.ended.connect(progress.deleteLater)

    def _refresh(self) -> None:
        matter, issue = self._context.matter, self._context.issue
        self._reader.run(lambda: _read(matter, issue), self._take)

    def _take(self, found: tuple[str, datetime | None]) -> None:
        self._tally, self._trained_at = found
        self._say()

    def _say(self) -> None:
        model = f"  ·  model updated {formats.ago(self._trained_at)}" if self._trained_at else ""
        self.summary.setText(self._tally + model)


def _read(matter: Matter, issue: str | None) -> tuple[str, datetime | None]:
    total = len(matter.documents)
    if issue is None:
        return counted(total, "document"), None
    tally = matter.coding.tally(issue)
    text = f"{sum(tally.values()):,} of {total:,} coded  ·  {tally[Decision.RESPONSIVE]:,} responsive"
    return text, matter.models.current(issue).finished_at if matter.issues[issue].model_id else None
