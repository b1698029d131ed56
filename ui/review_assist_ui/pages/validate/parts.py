"""Small pieces that the page's cards share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSpinBox

from review_assist_ui.widgets import Label, restyle


class SizeBox(QSpinBox):
    def __init__(self, value: int, least: int = 1) -> None:
        super().__init__(minimum=least, maximum=1_000_000, singleStep=100)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setGroupSeparatorShown(True)
        self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not change the sample


def set_badge(badge: Label, text: str, tone: str) -> None:
    badge.setText(text)
    restyle(badge, tone=tone)
