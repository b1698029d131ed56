"""Reading items into records. This runs in worker processes, and never touches the database."""

import errno
import hashlib
import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path
from typing import IO

from review_assist import plugins
from review_assist.failures import explain_failure
from review_assist.matter.loading import identity
from review_assist.matter.loading.records import Extent, Item, Native, Record, storable
from review_assist.matter.loading.spool import Spool, fetch
from review_assist.matter.loading.watchdog import Watchdog
from review_assist.readers import limits, page_images
from review_assist.readers.contract import Child, Format, ReadOptions, Source, UnreadableError
from review_assist.readers.detect import detect
from review_assist.status import Status
from review_assist.text.corpus import Corpus
from review_assist.text.decoding import decode
from review_assist.text.words import encode

_CHILDREN_READ_AT_ONCE_BYTES = 32 * limits.MEGABYTE


@dataclass(frozen=True)
class Task:
    items: list[Item]
    options: ReadOptions
    spool_folder: str
    patience_seconds: int
    isolates: bool = False
    """Set every child aside, so that a crash can be laid at one file's door."""


@dataclass(frozen=True)
class Outcome:
    records: list[Record]
    corpus: Corpus
    """The records' words, numbered by `words`."""
    words: list[str]
    warnings: list[str]


def read_task(task: Task) -> Outcome:
    with closing(Spool(task.spool_folder)) as spool, closing(Watchdog()) as watchdog:
        records = [
            record for item in task.items for record in _Reader(task, spool, watchdog, item).read(item)
        ]
    return Outcome(records, *encode(record.text for record in records), plugins.reported())


