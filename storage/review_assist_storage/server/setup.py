"""Making a matter on a server, with its two roles and the rules that hold them, and backing one up."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from importlib.resources import files

import psycopg
from psycopg import sql
from sqlalchemy import Connection, inspect, text

from review_assist_storage import migrations
from review_assist_storage.address import Address
from review_assist_storage.errors import StorageError
from review_assist_storage.server.connecting import connect

_OLDEST_SERVER = 15
_BACKUP_REMEDIES: dict[str | None, str] = {
    "42501": "have the login that made it open it",
    "55006": "have everyone close it, and open it again",
}
_CHECKED_TABLES = "SELECT tgrelid::regclass FROM pg_trigger WHERE tgname = 'checked'"
_SUITABILITY = """
    SELECT pg_encoding_to_char(encoding) = 'UTF8' AND datcollate = 'C' AND datlocprovider = 'c',
           pg_has_role(datdba, 'USAGE')
           AND (SELECT rolcreaterole OR rolsuper FROM pg_roles WHERE rolname = user)
    FROM pg_database WHERE datname = current_database()
"""


def create_database(address: Address) -> None:
    """It sorts text by code point, as SQLite does."""
    statement = sql.SQL("CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
    try:
        _administer(address, statement.format(sql.Identifier(address.database)))
    except psycopg.errors.InsufficientPrivilege:
        raise _may_not_create(address) from None
    except (psycopg.errors.DuplicateDatabase, psycopg.errors.UniqueViolation):
        pass  # a colleague made it meanwhile


def back_up(address: Address, reason: str) -> None:
    """As another database, for its owner alone. The server copies only one that nobody is connected to."""
    backup = sql.Identifier(f"{_stem(address, 30)}_{datetime.now(UTC):%Y%m%d_%H%M%S}_{reason}")
    try:
        _administer(
            address,
            sql.SQL("CREATE DATABASE {} TEMPLATE {}").format(backup, sql.Identifier(address.database)),
            sql.SQL("REVOKE ALL ON DATABASE {} FROM PUBLIC").format(backup),
        )
    except psycopg.Error as error:
        remedy = _BACKUP_REMEDIES.get(error.sqlstate, "check the server and its disk, and open it again")
        raise StorageError(
            f"{address.database} was saved by an older Review Assist, and must be backed up and upgraded; "
            f"{remedy}."
        ) from error


def create_matter(connection: Connection, address: Address) -> None:
    if inspect(connection).get_table_names():
        raise StorageError(f"{address} exists and is not a matter; choose a new name for the matter.")
    if (connection.dialect.server_version_info or ()) < (_OLDEST_SERVER,):
        raise StorageError(f"A shared matter needs PostgreSQL {_OLDEST_SERVER} or later; upgrade the server.")
    sorts_plainly, may_create = connection.execute(text(_SUITABILITY)).one()
    if not may_create:
        raise _may_not_create(address)
    if not sorts_plainly:
        raise StorageError(
            f"{address} needs the encoding UTF8 and the locale C; choose a new name for the matter."
        )
    migrations.upgrade(connection)
    # Roles outlive their database, so a later matter of the same name must not inherit this one's team.
    stem = f"{_stem(address, 40)}_{secrets.token_hex(4)}"
    roles = {kind: f"{stem}_{kind}" for kind in ("reviewers", "managers")}
    rules = sql.SQL(files(__package__).joinpath("rules.sql").read_text("utf-8")).format(
        database=sql.Identifier(address.database),
        **{kind: sql.Identifier(name) for kind, name in roles.items()},
        **{f"{kind}_name": sql.Literal(name) for kind, name in roles.items()},
    )
    connection.exec_driver_sql(rules.as_string(), execution_options={"no_parameters": True})


@contextmanager
def rules_suspended(connection: Connection) -> Iterator[None]:
    """Within a transaction of the matter's owner, however long. Nobody else sees them suspended."""

    def switch(action: str) -> None:
        for table in connection.scalars(text(_CHECKED_TABLES)).all():
            connection.exec_driver_sql(f"ALTER TABLE {table} {action} TRIGGER checked")

    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    switch("DISABLE")
    yield
    switch("ENABLE")


def _administer(address: Address, *statements: sql.Composed) -> None:
    with connect(replace(address, database="postgres")) as connection:
        connection.autocommit = True
        for statement in statements:
            connection.execute(statement)


def _stem(address: Address, most_bytes: int) -> str:
    return address.database.encode()[:most_bytes].decode(errors="ignore")


def _may_not_create(address: Address) -> StorageError:
    return StorageError(
        f"{address.user} may not make a matter at {address}; "
        "that takes a login with CREATEDB and CREATEROLE, and a database of its own."
    )
