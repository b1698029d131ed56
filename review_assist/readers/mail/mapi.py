"""Outlook's model of an item, a bag of numbered properties, which .msg, .pst and winmail.dat all store."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from review_assist.readers.code_pages import code_page_of, windows_codec
from review_assist.readers.mail.message import one_line
from review_assist.text.decoding import decode


class Kind(IntEnum):
    """How a property's value is stored."""

    INTEGER = 0x0003
    OBJECT = 0x000D
    STRING = 0x001E
    UNICODE = 0x001F
    TIME = 0x0040
    BINARY = 0x0102


MULTIPLE = 0x1000
"""Added to a kind, for a list of values."""
FIXED_SIZES = {
    0x01: 4,
    0x02: 2,
    0x03: 4,
    0x04: 4,
    0x05: 8,
    0x06: 8,
    0x07: 8,
    0x0A: 4,
    0x0B: 1,
    0x14: 8,
    0x40: 8,
}
FIRST_NAMED = 0x8000
"""From here up, each file numbers properties in its own way. Readers restore their lasting numbers."""


class Tag(IntEnum):
    """Property numbers, from [MS-OXPROPS]."""

    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SUBMIT_TIME = 0x0039
    AUTHOR_NAME = 0x0042
    AUTHOR_ADDRESS = 0x0065
    TRANSPORT_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DISPLAY_BCC = 0x0E02
    DISPLAY_CC = 0x0E03
    DISPLAY_TO = 0x0E04
    DELIVERY_TIME = 0x0E06
    NORMALIZED_SUBJECT = 0x0E1D
    BODY = 0x1000
    REPORT_TEXT = 0x1001
    RTF = 0x1009
    HTML = 0x1013
    MESSAGE_ID = 0x1035
    REFERENCES = 0x1039
    IN_REPLY_TO = 0x1042
    DISPLAY_NAME = 0x3001
    ADDRESS = 0x3003
    CREATION_TIME = 0x3007
    CONTENT_COUNT = 0x3602
    ATTACHMENT_DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    ATTACHMENT_METHOD = 0x3705
    FILE_NAME = 0x3707
    SHORT_PATH = 0x3708
    PATH = 0x370D
    MIME_TYPE = 0x370E
    CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    LOCALE = 0x3FF1
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02
    ROW_ID = 0x67F2


# For each Windows code page, the internet code pages of the same script.
_SCRIPTS = {
    874: (),
    932: (20932, 50220, 50221, 50222, 51932),
    936: (20936, 52936, 54936),
    949: (50225, 51949),
    950: (),
    1250: (28592,),
    1251: (20866, 21866, 28595),
    1252: (28591, 28605),
    1253: (28597,),
    1254: (28599,),
    1255: (28598, 38598),
    1256: (28596,),
    1257: (28594, 28603),
    1258: (),
}
_BY_INTERNET_PAGE = {other: page for page, others in _SCRIPTS.items() for other in (page, *others)}
_INTERNET_CHARSETS = {
    20127: "us-ascii",
    20866: "koi8-r",
    21866: "koi8-u",
    38598: "iso-8859-8",
    50225: "iso-2022-kr",
    51949: "euc-kr",
    52936: "hz-gb-2312",
    54936: "gb18030",
    65000: "utf-7",
    65001: "utf-8",
    **dict.fromkeys((20932, 51932), "euc-jp"),
    **dict.fromkeys((50220, 50221, 50222), "iso-2022-jp"),
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
    **{page: f"windows-{page}" for page in range(1250, 1259)},
}


class Property(NamedTuple):
    kind: int
    values: Sequence[bytes]


class Properties(dict[int, Property]):
    """A property that is absent reads as blank."""

    def binary(self, tag: int) -> bytes:
        return self[tag].values[0] if tag in self and self[tag].values else b""

    def integer(self, tag: int) -> int:
        return int.from_bytes(self.binary(tag)[:4], "little")

    def date(self, *tags: int) -> datetime | None:
        """The first that is set."""
        for tag in tags:
            seconds = int.from_bytes(self.binary(tag)[:8], "little") // 10_000_000
            if 400 * 86400 < seconds < 2890 * 365 * 86400:  # the years 1601 and 4501 mean "none"
                return datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
        return None

    def text(self, charset: str | None, *tags: int) -> str:
        """The first that is not blank. The character set is that of 8-bit strings."""
        for tag in tags:
            if content := self.binary(tag):
                is_unicode = self[tag].kind == Kind.UNICODE
                text = (
                    content.decode("utf-16-le", "replace")
                    if is_unicode
                    else decode(content.rstrip(b"\0"), charset)
                )
                if (text := text.rstrip("\0")).strip():
                    return text
        return ""

    def charset(self) -> str | None:
        """Of 8-bit strings, which follow the machine that saved the item and not the mail as sent."""
        locale = self.integer(Tag.LOCALE) & 0xFFFF
        declared = self.integer(Tag.CODE_PAGE)
        page = (
            (declared if declared in (*_SCRIPTS, 65001) else None)
            or code_page_of(locale)
            or _BY_INTERNET_PAGE.get(self.integer(Tag.INTERNET_CODE_PAGE))
            or (1252 if locale else None)
        )
        return windows_codec(page) if page else None

    def html_charset(self) -> str | None:
        page = self.integer(Tag.INTERNET_CODE_PAGE)
        return _INTERNET_CHARSETS.get(page) or (windows_codec(page) if page in _SCRIPTS else None)


@dataclass
class Item:
    properties: Properties = field(default_factory=Properties)
    recipients: list[Properties] = field(default_factory=list)
    attachments: list["Attachment"] = field(default_factory=list)


@dataclass
class Attachment:
    properties: Properties
    content: bytes | Item | None
    """None if it is only a link, or cannot be had."""
    problem: str = ""


def lasting_numbers(name_entries: bytes) -> dict[int, int]:
    """From a file's numbers for named properties, such as a meeting's place, to Outlook's own."""
    entries = struct.iter_unpack("<IHH", name_entries[: len(name_entries) // 8 * 8])
    return {
        FIRST_NAMED + index: name for name, flags, index in entries if not flags & 1 and name >= FIRST_NAMED
    }


def renumber(properties: Properties, numbers: dict[int, int]) -> Properties:
    return Properties(
        {
            numbers.get(tag, tag): value
            for tag, value in properties.items()
            if tag < FIRST_NAMED or tag in numbers
        }
    )


def subject_of(item: Item, charset: str | None) -> str:
    """The subject, without the two marker characters that mailboxes put before it."""
    subject = item.properties.text(
        item.properties.charset() or charset, Tag.SUBJECT, Tag.NORMALIZED_SUBJECT, Tag.DISPLAY_NAME
    )
    return one_line(subject[2:] if subject.startswith("\x01") else subject)
