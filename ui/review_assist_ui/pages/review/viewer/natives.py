"""Handing the user a document's original file."""

import re
import shutil
import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from review_assist import Matter
from review_assist.matter.documents import Document
from review_assist_ui import formats
from review_assist_ui.context import Context
from review_assist_ui.widgets import choose_save_path, confirm

# The system chooses the program by the suffix, so a file is opened only under one that cannot run.
_SAFE_SUFFIX = re.compile("eml|msg|pdf|(doc|xls|ppt)x?|od[tsp]|rtf|txt|csv|png|jpe?g|gif|tiff?")
_LONGEST_NAME = 60  # characters, of up to four bytes each


class Natives:
    def __init__(self, context: Context, parent: QWidget) -> None:
        self._context, self._parent, self._reader = context, parent, context.reader(parent)
        # Inside the matter, where even the copies that a killed window leaves are as private as it is.
        self._opened = context.matter.store.cache_folder / "opened"
        context.closing.connect(partial(shutil.rmtree, self._opened, ignore_errors=True))

    def save(self, document: Document) -> None:
        def copy(path: Path) -> None:
            self._reader.run(
                lambda: _copy(self._context.matter, document, path),
                lambda _: self._context.notify(f"Saved {path}."),
            )

        choose_save_path(self._parent, "Save the native", _file_name(document), "", copy)

    def open(self, document: Document) -> None:
        def copy() -> Path:
            """A new one each time, since the other program may have changed the last."""
            self._opened.mkdir(0o700, exist_ok=True)
            name = _file_name(document).removesuffix(suffix := f".{safe_suffix(document)}") + suffix
            return _copy(self._context.matter, document, Path(tempfile.mkdtemp(dir=self._opened), name))

        def launch(path: Path) -> None:
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
                self._context.show_error(
                    "No program on this computer opens such files; save the native instead."
                )

        text = "A copy opens in another program, which may follow its links or run its macros."
        confirm(self._parent, f"Open {document.name}?", text, "Open", lambda: self._reader.run(copy, launch))


def safe_suffix(document: Document) -> str | None:
    candidates = Path(document.name).suffix[1:].lower(), {"text": "txt"}.get(document.kind, document.kind)
    return next(filter(_SAFE_SUFFIX.fullmatch, candidates), None)


def _file_name(document: Document) -> str:
    return formats.file_name(f"{document.control_number} {document.name[-_LONGEST_NAME:]}")


def _copy(matter: Matter, document: Document, path: Path) -> Path:
    return matter.documents.save_native(document.control_number, path, overwrite=True)  # the dialog has asked
