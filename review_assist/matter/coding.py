"""Reviewers' decisions. Each is on disk when its call returns, and none is ever overwritten."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING

from review_assist.errors import ReviewAssistError
from review_assist.matter.loading.records import storable
from review_assist_storage import Connection, coding
from review_assist_storage.coding import Change
from review_assist_storage.tables.coding import NOTE_FIELD, PRIVILEGE_FIELD

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter


class Decision(StrEnum):
    RESPONSIVE = "responsive"
    NOT_RESPONSIVE = "not_responsive"
    UNSURE = "unsure"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


class How(StrEnum):
    """How a decision was made."""

    REVIEW = "review"
    BULK = "bulk"
    IMPORT = "import"
    FAMILY = "family"  # copied from a relative, so never learnt from
    BLIND = "blind"  # in a random sample, with no score or earlier coding showing
    FINAL = coding.FINAL  # by a manager, so no reviewer can replace it
    UNDO = coding.UNDO


READ_HERE = (How.REVIEW, How.FINAL)
"""The ways in which someone reads a document in this tool, outside a sample, and decides it."""


@dataclass
class DocumentCoding:
    decisions: dict[str, Decision] = field(default_factory=dict)
    """By issue."""
    privileged: bool | None = None
    note: str = ""
    needs_another_look: set[str] = field(default_factory=set)
    """Issues that were decided before OCR or a password changed the text."""


@dataclass(frozen=True)
class LogEntry:
    made_at: datetime
    reviewer: str
    how: How
    field: str
    """An issue's name, "Privileged" or "Note"."""
    old_value: str | None
    new_value: str | None
    model_id: int | None
    is_overruled: bool
    """A manager had decided otherwise, so it never stood."""


@dataclass(frozen=True)
class Undone:
    description: str
    document_ids: list[int]


@dataclass(frozen=True)
class PassageMark:
    id: int
    start: int
    end: int
    is_evidence: bool
    reviewer: str


