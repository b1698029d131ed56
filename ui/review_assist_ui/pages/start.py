"""The first page: make a matter, open one, or try the demo."""

import getpass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Signal
from PySide6.QtWidgets import QFrame, QLayout, QSizePolicy, QWidget

from review_assist import ReviewAssistError
from review_assist.matter.demo import build_demo
from review_assist_ui.formats import file_name
from review_assist_ui.job_process import Call
from review_assist_ui.jobs import Worker
from review_assist_ui.preferences import Preferences
from review_assist_ui.shell.about import show_about
from review_assist_ui.shell.sharing import ask_to_join
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Dialog,
    Icon,
    JobProgress,
    Label,
    OneLine,
    choose_folder,
    column,
    field,
    line_edit,
    panel,
    restyle,
    row,
)
from review_assist_ui.widgets.controls import Action
from review_assist_ui.widgets.dialogs import FolderField

_MOST_RECENT_SHOWN = 4
_STEPS = (
    ("data", "Load", "Mail, Office files, PDFs and load files, with every file accounted for."),
    ("review", "Review", "The likeliest documents first, each opened at the passage that matters."),
    ("validate", "Defend", "Recall measured on a blind random sample, with a report for the court."),
)


class StartPage(QFrame):
    chosen = Signal(object)
    created = Signal(Path, str)
    """Where the new matter goes, and its name."""
    failed = Signal(str)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        restyle(self, role="page")
        self.setAccessibleName("Start")
        self._preferences = preferences
        self.worker, self.progress = Worker(None, self), JobProgress()
        self.new = _tile("add", "New matter", "Start from your own files", self.ask_for_new)
        self.demo = _tile("review", "Try the demo", "A synthetic matter, trained", self._build_demo)
        browse = _tile("folder", "Open a matter", "Choose its folder", self._browse)
        self.join = _tile(
            "team",
            "Join a team",
            "A matter on your firm's server",
            lambda: ask_to_join(self, "", self.chosen.emit),
        )
        choices = column(
            Label("Start", "title"),
            column(row(self.new, self.demo, spacing=12), row(browse, self.join, spacing=12), spacing=12),
            self.progress,
            10,
            Label("RECENT MATTERS", "caption"),
            column(*self._recent(), spacing=8),
            spacing=14,
        )
        about = row(STRETCH, Button("About Review Assist", lambda: show_about(self), "link"))
        block = panel(column(STRETCH, choices, STRETCH, about, margins=(40, 28, 40, 28)))
        block.setMaximumWidth(780)
        self.setLayout(row(_introduction(), STRETCH, (block, 100), STRETCH, spacing=0))

    def ask_for_new(self) -> Dialog:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        name = line_edit("Name", placeholder="Acme v. Zenith")
        folder = FolderField("Keep it in", self._preferences.get("matters_folder", documents))
        reviewer = line_edit("Your name", self._preferences.get("reviewer", ""), getpass.getuser())

        def create() -> None:
            title = " ".join(name.text().split())
            if not title:
                raise ReviewAssistError("A matter needs a name; type one.")
            path = folder.path / f"{file_name(title)}.matter"
            if path.exists():
                raise ReviewAssistError(f"{path} is there already; open it, or choose another name.")
            self._preferences.put("matters_folder", str(folder.path))
            self._preferences.put("reviewer", reviewer.text().strip())
            self.created.emit(path, title)

        dialog = Dialog(
            self, "New matter", "A matter is one folder that holds its documents, coding and models."
        )
        signature = field("Your name", reviewer, "Recorded with each decision that you make.")
        return dialog.add(field("Name", name), field("Keep it in", folder), signature).ask("Create", create)

    def _browse(self) -> None:
        choose_folder(self, "Open a matter", self.chosen.emit)

    def _build_demo(self) -> None:
        if not self.progress.is_running:
            job = self.worker.submit("Building the demo", Call(build_demo, (), {}, ""))
            job.done.connect(self.chosen)
            job.failed.connect(self.failed)
            self.progress.watch(job)

    def _recent(self) -> list[QWidget]:
        tiles: list[QWidget] = []
        for path, name in list(self._preferences.recent_matters().items())[:_MOST_RECENT_SHOWN]:
            tile = Button("", partial(self.chosen.emit, path), "tile")
            tile.setAccessibleName(name)
            words = column(OneLine(name, "strong"), OneLine(str(path), "small"), spacing=0)
            tile.hold(
                row(
                    Icon("folder" if isinstance(path, Path) else "team", size=20),
                    (words, 1),
                    spacing=14,
                    margins=(16, 10, 16, 10),
                )
            )
            tiles.append(tile)
        return tiles or [Label("Matters that you open will be listed here.", "muted")]


def _tile(icon: str, title: str, text: str, on_click: Action) -> Button:
    tile = Button("", on_click, "tile")
    tile.setAccessibleName(title)
    words = column(Label(title, "heading"), OneLine(text, "muted"), spacing=2)
    tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # tiles share a row evenly
    return tile.hold(row(Icon(icon, "accent", 26), (words, 1), spacing=16, margins=18))


def _introduction() -> QFrame:
    def step(icon: str, title: str, text: str) -> QLayout:
        words = column(Label(title, "strong"), Label(text, "muted", wrap=True), spacing=2)
        return row(Icon(icon, "rail_text", 22), (words, 1), spacing=16)

    parts = (
        Icon("logo", size=52),
        10,
        Label("Review Assist", "display"),
        Label("Finds what is responsive, and shows why.", "muted"),
        30,
        column(*(step(*each) for each in _STEPS), spacing=20),
    )
    promise = row(
        Icon("lock", "rail_text", 14), (Label("Documents never leave your own machines.", "small"), 1)
    )
    side = panel(column(STRETCH, *parts, STRETCH, promise, spacing=6, margins=(48, 40, 44, 32)), "rail")
    side.setFixedWidth(400)
    return side
