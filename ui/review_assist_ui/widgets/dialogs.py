"""Dialogs. They open without a nested event loop, and answer through a callback."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget
from shiboken6 import isValid

from review_assist.errors import ReviewAssistError
from review_assist.failures import explain_failure
from review_assist_ui.context import Change, Context
from review_assist_ui.widgets.cards import Notice
from review_assist_ui.widgets.controls import Action, Button, line_edit
from review_assist_ui.widgets.layout import STRETCH, Part, add, column, row
from review_assist_ui.widgets.tables import Column, Table
from review_assist_ui.widgets.text import Label


class Dialog(QDialog):
    """`Dialog(page, title, text).add(...).ask("Save", save)`.

    If `save` raises ReviewAssistError, the dialog stays open and shows the message.
    """

    def __init__(self, parent: QWidget, title: str, text: str = "", *, width: int = 460) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        self.body, self.problem, self.buttons = column(spacing=12), Notice(tone="danger"), row(STRETCH)
        heading = column(Label(title, "heading", wrap=True), spacing=4)
        if text:
            heading.addWidget(Label(text, "muted", wrap=True))
        self.setLayout(column(heading, (self.body, 1), self.problem, self.buttons, spacing=16, margins=24))

    def add(self, *parts: Part) -> "Dialog":
        add(self.body, *parts)
        return self

    def ask(self, verb: str, on_accept: Action) -> "Dialog":
        def accept() -> None:
            on_accept()
            self.accept()

        return self._offer(verb, accept)

    def ask_to_write(
        self,
        verb: str,
        context: Context,
        prepare: Callable[[], Callable[[], Any]],
        on_done: Callable[[Any], object] = lambda _: None,
        changes: Change = Change.NOTHING,
    ) -> "Dialog":
        """`prepare` reads the controls and returns the write. What was typed stays until that is saved."""

        def saved(result: object) -> None:
            if isValid(self):
                self.accept()
            on_done(result)

        def failed(error: BaseException) -> None:
            if isValid(self):
                self.default.setEnabled(True)
                self.problem.set(explain_failure(error))
            else:
                context.show_unsaved(error)

        def write() -> None:
            context.write(prepare(), saved, changes=changes, on_failed=failed)
            self.default.setEnabled(False)

        return self._offer(verb, write)

    def tell(self) -> "Dialog":
        """Open it with nothing to decide."""
        return self._open(Button("Close", self.accept))

    def _offer(self, verb: str, act: Action) -> "Dialog":
        self.buttons.addWidget(Button("Cancel", self.reject))
        return self._open(Button(verb, partial(self._attempt, act), "primary"))

    def _attempt(self, act: Action) -> None:
        try:
            act()
        except ReviewAssistError as error:
            self.problem.set(str(error))

    def _open(self, default: Button) -> "Dialog":
        self.default = default
        self.buttons.addWidget(default)
        default.setDefault(True)
        width = self.minimumWidth()
        self.resize(
            width, self.heightForWidth(width) if self.hasHeightForWidth() else self.sizeHint().height()
        )
        self.open()
        return self


class FolderField(QWidget):
    """A folder's path, typed or browsed for."""

    def __init__(self, name: str, path: str = "") -> None:
        super().__init__()
        self.edit = line_edit(name, path)
        browse = Button("Browse…", lambda: choose_folder(self, name, lambda to: self.edit.setText(str(to))))
        self.setLayout(row((self.edit, 1), browse))

    @property
    def path(self) -> Path:
        if not (typed := self.edit.text().strip().strip('"')):
            raise ReviewAssistError(f"“{self.edit.accessibleName()}” needs a folder; choose one.")
        return full_path(typed)


def full_path(typed: str) -> Path:
    """A window has no current folder that its user knows of."""
    if not (path := Path(typed).expanduser()).is_absolute():
        raise ReviewAssistError(f"“{typed}” does not say where it is; give the folder's whole path.")
    return path


def confirm(parent: QWidget, title: str, text: str, verb: str, on_accept: Action) -> Dialog:
    return Dialog(parent, title, text).ask(verb, on_accept)


def list_problems(parent: QWidget, title: str, text: str, problems: Iterable[object]) -> Dialog:
    table = Table(title, [Column("", stretch=True)], most_rows=12)
    table.horizontalHeader().hide()
    table.set_rows([problem] for problem in problems)
    return Dialog(parent, title, text, width=760).add(table).tell()


def choose_file(parent: QWidget, title: str, kinds: str, on_chosen: Callable[[Path], object]) -> None:
    """`kinds` is a Qt name filter, such as "Tables (*.csv *.xlsx)"."""
    if name := QFileDialog.getOpenFileName(parent, title, filter=f"{kinds};;All files (*)")[0]:
        on_chosen(Path(name))


def choose_folder(parent: QWidget, title: str, on_chosen: Callable[[Path], object]) -> None:
    if name := QFileDialog.getExistingDirectory(parent, title):
        on_chosen(Path(name))


def choose_save_path(
    parent: QWidget, title: str, suggestion: str, kinds: str, on_chosen: Callable[[Path], object]
) -> None:
    if name := QFileDialog.getSaveFileName(parent, title, str(Path.home() / suggestion), kinds)[0]:
        on_chosen(Path(name))
