"""Copying a matter between stores, and proving the copy."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
from sqlalchemy import JSON, Connection, LargeBinary, Row, Select, Table, column, func, select, table

from review_assist_storage.common import update_many
from review_assist_storage.errors import StorageError
from review_assist_storage.store import Store
from review_assist_storage.tables import metadata
from review_assist_storage.tables.collection import native_parts, natives, texts
from review_assist_storage.tables.review import assignments

Progress = Callable[[str, int, int], None]

_OCCUPIED = "There is a matter there already; choose a new name for the copy."
_TABLES = [each for each in metadata.sorted_tables if each is not native_parts]
_NARROW_ROWS, _WIDE_ROWS = 5000, 100


def copy(source: Store, target: Store, progress: Progress) -> tuple[int, int]:
    """Copy one moment of a matter into an empty one. Returns the numbers of rows and of large natives.

    Everything is read back and compared before it is committed, so a failure leaves the target empty.
    """
    with target.exclusively("load", _OCCUPIED), source.reading() as old:
        with target.writing() as new:
            if any(new.execute(select(1).select_from(each).limit(1)).first() for each in _TABLES):
                raise StorageError(_OCCUPIED)
            new.execute(native_parts.delete())  # left by a failed copy, perhaps of another matter
        large = old.scalars(select(natives.c.sha256).where(natives.c.content.is_(None))).all()
        for done, sha256 in enumerate(large):
            progress("Copying large natives", done, len(large))
            _copy_native(source, target, sha256)
        total = sum(
            old.scalar(select(func.count()).select_from(_rows(each).subquery())) or 0 for each in _TABLES
        )
        done = 0

        def advance(rows: int) -> None:
            nonlocal done
            done += rows
            progress("Copying and verifying", done // 2, total)

        with target.restoring() as new:
            for each in _TABLES:
                written = _digest(_copied(_pages(source, old, each), new, each), advance)
                if _digest(_pages(target, new, each), advance) != written:
                    raise StorageError(
                        f"The copy's {each.name} differ from the original's, so it was not kept."
                    )
    return total, len(large)


def _copy_native(source: Store, target: Store, sha256: str) -> None:
    if not (original := source.native_file(sha256)).is_file():
        raise StorageError(f"The native {original} is missing; put it back from a copy of the matter.")
    target.keep_native(sha256, original)
    with target.native_file(sha256).open("rb") as file:
        is_whole = hashlib.file_digest(file, "sha256").hexdigest() == sha256
    source.let_go(sha256)
    target.let_go(sha256)
    if not is_whole:
        raise StorageError(f"The native {sha256} is damaged; put it back from a copy of the matter.")


def _rows(of: Table) -> Select[*tuple[Any, ...]]:
    """Leases stay behind, since nobody is reading the copy yet."""
    return select(of).where(of.c.batch.is_not(None)) if of is assignments else select(of)


def _pages(store: Store, connection: Connection, of: Table) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    is_wide = of is texts or any(isinstance(each.type, LargeBinary) for each in of.c)
    query = _rows(of).order_by(*of.primary_key)
    with store.explained():
        yield from connection.execute(
            query.execution_options(yield_per=_WIDE_ROWS if is_wide else _NARROW_ROWS)
        ).partitions()


def _copied(
    pages: Iterator[Sequence[Row[*tuple[Any, ...]]]], connection: Connection, into: Table
) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Pass pages on as they are written. A link to a later row of the same table is filled in last."""
    kinds = {  # an optional JSON value that is absent must stay SQL's NULL, not become JSON's
        each.name: JSON(none_as_null=True) if each.nullable and isinstance(each.type, JSON) else each.type
        for each in into.c
    }
    insert = table(into.name, *(column(name, kind) for name, kind in kinds.items())).insert()
    own_links = [key.parent.name for key in into.foreign_keys if key.column.table is into]
    put_off = {}
    for page in pages:
        rows = [dict(zip(kinds, row, strict=True)) for row in page]
        for row in rows:
            if any((row[name] or 0) > row["id"] for name in own_links):
                put_off[row["id"]] = {name: row[name] for name in own_links}
                row.update(dict.fromkeys(own_links))
        connection.execute(insert, rows)
        yield page
    update_many(connection, into, put_off)


def _digest(pages: Iterator[Sequence[Row[*tuple[Any, ...]]]], advance: Callable[[int], None]) -> bytes:
    digest = hashlib.sha256()
    for page in pages:
        for row in page:
            digest.update(msgspec.msgpack.encode(tuple(row)))
        advance(len(page))
    return digest.digest()
