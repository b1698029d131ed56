"""The Data page itself."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog

from review_assist import Matter
from review_assist.matter import overview
from review_assist.matter.coding_import import CodingReport
from review_assist.matter.documents import Reconciliation
from review_assist.matter.loading.report import LoadReport
from review_assist.plurals import counted
from review_assist_ui import formats
from review_assist_ui.context import Change, Context
from review_assist_ui.job_process import Work
from review_assist_ui.pages.base import Page
from review_assist_ui.pages.data import adding
from review_assist_ui.pages.data.counsel import CounselCard
from review_assist_ui.pages.data.load_file import LoadFileDialog
from review_assist_ui.pages.data.populations import PopulationsCard
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Card,
    Column,
    Dialog,
    Icon,
    JobProgress,
    Label,
    Menu,
    Notice,
    StatTile,
    Table,
    choose_file,
    choose_folder,
    column,
    panel,
    restyle,
    row,
)
from review_assist_ui.widgets.dialogs import list_problems

if TYPE_CHECKING:
    from review_assist.matter.populations import Population

_MOST_EXCEPTIONS_LISTED = 500
_LOAD_FILE_SUFFIXES = (".dat", ".opt")
_LOADING = Change.DOCUMENTS | Change.CODING | Change.ISSUE
_FIRST_STEPS = (
    ("1  Add documents", "Every file is accounted for, with a reason for any that cannot be read."),
    ("2  Name an issue", "Paste in the wording of the request, and the queue starts from it."),
    ("3  Code a few", "After two each way, the model ranks the rest and highlights what matters."),
)


@dataclass(frozen=True)
class _Account:
    reconciliation: Reconciliation
    exceptions: list[overview.Unread]
    exception_ids: list[int]
    loads: list[overview.Load]
    owners: adding.Owners
    counsel: list[str]
    populations: list["Population"]

    @classmethod
    def read(cls, matter: Matter) -> "_Account":
        return cls(
            matter.documents.reconcile(),
            *overview.first_exceptions(matter, _MOST_EXCEPTIONS_LISTED),
            overview.loads(matter),
            adding.Owners(matter.documents.custodians(), matter.documents.parties()),
            matter.privilege.counsel(),
            matter.populations.all(),
        )


class DataPage(Page):
    depends_on = Change.DOCUMENTS | Change.POPULATIONS

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._reader = context.reader(self)
        self._exception_ids: list[int] = []
        self._problems: list[str] = []
        self._owners = adding.Owners()
        self.setAcceptDrops(True)
        self._coding = Button("Import coding").with_menu(self._fill_coding_menu)
        self._review = Button("Go to review", lambda: context.go_to("Review"), "primary")
        self.lay_out("Data", tools=[self._coding, self._review])

        self.progress = JobProgress()
        self._details = Button("", self._show_problems, "link")
        self.outcome = Notice("", "positive", self._details)
        self._lay_out_drop_zone()
        self.tiles = {name: StatTile(name) for name in ("Found", "Read", "Duplicates", "Exceptions")}
        self._lay_out_tables()
        self.populations, self.counsel = PopulationsCard(context), CounselCard(context)
        left = column(self._exceptions_card, Card("Loads").add(self.loads), STRETCH, spacing=16)
        right = column(self.counsel, self.populations, STRETCH, spacing=16)
        self._account = panel(
            column(row(*self.tiles.values(), spacing=16), row((left, 2), (right, 1), spacing=16), spacing=16)
        )
        self._steps = panel(row(*((_step(*each), 1) for each in _FIRST_STEPS), spacing=16))
        self.add(self._drop, self.progress, self.outcome, self._steps, self._account)
        for widget in (self._steps, self._account, self._coding, self._review):
            widget.hide()
        self.show_content()

    def refresh(self) -> None:
        self._reader.run(lambda: _Account.read(self.matter), self._show)

    def add_paths(self, paths: list[Path]) -> Dialog:
        if (
            len(paths) == 1
            and paths[0].suffix.lower() in _LOAD_FILE_SUFFIXES
            and paths[0].name.lower() != "winmail.dat"
        ):
            return self.import_load_file(paths[0])
        return adding.ask_about_files(self, self._owners, paths, self._load)

    def import_load_file(self, path: Path) -> Dialog:
        return LoadFileDialog(self, self.context, path, self._owners, self._load)

    def import_coding(self, path: Path) -> None:
        self._load("Importing coding", "import_coding", path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()) and self._drop.isEnabled():
            restyle(self._drop, current=True)
            self._accept_as_copy(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        restyle(self._drop, current=False)

    def dropEvent(self, event: QDropEvent) -> None:
        restyle(self._drop, current=False)
        self._accept_as_copy(event)
        self.add_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    @staticmethod
    def _accept_as_copy(event: QDropEvent) -> None:
        """After a move, the file manager would delete the source."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _lay_out_drop_zone(self) -> None:
        def add_files() -> None:
            if names := QFileDialog.getOpenFileNames(self, "Add files")[0]:
                self.add_paths([Path(name) for name in names])

        words = column(
            STRETCH,
            Label("Drop files or folders here", "heading"),
            Label(
                "Mail, PST, Office, PDF, scans and archives. Your files are only read.", "muted", wrap=True
            ),
            STRETCH,
            spacing=2,
        )
        kinds = "Load files (*.dat *.csv *.opt *.txt *.xlsx)"
        buttons = (
            Button(
                "Add a folder…", lambda: choose_folder(self, "Add a folder", lambda to: self.add_paths([to]))
            ),
            Button("Add files…", add_files),
            Button(
                "Import a load file…", lambda: choose_file(self, "Load file", kinds, self.import_load_file)
            ),
        )
        self._drop = panel(
            row(Icon("upload", "accent", 28), 8, (words, 1), *buttons, margins=(22, 14, 20, 14)), "drop"
        )

    def _lay_out_tables(self) -> None:
        columns = [
            Column("Control number"),
            Column("Name", stretch=True),
            Column("Status"),
            Column("Reason", stretch=True),
        ]
        self.exceptions = Table("Exceptions", columns, most_rows=6)
        self.exceptions.opened.connect(lambda number: self._review_exceptions(number))
        self._retry = Button("Retry…", lambda: adding.ask_to_retry(self, self._load))
        self._see = Button("Show in Review", self._review_exceptions)
        self._exceptions_card = Card("Exceptions", "", self._see, self._retry).add(self.exceptions)
        names = Column("Custodian"), Column("Party"), Column("Records", numeric=True), Column("Loaded")
        self.loads = Table("Loads", [Column("Source", stretch=True), *names], most_rows=6)

    def _fill_coding_menu(self, menu: Menu) -> None:
        kinds = "Coding files (*.csv *.dat *.xlsx *.txt)"
        menu.add(
            "From a CSV, DAT or Excel file…", lambda: choose_file(self, "Coding", kinds, self.import_coding)
        )
        menu.add("From two folders…", lambda: adding.ask_for_two_folders(self, self.context, self._load))

    def _load(self, title: str, work: Work, /, *arguments: Any, **options: Any) -> None:
        job = self.context.run_job(title, work, *arguments, changes=_LOADING, **options)
        self.progress.watch(job)
        self.outcome.set("")
        self._set_busy(True)
        job.done.connect(self._report)
        job.cancelled.connect(
            lambda: self._say("Stopped. What was read is kept; do the same again to finish.", [])
        )
        job.ended.connect(lambda: self._set_busy(False))

    def _set_busy(self, is_busy: bool) -> None:
        for widget in (self._drop, self._coding, self._retry):
            widget.setEnabled(not is_busy)

    def _report(self, report: LoadReport | CodingReport | int) -> None:
        if isinstance(report, int):
            self._say(f"{counted(report, 'record')} could be read further.", [])
        elif isinstance(report, LoadReport):
            self._say(f"This load: {report}", report.warnings)
        else:
            ignored = [
                f"The column “{name}” holds no coding, and was left out." for name in report.ignored_columns
            ]
            self._say(str(report), report.problems + ignored)

    def _say(self, text: str, problems: list[str]) -> None:
        self._problems = problems
        self._details.setText(f"See {counted(len(problems), 'warning')}")
        self._details.setVisible(bool(problems))
        self.outcome.set(text, "warning" if problems else "positive")
        if not self.isVisible():
            self.context.notify(text)

    def _show_problems(self) -> None:
        list_problems(self, "Warnings", "Everything else was applied.", self._problems)

    def _review_exceptions(self, first: int = 0) -> None:
        ids = self._exception_ids
        self.context.show_documents(ids[first:] + ids[:first], "Exceptions")

    def _show(self, account: _Account) -> None:
        counts, self._exception_ids = account.reconciliation, account.exception_ids
        for widget in (self._account, self._coding, self._review):
            widget.setVisible(counts.found > 0)
        self._steps.setVisible(not counts.found)
        self._drop.setMinimumHeight(0 if counts.found else 200)
        self.subtitle.setText(
            f"{counts}." if counts.found else "This matter is empty. Add documents to begin."
        )
        failed = len(account.exception_ids)
        self.tiles["Found"].set(f"{counts.found:,}", "Files, messages and attachments")
        self.tiles["Read"].set(f"{counts.read:,}", "Searchable and ready to review")
        self.tiles["Duplicates"].set(f"{counts.duplicates:,}", "Kept, but left out of the queue")
        self.tiles["Exceptions"].set(f"{failed:,}", "Could not be read in full", "warning" if failed else "")
        self.exceptions.set_rows(
            (each.control_number, each.name, formats.sentence_case(each.status.label), each.reason)
            for each in account.exceptions
        )
        for widget in (self.exceptions, self._retry, self._see):
            widget.setVisible(failed > 0)
        remark = "Each has a record and a reason." if failed else "None: every file was read in full."
        if failed > len(account.exceptions):
            remark = f"The first {len(account.exceptions):,} of {failed:,}. Review lists them all."
        self._exceptions_card.subtitle.show_text(remark)
        self.loads.set_rows(map(_load_row, account.loads))
        self._owners = account.owners
        self.counsel.show_counsel(account.counsel)
        self.populations.show_populations(account.populations, list(account.owners.parties))


def _step(title: str, text: str) -> Card:
    return Card(title, text).add(STRETCH)


def _load_row(load: overview.Load) -> tuple[object, ...]:
    when = formats.local_time(load.started_at) if load.is_finished else "Not finished"
    return adding.name_paths(load.sources), load.custodian or "–", load.party, load.records, when
