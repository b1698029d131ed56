"""A matter's records: their metadata, texts and natives."""

import hashlib
import io
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from review_assist.errors import ReviewAssistError
from review_assist.exchange.output import new_file
from review_assist.matter.collection import cut_into_blocks
from review_assist.plurals import counted
from review_assist.status import Status
from review_assist.text.regions import Region, RegionKind
from review_assist_storage import Connection, Row, Store, documents, natives, overview, texts

_PAGE_ROWS = 2000


def control_key(control_number: str) -> str:
    """Control numbers are the same whatever their letter case."""
    return control_number.strip().casefold()


def to_regions(stored: Iterable[Sequence[Any]]) -> tuple[Region, ...]:
    return tuple(Region(RegionKind(kind), start, end, label) for kind, start, end, label in stored)


@dataclass(frozen=True)
class Document:
    id: int
    control_number: str
    parent: str | None
    duplicate_of: str | None
    party: str
    custodian: str
    source: str
    name: str
    title: str
    author: str
    date: datetime | None
    kind: str
    is_container: bool
    status: Status
    reason: str
    size: int
    sha256: str | None
    has_images: bool
    """Whether a production's page images came with it."""
    fields: dict[str, str]
    family_id: int
    thread_id: int | None
    text_id: int | None
    text: str
    regions: tuple[Region, ...]

    def find(self, passage: str) -> tuple[int, int]:
        """The offsets of a passage that occurs once, whatever its spacing or letter case."""
        pattern = r"\s+".join(map(re.escape, passage.split()))
        spans = [match.span() for match in re.finditer(pattern or "(?!)", self.text, re.IGNORECASE)]
        if len(spans) != 1:
            remedy = "quote more of it" if spans else "copy it from the text"
            raise ReviewAssistError(f"{self.control_number} has that passage {len(spans)} times; {remedy}.")
        return spans[0]

    def to_json(self) -> dict[str, Any]:
        """As `review-assist documents --json` prints it."""
        hidden = ("id", "text_id", "title", "author", "regions")
        shown = {name: value for name, value in vars(self).items() if name not in hidden}
        return shown | {"regions": [region._asdict() for region in self.regions]}


@dataclass(frozen=True)
class Reconciliation:
    """found = read + duplicates + the exceptions. A duplicate that could not be read is an exception."""

    read: int
    duplicates: int
    exceptions: dict[Status, int]

    @property
    def found(self) -> int:
        return self.read + self.duplicates + sum(self.exceptions.values())

    def __str__(self) -> str:
        parts = [f"{self.read:,} read", counted(self.duplicates, "duplicate")]
        parts += [f"{count:,} {status.label}" for status, count in self.exceptions.items()]
        return f"{self.found:,} found = {' + '.join(parts)}"


class Documents:
    """`matter.documents`: iterate over it, or index it by control number."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def __iter__(self) -> Iterator[Document]:
        with self._store.reading() as connection:
            ids = documents.ids_where(connection)
        return self.by_ids(ids)

    def __len__(self) -> int:
        with self._store.reading() as connection:
            return overview.count_documents(connection)

    def __getitem__(self, control_number: str) -> Document:
        return next(self.by_ids(self.ids_of([control_number])))

    def ids_of(self, control_numbers: Iterable[str]) -> list[int]:
        keys = {control_key(number): number for number in control_numbers}
        with self._store.reading() as connection:
            found = documents.by_control_key(connection, keys)
        if missing := [number for key, number in keys.items() if key not in found]:
            raise ReviewAssistError(f"No document has the control number {missing[0]!r}; check its spelling.")
        return [found[key].id for key in keys]

    def by_ids(self, ids: Sequence[int]) -> Iterator[Document]:
        """In the order given, a block in memory at a time."""
        for start in range(0, len(ids), _PAGE_ROWS):
            with self._store.reading() as connection:
                rows = documents.records(connection, ids[start : start + _PAGE_ROWS])
            for block in cut_into_blocks([row.word_count for row in rows]):
                with self._store.reading() as connection:
                    found = _with_texts(connection, rows[block])
                yield from found

    def exceptions(self) -> Iterator[Document]:
        """Every record that was not read in full, each with its reason."""
        with self._store.reading() as connection:
            ids = documents.ids_where(connection, status=[each for each in Status if each != Status.OK])
        return self.by_ids(ids)

    def reconcile(self, load_id: int | None = None) -> Reconciliation:
        """Account for every record, of one load or of all."""
        with self._store.reading() as connection:
            counts = {(status, bool(copy)): n for status, copy, n in documents.outcomes(connection, load_id)}
        totals = {status: counts.get((status, False), 0) + counts.get((status, True), 0) for status in Status}
        exceptions: dict[Status, int] = {
            status: total for status, total in totals.items() if total and status != Status.OK
        }
        return Reconciliation(counts.get((Status.OK, False), 0), counts.get((Status.OK, True), 0), exceptions)

    def open_native(self, control_number: str, *, page_images: bool = False) -> IO[bytes] | None:
        """The original file, if there is one; or the zip of a production's page images."""
        ids = self.ids_of([control_number])
        with self._store.reading() as connection:
            (row,) = documents.records(connection, ids)
            sha256 = row.images_sha256 if page_images else row.sha256
            if sha256 is None:
                return None
            found = natives.locate(self._store, connection, sha256)
        if not (isinstance(found, bytes) or found.is_file()):
            raise ReviewAssistError(
                f"The native of {control_number} is missing; put {found} back from a copy of the matter."
            )
        native = io.BytesIO(found) if isinstance(found, bytes) else found.open("rb")
        if hashlib.file_digest(native, "sha256").hexdigest() != sha256:
            native.close()
            raise ReviewAssistError(
                f"The native of {control_number} has changed since it was read; run check on the matter."
            )
        native.seek(0)
        return native

    def save_native(self, control_number: str, path: Path, *, overwrite: bool = False) -> Path:
        if (native := self.open_native(control_number)) is None:
            raise ReviewAssistError(f"{control_number} came without a native; ask its producer for one.")
        with native, new_file(path, overwrite=overwrite) as draft, draft.open("wb") as copy:
            shutil.copyfileobj(native, copy)
        return path

    def custodians(self) -> list[str]:
        with self._store.reading() as connection:
            return [name for name in documents.distinct_values(connection, "custodian") if name]

    def parties(self) -> list[str]:
        with self._store.reading() as connection:
            return documents.distinct_values(connection, "party")


def _with_texts(connection: Connection, rows: list[Row]) -> list[Document]:
    text_ids = [row.text_id for row in rows if row.text_id]
    contents = dict(zip(text_ids, texts.contents(connection, text_ids), strict=True))
    regions = texts.regions(connection, text_ids)
    found = []
    for row in rows:
        values = row._asdict()
        values |= {
            "duplicate_of": row.original,
            "date": row.date and row.date.replace(tzinfo=UTC),
            "has_images": row.images_sha256 is not None,
            "status": Status(row.status),
            "text": contents.get(row.text_id, ""),
            "regions": to_regions(regions.get(row.text_id, ())),
        }
        found.append(Document(*map(values.__getitem__, Document.__annotations__)))
    return found
