"""What diagnostics and quality control read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from review_assist_storage.coding import UNDO
from review_assist_storage.common import rows_where_in
from review_assist_storage.tables.coding import codings, current_codings, operations
from review_assist_storage.tables.collection import documents
from review_assist_storage.tables.learning import scores


def links(connection: Connection, document_ids: Iterable[int]) -> Iterator[Row[*tuple[Any, ...]]]:
    """(id, head of its family, its original, head of its thread)."""
    query = select(*documents.c["id", "family_id", "duplicate_of", "thread_id"])
    return rows_where_in(connection, query, documents.c.id, document_ids)


def log(connection: Connection, issue_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """An issue's decisions in order, less those that were undone."""
    undone = select(operations.c.reverses).where(operations.c.reverses.is_not(None))
    query = (
        select(*codings.c["document_id", "operation_id"], codings.c.new_value.label("value"))
        .add_columns(*operations.c["reviewer", "how"])
        .join_from(codings, operations)
        .where(codings.c.field == issue_id, operations.c.how != UNDO, codings.c.operation_id.not_in(undone))
    )
    return connection.execute(query.order_by(codings.c.id)).all()


def decision_times(
    connection: Connection, issue_id: int, hows: Iterable[str]
) -> Sequence[Row[*tuple[Any, ...]]]:
    """(reviewer, when each first decided a document), in order of time."""
    first = func.min(operations.c.made_at)
    query = select(operations.c.reviewer, first).join_from(codings, operations)
    query = query.where(codings.c.field == issue_id, operations.c.how.in_(hows))
    return connection.execute(
        query.group_by(operations.c.reviewer, codings.c.document_id).order_by(first)
    ).all()


def scores_and_decisions(
    connection: Connection, model_id: int, issue_id: int
) -> Sequence[Row[*tuple[Any, ...]]]:
    """(id, score, decision or None) of every scored document that is not a duplicate."""
    decided = (current_codings.c.document_id == documents.c.id) & (current_codings.c.field == issue_id)
    query = select(documents.c.id, scores.c.score, current_codings.c.value).join_from(scores, documents)
    query = query.outerjoin(current_codings, decided)
    return connection.execute(
        query.where(scores.c.model_id == model_id, documents.c.duplicate_of.is_(None))
    ).all()
