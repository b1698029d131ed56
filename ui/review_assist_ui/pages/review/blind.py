"""Coding a validation sample with nothing in sight that could sway the reviewer."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from review_assist.matter.coding import Decision
from review_assist_ui.context import Context
from review_assist_ui.keys import Key
from review_assist_ui.pages.review.coder import Saver
from review_assist_ui.pages.review.panel.decision_buttons import DecisionButtons
from review_assist_ui.pages.review.reading import Reading, fetch
from review_assist_ui.pages.review.viewer.highlights import Highlights
from review_assist_ui.pages.review.viewer.viewer import Viewer
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Icon,
    Label,
    OneLine,
    column,
    panel,
    restyle,
    row,
    rule,
    scrolling,
)


class BlindReview(QFrame):
    """It reads only the documents themselves: never a score, a mark, a relative or the coding."""

    finished = Signal()

    def __init__(self, context: Context, issue: str, ids: list[int]) -> None:
        super().__init__()
        restyle(self, role="page")
        self.setAccessibleName("Blind review")
        self._context, self._issue, self._ids = context, issue, ids
        self._reader, self._saver = context.reader(self), Saver(context, self)
        self._served: list[int] = []  # in this sitting; colleagues may be reading the others
        self._decided: dict[int, Decision] = {}  # by place among those
        self._place, self._is_ready = 0, False

        self.viewer, self.decisions = Viewer(context, can_mark=False), DecisionButtons(self)
        self.decisions.decided.connect(self._decide)
        self.count, self._bar = Label(role="muted"), QProgressBar(maximum=len(ids), textVisible=False)
        self._bar.setFixedWidth(180)
        self._bar.setAccessibleName("Progress")
        self.leave = Button("Stop for now", self.finished.emit, tip="What you have decided is saved")
        aside = OneLine("Scores, highlights and earlier coding are hidden.", "muted")
        title = Icon("hidden", "accent", 20), Label("Blind review", "heading"), (aside, 1)
        top = panel(
            row(*title, self.count, self._bar, 6, self.leave, spacing=12, margins=(20, 0, 14, 0)), "bar"
        )
        top.setFixedHeight(52)
        self._previous = Button(
            "Previous", partial(self._step, -1), "quiet", icon="back", tip=Key.PREVIOUS.shown
        )
        request = context.issues[issue].request or "Decide on this document's own text."
        wording = scrolling(
            column(Label("THE REQUEST", "caption"), Label(request, "quote", wrap=True), STRETCH)
        )
        parts = (
            OneLine(issue, "heading"),
            self.decisions,
            row(self._previous, STRETCH),
            rule(),
            2,
            (wording, 1),
        )
        side = panel(column(*parts, spacing=10, margins=(16, 14, 16, 14)), "surface")
        side.setFixedWidth(330)
        self.setLayout(
            column(top, (row((self.viewer, 1), panel(row(), "edge"), side, spacing=0), 1), spacing=0)
        )
        Key.PREVIOUS.bind(self, partial(self._step, -1))
        Key.NEXT.bind(self, partial(self._step, 1))
        self.finished.connect(lambda: context.write(partial(context.matter.validation.take, issue, 0)))
        self._step(0)

    def _step(self, step: int) -> None:
        """There is no skipping ahead: a sample is read in its own order."""
        if (
            0 <= self._place + step <= min(len(self._decided), len(self._ids) - 1)
            and not self._saver.is_moving_on
        ):
            self._place, self._is_ready = self._place + step, False
            self._reader.run(partial(self._fetch, self._place), self._show)

    def _fetch(self, place: int) -> Reading | None:
        matter, served = self._context.matter, set(self._served)
        rest = [each for each in self._ids if each not in served]
        ids = self._served[place:] or matter.validation.take(self._issue, 1, rest)
        return fetch(matter, ids[0]) if ids else None

    def _show(self, reading: Reading | None) -> None:
        if reading is None:
            self._context.notify("Colleagues have decided the rest of the sample, or are reading it.")
            self.finished.emit()
            return
        if self._place == len(self._served):
            self._served.append(reading.document.id)
        self._is_ready = True
        self.viewer.show_document(reading.document, Highlights())
        self.viewer.take_focus()
        self.decisions.show_decision(self._decided.get(self._place))
        self.count.setText(f"{self._place + 1:,} of {len(self._ids):,}")
        self._bar.setValue(len(self._decided))
        self._previous.setEnabled(self._place > 0)

    def _decide(self, decision: Decision) -> None:
        def saved(_: object) -> None:
            self._decided[self._place] = decision
            if self._place + 1 < len(self._ids):
                self._step(1)
            else:
                self.finished.emit()

        if self._is_ready and not self._saver.is_moving_on and (document := self.viewer.document):
            decide = self._context.matter.validation.decide
            self._saver.save(
                lambda: decide(document.control_number, self._issue, decision), saved, moves_on=True
            )
