"""Adding an issue, and wording its request."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from review_assist_ui.context import Context
from review_assist_ui.widgets import Dialog, field, line_edit, text_box


def edit_issue(parent: QWidget, context: Context, existing: str | None = None) -> Dialog:
    issues = context.matter.issues
    name = line_edit("Name", existing or "", "For example, Pricing")
    name.setEnabled(existing is None)
    request = text_box(
        "Request", context.issues[existing].request if existing else "", "All documents concerning…"
    )

    def prepare() -> Callable[[], str]:
        typed, wording = name.text(), request.toPlainText()
        kept = wording if existing else wording or None  # adding an issue twice must not erase its request
        return lambda: issues.update(issues.ensure(typed).name, request=kept).name

    def choose(saved: str) -> None:
        context.read_issues(partial(context.choose_issue, saved))

    dialog = Dialog(
        parent,
        "Edit the issue" if existing else "New issue",
        "An issue is a question that documents are coded for.",
    )
    hint = "Optional. Until there is coding to learn from, the queue starts from these words."
    dialog.add(field("Name", name), field("Wording of the request", request, hint))
    return dialog.ask_to_write("Save" if existing else "Add issue", context, prepare, choose)
