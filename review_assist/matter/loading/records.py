"""What passes between the loader and its workers."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from review_assist.status import Status
from review_assist.text.regions import Region

LARGE_BYTES = 1 << 20
"""A larger native travels, and is stored, as a file."""


_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Without the NULs and lone surrogates that damaged files and names leave, which databases refuse."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


class Extent(NamedTuple):
    """Where some bytes are: a whole file, or the part of a spool file from `offset`."""

    path: str
    size: int
    offset: int | None = None


@dataclass(slots=True)
class Item:
    """Something to read."""

    name: str
    content: bytes | Extent | None
    depth: int = 0
    fields: dict[str, str] = field(default_factory=dict)
    charset: str | None = None
    failure: tuple[Status, str] | None = None
    """Known before reading. Whatever content there is, is still read."""
    allowance: int | None = None
    """Bytes that may yet be unpacked from the source file that this came from."""
    wants_reading: bool = True
    """False to keep only the native, of a file that kills readers."""

    # Only load files give these.
    text: str | Extent | None = None
    images: tuple[str, ...] = ()
    date: datetime | None = None
    wants_children: bool = True

    @property
    def size(self) -> int:
        parts = (part for part in (self.content, self.text) if part is not None)
        return sum(part.size if isinstance(part, Extent) else len(part) for part in parts)


class Native(NamedTuple):
    sha256: str
    content: bytes | str
    """The bytes, or the path of a large file."""


class MailLinks(NamedTuple):
    """What threading needs; see the `mails` table."""

    message_id: str
    refers_to: str
    topic: str
    is_reply: bool
    sender: str
    recipients: str


@dataclass(slots=True)
class Record:
    """Something read. Records come depth first, so the parent is the last one a level up."""

    name: str
    depth: int
    size: int
    fields: dict[str, str]
    status: Status = Status.OK
    reason: str = ""
    kind: str = ""
    is_container: bool = False
    date: datetime | None = None
    """In UTC."""
    text: str = ""
    regions: list[Region] = field(default_factory=list)
    words: bytes = b""
    """Little-endian 32-bit ids in the matter's vocabulary, once the pipeline has numbered them."""
    native: Native | None = None
    images: Native | None = None
    fingerprint: bytes = b""
    """Equal for copies of one document; empty when that cannot be told."""
    mail: MailLinks | None = None
    unread_children: list[Item] = field(default_factory=list)
    """Children that were set aside, to be read as tasks of their own."""

    @classmethod
    def of(cls, item: Item) -> "Record":
        record = cls(item.name, item.depth, item.size, item.fields, date=item.date)
        if item.failure:
            record.status, record.reason = item.failure
        return record
