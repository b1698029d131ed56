"""Turning the reviewer's keys and clicks into saved coding."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from review_assist.matter import overview
from review_assist.matter.coding import Decision, How, Undone
from review_assist.matter.documents import Document
from review_assist.plurals import counted
from review_assist_ui.context import Change, Context
from review_assist_ui.widgets import confirm

ResultT = TypeVar("ResultT")


class Saver(QObject):
    """Saves changes in order. A key pressed while one `is_moving_on` is meant for an unseen document."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self.is_moving_on, self._failure = False, ""

    def save(
        self, work: Callable[[], ResultT], then: Callable[[ResultT], object], *, moves_on: bool = False
    ) -> None:
        def saved(result: ResultT) -> None:
            self.is_moving_on &= not moves_on
            self._context.withdraw_error(self._failure)
            then(result)

        def failed(error: BaseException) -> None:
            self.is_moving_on &= not moves_on
            self._failure = self._context.show_unsaved(error)

        self.is_moving_on |= moves_on
        self._context.write(work, saved, changes=Change.CODING, on_failed=failed)


class Coder(Saver):
    undone = Signal(Undone)

    def __init__(self, context: Context, page: QWidget) -> None:
        super().__init__(context, page)
        self._page, self._matter = page, context.matter

    def decide(
        self, document: Document, issue: str, decision: Decision | None, then: Callable[[], object]
    ) -> None:
        """`then` is not called if a manager's decision stands instead, so that the reviewer sees it."""
        self.save(
            lambda: self._matter.coding.decide(document.control_number, issue, decision),
            lambda overruled: self._tell_overruled(overruled) if overruled else then(),
            moves_on=decision is not None,
        )

    def toggle_decision(self, document: Document, issue: str, decision: Decision) -> None:
        coding, number = self._matter.coding, document.control_number

        def toggle() -> list[int]:
            is_standing = coding.of(number).decisions.get(issue) == decision
            return coding.decide(number, issue, None if is_standing else decision)

        self.save(toggle, self._tell_overruled)

    def clear_of_privilege(self, document: Document) -> None:
        self.save(
            lambda: self._matter.coding.set_privileged(document.control_number, False), self._tell_overruled
        )

    def toggle_privilege(self, document: Document) -> None:
        coding, number = self._matter.coding, document.control_number
        self.save(
            lambda: coding.set_privileged(number, not coding.of(number).privileged), self._tell_overruled
        )

    def decide_many(
        self, ids: Sequence[int], issue: str, decision: Decision | None, how: How = How.BULK
    ) -> None:
        documents = counted(len(ids), "document")
        title = (
            f"Code {documents} as {decision.label.lower()}?"
            if decision
            else f"Clear the coding of {documents}?"
        )
        learning = " The model does not learn from copied coding." * (how is How.FAMILY)
        self._confirm_many(
            ids,
            title,
            f"This replaces their coding for {issue}.{learning}",
            lambda numbers: self._matter.coding.decide(numbers, issue, decision, how=how),
        )

    def mark_many_privileged(self, ids: Sequence[int]) -> None:
        title = f"Mark {counted(len(ids), 'document')} as privileged?"
        self._confirm_many(ids, title, "", lambda numbers: self._matter.coding.set_privileged(numbers, True))

    def undo(self) -> None:
        def ask(last: tuple[str, int] | None) -> None:
            if last is None:
                self._context.notify("There is nothing of yours to undo.")
            elif last[1] > 1:
                text = f"“{last[0]}” changed {counted(last[1], 'document')}."
                confirm(self._page, "Undo this for all of them?", text, "Undo", self._undo)
            else:
                self._undo()

        if not self.is_moving_on:  # asked in turn with the writes, so that it tells of the very last
            self.save(lambda: overview.next_undo(self._matter), ask, moves_on=True)

    def _tell_overruled(self, ids: list[int], lead: str = "") -> None:
        where = f" on {counted(len(ids), 'document')}" if lead else ""
        final = f"A manager's decision stands{where}; yours is kept in the history." if ids else ""
        if message := f"{lead} {final}".strip():
            self._context.notify(message)

    def _undo(self) -> None:
        def tell(undone: Undone | None) -> None:
            if undone:
                self.undone.emit(undone)

        self.save(self._matter.coding.undo, tell, moves_on=True)

    def _confirm_many(
        self, ids: Sequence[int], title: str, text: str, change: Callable[[list[str]], list[int]]
    ) -> None:
        def save() -> None:
            self.save(
                lambda: change(overview.control_numbers(self._matter, ids)),
                lambda overruled: self._tell_overruled(
                    overruled, f"Changed {counted(len(ids) - len(overruled), 'document')}."
                ),
            )

        confirm(self._page, title, f"{text} It can be undone.".strip(), "Apply", save)
