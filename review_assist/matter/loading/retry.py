"""Reading exceptions again, with passwords or with OCR."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from review_assist.matter.loading.passwords import read_options
from review_assist.matter.loading.records import Extent, Item
from review_assist.matter.loading.session import load_session
from review_assist.matter.loading.writer import Origin
from review_assist.progress import Progress, silent
from review_assist.status import Status
from review_assist_storage import Connection, Row, Store, documents, natives

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

_WORTH_RETRYING = (Status.ENCRYPTED, Status.NEEDS_OCR, Status.MISSING, Status.CORRUPT)


def retry(
    matter: "Matter", *, passwords: Sequence[str] = (), ocr: bool = True, progress: Progress = silent
) -> int:
    """Read again what was encrypted, damaged or missing, or needed OCR. Returns how many were read further.

    Each gets a new version of its text, and its coding is flagged for another look. No password is kept.
    """
    store = matter.store
    with load_session(matter, read_options(ocr, passwords), progress) as session:
        with store.reading() as connection:
            rows = _starting_points(connection)

        def work() -> Iterator[tuple[Item, Origin]]:
            for row in rows:
                origin = Origin(
                    row.source, row.load_id, row.party, row.custodian, row.source_file_id, existing=row
                )
                yield _item(store, row), origin

        session.read(work(), len(rows))
    return session.writer.reread


def _starting_points(connection: Connection) -> list[Row]:
    """The exceptions that have bytes, and the parents of those that do not; none inside another."""
    chosen = {}
    for row in documents.records(connection, documents.ids_where(connection, status=_WORTH_RETRYING)):
        if row.sha256 or row.images_sha256:
            chosen[row.id] = row
        elif row.load_kind == "ingest" and row.parent_id is None:
            if Path(row.source).is_file():
                chosen[row.id] = row
        elif row.status == Status.ENCRYPTED and row.parent_id not in chosen:
            (parent,) = documents.records(connection, [row.parent_id])
            if parent.sha256:
                chosen[parent.id] = parent

    def is_inside_another(row: Row) -> bool:
        while row.parent_id and row.parent_id not in chosen:
            (row,) = documents.records(connection, [row.parent_id])
        return row.parent_id is not None

    return [
        row for _, row in sorted(chosen.items()) if row.load_kind == "import" or not is_inside_another(row)
    ]


def _item(store: Store, row: Row) -> Item:
    with store.reading() as connection:
        found = (
            natives.locate(store, connection, row.sha256 or row.images_sha256)
            if row.sha256 or row.images_sha256
            else Path(row.source)
        )
        has_listed_children = row.load_kind == "import" and bool(documents.children(connection, row.id))
    content = found if isinstance(found, bytes) else Extent(str(found), found.stat().st_size)
    return Item(row.name, content, fields=row.fields, wants_children=not has_listed_children)