class _Reader:
    """Reads one item and whatever is inside it."""

    def __init__(self, task: Task, spool: Spool, watchdog: Watchdog, item: Item) -> None:
        self._task, self._spool, self._watchdog = task, spool, watchdog
        self._allowance = limits.expansion_allowance(item.size) if item.allowance is None else item.allowance

    def read(self, item: Item) -> list[Record]:
        self._watchdog.allow(self._task.patience_seconds * (1 + item.size // (100 * limits.MEGABYTE)))
        record = Record.of(item)
        children: list[Item] = []
        try:
            with ExitStack() as open_files:
                for child in self._fill(record, item, open_files):
                    children.append(child)  # noqa: PERF402 (those before a failure are kept)
        except (Exception, SystemExit) as error:
            record.status, record.reason = _verdict(error)
        try:
            self._finish(record, item)
        except Exception as error:  # the reader broke its contract, which must cost only this file
            name = storable(str(item.name))
            record = Record(name, item.depth, record.size, {}, *_verdict(error), native=record.native)
        if not any(
            isinstance(child.content, Extent) and child.content.offset is not None for child in children
        ):
            return [record, *(each for child in children for each in self.read(child))]
        record.unread_children = children
        return [record]

    def _fill(self, record: Record, item: Item, open_files: ExitStack) -> Iterator[Item]:
        """Put what the item holds into the record, and yield its children."""
        source = None
        if item.images:
            record.images, source = self._open(self._pack(item.images), item, open_files)
        if item.content is not None:
            record.native, source = self._open(item.content, item, open_files)
            record.size = source.size
        if not item.wants_reading:
            return
        if item.text is not None:
            record.kind = Path(item.name).suffix.removeprefix(".").lower() if record.native else "text"
            record.text = _supplied_text(item.text)
        if source is None or not source.size or record.text.strip():
            return
        kind = page_images.FORMAT if page_images.is_pack(source) else detect(source)
        yield from self._read_source(record, item, source, kind)

    def _read_source(self, record: Record, item: Item, source: Source, kind: Format) -> Iterator[Item]:
        record.kind, record.is_container = kind.name, kind.is_container
        if not kind.is_container and source.size > limits.MAX_DOCUMENT_BYTES:
            raise _too_large(f"It is over {limits.MAX_DOCUMENT_BYTES // limits.MEGABYTE:,} MB.")
        reading = kind.read(source)
        record.status, record.reason = reading.status, reading.reason
        record.fields, record.date = reading.fields | item.fields, item.date or reading.date
        if len(reading.text) > limits.MAX_TEXT_CHARACTERS:
            record.status, record.reason = _verdict(_too_much_text())
        else:
            record.text, record.regions = reading.text, reading.regions
        if not item.wants_children:
            return
        sets_aside, held = kind.is_container or self._task.isolates, 0
        for child in reading.children:
            if item.depth >= limits.MAX_NESTING:
                raise _too_large(f"What it holds is nested more than {limits.MAX_NESTING} deep.")
            unpacked = self._unpack(child, item.depth + 1)
            held += unpacked.size
            if isinstance(unpacked.content, bytes) and (sets_aside or held > _CHILDREN_READ_AT_ONCE_BYTES):
                unpacked.content = self._spool.set_aside(unpacked.content)
            yield unpacked
            if self._allowance < 0:
                raise _too_large("It unpacks to more than the limit, so the rest of it was not opened.")

    def _unpack(self, child: Child, depth: int) -> Item:
        item = Item(child.name, None, depth, child.fields, child.charset)
        try:
            if isinstance(child.content, UnreadableError):
                raise child.content
            pieces = [child.content] if isinstance(child.content, bytes) else child.content
            item.content = self._spool.collect(self._metered(pieces))
        except Exception as error:
            item.failure = _verdict(error)
        return item

    def _metered(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            self._watchdog.keep_alive()
            self._allowance -= len(piece)
            if self._allowance < 0:
                raise _too_large("It unpacks to more than the limit.")
            yield piece

    def _pack(self, images: tuple[str, ...]) -> Extent:
        file, path = self._spool.new_file()
        with file:
            page_images.pack(map(Path, images), file)
            return Extent(path, file.tell())

    def _open(self, content: bytes | Extent, item: Item, open_files: ExitStack) -> tuple[Native, Source]:
        stream: IO[bytes]
        try:
            found = fetch(content)
            if isinstance(found, bytes):
                stream, size = io.BytesIO(found), len(found)
                native = Native(hashlib.sha256(found).hexdigest(), found)
            else:
                stream = open_files.enter_context(found.open("rb"))
                native = Native(hashlib.file_digest(stream, "sha256").hexdigest(), str(found))
                size = stream.tell()
                stream.seek(0)
        except OSError as error:
            raise UnreadableError(Status.MISSING, f"It could not be opened: {error.strerror}.") from error
        return native, Source(
            item.name, stream, size, self._task.options, item.charset, self._watchdog.keep_alive
        )

    def _finish(self, record: Record, item: Item) -> None:
        record.name, record.reason, record.text = map(storable, (record.name, record.reason, record.text))
        record.fields = {storable(name): storable(value) for name, value in record.fields.items()}
        record.status, record.date = Status(record.status), record.date and record.date.astimezone(UTC)
        if record.regions:
            record.regions = [region._replace(label=storable(region.label)) for region in record.regions]
        if record.text.isspace():
            record.text, record.regions = "", []
        if item.failure and record.text and record.status == item.failure[0]:
            record.status = Status.OK  # a listed native or image is missing, and the reason says so
        if record.status == Status.OK and not record.text and not record.is_container:
            record.status, record.reason = item.failure or (Status.EMPTY, "It holds no text.")
        record.fingerprint = identity.fingerprint(record)
        record.mail = identity.mail_links(record.fields)


def _supplied_text(text: str | Extent) -> str:
    if isinstance(text, str):
        return text
    if text.size > limits.MAX_TEXT_CHARACTERS * 2:
        raise _too_much_text()
    return decode(Path(text.path).read_bytes())


def _too_large(reason: str) -> UnreadableError:
    return UnreadableError(Status.TOO_LARGE, reason)


def _too_much_text() -> UnreadableError:
    return _too_large(f"It holds more than {limits.MAX_TEXT_CHARACTERS:,} characters.")


def _verdict(error: BaseException) -> tuple[Status, str]:
    if isinstance(error, UnreadableError):
        return error.status, error.reason
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        raise error  # our disk's fault, not the file's
    if isinstance(error, MemoryError):
        return Status.TOO_LARGE, "There was not enough memory to read it."
    if plugins.plugin_behind(error):
        return Status.CORRUPT, explain_failure(error)
    return Status.CORRUPT, f"It is damaged ({type(error).__name__}: {str(error)[:200]})."
