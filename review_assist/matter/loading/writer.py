"""Committing records. A family is never split between commits, so a killed load leaves whole families."""

import hashlib
import time
from dataclasses import dataclass, field
from datetime import UTC
from itertools import count
from pathlib import Path
from typing import Any

from review_assist.matter.documents import control_key
from review_assist.matter.loading.records import Native, Record
from review_assist.matter.loading.walk import Found
from review_assist.status import Status
from review_assist.text.vocabulary import Vocabulary
from review_assist_storage import Row, Store, documents, loading, texts

CONTROL_PREFIX = "RA-"
_BATCH_RECORDS, _BATCH_BYTES, _BATCH_SECONDS = 1500, 16 << 20, 2.0
_MAILBOXES = {"mbox", "pst"}


@dataclass(slots=True)
class Origin:
    """Where a top-level record came from, and so where it goes."""

    source: str
    load_id: int
    party: str
    custodian: str
    source_file_id: int | None = None
    control_number: str | None = None
    """From a load file, whose families and duplicates are settled after all its rows are in."""
    existing: Row | None = None
    """The record that it already has, when it is being read again."""
    file: Found | None = None
    """The file on disk that is wholly loaded once this is."""


@dataclass(slots=True)
class _Node:
    """A record that may yet have children."""

    id: int
    family_id: int | None  # None for a loose container, whose members head their own families
    duplicate_key: bytes | None = None
    existing_children: list[Row] = field(default_factory=list)
    children_seen: int = 0


