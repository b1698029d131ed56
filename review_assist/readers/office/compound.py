"""OLE compound files, which hold Office documents from before 2007 and the objects embedded in any."""

import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import IO

import olefile

from review_assist.readers.builder import TextBuilder
from review_assist.readers.code_pages import windows_codec
from review_assist.readers.contract import Child, Reading
from review_assist.text.decoding import decode

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

Path = tuple[str, ...]

# A drawing record's type and size, one or two digests and a tag, then a PNG or JPEG file.
_PICTURE = re.compile(rb"[\x1d\x1e\x2a]\xf0(....)(?:.{17}|.{33})(?=(\x89PNG)|\xff\xd8\xff)", re.DOTALL)
_CODE_PAGE, _TITLE, _AUTHOR, _CREATED, _SAVED = 1, 2, 4, 12, 13
_LONGEST_PROPERTY = 4096
_SECTOR, _SMALL_SECTOR = 4096, 64
_FREE, _END, _TABLE_SECTOR = -1, -2, -3
_TABLE_SECTORS_IN_HEADER = 109
_STORAGE, _STREAM, _ROOT = 1, 2, 5


class _OleFile(olefile.OleFileIO):  # type: ignore[misc]
    """olefile searches lists, which takes quadratic time on a message with thousands of recipients."""

    def _find(self, filename: list[str]) -> int:
        entry = self.root
        for name in filename:
            entry = entry.kids_dict[name.lower()]
        return int(entry.sid)

    def _check_duplicate_stream(self, first_sect: int, minifat: bool = False) -> None:
        """It would only note the fault."""


class Compound:
    """Stream names match in any letter case. A stream that is absent reads as empty."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._size = stream.seek(0, 2)
        stream.seek(0)
        # The header counts the sectors of three tables, and olefile would follow a loop as far as it says.
        counts = struct.unpack("<44xI16xI4xI", stream.read(76))
        if max(counts) > self._size // 512:
            raise ValueError("The compound file's header is damaged.")
        stream.seek(0)
        self._ole = _OleFile(stream)
        self._ole.root.size = min(self._ole.root.size, self._size)
        self.paths: list[Path] = [tuple(path) for path in self._ole.listdir()]
        self._known = {tuple(map(str.lower, path)) for path in self.paths}

    def has(self, *path: str) -> bool:
        return tuple(map(str.lower, path)) in self._known

    def read(self, *path: str) -> bytes:
        if not self.has(*path):
            return b""
        if self._ole.get_size(list(path)) > self._size:  # olefile would follow a loop of sectors that far
            raise ValueError(f"The stream {path[-1]!r} is larger than the file.")
        return bytes(self._ole.openstream(list(path)).read())

    def finish(self, out: TextBuilder, children: Iterable[Child]) -> Reading:
        """The reading, with the file's title, author and date."""
        summary = _properties(self.read("\x05SummaryInformation"))
        codec = windows_codec(int.from_bytes(summary.get(_CODE_PAGE, b"")[4:6], "little"))
        title, author = (_text(summary.get(key, b""), codec) for key in (_TITLE, _AUTHOR))
        date = _date(summary.get(_SAVED, b"")) or _date(summary.get(_CREATED, b""))
        if not out.text():  # it may be a scan, and then its pictures are what there is to read
            children = list(children) or self._pictures()
        return out.reading(title=title, author=author, date=date, children=children)

    def _pictures(self) -> Iterator[Child]:
        for stream in map(self.read, ("Data", "WordDocument", "Pictures")):
            position = 0
            while found := _PICTURE.search(stream, position):
                position = max(found.end(1) + int.from_bytes(found[1], "little"), found.end())
                yield Child(f"picture.{'png' if found[2] else 'jpg'}", stream[found.end() : position])


