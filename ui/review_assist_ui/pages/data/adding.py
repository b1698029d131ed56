"""What is asked before files are read, read again, or coded by their folder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from review_assist import ReviewAssistError
from review_assist.matter.loading.report import OUR_PARTY
from review_assist_ui.context import Context
from review_assist_ui.widgets import Choice, Dialog, Label, column, field, row, text_box
from review_assist_ui.widgets.dialogs import FolderField

Load = Callable[..., None]
"""Starts a job, given what `Context.run_job` takes."""


class Owners(NamedTuple):
    """Those that the matter has already."""

    custodians: Sequence[str] = ()
    parties: Sequence[str] = ()


class Provenance(QWidget):
    """Whose documents these are, and whether to read their scans."""

    def __init__(self, known: Owners) -> None:
        super().__init__()
        self.custodian = typed_choice("Custodian", ["", *known.custodians])
        self.party = typed_choice("Party", list(dict.fromkeys([OUR_PARTY, *known.parties])))
        self.ocr = _ocr_box()
        owners = row((field("Custodian", self.custodian), 1), (field("Party", self.party), 1), spacing=12)
        hint = Label("For another side's production, type its name as the party.", "small", wrap=True)
        self.setLayout(column(owners, hint, 2, self.ocr, spacing=6))

    def options(self) -> dict[str, object]:
        custodian, party = self.custodian.currentText(), self.party.currentText()
        return {"custodian": custodian, "party": party, "ocr": self.ocr.isChecked()}


def typed_choice(name: str, known: Sequence[str]) -> QComboBox:
    choice = Choice(name, known)
    choice.setEditable(True)
    choice.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    return choice


def name_paths(paths: Sequence[str | os.PathLike[str]]) -> str:
    return Path(paths[0]).name + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")


def ask_about_files(parent: QWidget, known: Owners, paths: list[Path], load: Load) -> Dialog:
    provenance = Provenance(known)
    dialog = Dialog(parent, f"Add {name_paths(paths)}", "Anything already in the matter is passed over.")
    is_one_folder = len(paths) == 1 and paths[0].is_dir()
    by_folder = QCheckBox(f"Each {'folder in it ' * is_one_folder}is named after its custodian", dialog)
    by_folder.setVisible(is_one_folder or len(paths) > 1)
    by_folder.toggled.connect(provenance.custodian.setDisabled)

    def add() -> None:
        sources = sorted(paths[0].iterdir()) if is_one_folder and by_folder.isChecked() else paths
        if sources is not paths and (loose := [each for each in sources if not each.is_dir()]):
            raise ReviewAssistError(
                f"{loose[0].name} is in no custodian's folder; move it into one, or drop the folders here."
            )
        load(
            "Adding files", "ingest", sources, custodian_folders=by_folder.isChecked(), **provenance.options()
        )

    dialog.add(column(provenance, by_folder)).ask("Add", add)
    provenance.custodian.setFocus()
    return dialog


def ask_to_retry(parent: QWidget, load: Load) -> Dialog:
    passwords, ocr = text_box("Passwords", placeholder="One on each line", height=96), _ocr_box()

    def retry() -> None:
        typed = list(filter(None, passwords.toPlainText().splitlines()))
        load("Reading exceptions again", "retry", passwords=typed, ocr=ocr.isChecked())

    text = (
        "Encrypted, scanned and missing files are read again. Any coding of them is flagged for another look."
    )
    dialog = Dialog(parent, "Retry exceptions", text)
    return dialog.add(field("Passwords to try", passwords, "They are not kept."), ocr).ask("Retry", retry)


def ask_for_two_folders(parent: QWidget, context: Context, load: Load) -> Dialog:
    issue = typed_choice("Issue", list(context.issues))
    issue.setCurrentText(context.issue or "")
    responsive, not_responsive = FolderField("Responsive"), FolderField("Not responsive")

    def code() -> None:
        if not issue.currentText().strip():
            raise ReviewAssistError("An issue needs a name; type one.")
        load("Coding by folder", "code_by_folder", issue.currentText(), responsive.path, not_responsive.path)

    text = "For documents that were sorted before they came here. Add both folders to the matter first."
    fields = field("Issue", issue), field("Responsive", responsive), field("Not responsive", not_responsive)
    return Dialog(parent, "Code from two folders", text).add(*fields).ask("Code them", code)


def _ocr_box() -> QCheckBox:
    from review_assist.readers.ocr import is_available

    has_ocr = is_available()
    box = QCheckBox("Read scans with OCR" + ("" if has_ocr else " (install Tesseract first)"))
    box.setChecked(has_ocr)
    box.setEnabled(has_ocr)
    return box
