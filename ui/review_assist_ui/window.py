"""The main window: the Start page, or one open matter."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow

from review_assist import Matter, ReviewAssistError, plugins
from review_assist.errors import ServerAwayError, SignInError
from review_assist.failures import explain_failure
from review_assist.matter.location import Location
from review_assist.plurals import counted
from review_assist_ui.context import Context
from review_assist_ui.keys import Key
from review_assist_ui.pages.base import Page
from review_assist_ui.pages.start import StartPage
from review_assist_ui.preferences import Preferences
from review_assist_ui.shell.about import show_about
from review_assist_ui.shell.messages import Toast
from review_assist_ui.shell.sharing import ask_for_password, ask_to_copy, ask_to_join
from review_assist_ui.shell.shortcuts import show_shortcuts
from review_assist_ui.shell.workspace import Workspace
from review_assist_ui.theme import MODES, theme
from review_assist_ui.threads import Runner
from review_assist_ui.widgets import (
    Dialog,
    IconButton,
    Menu,
    Notice,
    choose_folder,
    column,
    confirm,
    field,
    line_edit,
    panel,
    restyle,
)

_FIRST_SIZE = QSize(1560, 960)


class MainWindow(QMainWindow):
    """It is empty until `show_start` or `open_matter` is called."""

    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.start: StartPage | None = None
        self.workspace: Workspace | None = None
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.error = Notice("", "danger", IconButton("close", "Dismiss", lambda: self.error.set("")))
        restyle(self.error, banner=True)
        self._body = column(self.error, spacing=0)
        self.setCentralWidget(panel(self._body))
        self.toast = Toast(self)
        self.setMinimumSize(1100, 600)
        self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
        self.restoreGeometry(QByteArray.fromBase64(self.preferences.get("geometry", "").encode()))
        Key.SHORTCUTS.bind(self, lambda: show_shortcuts(self))

    @property
    def context(self) -> Context:
        assert self.workspace
        return self.workspace.context

    def show_start(self) -> None:
        self.close_matter()
        self.start = StartPage(self.preferences)
        self.start.chosen.connect(self.open_matter)
        self.start.created.connect(self.open_matter)
        self.start.failed.connect(self.show_error)
        self._body.addWidget(self.start, 1)
        self.start.setFocus()
        self.setWindowTitle("Review Assist")

    def open_matter(self, path: Location, new_name: str = "") -> None:
        """With `new_name`, make it. If that fails, whatever is open stays so."""
        try:
            matter = Matter(path, create=bool(new_name), reviewer=self.preferences.get("reviewer"))
            if new_name:
                matter.put_setting("name", new_name)
        except (ReviewAssistError, OSError) as error:
            if not (self.workspace or self.start):
                self.show_start()
            if isinstance(error, SignInError):
                ask_to_join(self, str(path), self.open_matter)
            else:
                self.show_error(explain_failure(error))
            return
        self.close_matter()
        context = Context(matter, self.preferences)
        context.failed.connect(self.show_error)
        context.recovered.connect(self._withdraw_error)
        context.notified.connect(self.toast.say)
        self.workspace = Workspace(context, self._fill_matter_menu, self._fill_user_menu)
        context.setParent(self.workspace)
        self._body.addWidget(self.workspace, 1)
        self.preferences.remember_matter(matter.path, matter.name)
        self.setWindowTitle(f"{matter.name} – Review Assist")
        self.show_page("Review" if len(matter.documents) else "Data")

    def close_matter(self) -> None:
        """Stop all work, and leave the window empty."""
        if self.workspace:
            self.context.close()
        if self.start:
            self.start.worker.close()
        if content := self.workspace or self.start:
            content.hide()
            content.deleteLater()
        self.workspace = self.start = None
        self.error.set("")

    def show_page(self, name: str) -> Page:
        assert self.workspace
        return self.workspace.show_page(name)

    def show_error(self, error: BaseException | str) -> None:
        if isinstance(error, ServerAwayError) and self.workspace:  # it has a banner of its own
            self.context.server_missed.emit(error)
        else:
            self.error.set(error if isinstance(error, str) else explain_failure(error))

    def mention_broken_plugins(self) -> None:
        def mention(failures: list[str]) -> None:
            if failures:
                self.toast.say(
                    f"{counted(len(failures), 'plugin')} could not be loaded. See About Review Assist."
                )

        Runner(ThreadPoolExecutor(1, "plugins"), self.show_error, self).run(plugins.failures, mention)

    def set_theme(self, mode: str) -> None:
        self.preferences.put("theme", mode)
        self._apply_theme()

    def ask_for_name(self) -> Dialog:
        name = line_edit("Name", self.context.matter.reviewer)

        def save() -> None:
            if not (typed := " ".join(name.text().split())):
                raise ReviewAssistError("Every decision is signed; type your name.")
            self.preferences.put("reviewer", typed)
            if self.workspace:
                self.context.matter.reviewer = typed
                self.workspace.top_bar.refresh()

        dialog = Dialog(self, "Your name", "It is recorded with each decision that you make from now on.")
        return dialog.add(field("Name", name)).ask("Save", save)

    def closeEvent(self, event: QCloseEvent) -> None:
        def quit_now() -> None:
            self.preferences.put("geometry", self.saveGeometry().toBase64().toStdString())
            self.close_matter()
            self.close()

        self._leave(quit_now)
        event.setAccepted(self.workspace is None)

    def _leave(self, then: Callable[[], object]) -> None:
        """Nothing is left unsaved or stopped without the user's word."""

        def saved(failure: str) -> None:
            if failure:
                confirm(self, "Leave without saving?", failure, "Leave", then)
            elif job := next(iter(self.context.running), None):
                text = "What it has finished is kept, and it can be run again."
                confirm(self, f"{job.title} has not finished", text, "Stop it and leave", then)
            else:
                then()

        if not self.workspace:
            then()
        elif self.workspace.link and self.workspace.link.is_away and self.context.is_saving:
            saved("The server has not confirmed your last change.")
        else:
            self.context.save_everything(saved)

    def _switch_to(self, path: Location) -> None:
        self._leave(partial(self.open_matter, path))

    def _withdraw_error(self, message: str) -> None:
        if message and message == self.error.label.text():
            self.error.set("")

    def _apply_theme(self) -> None:
        theme.apply(self.preferences.get("theme", "system"))

    def _fill_matter_menu(self, menu: Menu) -> None:
        for path, name in list(self.preferences.recent_matters().items())[1:]:
            menu.add(name, partial(self._switch_to, path))
        menu.addSeparator()
        menu.add(
            "Open another matter…",
            partial(choose_folder, self, "Open a matter", self._switch_to),
        )
        if self.workspace:
            self.workspace.safekeeping.fill(menu, self._switch_to)
        menu.add("Copy this matter…", lambda: ask_to_copy(self, self.context))
        menu.add("Close this matter", partial(self._leave, self.show_start))

    def _fill_user_menu(self, menu: Menu) -> None:
        if (matter := self.context.matter).is_shared:  # opened anew, since its workers hold the old password
            reopen = partial(self._switch_to, matter.path)
            menu.add("Change your password…", lambda: ask_for_password(self, self.context, reopen))
        else:
            menu.add("Change your name…", self.ask_for_name)
        menu.addSeparator()
        for mode in MODES:
            chosen = mode == self.preferences.get("theme", "system")
            menu.add(f"{mode.capitalize()} theme", partial(self.set_theme, mode), checked=chosen)
        menu.addSeparator()
        menu.add("Keyboard shortcuts", lambda: show_shortcuts(self), key=Key.SHORTCUTS.shown)
        menu.add("About Review Assist", lambda: show_about(self))
