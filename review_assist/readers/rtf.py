"""Rich Text Format, including the HTML that Outlook wraps in it."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from review_assist.readers.builder import TextBuilder, clean
from review_assist.readers.code_pages import windows_codec
from review_assist.readers.contract import Child, Reading, Source, UnreadableError
from review_assist.readers.html import html_to_text
from review_assist.readers.office import ole_package
from review_assist.readers.redline import DELETED, HIDDEN, INSERTED
from review_assist.status import Status
from review_assist.text.regions import RegionKind

_MAX_DEPTH = 10_000
_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})++)|\\(.)|([{}])|([^\\{}]+)", re.DOTALL
)
_NOT_HEX = bytes(set(range(256)) - set(b"0123456789abcdefABCDEF"))
_CHARACTERS = {
    "tab": "\t",
    "line": "\n",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "~": " ",
    "_": "-",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "objattph": " ",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "zwj": "\u200d",
    "zwnj": "\u200c",
}
_PARAGRAPH_ENDS = frozenset({"par", "sect", "page", "column", "\n", "\r"})
_CODE_PAGES = {  # by \fcharset
    0: 1252,
    77: 10000,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
_CHARACTER_SETS = {"mac": 10000, "pc": 437, "pca": 850}
_STORIES = {
    **dict.fromkeys(("header", "headerl", "headerr", "headerf"), RegionKind.HEADER),
    **dict.fromkeys(("footer", "footerl", "footerr", "footerf"), RegionKind.FOOTER),
    "footnote": RegionKind.FOOTNOTE,
    "annotation": RegionKind.COMMENT,
}
_DATE_PARTS = ("yr", "mo", "dy", "hr", "min")


class _Holds(Enum):
    TEXT = auto()
    NOTHING = auto()  # nor does any group inside it
    SETTINGS = auto()  # no text, though groups inside it may have some
    VALUE = auto()
    DATA = auto()


_DESTINATIONS = {
    **dict.fromkeys(
        (
            *("colortbl", "stylesheet", "nonshppict", "shprslt", "nonesttables", "fldinst", "xe"),
            *("tc", "listtable", "filetbl", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc", "pntxta", "pntxtb"),
        ),
        _Holds.NOTHING,
    ),
    **dict.fromkeys(
        ("fonttbl", "info", "shpinst", "shpgrp", "do", "upr", "object", "nesttableprops", "revtim"),
        _Holds.SETTINGS,
    ),
    **dict.fromkeys(("title", "author", "atnauthor", "sn", "sv"), _Holds.VALUE),
    **dict.fromkeys((*_STORIES, "shptxt", "dptxbxtext", "result", "htmltag"), _Holds.TEXT),
    **dict.fromkeys(("objdata", "pict"), _Holds.DATA),
    "shppict": _Holds.SETTINGS,
}


def read(source: Source) -> Reading:
    return _Parser(source.read_all()).reading()


def rtf_to_text(content: bytes) -> str:
    return _Parser(content).reading().text


@dataclass(slots=True)
class _Group:
    """What a pair of braces inherits from those around it."""

    out: TextBuilder
    holds: _Holds = _Holds.TEXT
    destination: str = ""
    font: int | None = None
    fallback_length: int = 1
    switches: frozenset[str] = field(default_factory=frozenset)


class _Parser:
    def __init__(self, content: bytes) -> None:
        self._body = TextBuilder()
        self._group = _Group(self._body)
        self._outer: list[_Group] = []
        self._bytes: list[bytes] = []  # held back, since one character may span several tokens
        self._to_skip = 0
        self._is_optional = False
        self._code_page = 1252
        self._default_font: int | None = None
        self._font_pages: dict[int | None, int] = {}
        self._values: dict[str, str] = {}
        self._saved: dict[str, int] = {}
        self._stories: defaultdict[RegionKind, list[tuple[str, TextBuilder]]] = defaultdict(list)
        self._data: dict[str, list[list[bytes]]] = {"objdata": [], "pict": []}  # hexadecimal, in pieces
        self._html: list[str] | None = None
        self._parse(content)

    def reading(self) -> Reading:
        out = TextBuilder()
        if self._html is not None:
            self._body.add(html_to_text(clean("".join(self._html))))
        out.add_distinct(RegionKind.HEADER, (story for _, story in self._stories[RegionKind.HEADER]))
        out.extend(self._body)
        for kind in (RegionKind.FOOTNOTE, RegionKind.COMMENT):
            for label, story in self._stories[kind]:
                with out.region(kind, label):
                    out.extend(story)
        out.add_distinct(RegionKind.FOOTER, (story for _, story in self._stories[RegionKind.FOOTER]))
        title, author = self._values.get("title"), self._values.get("author")
        return out.reading(
            title=title, author=author, date=self._date(), children=self._children(is_blank=not out.text())
        )

    def _parse(self, content: bytes) -> None:
        position = max(content.find(b"{"), 0)
        while token := _TOKEN.match(content, position):
            position = token.end()
            word, number, escaped, symbol, brace, plain = token.groups()
            if word == b"bin":
                binary = content[position : position + max(int(number or 0), 0)]
                position += len(binary)
                if self._group.holds is _Holds.DATA:
                    self._take(binary.hex().encode())
            elif brace:
                self._brace(brace)
            elif self._group.holds is _Holds.NOTHING:
                continue
            elif word:
                self._control(word.decode(), int(number) if number else None)
            elif plain:
                self._take(plain.translate(None, b"\r\n\0"))
            elif escaped:
                self._take(bytes.fromhex(escaped.replace(b"\\'", b"").decode()))
            elif symbol in b"\\{}":
                self._take(symbol)
            else:
                self._control(symbol.decode("latin-1"), None)
        self._flush()

    def _brace(self, brace: bytes) -> None:
        self._flush()
        self._to_skip, self._is_optional = 0, False
        if brace == b"{":
            if len(self._outer) > _MAX_DEPTH:
                raise UnreadableError(Status.TOO_LARGE, f"Its groups nest more than {_MAX_DEPTH:,} deep.")
            self._outer.append(self._group)
            self._group = copy(self._group)
        elif self._outer:
            if self._group.destination == "sv" and self._values.get("sn") == "gtextUNICODE":  # WordArt
                self._group.out.aside(RegionKind.TEXT_BOX).add(self._values.pop("sv", ""))
            self._group = self._outer.pop()

    def _take(self, data: bytes) -> None:
        if self._group.holds is _Holds.DATA:
            self._data[self._group.destination][-1].append(data)
        else:
            self._bytes.append(data[self._to_skip :])
            self._to_skip = max(self._to_skip - len(data), 0)

    def _flush(self) -> None:
        if self._bytes:
            data, self._bytes = b"".join(self._bytes), []
            font = self._default_font if self._group.font is None else self._group.font
            is_text = self._group.holds is _Holds.TEXT and self._group.destination != "htmltag"
            page = self._font_pages.get(font, self._code_page) if is_text else self._code_page
            self._add(data.decode(windows_codec(page), "replace"))

    def _add(self, text: str) -> None:
        group = self._group
        if group.holds is _Holds.VALUE:
            if len(value := self._values.get(group.destination, "")) < 1000:
                self._values[group.destination] = value + text
        elif group.holds is not _Holds.TEXT:
            return
        elif self._html is not None:
            if "htmlrtf" not in group.switches or group.destination == "htmltag":
                self._html.append(text)
        elif "deleted" in group.switches:
            group.out.add(text, DELETED)
        else:
            group.out.add(
                text, HIDDEN if "v" in group.switches else INSERTED if "revised" in group.switches else None
            )

    def _control(self, word: str, number: int | None) -> None:
        self._flush()
        group = self._group
        is_optional, self._is_optional = self._is_optional, word == "*"
        if word in _DESTINATIONS:
            self._open(word)
        elif word == "ud":  # the Unicode twin of the group before it, which was passed over
            around = self._outer[-2:][0] if self._outer else group
            group.holds, group.destination = around.holds, around.destination
        elif is_optional:
            group.holds = _Holds.NOTHING
        elif word == "u" and number is not None:
            self._add(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        elif word in _CHARACTERS:
            if self._to_skip:
                self._to_skip -= 1
            else:
                self._add(_CHARACTERS[word])
        elif word in _PARAGRAPH_ENDS:
            self._to_skip = 0
            if self._html is not None:
                self._add("\n")
            elif group.holds is _Holds.TEXT:
                group.out.end_paragraph()
        elif word in ("cell", "nestcell"):
            group.out.end_cell()
        elif word in ("row", "nestrow"):
            group.out.end_line()
        else:
            self._set(word, number)

    def _open(self, destination: str) -> None:
        group = self._group
        group.destination, group.holds = destination, _DESTINATIONS[destination]
        if group.holds is _Holds.VALUE:
            self._values[destination] = ""
        elif group.holds is _Holds.DATA:
            self._data[destination].append([])
        elif kind := _STORIES.get(destination):
            group.out, group.switches = TextBuilder(), frozenset()
            self._stories[kind].append((self._values.pop("atnauthor", "").strip(), group.out))
        elif destination in ("shptxt", "dptxbxtext"):
            group.out = group.out.aside(RegionKind.TEXT_BOX)

    def _set(self, word: str, number: int | None) -> None:
        group = self._group
        if word == "f":
            group.font = number
        elif word == "plain":
            group.font, group.switches = None, group.switches & {"htmlrtf"}
        elif word in ("v", "deleted", "revised", "htmlrtf"):
            group.switches = group.switches - {word} if number == 0 else group.switches | {word}
        elif word in _CHARACTER_SETS:
            self._code_page = _CHARACTER_SETS[word]
        elif word == "fromhtml":
            self._html = []
        elif number is None:
            return
        elif word == "uc":
            group.fallback_length = max(number, 0)
        elif word == "ansicpg":
            self._code_page = number
        elif word == "deff":
            self._default_font = number
        elif word == "cpg" or (word == "fcharset" and number in _CODE_PAGES):
            self._font_pages[group.font] = number if word == "cpg" else _CODE_PAGES[number]
        elif word in _DATE_PARTS and group.destination == "revtim":
            self._saved[word] = number

    def _date(self) -> datetime | None:
        year, month, day, hour, minute = (self._saved.get(part, 0) for part in _DATE_PARTS)
        try:
            return datetime(year, month, day, hour, minute)
        except (ValueError, OverflowError):
            return None

    def _children(self, *, is_blank: bool) -> Iterator[Child]:
        for number, pieces in enumerate(self._data["objdata"], 1):
            yield from _embedded(f"object{number}", _from_hex(pieces))
        if is_blank and not self._data["objdata"]:  # it is a scan, and its pictures are what there is to read
            for number, pieces in enumerate(self._data["pict"], 1):
                yield Child(f"picture{number}", _from_hex(pieces))


def _from_hex(pieces: list[bytes]) -> bytes:
    digits = b"".join(pieces).translate(None, _NOT_HEX)
    return bytes.fromhex(digits[: len(digits) & ~1].decode())


def _embedded(name: str, data: bytes) -> Iterator[Child]:
    """An OLE 1 object: a version and a kind, then its class, topic, item and content, each after its size."""
    if data[4:8] != b"\x02\0\0\0":  # a link, which holds nothing
        return
    position, values = 8, []
    try:
        for _ in range(4):
            (size,) = struct.unpack_from("<I", data, position)
            values.append(data[position + 4 : position + 4 + size])
            position += 4 + size
    except struct.error:
        yield ole_package.damaged(name)
        return
    if values[0].lower().startswith(b"package"):
        yield ole_package.packaged_file(values[3], name)
    else:
        yield from ole_package.unwrap(name, values[3])
