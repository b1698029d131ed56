"""The log's entries on whatever has been coded more than once."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from review_assist_storage.coding import UNDO
from review_assist_storage.tables.coding import codings, current_codings, operations
from review_assist_storage.tables.collection import documents


def recoded(
    connection: Connection, field: int, document_id: int | None = None
) -> Sequence[Row[*tuple[Any, ...]]]:
    """By document, oldest first, each with the value that stands. What was undone is left out."""
    earlier, reversal = codings.alias(), operations.alias()
    repeated = select(earlier.c.document_id).where(earlier.c.field == field)
    repeated = repeated.group_by(earlier.c.document_id).having(func.count() > 1)
    stands = (current_codings.c.document_id == codings.c.document_id) & (current_codings.c.field == field)
    query = (
        select(codings.c.document_id, codings.c.new_value.label("value"), *operations.c["reviewer", "how"])
        .add_columns(*documents.c["control_number", "title"], current_codings.c.value.label("standing"))
        .add_columns((current_codings.c.coding_id == codings.c.id).label("stands"))
        .join_from(codings, operations)
        .join(documents, documents.c.id == codings.c.document_id)
        .join(current_codings, stands)
        .where(codings.c.field == field, operations.c.how != UNDO)
        .where(~select(reversal.c.id).where(reversal.c.reverses == operations.c.id).exists())
        .where(codings.c.document_id == document_id if document_id else codings.c.document_id.in_(repeated))
    )
    return connection.execute(query.order_by(codings.c.document_id, codings.c.id)).all()
