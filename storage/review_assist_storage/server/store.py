"""A matter on a PostgreSQL server."""

import hashlib
import os
import shutil
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
import psycopg
from sqlalchemy import URL, Connection, func, select, text
from sqlalchemy.exc import DBAPIError

from review_assist_storage import migrations
from review_assist_storage.address import Address
from review_assist_storage.common import insert_missing
from review_assist_storage.errors import BusyError, ServerAwayError, StorageError
from review_assist_storage.server import connecting, setup
from review_assist_storage.store import Restate, Store, make_engine
from review_assist_storage.tables.collection import native_parts

_PART_BYTES = 8 << 20
# Advisory lock 0 is the turn to write. A workstation that freezes during its turn is cut off.
_TAKE_TURN = "SET LOCAL idle_in_transaction_session_timeout = '60s'; SELECT pg_advisory_xact_lock(0)"
_OUR_REFUSAL = "RA001"
_REMEDIES = {
    "25006": "{address} is read-only; open the matter on the primary server.",
    "42501": "Only a manager of {address.database} can do that; ask one, or check that you are on its team.",
    "42939": "The server keeps that name for itself; choose another.",
    "53100": "The disk of the server {address.server} is full; have some space freed, and try again.",
    "54000": "That name or control number is too long for a shared matter; keep it under 2,000 bytes.",
    "55P03": "Another program is holding {address}; try again in a moment.",
}


class ServerStore(Store):
    def __init__(self, address: Address, *, create: bool, restate: Restate) -> None:
        self._address = address
        self._holds: dict[Connection, int] = {}  # the connections that hold jobs, and their threads
        self._fetching = threading.Lock()
        engine = make_engine(
            URL.create("postgresql+psycopg"),
            creator=partial(connecting.connect, address),
            pool_size=3,
            pool_pre_ping=True,  # after a restart of the server, connections are made anew unnoticed
            use_native_hstore=False,
        )
        super().__init__(_local_folder(address), engine, restate)
        try:
            with self.explained():
                self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        super().close()
        if fetched := vars(self).pop("_fetched", None):
            fetched.cleanup()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.explained(), self._engine.connect() as connection:
            yield connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def writing(self, *, in_turn: bool = True) -> Iterator[Connection]:
        with self.explained(), self._engine.begin() as connection:
            if in_turn:
                connection.exec_driver_sql(_TAKE_TURN)
            migrations.refuse_if_upgraded(connection)
            self._confirm_holds()
            yield connection

    @contextmanager
    def restoring(self) -> Iterator[Connection]:
        with self.writing() as connection, setup.rules_suspended(connection):
            yield connection

    @contextmanager
    def exclusively(self, job: str, refusal: str) -> Iterator[None]:
        key = zlib.crc32(job.encode()) + 1
        with self.explained():
            holder = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        with holder:
            with self.explained():
                if not holder.scalar(select(func.pg_try_advisory_lock(key))):
                    raise BusyError(refusal)
            self._holds[holder] = threading.get_ident()
            try:
                yield
            finally:
                del self._holds[holder]
                try:
                    if not holder.invalidated:
                        holder.execute(select(func.pg_advisory_unlock(key)))
                except DBAPIError:
                    holder.invalidate()  # the hold has gone with the connection

    def keep_native(self, sha256: str, source: Path) -> None:
        with self.writing(in_turn=False) as connection, source.open("rb") as file:
            if not connection.scalar(select(func.count()).where(native_parts.c.sha256 == sha256)):
                for position, content in enumerate(iter(partial(file.read, _PART_BYTES), b"")):
                    part = {"sha256": sha256, "position": position, "content": content}
                    insert_missing(connection, native_parts, [part])

    def native_file(self, sha256: str) -> Path:
        query = select(native_parts.c.content).where(native_parts.c.sha256 == sha256)
        with self._fetching, self.explained():
            path = Path(self._fetched.name, sha256)
            if not path.exists():
                draft = path.with_suffix(".partial")
                with self.reading() as connection, draft.open("wb") as file:
                    in_order = query.order_by(native_parts.c.position).execution_options(yield_per=1)
                    file.writelines(connection.scalars(in_order))
                draft.replace(path)
        return path

    def let_go(self, sha256: str) -> None:
        with suppress(FileNotFoundError, PermissionError):  # Windows keeps a file that is being viewed
            Path(self._fetched.name, sha256).unlink()

    @cached_property
    def _fetched(self) -> TemporaryDirectory[str]:
        """For large natives, until the matter is closed. What a killed process left is cleared here."""
        import psutil

        for left in self.cache_folder.glob("natives-*"):
            if not psutil.pid_exists(int(left.name.split("-")[1])):
                shutil.rmtree(left, ignore_errors=True)
        prefix = f"natives-{os.getpid()}-"
        return TemporaryDirectory(prefix=prefix, dir=self.cache_folder, ignore_cleanup_errors=True)

    def _prepare(self, create: bool) -> None:
        try:
            self._engine.connect().close()
        except connecting.NoDatabaseError:
            if not create:
                raise
            setup.create_database(self._address)
        with self.reading() as connection:
            stored = migrations.stored_format(connection)
        if stored is None and not create:
            raise connecting.no_matter(self._address)
        migrations.refuse_newer(stored)
        if stored and stored != migrations.CURRENT_FORMAT:
            self._engine.dispose()
            setup.back_up(self._address, f"format_{stored}")
        if stored != migrations.CURRENT_FORMAT:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(_TAKE_TURN)
                if migrations.stored_format(connection) is None:
                    setup.create_matter(connection, self._address)
                else:
                    with setup.rules_suspended(connection):
                        migrations.upgrade(connection)
        with self.reading() as connection:
            self.login, self.is_manager = connection.execute(text("SELECT session_user, is_manager()")).one()
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self.cache_folder.mkdir(exist_ok=True)

    def _confirm_holds(self) -> None:
        """A job whose hold went with a lost connection must write no more: someone else may have begun it."""
        for holder, thread in list(self._holds.items()):
            if thread == threading.get_ident():
                try:
                    if not holder.invalidated:
                        holder.exec_driver_sql("SELECT 1")
                        continue
                except DBAPIError:
                    holder.invalidate()
                raise ServerAwayError("The connection to the server broke during this work; start it again.")

    def _diagnose(self, error: DBAPIError) -> StorageError | None:
        cause = error.orig
        if not isinstance(cause, psycopg.Error):
            return None
        if cause.sqlstate == _OUR_REFUSAL:
            return StorageError(cause.diag.message_primary)
        if remedy := _REMEDIES.get(cause.sqlstate or ""):
            return StorageError(remedy.format(address=self._address))
        if error.connection_invalidated or (cause.sqlstate or "").startswith(("08", "57P")):
            return connecting.server_away(self._address)
        if isinstance(cause, psycopg.DataError) and "NUL" in str(cause):
            return StorageError(
                "A shared matter cannot hold the character NUL (U+0000); remove it and try again."
            )
        return None


def _local_folder(address: Address) -> Path:
    caches = os.environ.get("REVIEW_ASSIST_CACHE") or platformdirs.user_cache_dir("Review Assist", False)
    return Path(
        caches, "shared", hashlib.sha256(f"{address.server}/{address.database}".encode()).hexdigest()[:16]
    )
