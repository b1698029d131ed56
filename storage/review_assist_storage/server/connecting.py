"""Reaching the server: encryption, passwords, and what to say when it fails."""

import logging
import os
import time
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen

from review_assist_storage.address import Address
from review_assist_storage.errors import ServerAwayError, SignInError, StorageError

ResultT = TypeVar("ResultT")

logging.getLogger("psycopg").addHandler(logging.NullHandler())  # it would print what we say in a sentence

_KEYRING_SERVICE = "Review Assist"
_QUIET_SECONDS, _MOST_QUIET_SECONDS = 5, 900
# Either end notices within half a minute that the other has gone, and the server then frees its locks.
_DEFAULTS = {
    "application_name": "Review Assist",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
_SESSION = {
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "lock_timeout": "120s",
    "synchronous_commit": "on",
    "search_path": "public",
    "datestyle": "ISO",
    "extra_float_digits": "3",
    "jit": "off",
}


class NoDatabaseError(StorageError):
    pass


class _FrozenError(psycopg.OperationalError):
    pass


class DriverConnection(psycopg.Connection[Any]):
    """It gives up on a frozen server, whose system still answers keepalives and whose timeouts never fire.

    A slow query is just as quiet, so the two are told apart by whether a second connection is answered.
    """

    address: Address

    def wait(self, gen: PQGen[ResultT], *arguments: Any, **options: Any) -> ResultT:
        try:
            return super().wait(self._watched(gen), *arguments, **options)
        except _FrozenError:
            self.pgconn.finish()
            raise

    def _watched(self, exchange: PQGen[ResultT]) -> PQGen[ResultT]:
        """psycopg resumes an exchange several times a second, saying whether the socket is ready."""
        heard_at = asked_at = time.monotonic()
        is_frozen = False
        try:
            wanted = next(exchange)
            while True:
                if ready := (yield wanted):
                    heard_at = asked_at = time.monotonic()
                    is_frozen = False
                elif is_frozen or time.monotonic() - heard_at > _MOST_QUIET_SECONDS:
                    raise _FrozenError("the server is not answering")
                elif time.monotonic() - asked_at > _QUIET_SECONDS:
                    is_frozen, asked_at = not _is_answering(self.address), time.monotonic()
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: ResultT = end.value
            return result


def parameters(address: Address) -> dict[str, Any]:
    """For libpq. Unless the address says otherwise, a remote server must prove who it is, over TLS."""
    given = {"host": address.host, "port": address.port, "user": address.user, "dbname": address.database}
    chosen = _DEFAULTS | {name: value for name, value in given.items() if value} | dict(address.options)
    hosts = [
        str(chosen.get(name) or os.environ.get(f"PG{name.upper()}", "")) for name in ("host", "hostaddr")
    ]
    may_redirect = "service" in chosen or "PGSERVICE" in os.environ
    is_local = not may_redirect and all(map(_is_this_computer, ",".join(hosts).split(",")))
    fixed = {
        "client_encoding": "utf8",
        "options": " ".join(f"-c {name}={value}" for name, value in _SESSION.items()),
    }
    return {"sslmode": "prefer" if is_local else "verify-full"} | chosen | fixed | address.secrets


def connect(address: Address) -> DriverConnection:
    """The password is the address's, or one from libpq's own files, or else the keyring's."""
    try:
        return _connect(address)
    except SignInError:
        if "password" in address.secrets or not (password := _remembered(address)):
            raise
    address.secrets["password"] = password
    return _connect(address)


def remember(address: Address, password: str) -> None:
    import keyring
    from keyring.errors import KeyringError

    try:
        keyring.set_password(_KEYRING_SERVICE, _account(address), password)
    except KeyringError:
        file = r"%APPDATA%\postgresql\pgpass.conf" if os.name == "nt" else "~/.pgpass"
        raise StorageError(
            f"This computer's keyring is missing or locked; unlock it, or keep the password in {file}."
        ) from None


def update_remembered(address: Address, password: str) -> None:
    if _remembered(address):
        remember(address, password)


def no_matter(address: Address) -> NoDatabaseError:
    return NoDatabaseError(f"There is no matter at {address}; check the name, or copy a matter there.")


def server_away(address: Address) -> ServerAwayError:
    return ServerAwayError(
        f"{_the_server(address)} is not answering; check the network, and that it is running."
    )


def _remembered(address: Address) -> str | None:
    import keyring  # slow to import, and it may ask to be unlocked
    from keyring.errors import KeyringError

    with suppress(KeyringError):
        return keyring.get_password(_KEYRING_SERVICE, _account(address))
    return None


def _account(address: Address) -> str:
    return f"{address.user}@{address.server}"


def _connect(address: Address) -> DriverConnection:
    try:
        connection = DriverConnection.connect(**parameters(address))
    except psycopg.ProgrammingError:
        names = ", ".join(name for name, _ in address.options)
        raise StorageError(f"PostgreSQL does not take one of the address's options ({names}).") from None
    except psycopg.OperationalError as error:
        raise _refusal(address, str(error)) from None
    connection.address = address
    return connection


def _is_answering(address: Address) -> bool:
    try:
        psycopg.connect(**parameters(address)).close()
    except psycopg.OperationalError as error:  # a refusal is an answer
        return not isinstance(error, psycopg.errors.ConnectionTimeout)
    return True


def _refusal(address: Address, said: str) -> StorageError:
    """libpq gives no code for a failure to connect, only words."""
    server, user = _the_server(address), address.user
    if "no password supplied" in said:
        return SignInError(f"{server} wants {user}'s password; give it with: review-assist sign-in {address}")
    if "authentication failed" in said or f'role "{user}" does not exist' in said:
        return SignInError(
            f"{server} refused the login {user} or its password; check both, and sign in again."
        )
    if f'database "{address.database}" does not exist' in said:
        return no_matter(address)
    if "permission denied for database" in said:
        return StorageError(f"{user} is not on the team of {address.database}; ask a manager to add you.")
    if "does not support SSL" in said:
        return StorageError(f"{server} does not offer TLS, so nothing was sent; have it set ssl = on.")
    if "certificate" in said:
        return StorageError(
            f"{server} could not be verified, so nothing was sent; use the name on its certificate, "
            "and end the address with ?sslrootcert=FILE for the authority that signed it."
        )
    if "too many" in said or "connection slots" in said:
        return ServerAwayError(f"{server} has no connection free; have its max_connections raised.")
    if "pg_hba.conf" in said:
        return StorageError(f"{server} does not admit {user} from here; have its pg_hba.conf changed.")
    if "invalid" in said:
        return StorageError(f"The address was not accepted ({said.splitlines()[0]}); correct it.")
    return server_away(address)


def _the_server(address: Address) -> str:
    return f"The server {address.server}".rstrip()


def _is_this_computer(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host in ("", "localhost") or host.startswith("/")
