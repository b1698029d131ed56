"""The top of the panel, which never moves: the decision, privilege, the note, and the other issues."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from review_assist.matter.coding import Decision, DocumentCoding
from review_assist_ui.keys import Key
from review_assist_ui.pages.review.decisions import LOOKS
from review_assist_ui.pages.review.panel.decision_buttons import (
    DecisionButtons,
    SmallStateButton,
    StateButton,
)
from review_assist_ui.widgets import Button, IconButton, OneLine, clear, column, line_edit, row

_MOST_OTHER_ISSUES = 4  # the rest are reached from the top bar


class CodingBlock(QWidget):
    other_decided = Signal(str, object)
    privilege_toggled = Signal()
    undo_wanted = Signal()
    note_left = Signal()

    def __init__(self, page: QWidget) -> None:
        super().__init__()
        self.heading = OneLine(role="heading")
        undo = IconButton("undo", f"Undo ({Key.UNDO.shown})", self.undo_wanted.emit)
        self.privileged = StateButton(
            "Privileged", "lock", "privilege", Key.PRIVILEGED, self.privilege_toggled.emit
        )
        self.decisions = DecisionButtons(page, self.privileged)
        self.note = line_edit("Note", placeholder=f"Add a note ({Key.NOTE.shown})")
        self._other_rows = column(spacing=0)
        self.others: dict[tuple[str, Decision], Button] = {}
        top = row((self.heading, 1), undo, spacing=4)
        self.setLayout(
            column(top, self.decisions, self.note, self._other_rows, spacing=6, margins=(14, 10, 14, 2))
        )
        self._issue: str | None = None
        Key.PRIVILEGED.bind(page, self.privilege_toggled.emit)
        Key.UNDO.bind(page, self.undo_wanted.emit)
        Key.NOTE.bind(page, self.note.setFocus)

    def show_issues(self, issue: str | None, names: list[str]) -> None:
        self._issue, self.others = issue, {}
        self.show_selected(1)
        clear(self._other_rows)
        for name in [each for each in names if each != issue][:_MOST_OTHER_ISSUES]:
            line = row(2, (OneLine(name, "muted"), 1), spacing=2)
            for decision, look in LOOKS.items():
                decide = partial(self.other_decided.emit, name, decision)
                self.others[name, decision] = SmallStateButton(*look[:2], f"{name}: {decision.label}", decide)
                line.addWidget(self.others[name, decision])
            self._other_rows.addLayout(line)

    def show_selected(self, count: int) -> None:
        self.heading.setText(
            f"{count:,} selected: {self._issue}" if count > 1 and self._issue else self._issue or "Coding"
        )

    def show_coding(self, coding: DocumentCoding | None) -> None:
        """None when no document is open."""
        for widget in (self.decisions, self.note, *self.others.values()):
            widget.setEnabled(coding is not None)
        coding = coding or DocumentCoding()
        self.decisions.show_decision(coding.decisions.get(self._issue or ""))
        self.privileged.setChecked(bool(coding.privileged))
        for (name, decision), button in self.others.items():
            button.setChecked(coding.decisions.get(name) == decision)
        if not self.note.isModified() and self.note.text() != coding.note:
            self.note.setText(coding.note)
            self.note.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.note_left.emit()
        else:
            event.ignore()
