"""The far side of `jobs`: a process that opens the matter and answers calls. It imports no Qt."""

import gc
import inspect
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from multiprocessing.connection import Connection
from operator import attrgetter
from typing import Any, NamedTuple

from review_assist import CancelledError, Matter
from review_assist.errors import ServerAwayError
from review_assist.failures import explain_failure
from review_assist.matter.location import Location
from review_assist.matter.models import ModelInfo
from review_assist.progress import Progress

Work = str | Callable[..., Any]
"""A method's name as seen from a Matter ("train", "queue.learn"), or a module's function of a Matter."""

CANCEL = "cancel"
_REPORT_EVERY_SECONDS = 0.08


class Call(NamedTuple):
    work: Work
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    reviewer: str


class Reply(Enum):
    PROGRESS = auto()
    DRAFT = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


def serve(pipe: Connection, path: Location | None) -> None:
    """Answer calls until the pipe closes. With no path, functions are not given a matter."""
    _give_way_to_the_window()
    matter = None
    with suppress(EOFError, ConnectionError):
        while True:
            if (call := pipe.recv()) == CANCEL:  # it crossed with the answer
                continue
            try:
                if path:
                    matter = matter or Matter(path)
                    matter.reviewer = call.reviewer
                pipe.send((Reply.DONE, _answer(call, matter, pipe)))
            except CancelledError:
                pipe.send((Reply.CANCELLED, None))
            except Exception as error:
                pipe.send((Reply.FAILED, explain_failure(error)))
    if matter:
        matter.close()


def learn(matter: Matter, issue: str, progress: Progress) -> ModelInfo | None:
    """In the background, an absent server is no news: the window says so already."""
    with suppress(ServerAwayError):
        return matter.queue.learn(issue, progress=progress)
    return None


def _answer(call: Call, matter: Matter | None, pipe: Connection) -> Any:
    last_stage, last_time, is_cancelled = "", 0.0, False

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time, is_cancelled
        if not is_cancelled and (stage != last_stage or time.monotonic() - last_time > _REPORT_EVERY_SECONDS):
            last_stage, last_time, is_cancelled = stage, time.monotonic(), pipe.poll()
            pipe.send((Reply.PROGRESS, (stage, done, total)))
        if is_cancelled:
            raise CancelledError

    if isinstance(call.work, str):
        function = attrgetter(call.work)(matter)
    else:
        function = partial(call.work, matter) if matter else call.work
    if "progress" in inspect.signature(function).parameters:
        function = partial(function, progress=progress)
    answer = function(*call.arguments, **call.options)
    if not inspect.isgenerator(answer):
        return answer
    for draft in answer:
        pipe.send((Reply.DRAFT, draft))
        if pipe.poll():
            raise CancelledError
    return None


def _give_way_to_the_window() -> None:
    gc.set_threshold(50_000)  # a long collection in the midst of a write would hold up the reviewer's
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)
