"""Any failure, as a sentence for the user."""

import os
import traceback
from pathlib import Path

from review_assist.errors import ReviewAssistError
from review_assist.plugins import plugin_behind


def is_debugging() -> bool:
    return bool(os.environ.get("REVIEW_ASSIST_DEBUG"))


def explain_failure(error: BaseException) -> str:
    """An unexpected error's own message may quote a document, so only its kind and place are given."""
    if isinstance(error, ReviewAssistError):
        return str(error)
    if is_debugging():
        traceback.print_exception(error)
    if isinstance(error, MemoryError):
        return "There was not enough memory; close other programs and try again."
    if isinstance(error, OSError) and error.strerror:
        name = error.filename or "A file"
        return f"{name} could not be used ({error.strerror}); check the path and the disk."
    fault = type(error).__name__
    for frame in traceback.extract_tb(error.__traceback__)[-1:]:
        fault += f" in {Path(frame.filename).name}, line {frame.lineno}"
    if plugin := plugin_behind(error):
        return f"The plugin {plugin} failed ({fault}); update or remove it."
    return f"Something went wrong ({fault}); try again, with REVIEW_ASSIST_DEBUG=1 for details."
