"""Bringing a database to the current format."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from review_assist_storage.errors import StorageError

CURRENT_FORMAT = "0001"
SCRIPTS = Path(__file__).parent

_FORMAT = text("SELECT version_num FROM alembic_version")


def stored_format(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(_FORMAT)
    return version


def refuse_newer(stored: str | None) -> None:
    if stored and stored > CURRENT_FORMAT:
        raise StorageError("This matter was saved by a newer Review Assist; upgrade to open it.")


def refuse_if_upgraded(connection: Connection) -> None:
    """A newer release may have migrated the matter since this one opened it."""
    refuse_newer(connection.scalar(_FORMAT))


def upgrade(connection: Connection) -> None:
    """Run the missing migrations inside the caller's transaction."""
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    refuse_newer(stored_format(connection))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")
