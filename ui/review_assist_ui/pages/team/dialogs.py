"""Adding someone to the team, and assigning a batch."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from review_assist import ReviewAssistError
from review_assist.matter.team.team import Invitation, Role
from review_assist_ui.context import Change, Context
from review_assist_ui.widgets import Choice, Dialog, field, line_edit, panel
from review_assist_ui.widgets.text import without_mnemonics

_ROLES = {
    Role.REVIEWER: "Reviewer: reads and codes",
    Role.MANAGER: "Manager: also loads, assigns, validates and has the last word",
}
_NAMES_IN_A_ROW = 3


def ask_to_add(parent: QWidget, context: Context, on_added: Callable[[], object]) -> Dialog:
    login, role = line_edit("Login", placeholder="ann"), Choice("Role", _ROLES)

    def added(invitation: Invitation) -> None:
        _show_invitation(parent, invitation)
        on_added()

    dialog = Dialog(parent, "Add to the team", "Name someone who is on it already to change their role.")
    dialog.add(field("Login", login, "It signs each of their decisions."), field("Role", role))
    return dialog.ask_to_write(
        "Add", context, lambda: partial(context.matter.team.add, login.text(), role.value), added
    )


def ask_to_assign(parent: QWidget, context: Context, issue: str, logins: list[str]) -> Dialog:
    name = line_edit("Name", placeholder="Board papers")
    query = line_edit("Search", placeholder="Leave empty for all that is uncoded")
    boxes, grid = {login: QCheckBox(without_mnemonics(login)) for login in logins}, QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    for place, box in enumerate(boxes.values()):
        grid.addWidget(box, *divmod(place, _NAMES_IN_A_ROW))

    def prepare() -> Callable[[], object]:
        title, search = name.text(), query.text()
        chosen = [login for login, box in boxes.items() if box.isChecked()]
        if not (title.strip() and chosen):
            raise ReviewAssistError("A batch needs a name and at least one reviewer.")
        return lambda: context.matter.batches.assign(issue, title, chosen, search)

    text = "Uncoded documents are shared out evenly, in whole families."
    fields = field("Name", name), field("Search", query), field("Reviewers", panel(grid))
    dialog = Dialog(parent, f"Assign a batch for {issue}", text).add(*fields)
    return dialog.ask_to_write(
        "Assign", context, prepare, lambda done: context.notify(str(done)), Change.CODING
    )


def _show_invitation(parent: QWidget, invitation: Invitation) -> None:
    text = "They choose “Join a team” on the Start page. "
    if invitation.password:
        text += "The password is shown only now."
    else:
        text += "This login was on the server already, and keeps its password. Check that it is theirs."
    dialog = Dialog(parent, f"{invitation.address.user} is on the team", text, width=540)
    dialog.add(field("Address", _to_copy("Address", str(invitation.address))))
    if invitation.password:
        dialog.add(field("Password", _to_copy("Password", invitation.password)))
    dialog.tell()


def _to_copy(name: str, text: str) -> QLineEdit:
    edit = line_edit(name, text)
    edit.setReadOnly(True)
    return edit
