"""The structures of a Word 6, 95 or 97-2003 file, as [MS-DOC] describes them."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

from review_assist.readers.builder import check_length
from review_assist.readers.code_pages import code_page_of, windows_codec
from review_assist.readers.contract import UnreadableError
from review_assist.readers.office.compound import Compound
from review_assist.readers.redline import DELETED, HIDDEN, INSERTED, Mark
from review_assist.status import Status


class Story(IntEnum):
    """The parts of the text, in the order in which they are stored."""

    BODY = 0
    FOOTNOTES = 1
    MARGINS = 2
    MACROS = 3
    COMMENTS = 4
    ENDNOTES = 5
    TEXT_BOXES = 6
    MARGIN_TEXT_BOXES = 7


class Table(IntEnum):
    COMMENT_ANCHORS = 4
    COMMENTS = 5
    MARGINS = 11
    CHARACTER_FORMATS = 12
    PARAGRAPH_FORMATS = 13
    PIECES = 33
    COMMENT_AUTHORS = 36


class Span(NamedTuple):
    start: int
    end: int
    mark: Mark | None = None


class _Piece(NamedTuple):
    start: int  # in the text
    offset: int  # in the stream
    length: int
    width: int  # of a character, in bytes


_WORD_97 = 106
_FAST_SAVED, _ENCRYPTED, _SECOND_TABLE = 0x004, 0x100, 0x200
_NARROW = 0x40000000
_PAGE_BYTES = 512
_MARKS = {0x0800: DELETED, 0x083C: HIDDEN, 0x0801: INSERTED}
_ROW_ENDS = {0x2417, 0x6646}  # the second moves a paragraph's options elsewhere, as wide rows need
_TABLE_DEFINITION = 0xD608
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def is_encrypted(ole: Compound) -> bool:
    return bool(int.from_bytes(ole.read("WordDocument")[10:12], "little") & _ENCRYPTED)


class WordFile:
    """`text` has one character for each of Word's positions. `decode` makes any stretch of it readable."""

    def __init__(self, ole: Compound) -> None:
        self._stream = ole.read("WordDocument")
        version, language, self._flags = struct.unpack_from("<2xH2xH2xH", self._stream)
        self.is_modern = version >= _WORD_97
        self._codec = windows_codec(code_page_of(language) or 1252)
        self._tables = self._stream
        if self.is_modern:
            self._tables = ole.read("1Table" if self._flags & _SECOND_TABLE else "0Table")
        lengths = struct.unpack_from("<8I", self._stream, 0x4C if self.is_modern else 0x34)
        self.stories = [Span(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
        self._pieces = self._read_pieces()
        self.text = "".join(map(self._piece_text, self._pieces))
        if len(self.text) < lengths[Story.BODY]:
            raise UnreadableError(Status.CORRUPT, "Its text is cut short.")

    def decode(self, text: str) -> str:
        return text if self.is_modern else text.encode("latin-1", "replace").decode(self._codec, "replace")

    def table(self, which: Table) -> bytes:
        start, size = struct.unpack_from("<II", self._stream, (0x9A if self.is_modern else 0x58) + 8 * which)
        return self._tables[start : start + size]

    def parts(self, story: Story, index: Table) -> list[Span]:
        """A story cut into its comments, or its headers and footers. All of it is in some part."""
        start, end, _ = self.stories[story]
        cuts = accumulate((min(start + cut, end) for cut in _integers(self.table(index))[1:]), max)
        return [Span(*ends) for ends in pairwise([start, *cuts, end])]

    def comment_authors(self) -> list[str]:
        if not self.is_modern:
            return []
        names: dict[int, str] = {}
        data, position = self.table(Table.COMMENT_AUTHORS), 0
        while position < len(data):
            end = position + 2 + 2 * int.from_bytes(data[position : position + 2], "little")
            names[len(names)] = data[position + 2 : end].decode("utf-16-le", "replace")
            position = end
        _, anchors = _plex(self.table(Table.COMMENT_ANCHORS), 30)
        return [names.get(int.from_bytes(anchor[20:22], "little"), "") for anchor in anchors]

    def marked(self) -> list[Span]:
        """Deleted, hidden and inserted text, in order."""
        spans = []
        for start, end, options in self._formats(Table.CHARACTER_FORMATS):
            on = {key for key, operand in options if operand in (b"\x01", b"\x81")}
            if mark := next((mark for key, mark in _MARKS.items() if key in on), None):
                spans.append(Span(start, end, mark))
        return list(self._in_text(spans))

    def row_ends(self) -> set[int]:
        """Where table rows end. The character there is the one that also ends a cell."""
        if not self.is_modern:
            return {match.end() - 1 for match in re.finditer("\x07{2,}", self.text)}
        formats = self._formats(Table.PARAGRAPH_FORMATS) if "\x07" in self.text else ()
        spans = [
            Span(start, end) for start, end, options in formats if any(k in _ROW_ENDS for k, _ in options)
        ]
        return {span.end - 1 for span in self._in_text(spans)}

    def _read_pieces(self) -> list[_Piece]:
        if not self.is_modern and not self._flags & _FAST_SAVED:
            start, end = struct.unpack_from("<II", self._stream, 0x18)
            return [_Piece(0, start, end - start, 1)]
        data, position = self.table(Table.PIECES), 0
        while data[position : position + 1] == b"\x01":
            position += 3 + int.from_bytes(data[position + 1 : position + 3], "little")
        size = int.from_bytes(data[position + 1 : position + 5], "little")
        cuts, descriptors = _plex(data[position + 5 :][:size], 8)
        pieces = []
        for (start, end), descriptor in zip(pairwise(cuts), descriptors, strict=True):
            if end < start:
                raise UnreadableError(Status.CORRUPT, "Its text is out of order.")
            check_length(end)
            offset = int.from_bytes(descriptor[2:6], "little")
            if offset & _NARROW:
                pieces.append(_Piece(start, (offset ^ _NARROW) // 2, end - start, 1))
            else:
                pieces.append(_Piece(start, offset, end - start, 2 if self.is_modern else 1))
        return pieces

    def _piece_text(self, piece: _Piece) -> str:
        data = self._stream[piece.offset : piece.offset + piece.length * piece.width]
        if piece.width == 1:
            return data.decode("cp1252" if self.is_modern else "latin-1", "replace")
        return _ASTRAL.sub(_surrogates, data[: len(data) & ~1].decode("utf-16-le", "surrogatepass"))

    def _formats(self, which: Table) -> Iterator[tuple[int, int, Iterator[tuple[int, bytes]]]]:
        """Stretches of the stream, each with the options set on it."""
        for_characters = which is Table.CHARACTER_FORMATS
        for number in dict.fromkeys(_plex(self.table(which), 4)[1] if self.is_modern else ()):
            start = (int.from_bytes(number, "little") & 0x3FFFFF) * _PAGE_BYTES
            page = self._stream[start : start + _PAGE_BYTES].ljust(_PAGE_BYTES, b"\0")
            entry_bytes = 1 if for_characters else 13
            cuts, entries = _plex(page[: 4 + page[-1] * (4 + entry_bytes)], entry_bytes)
            for (first, last), entry in zip(pairwise(cuts), entries, strict=True):
                if not (at := 2 * entry[0]):
                    continue
                if for_characters:
                    options = page[at + 1 :][: page[at]]
                else:  # after a size, in one of two forms, and a style
                    options = page[at + 3 : at + 2 * page[at]] or page[at + 4 : at + 2 + 2 * page[at + 1]]
                yield first, last, _options(options)

    def _in_text(self, spans: list[Span]) -> Iterator[Span]:
        """Turn stretches of the stream into stretches of the text."""
        spans = sorted(spans, key=lambda span: span.start)
        ends = [span.end for span in spans]
        for start, offset, length, width in self._pieces:
            limit = offset + length * width
            for index in range(bisect_right(ends, offset), len(spans)):
                first, last, mark = spans[index]
                if first >= limit:
                    break
                first, last = max(first, offset) - offset, min(last, limit) - offset
                yield Span(start + first // width, start + last // width, mark)


def _surrogates(match: re.Match[str]) -> str:
    return "".join(map(chr, struct.unpack("<HH", match[0].encode("utf-16-le"))))


def _integers(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)


def _plex(data: bytes, entry_bytes: int) -> tuple[tuple[int, ...], list[bytes]]:
    """Word's usual table: positions, followed by an entry for each stretch between two of them."""
    count = max(len(data) - 4, 0) // (4 + entry_bytes)
    start = 4 * (count + 1)
    places = range(start, start + count * entry_bytes, entry_bytes)
    return _integers(data[:start]), [data[at : at + entry_bytes] for at in places]


def _options(data: bytes) -> Iterator[tuple[int, bytes]]:
    position = 0
    while position + 2 < len(data):
        key = int.from_bytes(data[position : position + 2], "little")
        position += 2
        length_bytes = 2 if key == _TABLE_DEFINITION else 1
        size = _OPERAND_BYTES[key >> 13] or 1 + int.from_bytes(
            data[position : position + length_bytes], "little"
        )
        yield key, data[position : position + size]
        position += size
