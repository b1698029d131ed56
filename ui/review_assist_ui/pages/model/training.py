"""Choosing a method and its settings."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
from math import ceil
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from review_assist.models.settings import parse_settings
from review_assist_ui.pages.model.parts import State
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Choice,
    Dialog,
    Label,
    clear,
    column,
    field,
    line_edit,
    row,
    set_tip,
    text_box,
)

OnTrain = Callable[[str, str, Mapping[str, Any], str], object]
"""Called with (issue, method, settings, request)."""

_ONE_COLUMN_UP_TO = 5
_LONGEST_SHORT_TEXT = 12


class TrainingDialog(Dialog):
    """The settings are generated from the method's dataclass, and start as its last model had them."""

    def __init__(self, parent: QWidget, state: State, on_train: OnTrain) -> None:
        text = "The model in use stays until the new one has scored every document."
        super().__init__(parent, f"Train a model for {state.issue.name}", text, width=900)
        self._state, self._on_train = state, on_train
        self._methods = {method.name: method for method in state.methods}
        self.method, self._summary = Choice("Method", list(self._methods)), Label("", "small", wrap=True)
        self.method.choose(state.model and state.model.method)
        self.method.chosen.connect(lambda: self._show_method())
        self.request, self._request_use = (
            text_box("Request", state.issue.request, "All documents concerning…", height=68),
            Label("", "small", wrap=True),
        )
        self.inputs: dict[str, QCheckBox | QLineEdit] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        defaults = Button("Restore the defaults", lambda: self._show_settings({}), "link")
        self.add(
            column(field("Method", self.method), self._summary, spacing=4),
            column(
                field("The wording of the request (optional)", self.request), self._request_use, spacing=4
            ),
            row(Label("Settings", "strong"), STRETCH, defaults),
            self._grid,
            STRETCH,
        )
        self._show_method()
        self.ask("Train", self._train)

    def _show_method(self) -> None:
        method = self._methods[self.method.value]
        self._summary.setText(f"{method.summary}.")
        self._request_use.setText(
            "This method starts from the request's words, which helps most while little is coded."
            if method.takes_help
            else "It is kept with the issue, but this method learns from the coding alone."
        )
        last = {model.method: model.settings for model in self._state.history}
        self._show_settings(last.get(method.name, {}))

    def _show_settings(self, values: Mapping[str, Any]) -> None:
        clear(self._grid)
        self.inputs = {}
        declared = fields(self._methods[self.method.value].settings)
        columns = 1 if len(declared) <= _ONE_COLUMN_UP_TO else 2
        previous: QWidget = self.request
        cell = 0
        for each in declared:
            meaning, value = each.metadata.get("help", each.name), values.get(each.name, each.default)
            control = self.inputs[each.name] = _control(meaning, value)
            set_tip(control, f"{each.name}: {each.default} by default")
            if _is_long(value):  # it has a line to itself
                line = ceil(cell / columns)
                self._grid.addLayout(
                    row((control, 1), (Label(meaning), 1), spacing=10), line, 0, 1, 2 * columns
                )
                cell = (line + 1) * columns
            else:
                (line, place), cell = divmod(cell, columns), cell + 1
                self._grid.addWidget(control, line, 2 * place, Qt.AlignmentFlag.AlignRight)
                self._grid.addWidget(Label(meaning, wrap=True), line, 2 * place + 1)
            QWidget.setTabOrder(previous, previous := control)
        self._grid.setColumnStretch(1, 1)
        self._grid.setColumnStretch(3, columns - 1)
        QTimer.singleShot(0, self, lambda: self.resize(self.width(), self.heightForWidth(self.width())))

    def _train(self) -> None:
        method = self._methods[self.method.value]
        typed = {
            name: control.isChecked() if isinstance(control, QCheckBox) else control.text()
            for name, control in self.inputs.items()
        }
        settings = asdict(parse_settings(method.settings, typed))
        self._on_train(self._state.issue.name, method.name, settings, self.request.toPlainText())


def _is_long(value: object) -> bool:
    return isinstance(value, str) and len(value) > _LONGEST_SHORT_TEXT


def _control(name: str, value: object) -> QCheckBox | QLineEdit:
    if isinstance(value, bool):
        box = QCheckBox()
        box.setChecked(value)
        box.setAccessibleName(name)
        box.setMinimumHeight(28)
        return box
    edit = line_edit(name, str(value).removesuffix(".0"))
    if not _is_long(value):
        edit.setFixedWidth(96)
    return edit
