"""The lawyers whose presence flags a document as possibly privileged."""

from collections.abc import Callable
from functools import partial

from review_assist_ui.context import Change, Context
from review_assist_ui.widgets import Button, Card, Dialog, Label, field, text_box

_MOST_SHOWN = 8


class CounselCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("Counsel", "Flags possible privilege.", Button("Edit…", self.edit))
        self._context, self.names = context, Label(wrap=True)
        self._counsel: list[str] = []
        self.add(self.names)

    def edit(self) -> Dialog:
        box = text_box("Counsel", "\n".join(self._counsel), "Dana Whitlock\nwhitlock.example", height=200)

        def prepare() -> Callable[[], object]:
            return partial(self._context.matter.privilege.set_counsel, box.toPlainText().splitlines())

        text = "A document that names one of these is flagged for a look, with its family and thread."
        dialog = Dialog(self, "Counsel", text)
        dialog.add(field("Names, addresses and domains, one on each line", box))
        return dialog.ask_to_write("Save", self._context, prepare, changes=Change.DOCUMENTS)

    def show_counsel(self, names: list[str]) -> None:
        self._counsel = names
        more = [f"and {len(names) - _MOST_SHOWN:,} more"] if len(names) > _MOST_SHOWN else []
        self.names.setText(
            "\n".join(names[:_MOST_SHOWN] + more) or "Add your lawyers' names and their firms' domains."
        )
