"""What this program is, and whose work it rests on."""

import platform
import sys
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import qVersion
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QWidget

from review_assist import plugins
from review_assist_ui.widgets import Button, Dialog, Icon, Label, Notice, row, text_box

_TERMS = (
    "It is free software under the Apache License 2.0, and comes with no warranty. It uses Qt and PySide "
    "under the GNU Lesser General Public License, version 3, and other packages under their own licences."
)
_BUNDLED_NOTICES = ("LICENSE", "THIRD-PARTY-NOTICES.txt")


def show_about(parent: QWidget) -> Dialog:
    made_of = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.system()} {platform.release()}"
    dialog = Dialog(parent, f"Review Assist {version('review-assist')}", made_of, width=520)
    if bundle := getattr(sys, "_MEIPASS", None):  # otherwise each installed package holds its own
        dialog.buttons.insertWidget(0, Button("Licences…", lambda: _show_notices(dialog, Path(bundle))))
    dialog.add(row(Icon("logo", size=64), (Label(_TERMS, wrap=True), 1), spacing=16))
    return dialog.add(*(Notice(each, "warning") for each in plugins.reported())).tell()


def _show_notices(parent: QWidget, bundle: Path) -> None:
    notices = "\n\n".join((bundle / name).read_text("utf-8") for name in _BUNDLED_NOTICES)
    box = text_box("Licences", notices, height=440)
    box.setReadOnly(True)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    Dialog(parent, "Licences", width=920).add(box).tell()
