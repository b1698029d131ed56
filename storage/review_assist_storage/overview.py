"""Summaries of the collection."""

from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from review_assist_storage.common import rows_where_in
from review_assist_storage.tables.collection import documents


def count_documents(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(documents)) or 0


def control_numbers(connection: Connection, ids: Sequence[int]) -> list[str]:
    query = select(documents.c.control_number)
    return [row.control_number for row in rows_where_in(connection, query, documents.c.id, ids)]
