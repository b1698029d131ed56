"""Who works on a shared matter, what each has been given, and where they differ."""

from typing import NamedTuple

from review_assist import Matter
from review_assist.matter.team.batches import Batch
from review_assist.matter.team.conflicts import Conflict
from review_assist.matter.team.team import Role
from review_assist_ui.context import Change, Context
from review_assist_ui.pages.base import Page
from review_assist_ui.pages.team.dialogs import ask_to_add, ask_to_assign
from review_assist_ui.widgets import STRETCH, Button, Card, Column, Dialog, Label, Table, confirm, row


class _Overview(NamedTuple):
    members: dict[str, Role]
    batches: list[Batch]
    conflicts: list[Conflict]


class TeamPage(Page):
    depends_on = Change.CODING | Change.ISSUE

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._reader, self._shown = context.reader(self), _Overview({}, [], [])
        self.lay_out("Team", str(self.matter.path))
        self.people = Table("People", [Column("Login", stretch=True), Column("Role")])
        counts = Column("Documents", numeric=True), Column("Coded", numeric=True)
        self.batches = Table("Batches", [Column("Batch", stretch=True), Column("Reviewer"), *counts])
        wide = Column("Title", stretch=True), Column("Decisions", stretch=True)
        self.conflicts = Table("Conflicts", [Column("Document"), *wide, Column("Stands")])
        self.conflicts.opened.connect(self._review_conflicts)
        self._no_batches = Label("None, so everyone draws on the one queue.", "muted")
        self._no_conflicts = Label("No two reviewers differ.", "muted")
        self._review = Button("Review them", lambda: self._review_conflicts(0))
        people_tools = Button("Remove", self._remove, "quiet"), Button("Add…", self.ask_to_add, "primary")
        batch_tools = Button("Release", self._release, "quiet"), Button("Assign…", self.ask_to_assign)
        people = Card("People", "Each is a login on the server.", *people_tools)
        batches = Card("Batches", "Whole families, served first.", *batch_tools)
        conflicts = Card(
            "Conflicts", "The latest decision stands until a manager codes the document.", self._review
        )
        people.add(self.people, STRETCH)
        batches.add(self.batches, self._no_batches, STRETCH)
        self.add(
            row((people, 2), (batches, 3), spacing=16), conflicts.add(self.conflicts, self._no_conflicts)
        )
        for tool in (*people_tools, *batch_tools):
            tool.setVisible(self.matter.team.is_manager)

    def refresh(self) -> None:
        matter, issue = self.matter, self.context.issue
        self._reader.run(lambda: _read(matter, issue), self._show)

    def ask_to_add(self) -> Dialog:
        return ask_to_add(self, self.context, self.refresh)

    def ask_to_assign(self) -> Dialog | None:
        if self.context.issue is None:
            self.context.notify("Add an issue first, in the top bar.")
            return None
        return ask_to_assign(self, self.context, self.context.issue, list(self._shown.members))

    def _show(self, overview: _Overview) -> None:
        self._shown = members, batches, conflicts = overview
        _fill(self.people, [(login, role.capitalize()) for login, role in members.items()])
        _fill(self.batches, [(b.name, b.reviewer, b.documents, b.coded) for b in batches])
        _fill(self.conflicts, [(c.control_number, c.title, c.summary, c.standing_label) for c in conflicts])
        self._no_batches.setVisible(not batches)
        self._no_conflicts.setVisible(not conflicts)
        self._review.setEnabled(bool(conflicts))
        self.show_content()

    def _review_conflicts(self, first: int) -> None:
        ids = [each.document_id for each in self._shown.conflicts]
        self.context.show_documents(list(dict.fromkeys(ids[first:] + ids[:first])), "Conflicts")

    def _remove(self) -> None:
        if (chosen := self.people.selected_row) is None:
            self.context.notify("Choose someone first.")
            return
        login = list(self._shown.members)[chosen]
        confirm(
            self,
            f"Take {login} off the team?",
            "They lose access at once. Their coding stays, and their batches return to the queue.",
            "Remove",
            lambda: self.context.write(lambda: self.matter.team.remove(login), changes=Change.CODING),
        )

    def _release(self) -> None:
        if (chosen := self.batches.selected_row) is None or (issue := self.context.issue) is None:
            self.context.notify("Choose a batch first.")
            return
        name = self._shown.batches[chosen].name
        confirm(
            self,
            f"Release {name}?",
            "What is left of it returns to everyone's queue.",
            "Release",
            lambda: self.context.write(
                lambda: self.matter.batches.release(issue, name), changes=Change.CODING
            ),
        )


def _read(matter: Matter, issue: str | None) -> _Overview:
    return _Overview(
        matter.team.members(), matter.batches.all(issue) if issue else [], matter.conflicts(issue)
    )


def _fill(table: Table, rows: list[tuple[object, ...]]) -> None:
    """Colleagues' work arrives every few seconds, and must not drop the selection."""
    if rows != table.rows:
        chosen = None if table.selected_row is None else table.rows[table.selected_row][:2]
        table.set_rows(rows)
        if chosen in (keys := [each[:2] for each in rows]):
            table.selectRow(keys.index(tuple(chosen or ())))
    table.setVisible(bool(rows))
