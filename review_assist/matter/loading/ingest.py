"""Loading files and folders."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from review_assist.errors import ReviewAssistError
from review_assist.matter.loading.passwords import read_options
from review_assist.matter.loading.records import Extent, Item, storable
from review_assist.matter.loading.report import NOTHING, OUR_PARTY, LoadReport
from review_assist.matter.loading.session import load_session
from review_assist.matter.loading.walk import Found, walk
from review_assist.matter.loading.writer import Origin
from review_assist.progress import Progress, silent
from review_assist_storage import Row, Store, loading

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

Sources = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def existing_paths(sources: Sources) -> list[Path]:
    paths = [Path(source) for source in ([sources] if isinstance(sources, str | os.PathLike) else sources)]
    for path in paths:
        if not path.exists():
            raise ReviewAssistError(f"{path} does not exist; check the path.")
    return [path.resolve() for path in paths]


def ingest(
    matter: "Matter",
    sources: Sources,
    *,
    custodian: str = "",
    custodian_folders: bool = False,
    party: str = OUR_PARTY,
    ocr: bool = True,
    passwords: Sequence[str] = (),
    progress: Progress = silent,
) -> LoadReport:
    """Read files, folders and containers on all cores. Run it again to finish a load that was stopped.

    With `custodian_folders`, each source is named after its custodian.
    """
    paths, store = existing_paths(sources), matter.store
    progress("Finding files", 0, 0)
    files: dict[str, Found] = {}
    owners: dict[str, str] = {}
    for path in paths:
        below = {found.path: found for found in walk(path, skip=store.folder)}
        files |= below
        owners |= dict.fromkeys(below, storable(path.name if custodian_folders else custodian.strip()))
    if not files:
        raise ReviewAssistError(f"There are no files in {', '.join(map(str, paths))}; check the path.")
    with load_session(matter, read_options(ocr, passwords), progress) as session:
        party = session.party_named(party)
        fresh, unfinished = _sort_out(store, files.values(), party)
        count = len(fresh) + len(unfinished)
        if not count:
            return LoadReport(None, NOTHING, len(files))
        load_id = session.start("ingest", paths, party, custodian)

        def work() -> Iterator[tuple[Item, Origin]]:
            for found, head in unfinished:
                origin = Origin(storable(found.path), load_id, party, head.custodian, head.source_file_id)
                origin.existing, origin.file = head, found
                yield _item(found), origin
            for found in fresh:
                yield (
                    _item(found),
                    Origin(storable(found.path), load_id, party, owners[found.path], file=found),
                )

        session.read(work(), count)
    return LoadReport(load_id, matter.documents.reconcile(load_id), len(files) - count, session.warnings)


def _item(found: Found) -> Item:
    content = None if found.failure else Extent(found.path, found.size)
    return Item(found.path.rpartition(os.sep)[2], content, failure=found.failure)


def _sort_out(
    store: Store, files: Iterable[Found], party: str
) -> tuple[list[Found], list[tuple[Found, Row]]]:
    """The files that are new or changed; and those that a stopped load began, each with its first record."""
    fresh, unfinished = [], []
    known: defaultdict[str, list[Row]] = defaultdict(list)
    with store.reading() as connection:
        for row in loading.source_files_of(connection, party):
            known[row.path].append(row)
        for found in files:
            same = next((row for row in known.get(storable(found.path), ()) if _is_same(found, row)), None)
            if same is None:
                fresh.append(found)
            elif not same.is_complete:
                unfinished.append((found, loading.records_from(connection, same.id)[0]))
    return fresh, unfinished


def _is_same(found: Found, stored: Row) -> bool:
    if found.size != stored.size:
        return False
    return bool(found.modified_ns == stored.modified_ns or hash_file(Path(found.path)) == stored.sha256)


def hash_file(path: Path) -> str:
    """Its SHA-256, or "" if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
