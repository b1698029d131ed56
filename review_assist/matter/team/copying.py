"""Copying a matter to a server, or back to a folder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from review_assist.errors import ReviewAssistError
from review_assist.matter.location import Location, Place, connect, locate
from review_assist.progress import Progress, silent
from review_assist_storage import copying, overview

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter


@dataclass(frozen=True)
class Copied:
    location: Location
    documents: int
    rows: int
    large_natives: int

    def __str__(self) -> str:
        return (
            f"Copied {self.documents:,} documents to {self.location}. Read back and found identical: "
            f"{self.rows:,} rows and {self.large_natives:,} large natives."
        )


def copy_matter(matter: "Matter", to: Place, *, progress: Progress = silent) -> Copied:
    """Copy everything but the team, as it stands at one moment, to a new folder or address."""
    location = locate(to)
    with (
        _drafted(location) if isinstance(location, Path) else nullcontext(location) as draft,
        closing(connect(draft, create=True)) as target,
        target.explained(),
    ):
        counts = copying.copy(matter.store, target, progress)
        with target.reading() as connection:
            return Copied(location, overview.count_documents(connection), *counts)


@contextmanager
def _drafted(folder: Path) -> Iterator[Path]:
    """A folder that takes its name only once it is complete, so that no failed copy passes for a backup."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise ReviewAssistError(f"{folder} exists already; choose a new name for the copy.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="unfinished-copy-", dir=folder.parent) as scratch:
            yield (draft := Path(scratch, folder.name))
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    except OSError as error:
        raise ReviewAssistError(
            f"{folder} could not be written ({error.strerror}); check its permissions and the disk."
        ) from error
