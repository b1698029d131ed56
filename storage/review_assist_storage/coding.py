"""Issues, the coding log, and marked passages."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, func, select

from review_assist_storage.common import (
    highest_id,
    insert_many,
    insert_one,
    now,
    rows_where_in,
    update_many,
    upsert,
)
from review_assist_storage.tables.coding import (
    codings,
    current_codings,
    issues,
    marks,
    operations,
)
from review_assist_storage.tables.collection import documents

UNDO, FINAL = "undo", "final"

_IN_FORCE = (
    select(current_codings, codings.c.text_id, *operations.c["reviewer", "made_at", "how"])
    .add_columns(documents.c.text_id.label("current_text_id"))
    .join_from(current_codings, codings)
    .join(operations)
    .join(documents, documents.c.id == current_codings.c.document_id)
)


class Change(NamedTuple):
    document_id: int
    field: int
    value: str | None
    stands_on: int | None = None


def all_issues(connection: Connection) -> Sequence[Row[*tuple[Any, ...]]]:
    return connection.execute(select(issues).order_by(issues.c.id)).all()


def add_issue(connection: Connection, **values: Any) -> int:
    return insert_one(connection, issues, **values)


def update_issue(connection: Connection, issue_id: int, **values: Any) -> None:
    update_many(connection, issues, {issue_id: values})


def last_coding_id(connection: Connection) -> int:
    return highest_id(connection, codings)


def in_force(connection: Connection, document_ids: Iterable[int]) -> list[Row[*tuple[Any, ...]]]:
    """These documents' current values, with who set each, how, and on which text."""
    return list(rows_where_in(connection, _IN_FORCE, current_codings.c.document_id, document_ids))


def append(
    connection: Connection, changes: Sequence[Change], *, is_manager: bool, **operation: Any
) -> list[int]:
    """Log changes, at most one for each field of a document, as one operation.

    A reviewer's change to a final decision is logged but does not stand. Returns those documents' ids.
    """
    ids = {change.document_id for change in changes}
    before = {(row.document_id, row.field): row for row in in_force(connection, ids)}
    text_ids = dict(
        rows_where_in(connection, select(documents.c.id, documents.c.text_id), documents.c.id, ids)
    )
    operation_id = insert_one(connection, operations, made_at=now(), **operation)
    entries, kept, cleared, overruled = [], [], [], []
    coding_id = last_coding_id(connection)
    for document_id, field, value, stands_on in changes:
        old = before.get((document_id, field))
        final = old if old and old.how == FINAL and not is_manager else None
        if final and final.value != value:
            overruled.append(document_id)
            if value is None:  # there is no opinion to keep
                continue
        coding_id += 1
        key = {"document_id": document_id, "field": field}
        entries.append(
            key
            | {"id": coding_id, "operation_id": operation_id, "text_id": text_ids[document_id]}
            | {"old_value": old.value if old else None, "replaces": old.coding_id if old else None}
            | {"new_value": value, "stands_on": final.coding_id if final else stands_on}
        )
        if value is None:
            cleared.append(key)
        elif not final:
            kept.append(key | {"value": value, "coding_id": stands_on or coding_id})
    insert_many(connection, codings, entries)
    upsert(connection, current_codings, kept)
    if cleared:
        same_key = (current_codings.c[name] == bindparam(name) for name in ("document_id", "field"))
        connection.execute(current_codings.delete().where(*same_key), cleared)
    return overruled


def is_overruled(entry: Row[*tuple[Any, ...]]) -> bool:
    """Whether a row of the log differed from a final decision, and so never stood."""
    return bool(entry.stands_on and entry.stands_on == entry.replaces and entry.new_value != entry.old_value)


def last_reversible(connection: Connection, reviewer: str) -> Row[*tuple[Any, ...]] | None:
    """The reviewer's latest operation that neither is an undo nor has been undone."""
    reversal = operations.alias()
    undone = select(reversal.c.id).where(reversal.c.reverses == operations.c.id).exists()
    query = select(operations).where(operations.c.reviewer == reviewer, operations.c.how != UNDO, ~undone)
    return connection.execute(query.order_by(operations.c.id.desc()).limit(1)).first()


