"""A Dask cluster that the user has named. Dask is imported only then, and documents go nowhere else."""

import pickle
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from ipaddress import ip_address
from typing import Generic, TypeVar
from urllib.parse import urlsplit

from review_assist.errors import ReviewAssistError

ValueT = TypeVar("ValueT")
ResultT = TypeVar("ResultT")

_DISTRIBUTION = "review-assist"
_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 60  # for an answer, or for a cluster that has lost every worker to get one back
_POLL_SECONDS = 2
_MOST_WIDTH = 32  # each task in hand holds its documents in memory here
_NO_DASK = "A cluster needs the full installer or, from source: python3 installer/run.py add cluster"
_NO_CERTIFICATE = "Dask has no certificate here; set ca-file and client under distributed.comm.tls."


class Sealed(Generic[ValueT]):
    """A value that Dask cannot look into: it would walk through it, and print it in its logs."""

    def __init__(self, value: ValueT) -> None:
        self._pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def open(self) -> ValueT:
        value: ValueT = pickle.loads(self._pickled)
        return value


class Cluster:
    """Safe to share between threads."""

    def __init__(self, address: str) -> None:
        self.address = checked_address(address)
        is_tls = self.address.startswith("tls")
        try:
            dask, distributed = import_module("dask"), import_module("distributed")  # half untyped
        except ImportError:
            raise ReviewAssistError(_NO_DASK) from None
        with ExitStack() as stack:
            stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}))
            try:
                if is_tls and not distributed.Security().get_connection_args("client")["ssl_context"]:
                    raise ReviewAssistError(_NO_CERTIFICATE)
                self._client = distributed.Client(
                    self.address, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=False
                )
            except OSError as error:
                needs = ", and the certificates" * is_tls
                raise ReviewAssistError(
                    f"The scheduler at {self.address} could not be reached; check that it is running{needs}."
                ) from error
            stack.callback(self._client.close)
            with self._while_connected():
                self.width = self._inspect()
                """How many tasks it can run at once."""
            self._executor: futures.Executor = self._client.get_executor(pure=False)
            self.close = stack.pop_all().close

    def submit(self, function: Callable[..., ValueT], *arguments: object) -> futures.Future[ValueT]:
        with self._while_connected():
            return self._executor.submit(function, *arguments)

    def run(self, function: Callable[[ValueT], ResultT], value: ValueT) -> ResultT:
        found = self.result(self.submit(_apply, function, Sealed(value)))
        return function(value) if found is None else found

    def share(self, value: object) -> object:
        """An argument for `submit` that travels once to each worker, and outlives any of them."""
        with self._while_connected():
            return self._client.submit(_same, value, pure=False)

    def result(self, future: futures.Future[ValueT]) -> ValueT | None:
        """Dask gives a dead worker's task to another. None if several died of it, so that it gave up."""
        from distributed import KilledWorker

        staffed_at = time.monotonic()
        with self._while_connected(), suppress(KilledWorker):
            while futures.wait([future], _POLL_SECONDS).not_done:
                if self._threads():
                    staffed_at = time.monotonic()
                elif time.monotonic() - staffed_at > _PATIENCE_SECONDS:
                    raise self._no_workers()
            return future.result()
        return None

    def _inspect(self) -> int:
        """Before any document is sent."""
        from importlib.metadata import PackageNotFoundError, version

        if not (threads := self._threads()):
            raise self._no_workers()
        listening = self._client.scheduler_info()["address"]  # anyone who can reach it could join as a worker
        if exposed := [each for each in (listening, *threads) if not _is_private(each)]:
            raise _in_the_clear(exposed[0])
        ours = version(_DISTRIBUTION)
        try:
            theirs = {self.address: self._client.run_on_scheduler(version, _DISTRIBUTION)}
            theirs |= self._client.run(version, _DISTRIBUTION)
        except PackageNotFoundError:
            theirs = {"Part of the cluster": None}
        if odd := [machine for machine, found in theirs.items() if found != ours]:
            raise ReviewAssistError(
                f"{odd[0]} does not have Review Assist {ours}; install it on the scheduler and every worker."
            )
        return min(sum(threads.values()), _MOST_WIDTH)

    def _threads(self) -> dict[str, int]:
        """By worker. A frozen scheduler keeps its connections open, so only the time limit shows it."""
        threads: dict[str, int] = self._client.nthreads(callback_timeout=_PATIENCE_SECONDS)
        return threads

    def _no_workers(self) -> ReviewAssistError:
        return ReviewAssistError(
            f"The scheduler at {self.address} has no workers; start some, and try again."
        )

    @contextmanager
    def _while_connected(self) -> Iterator[None]:
        from distributed.comm.core import CommClosedError

        try:
            yield
        except Exception as error:
            is_cut_off = isinstance(error, CommClosedError | futures.CancelledError | TimeoutError)
            if self._client.status == "running" and not is_cut_off:
                raise
            raise ReviewAssistError(
                f"The scheduler at {self.address} stopped answering; put that right, and try again."
            ) from error


def checked_address(typed: str) -> str:
    """Given anything less than a whole address, Dask would choose a scheduler from its own settings."""
    address = typed.strip().rstrip("/")
    address = address if "://" in address else f"tcp://{address}"
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.scheme in ("tcp", "tls") and parts.hostname and parts.port and not parts.path:
            if not _is_private(address):
                raise _in_the_clear(address)
            return f"{parts.scheme}://{parts.netloc}"
    raise ReviewAssistError(f"{typed!r} is not a scheduler's address; write it as tls://HOST:8786.")


def _is_private(address: str) -> bool:
    parts = urlsplit(address)
    with suppress(ValueError):
        return (
            parts.scheme == "tls"
            or parts.hostname == "localhost"
            or ip_address(parts.hostname or "").is_loopback
        )
    return False


def _in_the_clear(address: str) -> ReviewAssistError:
    return ReviewAssistError(
        f"Documents would reach {address} unencrypted; start the cluster with TLS and name it as tls://, "
        "or keep it all on this machine with --host 127.0.0.1."
    )


def _apply(function: Callable[[ValueT], ResultT], value: Sealed[ValueT]) -> ResultT:
    return function(value.open())


def _same(value: ValueT) -> ValueT:
    return value
