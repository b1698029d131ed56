"""Who holds which documents: leases, which lapse, and batches, which do not."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select

from review_assist_storage.common import rows_where_in, upsert
from review_assist_storage.tables.coding import current_codings
from review_assist_storage.tables.collection import documents
from review_assist_storage.tables.review import assignments

_IS_LEASE = assignments.c.batch.is_(None)


def _in_force(issue_id: int, moment: datetime, is_blind: bool) -> ColumnElement[bool]:
    lasts = ~_IS_LEASE | (assignments.c.expires_at > moment)
    return (assignments.c.issue_id == issue_id) & (assignments.c.is_blind == is_blind) & lasts


def held_by_others(
    connection: Connection, issue_id: int, reviewer: str, moment: datetime, *, is_blind: bool = False
) -> list[int]:
    query = select(assignments.c.document_id).where(assignments.c.reviewer != reviewer)
    return list(connection.scalars(query.where(_in_force(issue_id, moment, is_blind))))


def in_batches_of(connection: Connection, issue_id: int, reviewer: str) -> list[int]:
    """Batch by batch, and family by family."""
    query = select(documents.c.id).join(assignments)
    query = query.where(assignments.c.issue_id == issue_id, assignments.c.reviewer == reviewer, ~_IS_LEASE)
    return list(connection.scalars(query.order_by(assignments.c.batch, *documents.c["family_id", "id"])))


def holders(
    connection: Connection, issue_id: int, ids: Iterable[int], moment: datetime
) -> dict[int, Row[*tuple[Any, ...]]]:
    """The batch or live lease of each of these documents that has one."""
    query = select(assignments).where(_in_force(issue_id, moment, is_blind=False))
    return {row.document_id: row for row in rows_where_in(connection, query, assignments.c.document_id, ids)}


def coded_among(connection: Connection, issue_id: int, ids: Iterable[int]) -> set[int]:
    query = select(current_codings.c.document_id).where(current_codings.c.field == issue_id)
    return {row.document_id for row in rows_where_in(connection, query, current_codings.c.document_id, ids)}


def give(
    connection: Connection,
    issue_id: int,
    ids: Iterable[int],
    reviewer: str,
    *,
    batch: str | None = None,
    until: datetime | None = None,
    is_blind: bool = False,
) -> None:
    terms = {"issue_id": issue_id, "reviewer": reviewer, "batch": batch, "expires_at": until}
    upsert(connection, assignments, [terms | {"document_id": each, "is_blind": is_blind} for each in ids])


def move_expiry(connection: Connection, beyond: datetime, to: datetime, **same: object) -> None:
    """Of the leases that last beyond a moment, and whose columns have these values."""
    lasting = assignments.update().where(_IS_LEASE, assignments.c.expires_at > beyond)
    connection.execute(lasting.filter_by(**same).values(expires_at=to))


def forget_lapsed(connection: Connection, moment: datetime) -> None:
    connection.execute(assignments.delete().where(_IS_LEASE, assignments.c.expires_at <= moment))


def batches(connection: Connection, issue_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """(name, reviewer, documents, coded)."""
    coded = (current_codings.c.field == issue_id) & (
        current_codings.c.document_id == assignments.c.document_id
    )
    batch = assignments.c["batch", "reviewer"]
    query = select(*batch, func.count(), func.count(current_codings.c.value)).outerjoin(
        current_codings, coded
    )
    query = query.where(assignments.c.issue_id == issue_id, ~_IS_LEASE)
    return connection.execute(query.group_by(*batch).order_by(*batch)).all()


def take_back(connection: Connection, **same: object) -> None:
    """End the batches and leases whose columns have these values."""
    connection.execute(assignments.delete().filter_by(**same))
