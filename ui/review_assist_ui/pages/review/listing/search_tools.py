"""Saved searches, highlight terms and the hit report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from review_assist.failures import explain_failure
from review_assist.matter.search import Criteria, HitReport
from review_assist.plurals import counted
from review_assist_ui.context import Context
from review_assist_ui.pages.review.listing.filters import describe
from review_assist_ui.widgets import (
    Button,
    Column,
    Dialog,
    Label,
    Table,
    choose_save_path,
    field,
    line_edit,
    row,
    text_box,
)

_EXAMPLE_TERMS = 'price w/5 (fix* OR agree*)\n"off the record"'


def ask_to_save(parent: QWidget, context: Context, criteria: Criteria) -> Dialog:
    name = line_edit("Name")
    dialog = Dialog(parent, "Save this search", "  ·  ".join(describe(criteria)))
    return dialog.add(field("Name", name)).ask_to_write(
        "Save",
        context,
        lambda: partial(context.matter.search.save, name.text(), criteria),
        lambda _: context.notify("The search is saved."),
    )


def ask_for_terms(parent: QWidget, context: Context, on_saved: Callable[[], object]) -> Dialog:
    search = context.matter.search
    terms = text_box("Terms", "\n".join(search.highlight_terms()), _EXAMPLE_TERMS, height=180)
    dialog = Dialog(parent, "Highlight terms", "These are underlined in every document, for every reviewer.")
    return dialog.add(field("A word or a search on each line", terms)).ask_to_write(
        "Save",
        context,
        lambda: partial(search.set_highlight_terms, terms.toPlainText().splitlines()),
        lambda _: on_saved(),
    )


class HitReportDialog(Dialog):
    def __init__(
        self, parent: QWidget, context: Context, criteria: Criteria, search: Callable[[str], object]
    ) -> None:
        within = "  ·  ".join(describe(criteria)) or "all documents"
        super().__init__(
            parent, "Hit report", f"How many documents each term finds, in: {within}.", width=700
        )
        self._context, self._criteria, self._reader = context, criteria, context.reader(self)
        self.terms = text_box("Terms", placeholder=_EXAMPLE_TERMS, height=100)
        counts = [Column(name, numeric=True) for name in ("Documents", "With families", "Unique")]
        self.table = Table("Hits", [Column("Term", stretch=True), *counts], most_rows=None)
        self.table.setMinimumHeight(220)
        self.table.opened.connect(lambda number: search(str(self.table.rows[number][0])))
        self.table.opened.connect(self.accept)
        self.total = Label("Double-click a term to list its documents.", "muted", wrap=True)
        self._report: HitReport | None = None
        kinds = "Excel (*.xlsx);;CSV (*.csv)"
        self._save = Button(
            "Save…",
            lambda: choose_save_path(self, "Save the hit report", "Hit report.xlsx", kinds, self.save),
        )
        self._save.setEnabled(False)
        self.buttons.insertWidget(0, self._save)
        counting = row((self.total, 1), Button("Count the hits", self.count, "primary"))
        self.add(field("A term on each line", self.terms), counting, (self.table, 1)).tell()

    def count(self) -> None:
        context, terms = self._context, self.terms.toPlainText().splitlines()
        self.total.setText("Counting…")
        self._reader.run(
            lambda: context.matter.search.hit_report(terms, self._criteria, context.stop_if_closed),
            self._show,
            self._refused,
        )

    def save(self, path: Path) -> None:
        if report := self._report:
            self._reader.run(
                lambda: report.write(path, overwrite=True),  # the file dialog has asked
                lambda _: self._context.notify(f"Saved {path}."),
                lambda error: self.problem.set(explain_failure(error)),
            )

    def _refused(self, error: BaseException) -> None:
        self.total.clear()
        self.problem.set(explain_failure(error))

    def _show(self, report: HitReport) -> None:
        self.problem.set("")
        self.table.set_rows((each.term, each.documents, each.with_families, each.unique) for each in report)
        self._report = report
        self._save.setEnabled(bool(report.terms))
        self.total.setText(
            f"Together they hit {report.documents:,} of {counted(report.searched, 'document')}, or "
            f"{report.with_families:,} with families. Without text to search: {report.without_text:,}."
        )
