"""Dialogs for joining a shared matter, copying a matter, and changing one's password."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from review_assist import Matter, ReviewAssistError
from review_assist.matter.location import Address, Location, locate
from review_assist.matter.team.team import remember_password, with_password
from review_assist_ui.context import Context
from review_assist_ui.widgets import Dialog, field, line_edit
from review_assist_ui.widgets.dialogs import full_path

_EXAMPLE = "postgresql://login@server/matter"
_WIDTH = 540


def ask_to_join(parent: QWidget, address: str, on_joined: Callable[[Location], object]) -> Dialog:
    place, password = line_edit("Address", address, _EXAMPLE), _password_edit("Password")
    remember = QCheckBox("Keep the password in this computer's keyring")

    def join() -> None:
        chosen = with_password(place.text(), password.text())
        if remember.isChecked() and password.text():
            remember_password(chosen)
        else:
            Matter(chosen).close()
        on_joined(chosen)

    dialog = Dialog(parent, "Join a shared matter", "Its manager gives you both of these.", width=_WIDTH)
    dialog.add(field("Address", place), field("Password", password), remember).ask("Join", join)
    (password if address else place).setFocus()
    return dialog


def ask_to_copy(parent: QWidget, context: Context) -> Dialog:
    place, password = line_edit("Copy to", placeholder=_EXAMPLE), _password_edit("Password")

    def copy() -> None:
        if not (typed := place.text().strip().strip('"')):
            raise ReviewAssistError("Type an address, or a new folder's path.")
        if isinstance(target := locate(typed), Address):
            target = with_password(target, password.text())
        else:
            target = full_path(typed)
        job = context.run_job("Copying", "copy_to", target)
        job.done.connect(lambda copied: Dialog(parent, "The copy is complete", str(copied)).tell())

    text = "To a server, to share it with a team, or to a new folder. The copy is verified."
    dialog = Dialog(parent, "Copy this matter", text, width=_WIDTH)
    return dialog.add(field("Copy to", place), field("Password", password, "For a server.")).ask("Copy", copy)


def ask_for_password(parent: QWidget, context: Context, on_changed: Callable[[], object]) -> Dialog:
    first, second = _password_edit("New password"), _password_edit("The same again")

    def prepare() -> Callable[[], None]:
        if first.text() != second.text():
            raise ReviewAssistError("The two differ; type them again.")
        return partial(context.matter.team.change_password, first.text())

    dialog = Dialog(parent, "Change your password", "It is the same for every matter on this server.")
    dialog.add(field("New password", first), field("The same again", second))
    return dialog.ask_to_write("Change", context, prepare, lambda _: on_changed())


def _password_edit(name: str) -> QLineEdit:
    edit = line_edit(name)
    edit.setEchoMode(QLineEdit.EchoMode.Password)
    return edit
