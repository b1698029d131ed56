"""The blocks of a page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from review_assist_ui.widgets.layout import STRETCH, Part, add, clear, column, row
from review_assist_ui.widgets.text import Icon, Label, OneLine, restyle

_NOTICE_ICONS = {"positive": "check", "warning": "warning", "danger": "warning", "privilege": "lock"}


class Card(QFrame):
    """A titled panel. `tools` sit beside the title; put the content in with `add`, or in `body`."""

    def __init__(self, title: str = "", subtitle: str = "", *tools: QWidget) -> None:
        super().__init__()
        restyle(self, role="card")
        self.setAccessibleName(title)
        self.title, self.subtitle = Label(title, "heading"), Label(subtitle, "muted", wrap=True)
        self.body = column(spacing=12, margins=(20, 16, 20, 18))
        self.setLayout(self.body)
        if title:
            self.add(row((column(self.title, self.subtitle, spacing=2), 1), *tools))
            self.subtitle.show_text(subtitle)
            self.title.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def add(self, *parts: Part) -> "Card":
        add(self.body, *parts)
        return self


class StatTile(QFrame):
    """One figure, with what it is above and a remark below."""

    def __init__(self, name: str, value: str = "–", remark: str = "") -> None:
        super().__init__()
        restyle(self, role="card")
        self.name, self.value = OneLine(name, "muted"), OneLine(value, "figure")
        self.remark = Label(remark, "small", wrap=True)
        self.setLayout(
            column(self.name, self.value, self.remark, STRETCH, spacing=1, margins=(18, 13, 14, 13))
        )
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred
        )  # tiles share a row evenly

    def set(self, value: str, remark: str = "", tone: str = "") -> None:
        self.value.setText(value)
        self.remark.setText(remark)
        restyle(self.value, tone=tone)
        self.setAccessibleName(f"{self.name.text()}: {value}")


class Notice(QFrame):
    """A sentence on a tinted ground, hidden while it has none. Tones are those of `Label`."""

    def __init__(self, text: str = "", tone: str = "accent", *tools: QWidget) -> None:
        super().__init__()
        self.label, self._icon = Label(wrap=True), Icon("info")
        self.setLayout(row(self._icon, (self.label, 1), *tools, spacing=10, margins=(12, 8, 10, 8)))
        restyle(self, role="notice")
        self._say(text, tone)
        if not text:
            self.hide()

    def set(self, text: str, tone: str | None = None) -> None:
        self._say(text, self.property("tone") if tone is None else tone)
        self.setVisible(bool(text))

    def _say(self, text: str, tone: str) -> None:
        self.label.setText(text)
        self._icon.set(_NOTICE_ICONS.get(tone, "info"), tone or "muted")
        restyle(self, tone=tone)


class EmptyState(QWidget):
    """Why there is nothing here, and what to do next."""

    def __init__(self, icon: str = "info", title: str = "", text: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self._icon, self._buttons = Icon(icon, size=36), row()
        self.title, self.text = Label("", "heading", wrap=True), Label("", "muted", wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        block = QWidget()
        block.setMaximumWidth(440)
        block.setLayout(
            column(STRETCH, row(self._icon), 4, self.title, self.text, 6, self._buttons, STRETCH, spacing=6)
        )
        self.setLayout(row(STRETCH, (block, 100), STRETCH, margins=20, spacing=0))
        self.set(icon, title, text, *buttons)

    def set(self, icon: str, title: str, text: str, *buttons: QWidget) -> None:
        """The buttons shown before are deleted."""
        self._icon.set(icon or "info", "disabled")
        self._icon.setVisible(bool(icon))
        self.title.setText(title)
        self.text.setText(text)
        clear(self._buttons)
        add(self._buttons, STRETCH, *buttons, STRETCH)
