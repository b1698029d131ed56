"""Buttons, menus and choices."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

from review_assist_ui.theme import theme
from review_assist_ui.theme.icons import icon as make_icon
from review_assist_ui.widgets.layout import row
from review_assist_ui.widgets.text import restyle, set_tip, without_mnemonics

Action = Callable[[], object]


class Button(QPushButton):
    """Roles: primary (one to a page), quiet and link. Icons are named in `theme.icons.PATHS`."""

    def __init__(
        self, text: str, on_click: Action | None = None, role: str = "", *, icon: str = "", tip: str = ""
    ) -> None:
        super().__init__()
        self._icon = icon
        self.setText(text)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        restyle(self, role=role)
        set_tip(self, tip)
        if on_click:
            self.clicked.connect(lambda: on_click())
        if icon:
            self._draw_icon()
            theme.changed.connect(self._draw_icon)

    def setText(self, text: str) -> None:
        super().setText((" " if self._icon and text else "") + without_mnemonics(text))
        self.setAccessibleName(text)

    def with_menu(self, fill: Callable[["Menu"], object]) -> "Button":
        """`fill` is called each time that the menu opens."""
        self.setMenu(Menu(self, fill))
        restyle(self, menu=True)
        return self

    def hold(self, content: QLayout) -> "Button":
        """Show labels and icons in place of a text, and take their size."""
        self.setLayout(content)
        return self

    def sizeHint(self) -> QSize:
        content = self.layout()
        return content.sizeHint() if content else super().sizeHint()

    def _draw_icon(self) -> None:
        colours = {"primary": "on_action", "link": "accent"}
        self.setIcon(make_icon(self._icon, colours.get(self.property("role"), "muted")))


class IconButton(Button):
    def __init__(self, icon: str, name: str, on_click: Action | None = None) -> None:
        super().__init__("", on_click, "icon", icon=icon, tip=name)
        self.setAccessibleName(name)


class Menu(QMenu):
    def __init__(self, parent: QWidget, fill: Callable[["Menu"], object] | None = None) -> None:
        super().__init__(parent)
        self._fill = fill
        self.aboutToShow.connect(self.refill)

    def refill(self) -> None:
        if self._fill:
            self.clear()
            self._fill(self)

    def add(
        self, text: str, act: Action, *, checked: bool | None = None, enabled: bool = True, key: str = ""
    ) -> QAction:
        action = self.addAction(without_mnemonics(text) + (f"\t{key}" if key else ""))
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.setEnabled(enabled)
        action.triggered.connect(lambda: act())
        return action

    def submenu(self, text: str) -> "Menu":
        menu = Menu(self)
        menu.setTitle(without_mnemonics(text))
        self.addMenu(menu)
        return menu


class Choice(QComboBox):
    """A drop-down list. `chosen` is emitted only for the user's own choices."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str] | Iterable[str] = (), role: str = "") -> None:
        super().__init__()
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)
        restyle(self, role=role)
        self.set_options(options)
        self.activated.connect(lambda: self.chosen.emit(self.value))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def set_options(self, options: Mapping[Any, str] | Iterable[str]) -> None:
        """Texts, or {value: text}. What was chosen stays so if it is still on offer."""
        texts = options if isinstance(options, Mapping) else {text: text for text in options}
        before = self.value
        self.clear()
        self._values = list(texts)
        self.addItems(list(texts.values()))
        self.choose(before)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not change it


class Segments(QFrame):
    """A few choices side by side."""

    chosen = Signal(str)

    def __init__(self, *names: str) -> None:
        super().__init__()
        self.buttons = {name: Button(name) for name in names}
        self._group = QButtonGroup(self)
        for button in self.buttons.values():
            button.setCheckable(True)
            self._group.addButton(button)
        self._group.buttonClicked.connect(lambda: self.chosen.emit(self.value))
        self.setLayout(row(*self.buttons.values(), spacing=0, margins=2))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        restyle(self, role="segments")
        self.choose(names[0])

    @property
    def value(self) -> str:
        return next(name for name, button in self.buttons.items() if button.isChecked())

    def choose(self, name: str) -> None:
        self.buttons[name].setChecked(True)


def text_box(name: str, text: str = "", placeholder: str = "", *, height: int = 120) -> QPlainTextEdit:
    box = QPlainTextEdit(text)
    box.setAccessibleName(name)
    box.setPlaceholderText(placeholder)
    box.setTabChangesFocus(True)
    box.setFixedHeight(height)
    return box


def line_edit(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    edit = QLineEdit(text)
    edit.setAccessibleName(name)
    edit.setPlaceholderText(placeholder)
    return edit
