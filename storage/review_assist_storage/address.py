"""Where a matter is: a folder, or a database on a PostgreSQL server."""

import getpass
import re
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import TypeAlias
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from review_assist_storage.errors import StorageError

# Other ways of writing one too, lest a folder be named after a password.
_ANY_ADDRESS = re.compile(r"^\s*postgres\w*:|\w\w://|\b(dbname|password)\s*=", re.IGNORECASE)
_QUERY = re.compile(r"(.*?/[^/?@]*/?)\?(\w+=.*)")
_SCHEME = re.compile(r"postgres(ql)?(\+\w+)?://", re.IGNORECASE)
_SECRET_OPTIONS = ("password", "sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")
_LONGEST_NAME = 63  # bytes; the server would silently cut a longer one
# It never repeats what was typed, which may hold a password.
_MALFORMED = "That is not a shared matter's address; write it as postgresql://login@server/matter."


@dataclass(frozen=True)
class Address:
    """Neither `str` nor `repr` shows a password."""

    user: str
    host: str
    port: int | None
    database: str
    options: tuple[tuple[str, str], ...] = ()
    """libpq's own, such as sslrootcert."""
    secrets: dict[str, str] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def parse(cls, text: str) -> "Address":
        if not (scheme := _SCHEME.match(text := text.strip())):
            raise StorageError(_MALFORMED)
        rest = text[scheme.end() :]
        rest, query = parted.groups() if (parted := _QUERY.fullmatch(rest)) else (rest, "")
        # Cut at the last @, so that no part of an unescaped password is taken for the server's name.
        login, _, place = rest.rpartition("@")
        user, _, password = login.partition(":")
        try:
            parts, options = urlsplit(f"//{place}"), dict(parse_qsl(query.replace("+", "%2B")))
            port = int(options.pop("port")) if "port" in options else parts.port
        except ValueError:
            raise StorageError(_MALFORMED) from None
        # As in libpq, an option wins. A remembered password must go only to the server that it is for.
        host = options.pop("host", "") or unquote(parts.hostname or "")
        database = options.pop("dbname", "") or unquote(parts.path.strip("/"))
        if not database or parts.query or "/" in database + user or "?" in user:
            raise StorageError(_MALFORMED)
        check_name(database)
        secrets = {name: options.pop(name) for name in _SECRET_OPTIONS if name in options}
        secrets |= {"password": unquote(password)} if password else {}
        user = options.pop("user", "") or unquote(user) or getpass.getuser()
        return cls(user, host, port, database, tuple(options.items()), secrets)

    @property
    def name(self) -> str:
        return self.database

    @property
    def server(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else quote(self.host, safe="")
        return f"{host}:{self.port}" if self.port else host

    def __str__(self) -> str:
        query = f"?{urlencode(self.options, safe='/:', quote_via=quote)}" if self.options else ""
        return f"postgresql://{quote(self.user, safe='')}@{self.server}/{quote(self.database)}{query}"


Location: TypeAlias = Path | Address


def locate(place: str | PathLike[str] | Address) -> Location:
    if isinstance(place, Address):
        return place
    if _ANY_ADDRESS.search(fspath(place)):
        return Address.parse(fspath(place))
    return Path(place).expanduser().resolve()


def check_name(name: str) -> None:
    if len(name.encode()) > _LONGEST_NAME:
        raise StorageError(f"A name on the server holds up to {_LONGEST_NAME} bytes; choose a shorter one.")
