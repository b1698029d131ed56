"""Arguments and output that the commands share."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from review_assist.errors import ReviewAssistError, SignInError
from review_assist.progress import Progress

if TYPE_CHECKING:
    from review_assist import Matter
    from review_assist.matter.location import Place

MatterPath = Annotated[
    str, typer.Argument(metavar="MATTER", help="A folder, such as Acme.matter, or a postgresql:// address.")
]
ControlNumber = Annotated[str, typer.Argument(metavar="CONTROL_NUMBER", help="The document.")]
IssueName = Annotated[str, typer.Option("--issue", metavar="NAME", help="The issue.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on the Dask cluster at tls://HOST:PORT.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]

ResultT = TypeVar("ResultT")

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LINES = 5


def open_matter(path: "Place", *, create: bool = False, scheduler: str | None = None) -> "Matter":
    from review_assist import Matter
    from review_assist.failures import is_debugging

    if scheduler and not is_debugging():
        import logging

        logging.disable()  # Dask logs a page of tracebacks for what we say in a sentence
    reviewer = os.environ.get("REVIEW_ASSIST_REVIEWER")
    return asking_for_password(
        path, lambda place: Matter(place, create=create, reviewer=reviewer, scheduler=scheduler)
    )


def asking_for_password(place: "Place", use: Callable[["Place"], ResultT]) -> ResultT:
    """On a terminal, ask once if a server wants a password that this computer does not have."""
    try:
        return use(place)
    except SignInError:
        if not sys.stdin.isatty():
            raise
    from review_assist.matter.team.team import with_password

    address = with_password(place, "")
    return use(
        with_password(address, typer.prompt(f"Password for {address.user}", hide_input=True, err=True))
    )


def pairs(option: str, given: Iterable[str] | None) -> dict[str, str]:
    """NAME=VALUE options as a mapping."""
    parsed = {}
    for text in given or ():
        name, equals, value = text.rpartition("=")
        if not equals:
            raise ReviewAssistError(f"{option} takes a name, = and a value, not {text!r}.")
        parsed[name.strip()] = value.strip()
    return parsed


def say(message: object, *, aside: bool = False) -> None:
    """Print text that may come from a document, and so must not steer the terminal."""
    stream = sys.stderr if aside else sys.stdout
    printable = _CONTROL_CHARACTERS.sub(" ", str(message)).encode(stream.encoding or "utf-8", "replace")
    print(printable.decode(stream.encoding or "utf-8"), file=stream)


def print_json_lines(records: Iterable[object]) -> None:
    import orjson

    sys.stdout.flush()
    sys.stdout.buffer.writelines(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
    sys.stdout.buffer.flush()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, with numbers to the right."""
    cells = [list(header), *([" ".join(str(cell).split()) for cell in row] for row in rows)]
    columns = list(zip(*cells, strict=True))
    widths = [max(map(len, column)) for column in columns]
    is_number = [all(re.fullmatch(r"[-+\d.,%–]*", cell) for cell in column[1:]) for column in columns]
    for row in cells:
        padded = (
            cell.rjust(w) if right else cell.ljust(w)
            for cell, w, right in zip(row, widths, is_number, strict=True)
        )
        say("  ".join(padded).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; otherwise a line now and then. Either goes to standard error."""
    if not sys.stderr.isatty():
        last_line = time.monotonic()

        def log(stage: str, done: int, total: int) -> None:
            nonlocal last_line
            if time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                say(f"{stage}: {done:,} of {total:,}" if total else stage, aside=True)

        yield log
        return
    from rich import progress as bars
    from rich.console import Console

    name = bars.TextColumn("{task.description}", markup=False)
    columns = name, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Starting", total=None)
        yield lambda stage, done, total: display.update(
            task, description=stage, completed=done, total=total or 1
        )
