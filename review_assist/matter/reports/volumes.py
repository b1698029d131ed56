"""A family-complete volume, and the draft privilege log of what is held back from it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from review_assist.errors import ReviewAssistError
from review_assist.exchange.output import new_folder
from review_assist.exchange.writers.contract import WORK_PRODUCT
from review_assist.exchange.writers.sheets import Cell, Column
from review_assist.exchange.writers.volume import VolumeDocument, write_volume
from review_assist.matter.coding import Decision
from review_assist.matter.exporting import withheld_among
from review_assist.matter.reports.summary import matter_notices, prepared_fact
from review_assist.matter.team.conflicts import disputed_privilege
from review_assist.plurals import counted
from review_assist.progress import Progress
from review_assist_storage import Row, coding, reports

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

_LOG_COLUMNS = (
    Column("Entry", 8, "whole"),
    Column("Control Number", 17),
    Column("Family", 17),
    Column("Date (UTC)", 13, "date"),
    Column("Type", 8),
    Column("Custodians", 18, "wrapped"),
    Column("From", 28, "wrapped"),
    *(Column(name, 52, "wrapped") for name in ("To", "CC")),
    *(Column(name, 30, "wrapped") for name in ("BCC", "Why it is withheld")),
    Column("Privilege claimed", 20, "wrapped"),
    Column("Description", 44, "wrapped"),
)
_LOG_ADVICE = (
    "A draft for counsel, not for service. Decide each entry, then fill in the privilege claimed and a "
    "description. Subjects and file names are left out, since they may be privileged too."
)


@dataclass(frozen=True)
class Delivery:
    """chosen + relatives = delivered + withheld + duplicates."""

    chosen: int
    relatives: int
    delivered: list[int]
    withheld: list[int]
    duplicates: int
    """Further copies of the same families, whose custodians are listed with the first."""

    def __str__(self) -> str:
        total = counted(self.chosen + self.relatives, "document")
        copies = f" + {counted(self.duplicates, 'duplicate')} left out" * bool(self.duplicates)
        return (
            f"{total} ({self.chosen:,} chosen, {self.relatives:,} from their families) = "
            f"{len(self.delivered):,} delivered + {len(self.withheld):,} withheld{copies}."
        )


def privilege_log_path(folder: Path) -> Path:
    """Beside the volume and not in it, so that it is not handed over with it."""
    return folder.with_name(f"{folder.name}-privilege-log.xlsx")


class Volume:
    def __init__(
        self, matter: "Matter", issue: str, ids: Collection[int] | None, include_privileged: bool
    ) -> None:
        """Of the documents with these ids, or else of our own that are coded responsive."""
        self._matter, self._issue = matter, matter.issues[issue]
        with matter.store.reading() as connection:
            self._records = records = {row.id: row for row in reports.outlines(connection)}
            coded = coding.coded_documents(connection, self._issue.id) if ids is None else ()
        if ids is None:
            ids = {row.id for row in coded if row.value == Decision.RESPONSIVE}
            ids = ids.intersection(matter.populations.members(None))
        # A loose archive or mailbox is no document, and its native would carry out all that it holds.
        chosen = {each for each in ids if each in records and not _is_loose_container(records[each])}
        families = {records[each].family_id for each in chosen}
        firsts: dict[int, int] = {}
        for head in sorted(families):
            firsts.setdefault(records[head].duplicate_of or head, head)
        whole = [row for row in records.values() if row.family_id in families]
        heads = set(firsts.values())
        kept = sorted(
            (row for row in whole if row.family_id in heads), key=lambda row: (row.family_id, row.id)
        )
        withheld = withheld_among(matter, (row.id for row in kept), include_privileged)
        self.delivery = Delivery(
            len(chosen),
            len(whole) - len(chosen),
            [row.id for row in kept if row.id not in withheld],
            [row.id for row in kept if row.id in withheld],
            len(whole) - len(kept),
        )
        self._custodians = defaultdict(list)
        for row in records.values():
            self._custodians[row.duplicate_of or row.id].append(row.custodian)

    def write(self, folder: Path, progress: Progress) -> None:
        if not self.delivery.chosen:
            raise ReviewAssistError(
                f"There is nothing to deliver for {self._issue.name}; code some documents responsive, or "
                "choose some."
            )
        with new_folder(folder, companions=[privilege_log_path(folder)]) as partial:
            write_volume(partial, [self._issue.name], self._delivered(progress))
            self._write_log(privilege_log_path(partial))

    def _custodians_of(self, document_id: int) -> list[str]:
        row = self._records[document_id]
        return list(dict.fromkeys([row.custodian, *self._custodians[row.duplicate_of or row.id]]))

    def _delivered(self, progress: Progress) -> Iterator[VolumeDocument]:
        documents, ids = self._matter.documents, self.delivery.delivered
        codings = self._matter.coding.by_ids(ids)
        for done, document in enumerate(documents.by_ids(ids)):
            progress("Writing the volume", done, len(ids))
            decision = codings[document.id].decisions.get(self._issue.name)
            yield VolumeDocument(
                control_number=document.control_number,
                parent=(document.parent or "") if document.family_id != document.id else "",
                family=self._records[document.family_id].control_number,
                custodians=self._custodians_of(document.id),
                name=document.name,
                kind=document.kind,
                date=document.date,
                fields=document.fields,
                size=document.size,
                sha256=document.sha256 or "",
                status=document.status.label,
                text=document.text,
                native=documents.open_native(document.control_number),
                coding=[decision.label.title() if decision else ""],
            )

    def _write_log(self, path: Path) -> None:
        from review_assist.exchange.writers.excel import workbook

        matter = self._matter
        facts = [("Matter", matter.name), ("Issue", self._issue.name), ("Reconciliation", str(self.delivery))]
        facts += [
            prepared_fact(matter),
            *(("Notice", each) for each in (_LOG_ADVICE, *matter_notices(matter))),
        ]
        with workbook(path) as book:
            book.add_summary("Draft privilege log", WORK_PRODUCT, facts)
            add_row = book.add_sheet("Log", _LOG_COLUMNS, f"Draft. {WORK_PRODUCT}")
            for row in self._log_rows():
                add_row(row)

    def _log_rows(self) -> Iterator[list[Cell]]:
        matter, ids = self._matter, self.delivery.withheld
        codings, flagged = matter.coding.by_ids(ids), matter.privilege.possibly_privileged()
        disputed = set(disputed_privilege(matter))
        for entry, document in enumerate(matter.documents.by_ids(ids), 1):
            why = "Family, thread or copy of a privileged or possibly privileged document"
            if codings[document.id].privileged:
                why = "Coded privileged"
            elif document.id in disputed:
                why = "Reviewers differ on whether it is privileged, and no manager has decided"
            elif document.id in flagged:
                why = f"Possibly privileged, and not yet decided. {flagged[document.id]}"
            yield [
                entry,
                document.control_number,
                self._records[document.family_id].control_number,
                document.date,
                document.kind,
                "; ".join(filter(None, self._custodians_of(document.id))),
                document.author,
                "; ".join(filter(None, map(document.fields.get, ("to", "resent_to")))),
                *(document.fields.get(name, "") for name in ("cc", "bcc")),
                why,
            ]


def _is_loose_container(record: Row) -> bool:
    return bool(record.is_container and record.family_id == record.id)
