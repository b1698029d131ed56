"""zip. `zipfile` reads the directory and ordinary members; `stream_unzip` adds AES and salvage."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from review_assist.readers.archives.members import (
    PIECE_BYTES,
    damaged,
    guarded,
    if_it_starts_well,
    locked,
    pieces_of,
)
from review_assist.readers.contract import Child, Reading, Source, UnreadableError
from review_assist.status import Status
from review_assist.text.decoding import decode, encoding_of

_ENCRYPTED, _UTF8_NAME = 0x0001, 0x0800
_UNICODE_NAME_FIELD = 0x7075
_DEFLATE64, _AES = 9, 99
_READ_AHEAD = 4096
_DEFLATE64_READ_SIZE = 2048  # each byte can inflate to some 30 KB
_TOO_SHORT_TO_TELL = 1024
_EAST_ASIAN = ("big5", "cp932", "cp949", "euc-kr", "gb18030", "shift_jis")
# zipfile inflates at once all the LZMA or bzip2 that it reads, so a small read bounds the one and
# stream_unzip is given the other.
_READ_SIZES = {zipfile.ZIP_STORED: PIECE_BYTES, zipfile.ZIP_DEFLATED: PIECE_BYTES, zipfile.ZIP_LZMA: 4096}
_MEMBER_SIGNATURE = b"PK\x03\x04"
# Flags, method, checksum, and the sizes of the stored bytes, the name and the extra fields.
_MEMBER_HEADING = struct.Struct("<6xHH4xII4xHH")
_UNKNOWN_SIZES = (0, 0xFFFFFFFF)


def read(source: Source) -> Reading:
    try:
        archive = zipfile.ZipFile(source.stream)
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError, struct.error):
        archive = None
    if archive is None or _starts_before_its_directory_says(source, archive):
        reason = "Its list of members is damaged or cut off. Those that could be found were read."
        return Reading(children=_salvage(source), status=Status.CORRUPT, reason=reason)
    return Reading(children=_members(source, archive))


def _starts_before_its_directory_says(source: Source, archive: zipfile.ZipFile) -> bool:
    """In a cut archive, the last directory to be found may be that of a zip stored within it."""
    source.stream.seek(0)
    is_member = source.stream.read(4) == _MEMBER_SIGNATURE
    return is_member and all(info.header_offset for info in archive.infolist())


def _members(source: Source, archive: zipfile.ZipFile) -> Iterator[Child]:
    infos = archive.infolist()
    names, code_page = _names(infos)
    for info, name in zip(infos, names, strict=True):
        if info.file_size or not name.endswith("/"):
            # A short text is likely to be in the code page of the machine that zipped it.
            hint = code_page if info.file_size < _TOO_SHORT_TO_TELL else None
            yield Child(name, _content(source, info, archive), charset=hint)


def _names(infos: list[zipfile.ZipInfo]) -> tuple[list[str], str | None]:
    """The names, and the East Asian code page that they were written in, if any."""
    declared = [info.filename if info.flag_bits & _UTF8_NAME else _unicode_name(info.extra) for info in infos]
    legacy = b"\n".join(
        info.orig_filename.encode("cp437").replace(b"\n", b" ")
        for info, name in zip(infos, declared, strict=True)
        if not name
    )
    encoding = encoding_of(legacy)  # together, since one name is too short to tell by
    remaining = iter(legacy.decode(encoding, "replace").split("\n"))
    names = [(name or next(remaining, "")).replace("\\", "/") for name in declared]
    return names, encoding if encoding in _EAST_ASIAN else None


def _unicode_name(extra: bytes) -> str:
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        if field == _UNICODE_NAME_FIELD:
            return extra[9 : 4 + size].decode("utf-8", "replace")  # after a version and a checksum
        extra = extra[4 + size :]
    return ""


def _content(
    source: Source, info: zipfile.ZipInfo, archive: zipfile.ZipFile | None
) -> Iterator[bytes] | UnreadableError:
    if info.compress_type not in (*_READ_SIZES, zipfile.ZIP_BZIP2, _DEFLATE64, _AES):
        return UnreadableError(
            Status.UNSUPPORTED, f"It is compressed by a rare method (number {info.compress_type})."
        )

    def pieces(password: bytes | None) -> Iterator[bytes]:
        if archive and info.compress_type in _READ_SIZES:
            with archive.open(info, pwd=password) as member:
                yield from pieces_of(member, _READ_SIZES[info.compress_type])
        elif info.compress_type == _DEFLATE64 and password is None:
            yield from _inflated64(source.stream, info)
        else:
            yield from _streamed(source.stream, info.header_offset, password)

    if not info.flag_bits & _ENCRYPTED:
        return guarded(pieces(None))
    for password in _spellings(source.options.passwords):
        if opened := if_it_starts_well(partial(pieces, password)):
            return opened
    return locked(source.options.passwords)


def _spellings(passwords: tuple[str, ...]) -> list[bytes]:
    """The format does not say how a password becomes bytes."""
    spellings = []
    for password in passwords:
        for encoding in ("utf-8", "cp850", "cp1252"):
            with suppress(UnicodeError):
                spellings.append(password.encode(encoding))
    return list(dict.fromkeys(spellings))


def _streamed(stream: IO[bytes], offset: int, password: bytes | None) -> Iterator[bytes]:
    from stream_unzip import stream_unzip

    stream.seek(offset)
    _name, _size, pieces = next(stream_unzip(iter(partial(stream.read, _READ_AHEAD), b""), password))
    yield from pieces


def _inflated64(stream: IO[bytes], info: zipfile.ZipInfo) -> Iterator[bytes]:
    """How Windows zips files over 2 GB. stream_unzip does this in Python, far too slowly for those."""
    from inflate64 import Inflater

    stream.seek(info.header_offset)
    *_, name_size, extra_size = _MEMBER_HEADING.unpack(stream.read(_MEMBER_HEADING.size))
    stream.seek(name_size + extra_size, 1)
    inflater, checksum = Inflater(), 0
    while not inflater.eof:
        if not (packed := stream.read(_DEFLATE64_READ_SIZE)):
            raise damaged("its data ends early")
        piece = inflater.inflate(packed)
        checksum = zlib.crc32(piece, checksum)
        yield piece
    if info.CRC not in (checksum, 0):  # a streamed member's own heading has no checksum
        raise damaged("its checksum is wrong")


def _salvage(source: Source) -> Iterator[Child]:
    """Each member has a heading of its own. The search for the next goes on from the end of the last."""
    stream, position = source.stream, 0
    while (offset := _find_member(stream, position)) is not None:
        stream.seek(offset)
        heading = stream.read(_MEMBER_HEADING.size)
        if len(heading) < _MEMBER_HEADING.size:
            yield Child("Last member", damaged("its heading is incomplete"))
            return
        info = zipfile.ZipInfo()
        facts = _MEMBER_HEADING.unpack(heading)
        info.flag_bits, info.compress_type, info.CRC, size, name_size, extra_size = facts
        info.header_offset = offset
        name = decode(stream.read(min(name_size, 1024))).replace("\\", "/")
        if not name.endswith("/"):
            yield Child(name, _content(source, info, None))
        position = offset + _MEMBER_HEADING.size
        if size not in _UNKNOWN_SIZES:
            position += name_size + extra_size + size
        else:
            position = max(position, stream.tell() - 2 * _READ_AHEAD)


def _find_member(stream: IO[bytes], position: int) -> int | None:
    while True:
        stream.seek(position)
        window = stream.read(_READ_AHEAD)
        if (found := window.find(_MEMBER_SIGNATURE)) >= 0:
            return position + found
        if len(window) < _READ_AHEAD:
            return None
        position += _READ_AHEAD - len(_MEMBER_SIGNATURE)