class Coding:
    """`matter.coding`. Where a method takes `documents`, give one control number or several."""

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store

    def decide(
        self,
        documents: str | Iterable[str],
        issue: str,
        decision: Decision | str | None,
        *,
        how: How | None = None,
    ) -> list[int]:
        """Code documents for an issue, or clear their coding with None.

        Returns the ids of any on which a manager has decided otherwise, and so still does.
        """
        if decision is not None and decision not in list(Decision):
            raise ReviewAssistError(f"{decision!r} is not a decision; choose from {', '.join(Decision)}.")
        found = self._matter.issues[issue]
        description = f"{found.name}: {Decision(decision).label if decision else 'cleared'}"
        return self._set(documents, found.id, decision and str(decision), description, how, found.model_id)

    def set_privileged(
        self, documents: str | Iterable[str], privileged: bool, *, how: How | None = None
    ) -> list[int]:
        description = "Privileged" if privileged else "Not privileged"
        return self._set(documents, PRIVILEGE_FIELD, privilege_value(privileged), description, how)

    def set_note(self, document: str, note: str) -> None:
        self._set(document, NOTE_FIELD, storable(note).strip() or None, "Note", How.REVIEW)

    def apply(self, changes: Sequence[Change], description: str, how: How) -> tuple[int, int]:
        """Log the changes that differ, as one operation. Counts those that stand, and those overruled."""
        with self._store.writing() as connection:
            standing = coding.in_force(connection, {change.document_id for change in changes})
            values = {(row.document_id, row.field): row.value for row in standing}
            fresh = [change for change in changes if values.get(change[:2]) != change.value]
            overruled = self._append(connection, fresh, how, description) if fresh else []
        return len(fresh) - len(overruled), len(overruled)

    def undo(self) -> Undone | None:
        """Take back this reviewer's last operation, by logging its reversal."""
        with self._store.writing() as connection:
            last = coding.last_reversible(connection, self._matter.reviewer)
            if last is None:
                return None
            changes = coding.reversal_of(connection, last.id)
            self._append(connection, changes, How.UNDO, f"Undo {last.description}", reverses=last.id)
        return Undone(last.description, list(dict.fromkeys(change.document_id for change in changes)))

    def of(self, control_number: str) -> DocumentCoding:
        ids = self._matter.documents.ids_of([control_number])
        return self.by_ids(ids)[ids[0]]

    def by_ids(self, ids: Sequence[int]) -> dict[int, DocumentCoding]:
        names, found = self._field_names(), {document_id: DocumentCoding() for document_id in ids}
        with self._store.reading() as connection:
            rows = coding.in_force(connection, ids)
        for row in rows:
            state = found[row.document_id]
            if row.field == PRIVILEGE_FIELD:
                state.privileged = row.value == privilege_value(True)
            elif row.field == NOTE_FIELD:
                state.note = row.value
            else:
                state.decisions[names[row.field]] = Decision(row.value)
                if row.text_id != row.current_text_id:
                    state.needs_another_look.add(names[row.field])
        return found

    def history(self, control_number: str) -> list[LogEntry]:
        """Oldest first."""
        names, (document_id,) = self._field_names(), self._matter.documents.ids_of([control_number])
        with self._store.reading() as connection:
            rows = coding.history(connection, document_id)
        return [
            LogEntry(
                row.made_at.replace(tzinfo=UTC),
                row.reviewer,
                How(row.how),
                names[row.field],
                row.old_value,
                row.new_value,
                row.model_id,
                coding.is_overruled(row),
            )
            for row in rows
        ]

    def tally(self, issue: str) -> dict[Decision, int]:
        issue_id = self._matter.issues[issue].id
        with self._store.reading() as connection:
            counts = coding.tally(connection, issue_id)
        return {decision: counts.get(decision, 0) for decision in Decision}

    def mark(self, control_number: str, issue: str, start: int, end: int, *, is_evidence: bool = True) -> int:
        """Accept or reject a passage as evidence, in place of any mark that it overlaps. Returns its id."""
        document, issue_id = self._matter.documents[control_number], self._matter.issues[issue].id
        if not 0 <= start < end <= len(document.text):
            raise ReviewAssistError(f"Characters {start} to {end} are not a passage of {control_number}.")
        with self._store.writing() as connection:
            standing = coding.standing_marks(connection, issue_id, document.text_id)
            coding.withdraw_marks(
                connection, [m.id for m in standing if m.start_offset < end and start < m.end_offset]
            )
            place = {
                "issue_id": issue_id,
                "text_id": document.text_id,
                "start_offset": start,
                "end_offset": end,
            }
            return coding.add_mark(
                connection, **place, is_evidence=is_evidence, reviewer=self._matter.reviewer
            )

    def withdraw_mark(self, mark_id: int) -> None:
        with self._store.writing() as connection:
            coding.withdraw_marks(connection, [mark_id])

    def marks(self, text_id: int, issue: str) -> list[PassageMark]:
        issue_id = self._matter.issues[issue].id
        with self._store.reading() as connection:
            rows = coding.standing_marks(connection, issue_id, text_id)
        return [PassageMark(m.id, m.start_offset, m.end_offset, m.is_evidence, m.reviewer) for m in rows]

    def _set(
        self,
        documents: str | Iterable[str],
        field_id: int,
        value: str | None,
        description: str,
        how: How | None,
        model_id: int | None = None,
    ) -> list[int]:
        ids = self._matter.documents.ids_of([documents] if isinstance(documents, str) else documents)
        if not ids:
            return []
        if how is How.FINAL and len(ids) > 1:  # validation trusts it as a review
            raise ReviewAssistError("A final decision is made on one document at a time.")
        singly = How.FINAL if self._matter.is_shared and self._store.is_manager else How.REVIEW
        how = how or (singly if len(ids) == 1 else How.BULK)
        changes = [Change(document_id, field_id, value) for document_id in ids]
        with self._store.writing() as connection:
            return self._append(connection, changes, how, description, model_id=model_id)

    def _append(
        self,
        connection: Connection,
        changes: Sequence[Change],
        how: How,
        description: str,
        **links: int | None,
    ) -> list[int]:
        return coding.append(
            connection,
            changes,
            is_manager=self._store.is_manager and how is not How.IMPORT,  # a file holds others' decisions
            reviewer=self._matter.reviewer,
            how=how,
            description=description,
            **links,
        )

    def _field_names(self) -> dict[int, str]:
        names = {issue.id: issue.name for issue in self._matter.issues.all()}
        return names | {PRIVILEGE_FIELD: "Privileged", NOTE_FIELD: "Note"}


def privilege_value(privileged: bool) -> str:
    return "yes" if privileged else "no"
