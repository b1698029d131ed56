"""What every page has in common."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from review_assist_ui.context import Change, Context
from review_assist_ui.shell.issues import edit_issue
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    EmptyState,
    Label,
    column,
    panel,
    restyle,
    row,
    scrolling,
)
from review_assist_ui.widgets.layout import Part, add

_WIDEST = 1320
_NOTICEABLE_MS = 300


class Page(QFrame):
    """A page of the window. It is made as `SomePage(context)` when first shown, and lasts as long as the
    matter stays open.

        class TallyPage(Page):
            depends_on = Change.CODING | Change.ISSUE

            def __init__(self, context: Context) -> None:
                super().__init__(context)
                self._reader, self._tile = context.reader(self), StatTile("Responsive")
                self.lay_out("Tally", "What has been found.", tools=[Button("Train", self._train, "primary")])
                self.add(row(self._tile, spacing=16), Card("Title", "Subtitle").add(...))

            def refresh(self) -> None:
                if (issue := self.context.issue) is None:
                    self.show_no_issue("model", "No tally yet")
                else:
                    self._reader.run(lambda: self.matter.coding.tally(issue), self._show)

            def _show(self, tally: dict[Decision, int]) -> None:
                self._tile.set(f"{tally[Decision.RESPONSIVE]:,}")
                self.show_content()

            def _train(self) -> None:
                job = self.context.run_job("Training", "train", self.context.issue, changes=Change.MODEL)
                job.done.connect(lambda info: self.context.notify("Trained."))

    - `refresh` is called when the page is first shown and after any change in `depends_on`, but only once
      the page is visible. A page that is laid out shows nothing of one issue once another is chosen, until
      `show_content` is called.
    - The window's thread never waits. Read with `context.reader`, make short changes with `context.write`,
      and do whatever takes seconds with `context.run_job`; `JobProgress.watch` shows a job on the page.
      All three show their own failures.
    - Build from `widgets`, which keep users' text inert and give controls their accessible names. A bare
      QLabel, QMessageBox or `setToolTip` would render a document's HTML.
    - Colours come from `theme.colours`, and styles from the `role` and `tone` of `theme/style.qss`.
    - `tests/ui/conftest.py` opens the real window on a matter; `window.show_page("Model")` returns the page.
    """

    depends_on = Change.ANYTHING

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.matter = context, context.matter
        self.unseen = Change.ANYTHING
        """During `refresh`, what has changed since the last."""
        self._missed = Change.ANYTHING
        self._issue = context.issue
        self._is_laid_out = False
        restyle(self, role="page")
        context.changed.connect(self._note)

    def refresh(self) -> None:
        """Read the matter again, and show what it holds."""

    def take_focus(self) -> None:
        self.setFocus()

    def lay_out(self, title: str, subtitle: str = "", *, tools: list[QWidget] | None = None) -> None:
        """The usual frame: a title with tools beside it, over a column of cards that scrolls."""
        self.setAccessibleName(title)
        self.title, self.subtitle = Label(title, "title"), Label(subtitle, "muted", wrap=True)
        self.body, self.empty = column(spacing=16), EmptyState()
        header = row((column(self.title, self.subtitle, spacing=2), 1), *tools or ())
        content = panel(column(header, self.body, STRETCH, spacing=18, margins=(28, 22, 28, 28)))
        content.setMaximumWidth(_WIDEST)
        self._faces = QStackedLayout(self)
        self._faces.addWidget(scrolling(row(STRETCH, (content, 1000), STRETCH, spacing=0)))
        self._faces.addWidget(self.empty)
        self._patience = QTimer(self, singleShot=True, interval=_NOTICEABLE_MS)
        self._patience.timeout.connect(lambda: self.show_empty("", "", "Reading the matter…"))
        self._is_laid_out = True
        self._show_nothing()

    def add(self, *parts: Part) -> None:
        add(self.body, *parts)

    def show_empty(self, icon: str, title: str, text: str, *buttons: QWidget) -> None:
        """In place of the whole page, say why there is nothing and what to do. Pass new buttons each time."""
        self._patience.stop()
        self.empty.set(icon, title, text, *buttons)
        self._faces.setCurrentIndex(1)

    def show_content(self) -> None:
        self._patience.stop()
        self._faces.setCurrentIndex(0)

    def show_no_issue(self, icon: str, title: str) -> None:
        add = Button("Add an issue…", lambda: edit_issue(self, self.context), "primary")
        self.show_empty(icon, title, "Add an issue and review some documents, or import coding on Data.", add)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_if_stale()

    def _show_nothing(self) -> None:
        self.show_empty("", "", "")
        self._patience.start()

    def _note(self, change: Change) -> None:
        self._missed |= change & self.depends_on
        if self._is_laid_out and self._missed & Change.ISSUE and self._issue != self.context.issue:
            self._issue = self.context.issue
            self._show_nothing()  # or a button would act on an issue other than the one that it stands under
        if self.isVisible():
            self._refresh_if_stale()

    def _refresh_if_stale(self) -> None:
        if self._missed:
            self.unseen, self._missed = self._missed, Change.NOTHING
            self.refresh()
