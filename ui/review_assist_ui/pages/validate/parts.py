"""Small pieces that the page's cards share."""

from PySide6.QtWidgets import QSpinBox

from review_assist_ui.widgets import Label, restyle


def size_box(value: int, least: int = 1) -> QSpinBox:
    box = QSpinBox()
    box.setRange(least, 1_000_000)
    box.setGroupSeparatorShown(True)
    box.setSingleStep(100)
    box.setValue(value)
    return box


def set_badge(badge: Label, text: str, tone: str) -> None:
    badge.setText(text)
    restyle(badge, tone=tone)
