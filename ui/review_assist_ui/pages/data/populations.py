"""The named sets of documents that queues and validation work on."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from review_assist import ReviewAssistError
from review_assist.plurals import counted
from review_assist_ui.context import Change, Context
from review_assist_ui.widgets import (
    Button,
    Card,
    Choice,
    Dialog,
    Label,
    OneLine,
    clear,
    column,
    field,
    line_edit,
    row,
    rule,
)
from review_assist_ui.widgets.layout import add

if TYPE_CHECKING:
    from review_assist.matter.populations import Cull, Population


class PopulationsCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("Populations", "A party's documents, less culls.", Button("New…", self.ask_for_new))
        self._context, self._list = context, column(spacing=6)
        self._parties: list[str] = []
        self.add(self._list)

    def ask_for_new(self) -> Dialog:
        context = self._context
        name, party = line_edit("Name", placeholder="First review"), Choice("Party", self._parties)
        text = "It starts as all of a party's documents. Later loads join it."
        dialog = Dialog(self, "New population", text).add(field("Name", name), field("Party", party))
        return dialog.ask_to_write(
            "Create",
            context,
            lambda: partial(context.matter.populations.create, name.text(), party.value),
            changes=Change.POPULATIONS,
        )

    def ask_to_cull(self, name: str) -> Dialog:
        context = self._context
        query = line_edit("Search", placeholder="date:<2019 OR from:newsletter")
        reason = line_edit("Reason", placeholder="Outside the agreed period")
        found, counter = Label("", "small"), context.reader(query)

        def count(text: str) -> None:
            from review_assist.matter.search import Criteria

            counter.run(
                lambda: (
                    len(context.matter.search.select(Criteria(text, population=name))) if text.strip() else 0
                ),
                lambda matches: found.setText(f"Matches {counted(matches, 'document')}."),
                lambda _: found.setText(""),
            )

        def prepare() -> Callable[[], "Cull"]:
            text, why = query.text(), reason.text()
            if not text.strip() or not why.strip():
                raise ReviewAssistError("A cull needs a search and a reason; type both.")
            return lambda: context.matter.populations.cull(name, text, why)

        def tell(cull: "Cull") -> None:
            context.notify(f"Culled {counted(cull.documents, 'document')} from {name}.")

        query.textChanged.connect(count)
        text = "A cull is logged and cannot be undone. A family goes only if all of it matches."
        dialog = Dialog(self, f"Cull from {name}", text)
        dialog.add(column(field("Search", query), found, spacing=4), field("Reason", reason))
        return dialog.ask_to_write("Cull", context, prepare, tell, Change.POPULATIONS)

    def show_populations(self, populations: list["Population"], parties: list[str]) -> None:
        self._parties = parties
        clear(self._list)
        for each in populations:
            cull = Button("Cull…", partial(self.ask_to_cull, each.name), "link")
            size = OneLine(f"{each.party}  ·  {counted(each.size, 'document')}", "muted")
            add(self._list, rule(), row((OneLine(each.name, "strong"), 1), cull), size)
            add(self._list, *(OneLine(f"− {c.documents:,}  {c.reason}", "small") for c in each.culls))
        if not populations:
            add(self._list, Label("None yet, so review covers all of our own documents.", wrap=True))
