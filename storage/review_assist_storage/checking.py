"""What a check of the matter reads."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from review_assist_storage.common import rows_where_in
from review_assist_storage.tables.coding import codings, current_codings, operations
from review_assist_storage.tables.collection import (
    document_details,
    documents,
    natives,
    postings,
    texts,
)


def faults(connection: Connection) -> list[str]:
    """What SQLite finds wrong with its pages and links. A server looks after its own."""
    if connection.dialect.name != "sqlite":
        return []
    pages = connection.exec_driver_sql("PRAGMA integrity_check(5)").scalars()
    links = {(row[0], row[2]) for row in connection.exec_driver_sql("PRAGMA foreign_key_check")}
    return [*(fault for fault in pages if fault != "ok"), *(f"{a} refers to missing {b}" for a, b in links)]


def native_owners(connection: Connection) -> Iterator[Row[str, str]]:
    """(hash, a control number), for every native that is referred to."""
    for column in document_details.c["sha256", "images_sha256"]:
        query = select(column, func.min(documents.c.control_number)).join_from(document_details, documents)
        yield from connection.execute(query.where(column.is_not(None)).group_by(column)).all()


def small_natives(connection: Connection, hashes: Iterable[str]) -> dict[str, bytes | None]:
    """None for a large one, whose bytes are elsewhere."""
    return dict(rows_where_in(connection, select(natives), natives.c.sha256, hashes))


def text_sizes(connection: Connection) -> Sequence[Row[int, str, int]]:
    """(text id, control number, words in the current version) for every version of every text."""
    query = select(texts.c.id, *documents.c["control_number", "word_count"]).join_from(texts, documents)
    return connection.execute(query.order_by(texts.c.id)).all()


def buckets_of(connection: Connection, first_text_id: int) -> dict[int, bytes]:
    query = select(*postings.c["bucket", "content"]).where(postings.c.first_text_id == first_text_id)
    return dict(connection.execute(query).all())


def coding_log(connection: Connection) -> Iterator[Row[*tuple[Any, ...]]]:
    """Every entry, in order."""
    query = select(codings, operations.c.how).outerjoin(operations).order_by(codings.c.id)
    yield from connection.execute(query)


def coding_in_force(connection: Connection) -> dict[tuple[int, int], tuple[int, str]]:
    """(entry, value) by (document, field)."""
    rows = connection.execute(select(current_codings))
    return {(row.document_id, row.field): (row.coding_id, row.value) for row in rows}
