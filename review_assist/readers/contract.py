"""What every reader is given, and what it returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO

from review_assist.status import Status
from review_assist.text.regions import Region


@dataclass(frozen=True)
class ReadOptions:
    ocr: bool = True
    passwords: tuple[str, ...] = ()


@dataclass
class Source:
    """One file. The stream is seekable, starts at 0, and stays open until its children have been taken."""

    name: str
    stream: IO[bytes]
    size: int
    options: ReadOptions = ReadOptions()
    charset: str | None = None
    """What the enclosing mail or archive suggests, if anything. Mailers label attachments unread."""
    keep_alive: Callable[[], None] = lambda: None
    """Restarts the time limit. Slow readers call it as they advance, after each page of OCR for one."""

    def read_all(self) -> bytes:
        self.stream.seek(0)
        return self.stream.read()


class UnreadableError(Exception):
    """A reader's verdict on a file. Any other exception is recorded as CORRUPT."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(status, reason)
        self.status = status
        self.reason = reason


@dataclass
class Child:
    """An attachment, an embedded file, or a member of a container.

    `content` is the bytes, or pieces of them, or why they cannot be had. Pieces are consumed before the
    next child is asked for, and may raise UnreadableError. The name is a label, never a path to write to.
    """

    name: str
    content: bytes | Iterable[bytes] | UnreadableError
    fields: dict[str, str] = field(default_factory=dict)
    """What only the parent knows, such as the mailbox folder."""
    charset: str | None = None


@dataclass
class Reading:
    """What a file holds. A status other than OK may come with whatever text could be read."""

    text: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    """Lower-case keys. Mail uses from, to, cc, bcc, subject, date (ISO 8601, in its own zone), message_id,
    in_reply_to and references; other documents use title and author."""
    date: datetime | None = None
    """When it was sent or last saved, with a zone."""
    regions: list[Region] = field(default_factory=list)
    children: Iterable[Child] = ()
    """Make this a generator where there may be many. If it raises, the children so far are kept."""
    status: Status = Status.OK
    reason: str = ""


@dataclass(frozen=True)
class Format:
    """A kind of file, and its reader."""

    name: str
    """Stored with each record, such as "docx"."""
    read: Callable[[Source], Reading]
    is_container: bool = False
    """Archives and mailboxes: nothing to review in itself, and each member heads its own family."""
