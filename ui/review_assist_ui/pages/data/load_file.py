"""Checking what a load file's columns mean, before it is imported."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from review_assist import Matter
from review_assist.failures import explain_failure
from review_assist.matter.loading.report import LoadReport
from review_assist.plurals import counted
from review_assist.progress import Progress
from review_assist_ui.context import Context
from review_assist_ui.pages.data.adding import Load, Owners, Provenance
from review_assist_ui.widgets import (
    STRETCH,
    Choice,
    Dialog,
    Label,
    OneLine,
    column,
    field,
    panel,
    row,
    scrolling,
)

_PREVIEW_ROWS = 3
_ROLE_NAMES = {
    "field": "Keep as a field",
    "ignore": "Leave out",
    "coding": "Coding of an issue",
    "family": "Family identifier",
    "family_start": "First number of the family",
    "name": "File name",
    "message_id": "Message-ID",
}
_DAY_ORDERS = {None: "Work it out", False: "Month first", True: "Day first"}


class LoadFileDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, path: Path, known: Owners, load: Load) -> None:
        text = "Check what each column means. Control numbers and supplied text are kept exactly."
        super().__init__(parent, f"Import {path.name}", text, width=920)
        self._path, self._load, self._reader = path, load, context.reader(self)
        self._corrections: dict[str, str] = {}
        self.roles: dict[str, Choice] = {}
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(16)
        self._grid.setVerticalSpacing(6)
        columns = panel(column(scrolling(column(self._grid, STRETCH, margins=14)), margins=1), "card")
        columns.setMinimumHeight(290)
        self._provenance, self.dates = Provenance(known), Choice("Dates", _DAY_ORDERS)
        self.dates.chosen.connect(self._check)
        self.status = Label("Reading the file…", "muted")
        self.buttons.insertWidget(0, self.status)
        dates = column(field("Dates such as 03/04/2019", self.dates), STRETCH)
        self.add((columns, 1), row((self._provenance, 2), (dates, 1), spacing=12))
        self.ask("Import", self._import)
        self._check()

    def _check(self) -> None:
        """Show the mapping as soon as it is known, and then whether the whole file passes with it."""
        path, corrections, day_first = self._path, dict(self._corrections), self.dates.value
        self.default.setEnabled(False)

        def read() -> tuple[Any, dict[str, str], list[list[str]]]:
            table = Matter.open_load_file(path, corrections, day_first=day_first)
            return table, table.mapping, table.preview(_PREVIEW_ROWS)

        def show(found: tuple[Any, dict[str, str], list[list[str]]]) -> None:
            table, mapping, preview = found
            if not self.roles:
                self._lay_out(list(mapping), preview)
            for name, role in mapping.items():
                self.roles[name].choose(role)
            self.status.setText("Checking every row…")
            self._reader.run(table.count, self._passed, self._refused)

        self._reader.run(read, show, self._refused)

    def _lay_out(self, names: list[str], preview: list[list[str]]) -> None:
        from review_assist.exchange.load_files import Role

        titles = ["COLUMN", "READ AS", *(f"RECORD {number}" for number in range(1, len(preview) + 1))]
        for place, title in enumerate(titles):
            self._grid.addWidget(Label(title, "caption"), 0, place)
            self._grid.setColumnStretch(place, place != 1)
        options = {str(r): _ROLE_NAMES.get(r, r.replace("_", " ").capitalize()) for r in Role}
        for line, name in enumerate(names, 1):
            self.roles[name] = Choice(f"Meaning of {name}", options)
            self.roles[name].chosen.connect(lambda role, name=name: self._correct(name, role))
            values = [OneLine(cells[line - 1], "muted") for cells in preview]
            for place, cell in enumerate([OneLine(name, "strong"), self.roles[name], *values]):
                self._grid.addWidget(cell, line, place)

    def _correct(self, name: str, role: str) -> None:
        self._corrections[name] = role
        self._check()

    def _passed(self, records: int) -> None:
        self.problem.set("")
        self.status.setText(f"{counted(records, 'record')}, ready to import")
        self.default.setEnabled(True)

    def _refused(self, error: BaseException) -> None:
        self.status.setText("")
        self.problem.set(explain_failure(error).replace("with --day-first or --month-first", "under Dates"))

    def _import(self) -> None:
        choices = self._path, self._corrections, self.dates.value
        self._load(f"Importing {self._path.name}", _import, *choices, **self._provenance.options())


def _import(
    matter: Matter,
    path: Path,
    mapping: dict[str, str],
    day_first: bool | None,
    progress: Progress,
    **options: Any,
) -> LoadReport:
    table = matter.open_load_file(path, mapping, day_first=day_first)
    return matter.import_load_file(table, progress=progress, **options)
