"""Where a search is typed, and a bad one explained."""

from functools import cached_property

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from review_assist_ui.offsets import Offsets
from review_assist_ui.theme.icons import icon
from review_assist_ui.widgets import Column, Dialog, Notice, Table, restyle

EXAMPLES = {
    "price fixing": "The phrase",
    "price AND (fix OR cut)": "Both parts. Mixing AND with OR needs parentheses",
    "price AND NOT draft": "The first without the second",
    "price W/5 fix": "Within five words, in either order",
    "price PRE/5 fix": "Within five words, in that order",
    "agree* OR wom?n": "* is any run of characters, and ? exactly one",
    "from:*@acme.example": "Also to, cc, bcc and subject",
    "custodian:lee": "Also name, title, author, party and a load file's columns",
    "date:2019-01..2019-06": "The year comes first. Days are in UTC",
    "type:pdf": "Also email, xls* and the like",
    "control:RA-0000412": "A control number",
}


class SearchBox(QLineEdit):
    searched = Signal(str)
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        restyle(self, role="search")
        self.setAccessibleName("Search")
        self.setPlaceholderText("Search, for example:  price w/5 (fix* OR agree*)")
        self.setMaximumWidth(640)
        self.addAction(icon("search", "disabled"), QLineEdit.ActionPosition.LeadingPosition)
        examples = self.addAction(icon("unsure", "disabled"), QLineEdit.ActionPosition.TrailingPosition)
        examples.setText("How to search")
        examples.triggered.connect(self.show_examples)
        self.returnPressed.connect(self._submit)
        self.textChanged.connect(self._forget_refusal)

    @cached_property
    def problem(self) -> Notice:
        notice = Notice(tone="danger")
        restyle(notice, floating=True)
        notice.setParent(self.window())
        self.destroyed.connect(notice.deleteLater)
        return notice

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def show_query(self, query: str) -> None:
        if not (self.hasFocus() and self.isModified()):  # the next one is being typed
            self.setText(query)

    def show_examples(self) -> Dialog:
        table = Table("Searches", [Column("Search"), Column("Finds", stretch=True)], most_rows=len(EXAMPLES))
        table.set_rows(EXAMPLES.items())
        text = "The syntax is dtSearch's. Letter case and punctuation do not count."
        return Dialog(self, "How to search", text, width=660).add(table).tell()

    def refuse(self, message: str, position: int) -> None:
        """Select the word at which the query goes wrong, and say why beneath it."""
        query = self.text()
        start = max(0, min(position, len(query.rstrip()) - 1))
        end, offsets = start + len((query[start:].split() or [""])[0]), Offsets(query)
        restyle(self, tone="danger")
        self.setFocus()
        self.setSelection(offsets.to_qt(start), offsets.to_qt(end) - offsets.to_qt(start))
        self.problem.set(message)
        self.problem.resize(self.width(), self.problem.heightForWidth(self.width()))
        self.problem.move(self.mapTo(self.window(), QPoint(0, self.height() + 4)))
        self.problem.raise_()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self._forget_refusal()
        super().focusOutEvent(event)

    def _submit(self) -> None:
        self.setModified(False)
        self.searched.emit(self.text())

    def _forget_refusal(self) -> None:
        if self.property("tone"):
            restyle(self, tone="")
            self.problem.set("")
