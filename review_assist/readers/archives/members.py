"""What the archive readers share."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO

from review_assist.readers.contract import UnreadableError
from review_assist.readers.limits import MEGABYTE
from review_assist.status import Status

PIECE_BYTES = MEGABYTE


def pieces_of(stream: IO[bytes], size: int = PIECE_BYTES) -> Iterator[bytes]:
    while piece := stream.read(size):
        yield piece


def guarded(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Turns whatever a decompressor raises into a verdict on that one member."""
    try:
        yield from pieces
    except UnreadableError:
        raise
    except Exception as error:
        raise damaged(error) from error


def damaged(cause: object) -> UnreadableError:
    return UnreadableError(
        Status.CORRUPT, f"It is damaged or cut short ({str(cause) or type(cause).__name__})."
    )


def locked(passwords: tuple[str, ...]) -> UnreadableError:
    remedy = "none of the passwords given opens it" if passwords else "supply its password to read it"
    return UnreadableError(Status.ENCRYPTED, f"It is encrypted; {remedy}.")


def if_it_starts_well(attempt: Callable[[], Iterator[bytes]]) -> Iterator[bytes] | None:
    """An encrypted member's pieces, if the first read well: wrong passwords can pass a format's check."""
    start, size = [], 0
    try:
        pieces = attempt()
        while size <= PIECE_BYTES and (piece := next(pieces, None)) is not None:
            start.append(piece)
            size += len(piece)
    except Exception:  # each library has its own ways of failing on noise
        return None
    return guarded(chain(start, pieces))
