"""A card for each thing that can be written."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox

from review_assist import Matter
from review_assist.matter.exporting import Exported
from review_assist.matter.reports import privilege_log_path
from review_assist.plurals import counted
from review_assist.progress import Progress
from review_assist_ui.context import Context
from review_assist_ui.pages.reports.output import OutputCard, Scope, ScopeChoice
from review_assist_ui.widgets import Choice, choose_save_path, field

_PAPER = {".pdf": "PDF (.pdf)", ".docx": "Word (.docx)", ".html": "Web page (.html)"}
_SHEETS = {".xlsx": "Excel (.xlsx)", ".csv": "CSV (.csv)", ".dat": "Concordance DAT (.dat)"}


def write_results(
    matter: Matter, path: Path, issue: str, scope: Scope, is_overlay: bool, progress: Progress, **options: Any
) -> Exported:
    options |= {"ids": scope.resolve(matter), "everything": scope.everything, "progress": progress}
    if is_overlay:
        return matter.reports.results(path, issue, overlay=True, **options)
    return matter.export(path, issue, detailed=True, **options)


def write_volume(
    matter: Matter, folder: Path, issue: str, scope: Scope, include_privileged: bool, progress: Progress
) -> str:
    delivery = matter.reports.volume(
        folder, issue, ids=scope.resolve(matter), include_privileged=include_privileged, progress=progress
    )
    return f"{delivery} The draft privilege log is beside the volume, in {privilege_log_path(folder).name}."


class _ScopedCard(OutputCard):
    def offer_documents(self, own: Mapping[Scope, str]) -> None:
        self.documents, self._saved_reader = ScopeChoice(self.context, own), self.context.reader(self)
        self.documents.chosen.connect(super().refresh)

    def refresh(self) -> None:
        self._saved_reader.run(lambda: list(self.matter.search.saved()), self._offer)

    def _offer(self, saved_searches: list[str]) -> None:
        self.documents.offer(saved_searches)
        super().refresh()


class _ResultsCard(_ScopedCard):
    is_overlay = False

    def offer_results(self, own: Mapping[Scope, str]) -> None:
        self.offer_documents(own)
        self.format, self._format_reader = Choice("Format"), self.context.reader(self)
        self._format_reader.run(self._formats, self.format.set_options)
        self.arrange((field("Documents", self.documents), 1), (field("Format", self.format), 0))

    def _formats(self) -> dict[str, str]:
        formats = (each for each in self.matter.reports.formats() if each.is_overlay == self.is_overlay)
        return {each.extension: f"{each.label} ({each.extension})" for each in formats}

    def outlook(self) -> Callable[[], str]:
        matter, issue = self.matter, self.issue
        scope, includes = self.documents.scope, self.includes_privileged

        def sentence() -> str:
            total, withheld = matter.reports.preview(
                issue, ids=scope.resolve(matter), everything=scope.everything, overlay=self.is_overlay
            )
            documents = f"{counted(total, 'document')}, duplicates included."
            if not withheld:
                return f"{documents} None is withheld for privilege."
            if includes:
                return f"{documents} The text of {withheld:,} that may be privileged will be quoted."
            return f"{documents} The text of {withheld:,} is withheld for privilege."

        return sentence

    def ask_where(self) -> None:
        self.ask_for_file(
            f"{self.issue} {'overlay' if self.is_overlay else 'rationales'}", self.format, self._write
        )

    def _write(self, path: Path, overwrite: bool) -> None:
        arguments = self.issue, self.documents.scope, self.is_overlay
        self.write(
            write_results, path, *arguments, include_privileged=self.includes_privileged, overwrite=overwrite
        )


class RationaleCard(_ResultsCard):
    button_role = "primary"

    def __init__(self, context: Context, switch: QCheckBox) -> None:
        about = (
            "Each document’s score, coding and quotations in context, under a summary of the model. Marked "
            "as work product."
        )
        super().__init__(context, switch, "Rationale report", about)
        self.offer_results({Scope(): "Predicted responsive", Scope(everything=True): "Every scored document"})


class OverlayCard(_ResultsCard):
    is_overlay = True

    def __init__(self, context: Context, switch: QCheckBox) -> None:
        about = (
            "Scores and rationales to load into your review platform, with a sheet that defines the "
            "fields. It holds no coding."
        )
        super().__init__(context, switch, "Overlay", about)
        self.offer_results({Scope(): "Every document"})


class VolumeCard(_ScopedCard):
    def __init__(self, context: Context, switch: QCheckBox) -> None:
        about = (
            "Whole families as a DAT with text, natives and coding, and a draft log of those withheld. "
            "Nothing is stamped or redacted."
        )
        super().__init__(context, switch, "Volume and privilege log", about)
        self.offer_documents({Scope(): "Coded responsive"})
        self.arrange((field("Documents", self.documents), 1))

    def outlook(self) -> Callable[[], str]:
        matter, issue = self.matter, self.issue
        scope, includes = self.documents.scope, self.includes_privileged
        return lambda: str(
            matter.reports.plan_volume(issue, ids=scope.resolve(matter), include_privileged=includes)
        )

    def ask_where(self) -> None:
        def write(folder: Path) -> None:
            self.write(write_volume, folder, self.issue, self.documents.scope, self.includes_privileged)

        choose_save_path(self, "Name the volume’s new folder", "VOL001", "", write)


class ProcessCard(OutputCard):
    def __init__(self, context: Context, switch: QCheckBox) -> None:
        about = (
            "For the court: sources, exceptions, de-duplication, method, training and every validation. No "
            "quotations, terms or notes."
        )
        super().__init__(context, switch, "Process report", about)
        self.format = Choice("Format", _PAPER)
        self.arrange((field("Format", self.format), 1))

    def outlook(self) -> Callable[[], str]:
        matter, issue = self.matter, self.issue

        def sentence() -> str:
            if attempts := matter.validation.attempts(issue):
                return f"{counted(len(attempts), 'validation')}. The latest: {attempts[-1].status.lower()}."
            return "It will say that no validation has been attempted."

        return sentence

    def ask_where(self) -> None:
        def write(path: Path, overwrite: bool) -> None:
            self.write("reports.process", path, self.issue, overwrite=overwrite)

        self.ask_for_file(f"{self.issue} process report", self.format, write)


class LogCard(OutputCard):
    def __init__(self, context: Context, switch: QCheckBox) -> None:
        about = (
            "The coding of every issue as it stands, which can be imported again; or every change, with "
            "who made it and when."
        )
        super().__init__(context, switch, "Coding and audit trail", about)
        self.content = Choice("Content", {"reports.coding": "Coding", "reports.audit_trail": "Audit trail"})
        self.format = Choice("Format", _SHEETS)
        self.arrange((field("Content", self.content), 1), (field("Format", self.format), 0))

    def outlook(self) -> Callable[[], str]:
        matter, issue = self.matter, self.issue
        return lambda: f"{counted(sum(matter.coding.tally(issue).values()), 'document')} coded for {issue}."

    def ask_where(self) -> None:
        def write(path: Path, overwrite: bool) -> None:
            self.write(
                self.content.value, path, include_privileged=self.includes_privileged, overwrite=overwrite
            )

        self.ask_for_file(self.content.currentText().lower(), self.format, write)
