"""A matter in a folder: a SQLite database, and large natives beside it."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError

from review_assist_storage import backups, migrations
from review_assist_storage.backups import DATABASE_NAME
from review_assist_storage.errors import BusyError, StorageError
from review_assist_storage.files import put_in_place
from review_assist_storage.store import Restate, Store, make_engine
from review_assist_storage.volumes import is_network_share

_PATIENCE_SECONDS = 120
_REMEDIES = {
    sqlite3.SQLITE_FULL: "The disk that holds {} is full; free some space and try again.",
    sqlite3.SQLITE_READONLY: "{} is read-only or has been moved; restore write access, or open a copy.",
    sqlite3.SQLITE_CANTOPEN: "{} cannot be opened; check that it is there and that you may write to it.",
    sqlite3.SQLITE_IOERR: "The disk that holds {} failed a read or write; check its connection and space.",
    sqlite3.SQLITE_BUSY: "Another program is holding {}; close it and try again.",
    sqlite3.SQLITE_CORRUPT: "The database in {} is damaged; restore it from a backup.",
    sqlite3.SQLITE_NOTADB: "The database in {} is damaged; restore it from a backup.",
}


class FolderStore(Store):
    def __init__(self, folder: Path, *, create: bool, restate: Restate) -> None:
        self._database = folder / DATABASE_NAME
        engine = make_engine(
            URL.create("sqlite", database=str(self._database)),
            connect_args={"timeout": _PATIENCE_SECONDS, "isolation_level": None},
        )
        event.listen(engine, "connect", _configure)
        super().__init__(folder, engine, restate)
        with self.explained():
            self._prepare_folder(create)
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.explained(), self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self, *, in_turn: bool = True) -> Iterator[Connection]:
        with self._turn() as connection:
            migrations.refuse_if_upgraded(connection)
            yield connection

    @contextmanager
    def _turn(self) -> Iterator[Connection]:
        with self.explained():
            if not self._database.exists():  # the open file would go on taking writes that nobody can find
                raise StorageError(f"{self.folder} has been moved or deleted; put it back, or open it anew.")
            with self._engine.begin() as connection:
                # SQLite's waiters only poll, so a run of bulk writes could starve a reviewer. Whoever
                # is waiting holds this turnstile, and goes next.
                with FileLock(self.cache_folder / "turnstile.lock").acquire(poll_interval=0.002):
                    _begin_writing(connection)
                yield connection

    @contextmanager
    def exclusively(self, job: str, refusal: str) -> Iterator[None]:
        with self.explained():
            try:
                held = FileLock(self.cache_folder / f"{job}.lock").acquire(blocking=False)
            except Timeout:
                raise BusyError(refusal) from None
        with held:
            yield

    def keep_native(self, sha256: str, source: Path) -> None:
        target = self.native_file(sha256)
        if target.exists():
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_suffix(".partial")
        shutil.copyfile(source, partial)
        put_in_place(partial, target)

    def native_file(self, sha256: str) -> Path:
        return self.folder / "natives" / sha256[:2] / sha256

    def _migrate(self) -> None:
        with self.reading() as connection:
            if migrations.stored_format(connection) == migrations.CURRENT_FORMAT:
                return
        with self._turn() as connection:
            stored_format = migrations.stored_format(connection)  # again: another process may have gone first
            if stored_format and stored_format < migrations.CURRENT_FORMAT:
                backups.make(self.folder, f"format-{stored_format}")
            migrations.upgrade(connection)

    def _prepare_folder(self, create: bool) -> None:
        if is_network_share(self.folder):
            raise StorageError(
                f"{self.folder} is on a network share, where its database could be damaged; "
                "copy it to this computer and open the copy."
            )
        if not self._database.is_file():
            if not create:
                raise StorageError(
                    f"There is no matter at {self.folder}; check the path, or add files to make one."
                )
            if self.folder.exists() and (not self.folder.is_dir() or any(self.folder.iterdir())):
                raise StorageError(
                    f"{self.folder} exists and is not a matter; choose a new name for the matter."
                )
            self.folder.mkdir(0o700, parents=True, exist_ok=True)  # on Windows, only this sets its rights
            self.folder.chmod(0o700)
            self._database.touch(0o600)
        self.cache_folder.mkdir(exist_ok=True)

    def _diagnose(self, error: DBAPIError) -> StorageError | None:
        remedy = _REMEDIES.get(_code_of(error))
        return StorageError(remedy.format(self.folder)) if remedy else None


def _begin_writing(connection: Connection) -> None:
    """Ask every millisecond. Left to itself, SQLite sleeps ever longer, well past a short write's end."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    connection.exec_driver_sql("PRAGMA busy_timeout=1")
    try:
        while True:
            try:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                return
            except DBAPIError as error:
                if _code_of(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={_PATIENCE_SECONDS * 1000}")


def _code_of(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in (
        "page_size=16384",
        "journal_mode=WAL",
        "synchronous=FULL",
        "fullfsync=ON",  # on macOS, a plain fsync stops at the drive's cache
        "foreign_keys=ON",
        "cache_size=-32000",
    ):
        connection.execute(f"PRAGMA {pragma}")
