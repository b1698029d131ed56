"""Snapshots of a folder's database. Large natives never change, so every snapshot shares the folder's."""

import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from review_assist_storage.errors import StorageError
from review_assist_storage.files import put_in_place

DATABASE_NAME = "matter.sqlite"
_STAMP = "%Y-%m-%dT%H%M%S.%fZ"


@dataclass(frozen=True, order=True)
class Backup:
    made_at: datetime
    reason: str
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem


def listed(folder: Path) -> list[Backup]:
    """Oldest first."""
    found = []
    for path in (folder / "backups").glob("*.sqlite"):
        stamp, _, reason = path.stem.partition("_")
        with suppress(ValueError):  # somebody's own file
            found.append(Backup(datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), reason, path))
    return sorted(found)


def make(folder: Path, reason: str) -> Backup:
    """The database at one moment, while others go on writing. The caller sees that only one is being made."""
    database, made_at = folder / DATABASE_NAME, datetime.now(UTC)
    path = folder / "backups" / f"{made_at:{_STAMP}}_{reason}.sqlite"
    if shutil.disk_usage(folder).free < 2 * database.stat().st_size:
        raise StorageError(f"A backup would nearly fill the disk that holds {folder}; free some space.")
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name("partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(partial)) as target:
            target.execute("PRAGMA journal_mode=OFF")
            source.backup(target)
            _require_sound(target)  # or it would displace sound backups
        put_in_place(partial, path)
    except sqlite3.Error as error:
        raise StorageError(f"{folder} could not be backed up ({error}); check it, and the disk.") from error
    finally:
        partial.unlink(missing_ok=True)
    return Backup(made_at, reason, path)


def restore(folder: Path, backup: Backup, target: Path) -> None:
    """Make a new matter. Its database comes last, so a restore that was cut short is not a matter."""
    if target.exists():
        raise StorageError(f"{target} exists already; choose a new name for the restored matter.")
    try:
        with closing(sqlite3.connect(f"{backup.path.as_uri()}?immutable=1", uri=True)) as database:
            _require_sound(database)
    except sqlite3.Error as error:
        raise StorageError(f"The backup {backup.name} is damaged; choose an earlier one.") from error
    try:
        target.mkdir(0o700, parents=True)
        if (folder / "natives").is_dir():
            shutil.copytree(folder / "natives", target / "natives")
        put_in_place(Path(shutil.copy(backup.path, target / "partial")), target / DATABASE_NAME)
    except OSError as error:
        shutil.rmtree(target, ignore_errors=True)
        raise StorageError(f"{target} could not be written; check its permissions and the disk.") from error


def _require_sound(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("its database is damaged")