def reversal_of(connection: Connection, operation_id: int) -> list[Change]:
    """What would take an operation back, leaving alone whatever has been changed since."""
    same_key = (current_codings.c.document_id == codings.c.document_id) & (
        current_codings.c.field == codings.c.field
    )
    stands = current_codings.c.coding_id == codings.c.id
    still_clear = codings.c.new_value.is_(None) & current_codings.c.coding_id.is_(None)
    query = select(*codings.c["document_id", "field", "old_value", "replaces"]).outerjoin(
        current_codings, same_key
    )
    query = query.where(codings.c.operation_id == operation_id, stands | still_clear)
    changes = [Change(*row) for row in connection.execute(query.order_by(codings.c.id))]
    # An entry that its author undid while a colleague's stood over it does not come back.
    undone = select(*codings.c["id", "old_value", "replaces"])
    undone = undone.join(operations, operations.c.reverses == codings.c.operation_id)
    while before := {
        row.id: (row.old_value, row.replaces)
        for row in rows_where_in(connection, undone, codings.c.id, {c.stands_on for c in changes} - {None})
    }:
        changes = [Change(*each[:2], *before.get(each.stands_on, each[2:])) for each in changes]
    return changes


def history(connection: Connection, document_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    query = select(codings, *operations.c["reviewer", "made_at", "how", "model_id"]).join(operations)
    return connection.execute(query.where(codings.c.document_id == document_id).order_by(codings.c.id)).all()


def last_change(connection: Connection, issue_id: int) -> int:
    """The id of the issue's latest entry."""
    query = select(codings.c.id).where(codings.c.field == issue_id).order_by(codings.c.id.desc())
    return connection.scalar(query.limit(1)) or 0


def coded_ids(connection: Connection, issue_id: int, value: str | None = None) -> list[int]:
    query = select(current_codings.c.document_id).where(current_codings.c.field == issue_id)
    return list(connection.scalars(query if value is None else query.where(current_codings.c.value == value)))


def tally(connection: Connection, field: int) -> dict[str, int]:
    query = select(current_codings.c.value, func.count()).where(current_codings.c.field == field)
    return dict(connection.execute(query.group_by(current_codings.c.value)).all())


def coded_documents(connection: Connection, issue_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """Every document coded for an issue, with its value, and who set that and how, in order."""
    query = (
        select(*documents.c["id", "control_number", "title", "text_id", "word_count"])
        .add_columns(*documents.c["family_id", "duplicate_of", "thread_id", "party"])
        .add_columns(current_codings.c.value, *operations.c["reviewer", "how"])
        .join_from(current_codings, documents)
        .join(codings, codings.c.id == current_codings.c.coding_id)
        .join(operations)
        .where(current_codings.c.field == issue_id)
    )
    return connection.execute(query.order_by(current_codings.c.document_id)).all()


def add_mark(connection: Connection, **values: Any) -> int:
    return insert_one(connection, marks, made_at=now(), **values)


def withdraw_marks(connection: Connection, mark_ids: Iterable[int]) -> None:
    update_many(connection, marks, {mark_id: {"withdrawn_at": now()} for mark_id in mark_ids})


def last_marked(connection: Connection, issue_id: int) -> datetime | None:
    """When a mark was last made or withdrawn."""
    changed = func.coalesce(marks.c.withdrawn_at, marks.c.made_at)
    latest: datetime | None = connection.scalar(select(func.max(changed)).where(marks.c.issue_id == issue_id))
    return latest


def standing_marks(
    connection: Connection, issue_id: int, text_id: int | None = None
) -> Sequence[Row[*tuple[Any, ...]]]:
    query = (
        select(marks).where(marks.c.issue_id == issue_id, marks.c.withdrawn_at.is_(None)).order_by(marks.c.id)
    )
    return connection.execute(query if text_id is None else query.where(marks.c.text_id == text_id)).all()
