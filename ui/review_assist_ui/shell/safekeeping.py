"""Backing a matter up while it is open, restoring a backup, and checking it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from review_assist import Matter
from review_assist.errors import BusyError
from review_assist.matter import backups
from review_assist.matter.checking import Fault, summary
from review_assist_ui import formats
from review_assist_ui.context import Context
from review_assist_ui.widgets import Choice, Dialog, Menu, confirm, field
from review_assist_ui.widgets.dialogs import FolderField, list_problems

_LOOK_EVERY_MS = 5 * 60 * 1000


class Safekeeping(QObject):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context, self._parent, self._automatic = context, parent, context.reader(self)
        self.timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self.timer.timeout.connect(self._back_up_if_due)
        self.timer.start()

    def fill(self, menu: Menu, open_matter: Callable[[Path], object]) -> None:
        if not self._context.matter.is_shared:
            menu.add("Back up now", self.back_up)
            menu.add("Restore a backup…", partial(self.ask_to_restore, open_matter))
        menu.add("Check this matter", self.check)

    def back_up(self) -> None:
        job = self._context.run_job("Backing up", Matter.back_up)
        job.done.connect(lambda _: self._context.notify("Backed up, in the matter's own folder."))

    def ask_to_restore(self, open_matter: Callable[[Path], object]) -> None:
        path = Path(str(self._context.matter.path))
        if not (made := backups.backups_of(path)):
            self._context.notify("This matter has no backup yet.")
            return
        names = {each: f"{formats.local_time(each.made_at)} ({each.reason})" for each in reversed(made)}
        choice, folder = Choice("Backup", names), FolderField("Keep it in", str(path.parent))

        def restore() -> None:
            to = (
                folder.path
                / f"{path.stem} as of {choice.value.made_at.astimezone():%Y-%m-%d %H.%M.%S}.matter"
            )
            job = self._context.run_job("Restoring", _restore, to, choice.value.name)
            job.done.connect(
                lambda: confirm(
                    self._parent, "The backup is restored", str(to), "Open it", lambda: open_matter(to)
                )
            )

        dialog = Dialog(self._parent, "Restore a backup", "It becomes a new matter. This one stays as it is.")
        dialog.add(field("Backup", choice), field("Keep it in", folder)).ask("Restore", restore)

    def check(self) -> None:
        self._context.run_job("Checking the matter", Matter.check).done.connect(self._tell)

    def _back_up_if_due(self) -> None:
        self._automatic.run(self._context.matter.back_up_if_due, lambda _: None, self._show_failure)

    def _show_failure(self, error: BaseException) -> None:
        if not isinstance(error, BusyError):
            self._context.show_error(error)

    def _tell(self, faults: list[Fault]) -> None:
        if faults:
            list_problems(self._parent, "The check found faults", summary(faults), faults)
        else:
            Dialog(self._parent, "The check found no fault", summary(faults)).tell()


def _restore(matter: Matter, to: Path, name: str) -> None:
    backups.restore(matter.path, to, name)
