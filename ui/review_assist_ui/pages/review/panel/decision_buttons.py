"""The buttons that code a document. They show only what has been saved."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from review_assist.matter.coding import Decision
from review_assist_ui.keys import Key
from review_assist_ui.pages.review.decisions import LOOKS
from review_assist_ui.widgets import Button, Icon, IconButton, Label, OneLine, column, restyle, row
from review_assist_ui.widgets.controls import Action


class StateButton(Button):
    """A click asks for a change; `setChecked` shows it, once it has been made."""

    def __init__(self, text: str, icon: str, tone: str, key: Key, on_click: Action) -> None:
        super().__init__("", on_click, "decision")
        self.setAccessibleName(text)
        self.setCheckable(True)
        restyle(self, tone=tone)
        self.hold(
            row(
                Icon(icon, tone), (OneLine(text, "strong"), 1), Label(key.shown, "key"), margins=(10, 0, 7, 0)
            )
        )

    def nextCheckState(self) -> None:
        pass

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would code the next document unseen."""


class SmallStateButton(IconButton):
    def __init__(self, icon: str, tone: str, name: str, on_click: Action) -> None:
        super().__init__(icon, name, on_click)
        self.setCheckable(True)
        restyle(self, tone=tone)

    def nextCheckState(self) -> None:
        pass


class DecisionButtons(QWidget):
    """They bind their keys on `page`. `beside_unsure` shares the last row."""

    decided = Signal(object)

    def __init__(self, page: QWidget, *beside_unsure: QWidget) -> None:
        super().__init__()
        self.buttons = {}
        for decision, look in LOOKS.items():
            decide = partial(self.decided.emit, decision)
            self.buttons[decision] = StateButton(decision.label, *look, decide)
            look.key.bind(page, decide)
        first, second, unsure = self.buttons.values()
        self.setLayout(
            column(
                first, second, row((unsure, 8), *((each, 9) for each in beside_unsure), spacing=6), spacing=6
            )
        )

    def show_decision(self, saved: Decision | None) -> None:
        for decision, button in self.buttons.items():
            button.setChecked(decision == saved)
