"""Loading another tool's volume through its load file."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from review_assist.errors import ReviewAssistError
from review_assist.matter.coding_import import apply_rows
from review_assist.matter.documents import control_key
from review_assist.matter.loading.ingest import existing_paths, hash_file
from review_assist.matter.loading.records import Extent, Item, storable
from review_assist.matter.loading.report import NOTHING, OUR_PARTY, LoadReport
from review_assist.matter.loading.session import Session, load_session
from review_assist.matter.loading.writer import Origin, digest
from review_assist.progress import Progress, silent
from review_assist.readers.contract import ReadOptions
from review_assist.status import Status
from review_assist_storage import Connection, documents, loading

if TYPE_CHECKING:
    from review_assist.exchange.load_files import LoadFile, LoadRecord
    from review_assist.matter.matter import Matter

_HASH_COLUMN = re.compile(r"(md5|sha[ _-]?(1|256))[ _-]?(hash|sum|value)?|hash[ _-]?(value)?", re.IGNORECASE)
_HASH = re.compile(r"[0-9a-f]{32,64}", re.IGNORECASE)


@dataclass
class _Outline:
    """What a first pass over the load file finds, by control key."""

    rows: dict[str, int] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)
    heads: set[str] = field(default_factory=set)
    """Those that other rows name as their parent."""
    hashes: dict[str, str] = field(default_factory=dict)
    coded: list["LoadRecord"] = field(default_factory=list)

    def add(self, record: "LoadRecord") -> None:
        key = control_key(record.control_number)
        self.rows[key] = record.row
        if record.parent:
            self.parents[key] = control_key(record.parent)
            self.heads.add(self.parents[key])
        for name, value in record.fields.items():
            if _HASH.fullmatch(value) and _HASH_COLUMN.fullmatch(name):
                self.hashes.setdefault(key, value.lower())
        if record.coding or record.privileged is not None:
            self.coded.append(replace(record, fields={}, text=None))


def open_load_file(
    path: str | PathLike[str],
    mapping: Mapping[str, str] | None = None,
    *,
    root: str | PathLike[str] | None = None,
    day_first: bool | None = None,
) -> "LoadFile":
    """A DAT, CSV or OPT file, whose `columns`, `mapping` and `preview` can be checked before import."""
    from review_assist.exchange.load_files import LoadFile

    (found,) = existing_paths(path)
    volume = existing_paths(root)[0] if root else None
    return LoadFile(found, mapping, root=volume, day_first=day_first)


def import_load_file(
    matter: "Matter",
    load_file: "str | PathLike[str] | LoadFile",
    *,
    custodian: str = "",
    party: str = OUR_PARTY,
    ocr: bool = True,
    progress: Progress = silent,
) -> LoadReport:
    """Add a load file's documents under their own control numbers, with its families and coding.

    Supplied text is stored unchanged; where there is none, the native or the page images are read.
    """
    table = open_load_file(load_file) if isinstance(load_file, str | PathLike) else load_file
    progress("Checking the load file", 0, 0)
    outline = _Outline()
    for record in table.records():
        outline.add(record)
    if not outline.rows:
        raise ReviewAssistError(f"{table.path.name} lists no documents; check that it is the right file.")
    store, source, sha256 = matter.store, storable(str(table.path)), hash_file(table.path)
    with load_session(matter, ReadOptions(ocr), progress) as session:
        party = session.party_named(party)
        with store.reading() as connection:
            earlier = next(
                (f for f in loading.source_files_of(connection, party) if f.sha256 == sha256), None
            )
            stored = documents.by_control_key(connection, outline.rows)
        for key, row in stored.items():
            if earlier is None or row.source_file_id != earlier.id:
                raise ReviewAssistError(
                    f"Row {outline.rows[key]} of {table.path.name} has the control number "
                    f"{row.control_number}, which is taken; remove such rows, or use another matter."
                )
        if earlier and earlier.is_complete and stored:
            return LoadReport(None, NOTHING, len(stored), _read_missing(matter, session, table, outline))
        load_id = session.start("import", [table.path], party, custodian)
        file_id = earlier.id if earlier else session.writer.add_source_file(load_id, source, sha256)
        session.writer.reserve(set(outline.rows))

        def work() -> Iterator[tuple[Item, Origin]]:
            for record in table.records():
                if (key := control_key(record.control_number)) not in stored:
                    owner = record.custodian or storable(custodian).strip()
                    origin = Origin(source, load_id, party, owner, file_id, record.control_number)
                    yield _item(record, wants_children=key not in outline.heads), origin

        session.read(work(), len(outline.rows) - len(stored))
        warnings = list(table.warnings)
        if outline.coded:
            issues = dict.fromkeys(name for record in outline.coded for name in record.coding)
            apply_rows(matter, outline.coded, issues, table.path.name)
        with store.writing() as connection:
            warnings += _link_families(connection, outline, file_id, party)
            loading.complete_source_files(connection, [file_id])
    return LoadReport(load_id, matter.documents.reconcile(load_id), len(stored), warnings + session.warnings)


def _read_missing(matter: "Matter", session: Session, table: "LoadFile", outline: _Outline) -> list[str]:
    """Read the rows whose files were missing or out of reach when this load file was imported."""
    with matter.store.reading() as connection:
        rows = documents.records(connection, documents.ids_where(connection, status=[Status.MISSING]))
    missing = {row.control_key: row for row in rows if row.control_key in outline.rows}

    def work() -> Iterator[tuple[Item, Origin]]:
        for record in table.records():
            if row := missing.get(key := control_key(record.control_number)):
                origin = Origin(row.source, row.load_id, row.party, row.custodian, row.source_file_id)
                origin.control_number, origin.existing = row.control_number, row
                yield _item(record, wants_children=key not in outline.heads), origin

    if not missing:
        return []
    session.read(work(), len(missing))
    return [f"Of {len(missing):,} that were missing, {session.writer.reread:,} have now been found."]


def _item(record: "LoadRecord", wants_children: bool) -> Item:
    def extent(path: Path | None) -> Extent | None:
        return Extent(str(path), path.stat().st_size) if path else None

    return Item(
        record.name,
        extent(record.native_file),
        fields=record.fields,
        failure=(Status.MISSING, record.problem) if record.problem else None,
        text=record.text or extent(record.text_file),
        images=tuple(map(str, record.images)),
        date=record.date,
        wants_children=wants_children,
    )


def _link_families(connection: Connection, outline: _Outline, file_id: int, party: str) -> list[str]:
    """Give the records their parents, and mark families whose every member's hash has been seen before."""
    records = {row.id: row for row in loading.records_from(connection, file_id)}
    named = documents.by_control_key(connection, outline.heads)
    named = {key: row for key, row in named.items() if row.party == party}
    parents = {
        row.id: parent.id
        if (parent := named.get(outline.parents.get(row.control_key, "")))
        else row.parent_id
        for row in records.values()
    }
    earlier_families = {row.id: row.family_id for row in named.values()}
    families = defaultdict(list)
    for row in records.values():
        head = row.id
        while parent_id := parents.get(head):
            head = parent_id
        families[head if head in records else earlier_families[head]].append(row)
    changes: list[dict[str, Any]] = []
    for head, members in families.items():
        hashes = [outline.hashes.get(row.control_key) or (row.size and row.sha256) for row in members]
        is_whole = head in records and records[head].control_key not in outline.parents
        key = digest(party.encode(), *map(str.encode, hashes)) if is_whole and all(hashes) else None
        if key or len(members) > 1 or head not in records:
            changes += (
                {"id": row.id, "parent_id": parents[row.id], "family_id": head}
                | {"duplicate_key": key and digest(key, b"%d" % place)}
                for place, row in enumerate(members)
            )
    loading.regroup(connection, changes)
    orphans = [key for key, parent in outline.parents.items() if parent not in named]
    if not orphans:
        return []
    return [f"{len(orphans):,} rows name a parent that is not here, first row {outline.rows[orphans[0]]}."]
