"""tar, read from start to end, so that a compressed one is inflated only once."""

import tarfile
from collections.abc import Iterator
from typing import IO

from review_assist.readers.archives.members import damaged, guarded, pieces_of
from review_assist.readers.contract import Child, Reading, Source
from review_assist.text.decoding import decode


def read(source: Source) -> Reading:
    return Reading(children=members(source.stream))


def members(stream: IO[bytes]) -> Iterator[Child]:
    """Folders, links and devices hold nothing, and are left out."""
    try:
        with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8", errors="surrogateescape") as archive:
            for info in archive:
                if info.isreg() and (member := archive.extractfile(info)):
                    name = decode(info.name.encode("utf-8", "surrogateescape"))
                    yield Child(name.removeprefix("./"), guarded(pieces_of(member)))
            # tarfile takes a damaged heading for the end of the archive, which is all zeros.
            if stream.tell() % tarfile.BLOCKSIZE or any(piece.strip(b"\0") for piece in pieces_of(stream)):
                raise tarfile.ReadError("a member's heading cannot be read")
    except Exception as error:  # from tarfile, or from whichever decompressor is beneath it
        yield Child("Rest of the archive", damaged(error))