class Writer:
    """A record that was stored before is matched by its place in the tree, and kept unless better read."""

    def __init__(self, store: Store) -> None:
        self.reread = 0
        """Records that were exceptions, and have now been read further."""
        self._store = store
        with store.reading() as connection:
            self.vocabulary = Vocabulary(texts.words_from(connection, 0))
            highest = loading.highest_ids(connection)
            self._taken = loading.control_keys_starting(connection, control_key(CONTROL_PREFIX))
        self._stored_words = len(self.vocabulary)
        self._source_file_ids, self._document_ids, self._text_ids = (count(last + 1) for last in highest)
        self._batch, self._batch_bytes, self._committed_at = loading.Batch(), 0, time.monotonic()
        self._ancestors: list[_Node] = []
        self._family: list[Record] = []
        self._origin: Origin | None = None

    def add_source_file(
        self, load_id: int, path: str, sha256: str | None, size: int = 0, modified_ns: int = 0
    ) -> int:
        file_id = next(self._source_file_ids)
        facts = {"load_id": load_id, "path": path, "sha256": sha256, "size": size, "modified_ns": modified_ns}
        self._batch.source_files[file_id] = {"id": file_id, "is_complete": False, **facts}
        return file_id

    def reserve(self, control_keys: set[str]) -> None:
        """Keep our own numbering clear of these."""
        self._taken |= control_keys

    def begin(self, origin: Origin) -> None:
        """Call before each top-level record."""
        self._end_origin()
        self._origin = origin

    def add(self, record: Record) -> None:
        if self._family and record.depth <= self._family[0].depth:
            self._place_family()
            self._commit_if_due()
        for native in (record.native, record.images):
            if native and isinstance(native.content, str) and not _is_opened_mailbox(record):
                self._store.keep_native(native.sha256, Path(native.content))
        self._family.append(record)
        if record.is_container and len(self._family) == 1:
            self._place_family()

    def finish(self) -> None:
        self._end_origin()
        self.commit()

    def commit(self) -> None:
        """Store every family that has ended."""
        with self._store.writing() as connection:
            texts.add_words(connection, self._stored_words, self.vocabulary.words[self._stored_words :])
            loading.write(connection, self._batch)
        self._stored_words = len(self.vocabulary)
        self._batch, self._batch_bytes, self._committed_at = loading.Batch(), 0, time.monotonic()

    def _commit_if_due(self) -> None:
        is_full = len(self._batch.documents) >= _BATCH_RECORDS or self._batch_bytes >= _BATCH_BYTES
        if is_full or time.monotonic() - self._committed_at > _BATCH_SECONDS:
            self.commit()

    def _end_origin(self) -> None:
        if self._family:
            self._place_family()
        if self._origin and self._origin.file and self._origin.source_file_id:
            self._batch.complete(self._origin.source_file_id)
        self._commit_if_due()

    def _place_family(self) -> None:
        family, self._family = self._family, []
        head, origin = family[0], self._origin
        assert origin is not None
        if origin.file and origin.source_file_id is None:
            sha256, (_, size, modified_ns, _) = head.native and head.native.sha256, origin.file
            origin.source_file_id = self.add_source_file(
                origin.load_id, origin.source, sha256, size, modified_ns
            )
        key = None
        if head.fingerprint and head.size and not head.is_container and not origin.control_number:
            key = digest(origin.party.encode(), *(record.fingerprint for record in family))
        for record in family:
            self._place(record, origin, key)

    def _place(self, record: Record, origin: Origin, family_key: bytes | None) -> None:
        del self._ancestors[record.depth :]
        existing, parent_id, family_id, key = origin.existing, None, None, family_key
        if self._ancestors:
            parent = self._ancestors[-1]
            place, parent.children_seen = parent.children_seen, parent.children_seen + 1
            existing = parent.existing_children[place] if place < len(parent.existing_children) else None
            parent_id, family_id = parent.id, parent.family_id
            if family_id is not None:
                key = parent.duplicate_key and digest(parent.duplicate_key, b"%d" % place)
        if existing is not None:
            self._ancestors.append(self._revisit(record, origin, existing))
            return
        document_id = next(self._document_ids)
        while control_key(number := f"{CONTROL_PREFIX}{document_id:07d}") in self._taken:
            document_id = next(self._document_ids)
        if record.depth == 0 and origin.control_number:
            number = origin.control_number
        self._batch.documents.append(
            self._stage(record, origin, document_id)
            | {"id": document_id, "control_number": number, "control_key": control_key(number)}
            | {"load_id": origin.load_id, "source_file_id": origin.source_file_id, "name": record.name}
            | {"party": origin.party, "custodian": origin.custodian, "parent_id": parent_id}
            | {"family_id": family_id or document_id, "duplicate_key": key}
        )
        is_loose = record.is_container and family_id is None
        self._ancestors.append(_Node(document_id, None if is_loose else family_id or document_id, key))

    def _revisit(self, record: Record, origin: Origin, existing: Row) -> _Node:
        if existing.status != Status.OK and _is_better(record, existing):
            record.date = record.date or (existing.date and existing.date.replace(tzinfo=UTC))
            self._batch.reread_documents[existing.id] = self._stage(record, origin, existing.id)
            self.reread += 1
        with self._store.reading() as connection:
            children = list(documents.children(connection, existing.id))
        is_loose = record.is_container and existing.family_id == existing.id
        return _Node(existing.id, None if is_loose else existing.family_id, existing.duplicate_key, children)

    def _stage(self, record: Record, origin: Origin, document_id: int) -> dict[str, Any]:
        """Add to the batch all that was read, and return the document's own columns."""
        batch, text_id = self._batch, None
        if record.text:
            text_id = next(self._text_ids)
            regions = [tuple(region) for region in record.regions]
            batch.texts.append(
                {"id": text_id, "document_id": document_id, "regions": regions, "content": record.text}
            )
            batch.word_arrays[text_id] = record.words
            self._batch_bytes += 2 * len(record.text)
        native = None if _is_opened_mailbox(record) else record.native
        hashes = {"sha256": self._keep(native), "images_sha256": self._keep(record.images)}
        if record.depth == 0 and origin.existing and origin.existing.images_sha256:
            hashes = {name: getattr(origin.existing, name) for name in hashes}
        batch.details.append(
            {"document_id": document_id, "source": origin.source, "fields": record.fields, **hashes}
        )
        if record.mail:
            batch.mails.append({"document_id": document_id, **record.mail._asdict()})
        return {
            "title": record.fields.get("subject") or record.name,
            "author": record.fields.get("from") or record.fields.get("author", ""),
            "date": record.date and record.date.replace(tzinfo=None),
            "kind": record.kind,
            "is_container": record.is_container,
            "status": record.status.value,
            "reason": record.reason,
            "size": record.size,
            "text_id": text_id,
            "word_count": len(record.words) // 4,
        }

    def _keep(self, native: Native | None) -> str | None:
        if native is None:
            return None
        content = native.content if isinstance(native.content, bytes) else None
        self._batch.natives.append({"sha256": native.sha256, "content": content})
        self._batch_bytes += len(content or b"")
        return native.sha256


def _is_opened_mailbox(record: Record) -> bool:
    """Its native is not kept, since each of its messages has one."""
    return record.kind in _MAILBOXES and record.status == Status.OK


def _is_better(record: Record, existing: Row) -> bool:
    has_bytes = record.native is not None or record.images is not None or record.text
    is_no_worse = record.status != Status.CORRUPT or existing.status != Status.NEEDS_OCR
    return bool(has_bytes and is_no_worse and record.status != existing.status)


def digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b"\0".join(parts)).digest()[:16]
