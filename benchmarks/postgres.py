"""A throwaway PostgreSQL server on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

import psutil

ADMINISTRATOR = "postgres"


def find_programs() -> Path | None:
    """The folder that holds initdb. Debian keeps it off the PATH."""
    if named := os.environ.get("REVIEW_ASSIST_POSTGRES"):
        return Path(named)
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


class Server:
    """It lives in a temporary folder, takes only passwords, and is deleted on leaving the `with` block."""

    def __init__(self, programs: Path, **settings: object) -> None:
        self._programs, self.password = programs, secrets.token_hex(12)
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self.log = self.folder / "log"
        # The server will not run as root.
        self._account = ADMINISTRATOR if os.name == "posix" and os.getuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self._settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
        } | settings

    def __enter__(self) -> Self:
        self._write("password", self.password.encode())
        options = "--auth=scram-sha-256", "--pwfile=password", "--no-sync", "--locale=C", "--encoding=UTF8"
        self._run("initdb", f"--username={ADMINISTRATOR}", *options)
        with (self.folder / "data" / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in self._settings.items())
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        if not self._is_running:
            self._run("pg_ctl", "start", "--wait", f"--log={self.log}")

    def crash(self) -> None:
        """Stop at once, with no checkpoint and no farewell. The next start recovers from the log."""
        if self._is_running:
            self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Its processes stand still, while its connections stay open."""
        main = psutil.Process(int((self.folder / "data" / "postmaster.pid").read_text().split()[0]))
        with ExitStack() as thawing:
            main.suspend()  # first, so that it starts no more
            thawing.callback(main.resume)
            for process in main.children():
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
                    thawing.callback(process.resume)
            yield

    def offer_tls(self, key: bytes, certificate: bytes) -> None:
        self._write("data/server.key", key)
        self._write("data/server.crt", certificate)
        self.administer("ALTER SYSTEM SET ssl = on")
        self._run("pg_ctl", "restart", "--wait", f"--log={self.log}")

    def address(self, database: str, login: str = ADMINISTRATOR, password: str = "") -> str:
        credentials = f"{quote(login, safe='')}:{quote(password or self.password, safe='')}"
        return f"postgresql://{credentials}@127.0.0.1:{self.port}/{database}"

    def add_owner(self, login: str) -> None:
        """A login that can make matters. `address` knows its password."""
        self.administer(f"CREATE ROLE \"{login}\" LOGIN CREATEDB CREATEROLE PASSWORD '{self.password}'")

    def administer(self, statement: str, database: str = "postgres") -> None:
        place = f"host=127.0.0.1 port={self.port} user={ADMINISTRATOR} dbname={database}"
        command = [str(self._programs / "psql"), "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", place]
        environment = os.environ | {"PGPASSWORD": self.password}
        subprocess.run(command, input=statement.encode(), env=environment, check=True)

    @property
    def _is_running(self) -> bool:
        return (self.folder / "data" / "postmaster.pid").exists()

    def _write(self, name: str, content: bytes) -> None:
        (self.folder / name).touch(0o600)
        (self.folder / name).write_bytes(content)
        if self._account:
            for path in (self.folder, self.folder / name):
                shutil.chown(path, self._account)

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._programs / program), "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._account, stdout=subprocess.DEVNULL, check=True)
