"""A validation, under way or ended, and the list of them all."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar

from review_assist import ReviewAssistError
from review_assist.matter.validation import STRATA_HEADER, Attempt, Outcome
from review_assist.plurals import counted
from review_assist.quality.intervals import percent, plain_percent
from review_assist_ui.context import Change, Context
from review_assist_ui.formats import local_time
from review_assist_ui.pages.validate.parts import set_badge
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Card,
    Column,
    Dialog,
    Label,
    Notice,
    StatTile,
    Table,
    clear,
    field,
    line_edit,
    row,
)

_TONES = {Outcome.OPEN: "accent", Outcome.MET: "positive", Outcome.NOT_MET: "danger", Outcome.ABANDONED: ""}
_STRATA = [Column(name, numeric=place > 0, stretch=place == 0) for place, name in enumerate(STRATA_HEADER)]
_HISTORY = (
    Column("Attempt"),
    Column("Drawn"),
    Column("Convention"),
    Column("Outcome", stretch=True),
    Column("Sample", numeric=True),
    Column("Recall", numeric=True),
    Column("95% interval", numeric=True),
)


class AttemptCard(Card):
    def __init__(self, context: Context) -> None:
        self.badge = Label("", "badge")
        super().__init__("Validation", "", self.badge)
        self._context = context
        self._attempt: Attempt | None = None
        self.stale, self.verdict = Notice(tone="warning"), Label("", "strong", wrap=True)
        self._bar, self._tiles = QProgressBar(), row(spacing=12)
        self._bar.setTextVisible(False)
        self._bar.setAccessibleName("Sampled documents decided")
        self.strata, self.caveats = Table("Groups", _STRATA), Label("", "muted", wrap=True)
        self.review = Button("Review blind", self._review, "primary", icon="hidden")
        self.finish = Button("Finish and show the result", self._finish, "primary")
        self.abandon = Button("Abandon…", self._ask_to_abandon)
        self.missed = Button("", self._show_missed)
        self.report = Button("Write the process report", lambda: context.go_to("Reports"), "link")
        buttons = row(self.review, self.finish, self.abandon, self.missed, STRETCH, self.report)
        self.add(self.stale, self.verdict, self._bar, self._tiles, self.strata, self.caveats, buttons)
        self.hide()

    def show_attempt(self, attempt: Attempt | None) -> None:
        self._attempt = attempt
        self.setVisible(attempt is not None)
        if attempt is None:
            return
        terms, ended, is_open = attempt.terms, attempt.conclusion, attempt.outcome is Outcome.OPEN
        self.title.setText(f"Validation {attempt.number}")
        drawn = f"drawn {local_time(attempt.drawn_at)} by {attempt.drawn_by}"
        details = (
            terms.convention.label,
            terms.population,
            f"target {plain_percent(terms.target)}",
            drawn,
            f"seed {attempt.seed}",
        )
        self.subtitle.show_text(" · ".join(filter(None, details)))
        set_badge(self.badge, attempt.status, "warning" if attempt.stale_because else _TONES[attempt.outcome])
        self.stale.set(
            " ".join(attempt.stale_because and ["This validation is stale.", *attempt.stale_because])
        )
        self.verdict.setText(attempt.verdict)
        self._bar.setVisible(is_open)
        self._bar.setRange(0, attempt.size)
        self._bar.setValue(attempt.size - len(attempt.waiting))
        clear(self._tiles)
        for name, figure, meaning in attempt.measures():
            tile = StatTile(name)
            if figure:
                doubt = f"95% interval {figure.interval}" if figure.low < figure.high else "No sampling error"
                tile.set(percent(figure.value), f"{doubt}\n{meaning}")
            else:
                tile.set("Not measured", meaning)
            self._tiles.addWidget(tile, 1)
        self.strata.set_rows(attempt.strata_rows())
        reason = [f"Reason given: {ended.reason}"] if ended and ended.reason else []
        self.caveats.show_text("\n".join([*reason, *attempt.caveats]))
        self.review.setVisible(bool(attempt.waiting))
        self.finish.setVisible(is_open and not attempt.waiting)
        self.abandon.setVisible(is_open)
        self.report.setVisible(not is_open)
        self.missed.setVisible(bool(ended and ended.missed))
        self.missed.setText(f"Show {counted(len(ended.missed) if ended else 0, 'missed document')}")

    def _review(self) -> None:
        if self._attempt:
            self._context.review_blind(self._context.issue or "", self._attempt.waiting)

    def _show_missed(self) -> None:
        if self._attempt and self._attempt.conclusion:
            self._context.show_documents(
                self._attempt.conclusion.missed, f"Missed in validation {self._attempt.number}"
            )

    def _finish(self) -> None:
        context, issue = self._context, self._context.issue or ""
        self.finish.hide()
        context.write(
            lambda: context.matter.validation.finish(issue),
            changes=Change.VALIDATION,
            on_failed=self._finish_failed,
        )

    def _finish_failed(self, error: BaseException) -> None:
        self._context.show_error(error)
        self._context.announce(Change.VALIDATION)

    def _ask_to_abandon(self) -> None:
        context, issue, reason = self._context, self._context.issue or "", line_edit("Reason")

        def prepare() -> Callable[[], object]:
            if not (why := reason.text().strip()):
                raise ReviewAssistError("Give a reason.")
            return lambda: context.matter.validation.abandon(issue, why)

        text = (
            "The process report, which is for the court, will list it with this reason and what it had found."
        )
        dialog = Dialog(self, "Abandon this validation", text).add(field("Reason", reason))
        dialog.ask_to_write("Abandon", context, prepare, changes=Change.VALIDATION)


class HistoryCard(Card):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__("All attempts", "Click one to see it at the top of the page.")
        self._attempts: list[Attempt] = []
        self.table = Table("Attempts", _HISTORY)
        self.table.opened.connect(lambda place: self.chosen.emit(self._attempts[place]))
        self.table.clicked.connect(lambda index: self.table.opened.emit(index.row()))
        self.add(self.table)
        self.hide()

    def show_attempts(self, attempts: list[Attempt]) -> None:
        self._attempts = attempts[::-1]
        self.setVisible(len(attempts) > 1)
        self.table.set_rows(map(_history_row, self._attempts))


def _history_row(attempt: Attempt) -> list[object]:
    recall = attempt.figures.recall if attempt.figures else None
    figures = (percent(recall.value), recall.interval) if recall else ("–", "–")
    return [
        attempt.number,
        local_time(attempt.drawn_at),
        attempt.terms.convention.label,
        attempt.status,
        attempt.size,
        *figures,
    ]
