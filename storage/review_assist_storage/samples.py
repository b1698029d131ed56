"""Control sets and validation samples."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from review_assist_storage.common import highest_id, insert_many, insert_one, now
from review_assist_storage.tables.coding import codings, current_codings, operations
from review_assist_storage.tables.collection import documents, texts
from review_assist_storage.tables.validation import frozen_strata, sample_members, samples

CONTROL, VALIDATION = "control", "validation"

_reversal = operations.alias("reversal")
_IS_UNDONE = select(_reversal.c.id).where(_reversal.c.reverses == operations.c.id).exists()


def control_set_members(connection: Connection, issue_id: int) -> set[int]:
    """Every document that has been in one of the issue's control sets, with its duplicates."""
    original = func.coalesce(documents.c.duplicate_of, documents.c.id)
    drawn = select(original).select_from(sample_members).join(samples).join(documents)
    originals = set(
        connection.scalars(drawn.where(samples.c.issue_id == issue_id, samples.c.purpose == CONTROL))
    )
    if not originals:
        return originals
    copies = select(*documents.c["id", "duplicate_of"]).where(documents.c.duplicate_of.is_not(None))
    return originals | {copy for copy, first in connection.execute(copies) if first in originals}


def add(
    connection: Connection, members: Iterable[tuple[int, str]], frozen: Mapping[str, bytes], **values: Any
) -> int:
    """A sample of (document id, stratum), in the order in which it is to be read."""
    sample_id = insert_one(connection, samples, drawn_at=now(), **values)
    rows = [
        {"sample_id": sample_id, "document_id": document_id, "position": position, "stratum": stratum}
        for position, (document_id, stratum) in enumerate(members)
    ]
    insert_many(connection, sample_members, rows)
    strata = [{"sample_id": sample_id, "stratum": name, "document_ids": ids} for name, ids in frozen.items()]
    insert_many(connection, frozen_strata, strata)
    return sample_id


def conclude(connection: Connection, sample_id: int, result: Any) -> None:
    is_open = samples.c.id == sample_id, samples.c.result.is_(None)
    connection.execute(samples.update().where(*is_open).values(result=result))


def drawn(connection: Connection, issue_id: int, purpose: str) -> Sequence[Row[*tuple[Any, ...]]]:
    """Oldest first."""
    query = select(samples).where(samples.c.issue_id == issue_id, samples.c.purpose == purpose)
    return connection.execute(query.order_by(samples.c.id)).all()


def members(connection: Connection, sample_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    query = select(*documents.c["id", "control_number"], sample_members.c.stratum)
    query = query.join_from(sample_members, documents).where(sample_members.c.sample_id == sample_id)
    return connection.execute(query.order_by(sample_members.c.position)).all()


def holds(connection: Connection, sample_id: int, document_id: int) -> bool:
    same = sample_members.c.sample_id == sample_id, sample_members.c.document_id == document_id
    return connection.execute(select(sample_members.c.position).where(*same)).first() is not None


def frozen(connection: Connection, sample_id: int) -> dict[str, bytes]:
    query = select(*frozen_strata.c["stratum", "document_ids"]).where(frozen_strata.c.sample_id == sample_id)
    return dict(connection.execute(query).all())


def last_text_id(connection: Connection) -> int:
    return highest_id(connection, texts)


def all_documents(connection: Connection) -> Sequence[Row[*tuple[Any, ...]]]:
    query = select(*documents.c["id", "control_number", "party", "duplicate_of", "is_container", "status"])
    query = query.add_columns(*documents.c["text_id", "word_count"])
    return connection.execute(query.order_by(documents.c.id)).all()


def decisions(connection: Connection, issue_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """The decisions in force, in the order in which they were made."""
    query = (
        select(*current_codings.c["document_id", "value", "coding_id"], operations.c.how, codings.c.text_id)
        .join_from(current_codings, codings)
        .join(operations)
        .where(current_codings.c.field == issue_id)
    )
    return connection.execute(query.order_by(current_codings.c.coding_id)).all()


def log_since(connection: Connection, issue_id: int, coding_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """The issue's later entries that have not been undone, oldest first. Undos are left out too."""
    query = select(
        *codings.c["id", "document_id", "old_value", "new_value"], *operations.c["how", "reviewer"]
    )
    query = query.join(operations).where(codings.c.field == issue_id, codings.c.id > coding_id)
    query = query.where(operations.c.reverses.is_(None), ~_IS_UNDONE)
    return connection.execute(query.order_by(codings.c.id)).all()


def ever_answered(connection: Connection, issue_id: int, coding_id: int, how: str) -> Sequence[Row[int, str]]:
    """(document id, value) of the issue's later entries that were made in this way, undone or not."""
    query = select(*codings.c["document_id", "new_value"]).join(operations).where(operations.c.how == how)
    return connection.execute(query.where(codings.c.field == issue_id, codings.c.id > coding_id)).all()


def values_at(connection: Connection, issue_id: int, coding_id: int) -> dict[int, str | None]:
    """What each document that has been coded since an entry was coded at the time."""
    query = select(*codings.c["document_id", "old_value"])
    query = query.where(codings.c.field == issue_id, codings.c.id > coding_id)
    return dict(connection.execute(query.order_by(codings.c.id.desc())).all())
