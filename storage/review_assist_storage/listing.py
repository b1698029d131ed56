"""What searching, filtering and sorting read: whole columns, and pages of the list."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any
from uuid import uuid4

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Integer,
    Row,
    Select,
    String,
    TableValuedAlias,
    cast,
    func,
    select,
    true,
)

from review_assist_storage import settings
from review_assist_storage.common import highest_id, insert_one, is_server, rows_where_in
from review_assist_storage.tables.coding import codings, current_codings
from review_assist_storage.tables.collection import (
    document_details,
    documents,
    index_segments,
    postings,
    text_arrays,
    texts,
)
from review_assist_storage.tables.learning import scores
from review_assist_storage.tables.review import saved_searches
from review_assist_storage.texts import WORDS

_REVISION = "documents_version"
_SAMPLE_BUCKETS = 64
_PAGE_ROWS = 1000


def version(connection: Connection) -> tuple[Any, ...]:
    """The highest document id, and whatever else changes when documents do."""
    return (
        highest_id(connection, documents),
        highest_id(connection, texts),
        settings.get(connection, _REVISION),
    )


def touch(connection: Connection) -> None:
    """Call after changing stored documents in place."""
    settings.put(connection, _REVISION, str(uuid4()))


def _plain_values(connection: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[Any]:
    """Row after row, fetched a page at a time."""
    return chain.from_iterable(chain.from_iterable(connection.execute(query).partitions(_PAGE_ROWS)))


def _whole_column(connection: Connection, values: ColumnElement[Any], last_id: int) -> Iterator[Any]:
    return _plain_values(connection, select(values).where(documents.c.id <= last_id).order_by(documents.c.id))


def numbers(connection: Connection, name: str, last_id: int) -> Sequence[int]:
    """A column of the documents, in order of id, with 0 for null."""
    column = documents.c[name]
    values = func.coalesce(cast(column, Integer) if isinstance(column.type, Boolean) else column, 0)
    return array("q", _whole_column(connection, values, last_id))


def strings(connection: Connection, name: str, last_id: int) -> list[str]:
    """The same, with "" for null. Dates come in ISO form."""
    values = func.coalesce(cast(documents.c[name], String), "")
    return list(_whole_column(connection, values, last_id))


def _field_entries(connection: Connection) -> TableValuedAlias:
    each = func.json_each_text if is_server(connection) else func.json_each
    return each(document_details.c.fields).table_valued("key", "value")


def field_names(connection: Connection) -> list[str]:
    entries = _field_entries(connection)
    query = select(entries.c.key).select_from(document_details).join(entries, true())
    return list(connection.scalars(query.distinct().order_by(entries.c.key)))


def field_values(connection: Connection, names: Sequence[str], last_id: int) -> Iterable[Row[int, str]]:
    """(document id, value) wherever a document has one of these fields."""
    entries = _field_entries(connection)
    query = select(document_details.c.document_id, entries.c.value).join(entries, true())
    query = query.where(entries.c.key.in_(names), document_details.c.document_id <= last_id)
    return chain.from_iterable(connection.execute(query).partitions(_PAGE_ROWS))


def identical_files(connection: Connection) -> Sequence[Row[*tuple[Any, ...]]]:
    """(document id, the first with the same bytes), wherever that is another document."""
    first = func.min(document_details.c.document_id).over(partition_by=document_details.c.sha256)
    hashed = select(document_details.c.document_id, first.label("first_id"))
    pairs = hashed.where(document_details.c.sha256.is_not(None)).subquery()
    return connection.execute(select(pairs).where(pairs.c.document_id != pairs.c.first_id)).all()


def coded(connection: Connection, field: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """(document id, value, the text that was judged or 0) of the entries in force."""
    query = select(*current_codings.c["document_id", "value"], func.coalesce(codings.c.text_id, 0))
    query = query.join_from(current_codings, codings).where(current_codings.c.field == field)
    return connection.execute(query).all()


def scores_version(connection: Connection, model_id: int) -> int:
    """Grows whenever a document is scored, or scored again on a newer text."""
    return connection.scalar(select(func.sum(scores.c.text_id)).where(scores.c.model_id == model_id)) or 0


def full_scores_version(connection: Connection) -> int:
    """What `scores_version` is once every document's current text has been scored."""
    return connection.scalar(select(func.sum(documents.c.text_id))) or 0


def all_scores(connection: Connection, model_id: int) -> tuple[Sequence[float], Sequence[float]]:
    """Document ids, and their scores."""
    query = select(*scores.c["document_id", "score"]).where(scores.c.model_id == model_id)
    pairs = array("d", _plain_values(connection, query))
    return pairs[::2], pairs[1::2]


def scores_of(connection: Connection, model_id: int, ids: Iterable[int]) -> dict[int, float]:
    query = select(scores.c.document_id, scores.c.score).where(scores.c.model_id == model_id)
    return dict(rows_where_in(connection, query, scores.c.document_id, ids))


def page(connection: Connection, ids: Iterable[int]) -> dict[int, Row[*tuple[Any, ...]]]:
    return {row.id: row for row in rows_where_in(connection, select(documents), documents.c.id, ids)}


def segments(connection: Connection) -> Sequence[Row[int, int]]:
    """The first and last text id of each segment of the index."""
    return connection.execute(select(index_segments).order_by(index_segments.c.first_text_id)).all()


def segment_sample(connection: Connection, first_text_id: int) -> bytes:
    """Enough of a segment's postings to tell it from any other."""
    query = select(postings.c.content).where(
        postings.c.first_text_id == first_text_id, postings.c.bucket.in_(range(_SAMPLE_BUCKETS))
    )
    return b"".join(connection.scalars(query.order_by(postings.c.bucket)))


def text_ids_between(connection: Connection, first: int, last: int) -> list[int]:
    query = select(text_arrays.c.text_id).where(
        text_arrays.c.kind == WORDS, text_arrays.c.text_id.between(first, last)
    )
    return list(connection.scalars(query.order_by(text_arrays.c.text_id)))


def saved(connection: Connection) -> dict[str, Any]:
    return dict(connection.execute(select(*saved_searches.c["name", "criteria"])).all())


def save(connection: Connection, name: str, criteria: Any) -> None:
    insert_one(connection, saved_searches, name=name, criteria=criteria)


def forget(connection: Connection, name: str) -> None:
    connection.execute(saved_searches.delete().where(saved_searches.c.name == name))
