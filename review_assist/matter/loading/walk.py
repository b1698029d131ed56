"""Finding the files under a source."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from review_assist.status import Status

_JUNCTION = 0xA0000003  # Windows's link to a folder, which otherwise looks like one


class Found(NamedTuple):
    path: str
    size: int = 0
    modified_ns: int = 0
    failure: tuple[Status, str] | None = None


def walk(source: Path, skip: Path) -> Iterator[Found]:
    """Every file, in order of name. What cannot be followed or listed is yielded too, with the reason."""
    waiting, skipped = [str(source)], str(skip)
    while waiting:
        path = waiting.pop()
        try:
            facts = os.lstat(path)
            if stat.S_ISLNK(facts.st_mode) or getattr(facts, "st_reparse_tag", 0) == _JUNCTION:
                reason = f"It is a link to {Path(path).readlink()}; add that as a source if it belongs."
                yield Found(path, failure=(Status.UNSUPPORTED, reason))
            elif stat.S_ISDIR(facts.st_mode):
                if path != skipped:
                    with os.scandir(path) as entries:
                        waiting += sorted((entry.path for entry in entries), reverse=True)
            elif stat.S_ISREG(facts.st_mode):
                yield Found(path, facts.st_size, facts.st_mtime_ns)
            else:
                yield Found(path, failure=(Status.UNSUPPORTED, "It is a device or a pipe, not a file."))
        except OSError as error:
            yield Found(path, failure=(Status.MISSING, f"It could not be opened: {error.strerror}."))