def _properties(stream: bytes) -> dict[int, bytes]:
    """Each value's type and what follows it. olefile's own reader can loop for hours on a damaged one."""
    section = stream[int.from_bytes(stream[44:48], "little") :]
    count = min(int.from_bytes(section[4:8], "little"), len(section) // 8 - 1, 100)
    places = struct.iter_unpack("<II", section[8 : 8 + 8 * max(count, 0)])
    return {key: section[place : place + _LONGEST_PROPERTY] for key, place in places}


def _text(value: bytes, codec: str) -> str:
    length = int.from_bytes(value[4:8], "little")
    if value.startswith(b"\x1f"):
        return decode(value[8:][: 2 * length], "utf-16-le").partition("\0")[0]
    return decode(value[8:][:length], codec).partition("\0")[0] if value.startswith(b"\x1e") else ""


def _date(value: bytes) -> datetime | None:
    seconds = int.from_bytes(value[4:12], "little") // 10**7
    is_plausible = value.startswith(b"\x40") and 10**10 < seconds < 10**11
    return datetime(1601, 1, 1) + timedelta(seconds=seconds) if is_plausible else None


def pack(streams: Mapping[Path, bytes]) -> bytes:
    """A compound file of these streams, so that an embedded document can stand alone."""
    sectors, small = _Sectors(_SECTOR), _Sectors(_SMALL_SECTOR)
    starts = {path: (small if len(data) < _SECTOR else sectors).add(data) for path, data in streams.items()}
    starts[()] = sectors.add(bytes(small.content))
    small_table = small.table()
    small_table_start = sectors.add(small_table)
    directory = _directory(
        starts, {path: len(data) for path, data in streams.items()} | {(): len(small.content)}
    )
    directory_start = sectors.add(directory)
    used = len(sectors.links)
    table_sectors = -(-used // (_SECTOR // 4 - 1))
    if table_sectors > _TABLE_SECTORS_IN_HEADER:
        raise ValueError("The embedded object is too large to extract.")
    sectors.links += [_TABLE_SECTOR] * table_sectors
    header = SIGNATURE + struct.pack(
        "<16x5H6x9i109i",
        *(0x3E, 4, 0xFFFE, 12, 6),  # version 4, little-endian, and both sector sizes as powers of two
        *(-(-len(directory) // _SECTOR), table_sectors, directory_start, 0, _SECTOR),
        *(small_table_start, len(small_table) // _SECTOR, _END, 0),
        *range(used, used + table_sectors),
        *[_FREE] * (_TABLE_SECTORS_IN_HEADER - table_sectors),
    )
    return header.ljust(_SECTOR, b"\0") + sectors.content + sectors.table()


class _Sectors:
    def __init__(self, size: int) -> None:
        self._size = size
        self.content = bytearray()
        self.links: list[int] = []

    def add(self, data: bytes) -> int:
        """Returns the first sector of the data."""
        if not data:
            return _END
        start = len(self.links)
        self.content += data + bytes(-len(data) % self._size)
        self.links += [*range(start + 1, len(self.content) // self._size), _END]
        return start

    def table(self) -> bytes:
        return struct.pack(f"<{len(self.links)}i", *self.links) + b"\xff" * (-4 * len(self.links) % _SECTOR)


def _directory(starts: Mapping[Path, int], sizes: Mapping[Path, int]) -> bytes:
    """Each storage's members form a balanced search tree, ordered by length and then by name."""
    everything = {path[:depth] for path in starts for depth in range(len(path) + 1)}
    paths = sorted(everything, key=lambda path: [(len(name), name.upper()) for name in path])
    members: dict[Path, list[int]] = {path: [] for path in paths}
    for index, path in enumerate(paths[1:], 1):
        members[path[:-1]].append(index)
    branches = {0: (_FREE, _FREE)}

    def plant(indices: list[int]) -> int:
        if not indices:
            return _FREE
        middle = len(indices) // 2
        branches[indices[middle]] = plant(indices[:middle]), plant(indices[middle + 1 :])
        return indices[middle]

    tops = [plant(members[path]) for path in paths]
    entries = []
    for index, path in enumerate(paths):
        name = (path[-1] if path else "Root Entry").encode("utf-16-le")[:62]
        kind = _ROOT if not path else _STREAM if path in sizes else _STORAGE
        place = (*branches[index], tops[index], starts.get(path, 0), sizes.get(path, 0))
        entries.append(struct.pack("<64sHBB3i36xiQ", name, len(name) + 2, kind, 1, *place))
    return b"".join(entries)
