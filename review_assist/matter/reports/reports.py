"""`matter.reports`."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict
from itertools import tee
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from review_assist.errors import ReviewAssistError
from review_assist.exchange.output import new_file
from review_assist.exchange.writers.contract import WORK_PRODUCT, Exporter, Results
from review_assist.exchange.writers.paper import write_paper
from review_assist.exchange.writers.registry import exporter_for, exporters
from review_assist.exchange.writers.sheets import Sheet, sheet_writer
from review_assist.matter.explaining import Explanation
from review_assist.matter.exporting import (
    Exported,
    Ranked,
    cautions,
    ranked,
    with_explanations,
    withheld_among,
    withheld_notice,
)
from review_assist.matter.loading.writer import CONTROL_PREFIX
from review_assist.matter.models import ModelInfo
from review_assist.matter.reports import summary
from review_assist.matter.reports.entries import entries
from review_assist.matter.reports.logs import CodingSheets
from review_assist.matter.reports.process import process_paper
from review_assist.matter.reports.volumes import Delivery, Volume
from review_assist.plurals import counted
from review_assist.progress import Progress, silent
from review_assist_storage import reports

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

AnyPath = str | PathLike[str]


class Reports:
    """A file is written whole or not at all, and replaces another only with `overwrite`.

    Without `include_privileged`, none holds the text of a privileged or possibly privileged document, of its
    family or of their duplicates.
    """

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store

    def formats(self) -> list[Exporter]:
        return exporters()

    def results(
        self,
        path: AnyPath,
        issue: str,
        *,
        ids: Collection[int] | None = None,
        method: str | None = None,
        everything: bool = False,
        overlay: bool = False,
        include_privileged: bool = False,
        overwrite: bool = False,
        progress: Progress = silent,
    ) -> Exported:
        """What `Matter.export` does in all formats but JSON Lines. With `overlay`, a .csv is an overlay too.

        An overlay holds every document, so that no earlier score is left on the platform. It quotes those
        predicted responsive or, with `everything` or `ids`, all that have a passage that stands out.
        """
        matter, path = self._matter, Path(path)
        exporter, found = exporter_for(path, overlay=overlay), matter.issues[issue]
        if exporter.write is None:
            raise ReviewAssistError(f"{exporter.label} is written by `export`; use that.")
        info, least = matter.models.current(issue, method), 0 if everything else found.cutoff
        companions = [exporter.companion(path)] if exporter.companion else []
        with new_file(path, overwrite=overwrite, companions=companions) as partial:
            matter.models.score_new(info, progress)
            rows = self._rows(info, ids, least, exporter.is_overlay)
            if exporter.most_documents and len(rows) > exporter.most_documents:
                raise ReviewAssistError(
                    f"A {exporter.extension} report holds up to {exporter.most_documents:,} documents, not "
                    f"{len(rows):,}; choose fewer, or write a .csv file."
                )
            withheld = withheld_among(matter, (row.id for row in rows), include_privileged)
            explained = with_explanations(matter, info, rows, progress, least=least if ids is None else 0)
            if ids is not None:
                scope = "chosen by search or by hand"
            elif exporter.is_overlay or everything:
                scope = "whatever their scores"
            else:
                scope = "all that are predicted responsive"
            facts = [
                ("Documents", f"{len(rows):,}, {scope}"),
                ("Cutoff", f"A score of {found.cutoff:g} or more predicts responsive"),
                *summary.model_facts(info),
                summary.validation_fact(matter.validation.attempts(issue)),
                summary.prepared_fact(matter),
            ]
            results = Results(
                matter.name,
                found.name,
                summary.model_version(info),
                found.cutoff,
                len(rows),
                facts,
                self._notices(rows, withheld, include_privileged) + cautions(info),
                entries(matter, found.id, rows, (each for _, each in explained), withheld),
                cautions(info),
            )
            said = exporter.write(results, partial)
        warnings = said if isinstance(said, list | tuple) else ()
        notes = [*(f"See also {each.name}." for each in companions), *cautions(info), *warnings]
        return Exported(path, len(rows), len(withheld), notes)

    def preview(
        self,
        issue: str,
        *,
        ids: Collection[int] | None = None,
        everything: bool = False,
        overlay: bool = False,
    ) -> tuple[int, int]:
        """How many documents `results` would hold, and how many of them it would withhold.

        A slow method is not set to work for this, so documents that it has yet to score may be left out.
        """
        info = self._matter.models.current(issue)
        least = 0 if everything else self._matter.issues[issue].cutoff
        if not info.is_slow:
            self._matter.models.score_new(info)
        rows = self._rows(info, ids, least, overlay)
        return len(rows), len(withheld_among(self._matter, (row.id for row in rows), False))

    def described(
        self,
        issue: str,
        info: ModelInfo,
        rows: list[Ranked],
        lines: Iterable[dict[str, Any]],
        withheld: Collection[int],
    ) -> Iterator[dict[str, Any]]:
        """JSON lines, with all that the other formats say of each document."""
        lines, ahead = tee(lines)
        about = {"model": summary.model_version(info), "marking": WORK_PRODUCT}
        explanations = (Explanation(0, 0, line["rationales"]) for line in ahead)
        described = entries(self._matter, self._matter.issues[issue].id, rows, explanations, withheld)
        for line, entry in zip(lines, described, strict=True):
            rationales = [
                asdict(rationale) | {"before": quotation.before, "after": quotation.after}
                for rationale, quotation in zip(line["rationales"], entry.quotations, strict=True)
            ]
            identity = {
                name: getattr(entry, name) for name in ("title", "author", "date", "custodian", "coding")
            }
            yield line | identity | {"rationales": rationales} | about

    def process(self, path: AnyPath, issue: str, *, overwrite: bool = False) -> str:
        """How the review was done and validated, for the court: .pdf, .docx or .html. Returns what to say."""
        paper = process_paper(self._matter, self._matter.issues[issue])
        with new_file(Path(path), overwrite=overwrite) as partial:
            warnings = write_paper(paper, partial)
        return " ".join([f"The process report is written to {path}.", *warnings])

    def coding(self, path: AnyPath, *, include_privileged: bool = False, overwrite: bool = False) -> Exported:
        """Every coded document, as .xlsx, .csv or .dat. It needs no model."""
        return self._log(CodingSheets.coding, Path(path), include_privileged, overwrite)

    def audit_trail(
        self, path: AnyPath, *, include_privileged: bool = False, overwrite: bool = False
    ) -> Exported:
        """Every change of coding ever made, as .xlsx, .csv or .dat."""
        return self._log(CodingSheets.audit_trail, Path(path), include_privileged, overwrite)

    def plan_volume(
        self, issue: str, *, ids: Collection[int] | None = None, include_privileged: bool = False
    ) -> Delivery:
        return Volume(self._matter, issue, ids, include_privileged).delivery

    def volume(
        self,
        folder: AnyPath,
        issue: str,
        *,
        ids: Collection[int] | None = None,
        include_privileged: bool = False,
        progress: Progress = silent,
    ) -> Delivery:
        """Make a folder of the documents coded responsive, or of those with `ids`, with their families.

        A draft privilege log of those withheld is written beside it.
        """
        volume = Volume(self._matter, issue, ids, include_privileged)
        volume.write(Path(folder).absolute(), progress)
        return volume.delivery

    def _rows(
        self, info: ModelInfo, ids: Collection[int] | None, least: float, is_overlay: bool
    ) -> list[Ranked]:
        if is_overlay:
            known = self._known_to_platforms()
            ids = known if ids is None else known.intersection(ids)
        return ranked(self._matter, info, ids, least)

    def _known_to_platforms(self) -> set[int]:
        """Not loose archives, nor what we unpacked from a platform's natives and numbered ourselves."""
        with self._store.reading() as connection:
            children = reports.imported_children(connection, CONTROL_PREFIX)
            ours = {row.id for row in children if row.control_number not in row.fields.values()}
            return set(reports.documents_and_imports(connection)) - ours

    def _notices(self, rows: list[Ranked], withheld: set[int], include_privileged: bool) -> list[str]:
        notices = summary.matter_notices(self._matter)
        if withheld:
            notices.append(withheld_notice(len(withheld)))
        if include_privileged and (included := withheld_among(self._matter, (row.id for row in rows), False)):
            notices.append(
                f"On request, this includes the text of {counted(len(included), 'document')} that would "
                "otherwise be withheld for privilege."
            )
        return notices

    def _log(
        self, sheet: Callable[[CodingSheets], Sheet], path: Path, include_privileged: bool, overwrite: bool
    ) -> Exported:
        write = sheet_writer(path)
        sheets = CodingSheets(self._matter, () if include_privileged else self._matter.privilege.withheld())
        with new_file(path, overwrite=overwrite) as partial:
            write(sheet(sheets), partial)
        notes = [f"The notes on {counted(len(sheets.redacted), 'document')} are left out, for privilege."]
        return Exported(path, len(sheets.written), notes=notes if sheets.redacted else ())
