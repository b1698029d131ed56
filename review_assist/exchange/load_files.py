"""Load files (DAT, CSV and OPT): checked whole, then streamed as records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path

from review_assist.errors import ReviewAssistError
from review_assist.exchange import opticon
from review_assist.exchange.coding_values import parse_coding, parse_privilege
from review_assist.exchange.columns import (
    SAMPLE_VALUES,
    Role,
    assign_roles,
    check_corrections,
    is_identifier,
    plain,
    preference,
)
from review_assist.exchange.day_order import DayOrder
from review_assist.exchange.families import FAMILY_ROLES, Families
from review_assist.exchange.paths import NotInVolumeError, Volume
from review_assist.exchange.tables import Row, Table
from review_assist.plurals import counted
from review_assist.text.dates import parse_date, parse_zone

__all__ = ["LoadFile", "LoadRecord", "Role"]

MAIL_ROLES = (Role.FROM, Role.TO, Role.CC, Role.BCC, Role.SUBJECT, Role.MESSAGE_ID)
_ASSUMED: dict[str, str] = {
    Role.PRIVILEGED: " That counts as privileged.",
    Role.TIME_ZONE: " That counts as UTC.",
}


@dataclass(slots=True)
class LoadRecord:
    row: int
    control_number: str
    parent: str | None = None  # may come later in the file, or be in another volume
    custodian: str = ""
    name: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    date: datetime | None = None
    text: str | None = None
    text_file: Path | None = None
    native_file: Path | None = None
    images: list[Path] = field(default_factory=list)
    problem: str = ""  # why a listed file is missing or refused
    coding: dict[str, str] = field(default_factory=dict)
    privileged: bool | None = None


@dataclass(frozen=True)
class _Survey:
    """What can only be known from the whole file."""

    count: int
    parents: dict[str, str]
    day_first: bool
    renumbered: dict[int, str]  # by row


class LoadFile:
    """A load file. `mapping` corrects the roles that its columns are given automatically.

    `columns`, `mapping` and `preview` work on a file that `count` and `records` would refuse, so that
    the user can put the mapping right. A repeated control number has its row added, as in ABC001_row7,
    so that no document is lost.
    """

    def __init__(
        self,
        path: Path,
        mapping: Mapping[str, str] | None = None,
        *,
        root: Path | None = None,
        day_first: bool | None = None,
    ) -> None:
        self.path = path
        self._root, self._day_first = root, day_first
        self._is_opticon = opticon.is_opticon(path)
        keys = {plain(name) for name, role in (mapping or {}).items() if plain(role) == "controlnumber"}
        self._table = (
            opticon.open_opticon(path)
            if self._is_opticon
            else Table(path, lambda name: is_identifier(name) or plain(name) in keys)
        )
        self.columns = self._table.columns
        self._corrections = check_corrections(self.columns, mapping or {}, path.name)
        self._unread: dict[str, tuple[int, int, str]] = {}  # column to count, first row and its value

    @cached_property
    def mapping(self) -> dict[str, str]:
        has_names = self._table.has_header or self._is_opticon
        return dict(assign_roles(self._sample_values(), self._corrections, has_header=has_names))

    @property
    def warnings(self) -> list[str]:
        """After `records`: what was renumbered, not read, or not understood."""
        sheets = [f'The sheet "{name}" was not read.' for name in self._table.other_sheets]
        repeats = [
            f"Row {row} repeats an earlier control number, and is kept as {number}."
            for row, number in self._survey.renumbered.items()
        ]
        unread = [
            f'{column} was not understood in {counted(count, "row")}, first "{value}" in row {row}.'
            + _ASSUMED.get(self.mapping[column], "")
            for column, (count, row, value) in self._unread.items()
        ]
        return sheets + repeats + unread

    def preview(self, rows: int) -> list[list[str]]:
        return [cells for _, cells in islice(self._rows(), rows)]

    def count(self) -> int:
        """The number of records. Raises whatever `records` would."""
        return self._survey.count

    def records(self) -> Iterator[LoadRecord]:
        """Check the whole file, then stream its records in the file's order."""
        survey, volume = self._survey, Volume(self.path, self._root)
        self._unread.clear()
        if self._is_opticon:
            documents = opticon.imaged_documents(self._table)
            return (self._record((d.row, d.cells), d.pages, survey, volume) for d in documents)
        pages = opticon.pages_beside(self.path)
        keys = [*self._at[Role.CONTROL_NUMBER], *self._other_identifiers]

        def pages_of(cells: list[str]) -> list[str]:
            return next(filter(None, (pages.get(cells[i].strip().casefold()) for i in keys)), [])

        return (self._record(row, pages_of(row[1]) if pages else [], survey, volume) for row in self._rows())

    def _rows(self) -> Iterator[Row]:
        if self._is_opticon:
            return ((d.row, d.cells) for d in opticon.imaged_documents(self._table))
        return self._table.rows()

    def _sample_values(self) -> dict[str, set[str]]:
        """Distinct values of each column. Coding may be sparse, so this can take the whole file."""
        samples: list[set[str]] = [set() for _ in self.columns]
        wanting = list(enumerate(samples))
        try:
            for count, (_, cells) in enumerate(self._rows(), 1):
                for position, values in wanting:
                    if value := cells[position].strip():
                        values.add(value[:600])
                if count % SAMPLE_VALUES == 0:
                    enough = SAMPLE_VALUES if count < 50 * SAMPLE_VALUES else 1
                    if not (wanting := [item for item in wanting if len(item[1]) < enough]):
                        break
        except ReviewAssistError:
            pass  # the survey reports it
        return dict(zip(self.columns, samples, strict=True))

    @cached_property
    def _at(self) -> dict[Role, list[int]]:
        """The positions of each role's columns, the preferred one first."""
        positions: dict[Role, list[int]] = {role: [] for role in Role}
        ranked = sorted(
            enumerate(self.columns), key=lambda c: (c[1] not in self._corrections, preference(c[1]))
        )
        for position, column in ranked:
            positions[Role(self.mapping[column])].append(position)
        return positions

    @cached_property
    def _other_identifiers(self) -> list[int]:
        return [i for i in self._at[Role.FIELD] if is_identifier(self.columns[i])]

    @cached_property
    def _kept_columns(self) -> list[tuple[int, str]]:
        return [(i, c) for i, c in enumerate(self.columns) if self.mapping[c] not in (Role.TEXT, Role.IGNORE)]

    @cached_property
    def _mail_columns(self) -> list[tuple[int, str]]:
        """The preferred column of a role comes last, so that its value stands."""
        return [(i, role.value) for role in MAIL_ROLES for i in reversed(self._at[role])]

    @cached_property
    def _date_columns(self) -> list[tuple[int, list[int]]]:
        """Each date column, with the time column that is named like it or that the user chose."""
        times = {plain(self.columns[i]).replace("time", "date"): i for i in self._at[Role.TIME]}
        pairs = [(i, times.pop(plain(self.columns[i]), None)) for i in self._at[Role.DATE]]
        spare = [i for i in times.values() if len(pairs) == 1 or self.columns[i] in self._corrections]
        return [
            (day, [clock] if clock is not None else spare if n == 0 else [])
            for n, (day, clock) in enumerate(pairs)
        ]

    @cached_property
    def _survey(self) -> _Survey:
        name, at = self.path.name, self._at
        if not at[Role.CONTROL_NUMBER]:
            shown = ", ".join(repr(column[:40]) for column in self.columns[:8])
            raise ReviewAssistError(
                f"No column of {name} is known as an identifier (its header has {shown}): "
                'name one with --map "COLUMN=control_number".'
            )
        key, dates = at[Role.CONTROL_NUMBER][0], at[Role.DATE] if self._day_first is None else []
        remedy = 'correct it, or choose another column with --map "COLUMN=control_number"'
        links = [(role, i) for role in FAMILY_ROLES for i in at[role]]
        aliases = self._other_identifiers if links else []
        documents: dict[str, tuple[str, int]] = {}
        renumbered: dict[int, str] = {}
        families, order = Families(), DayOrder()
        for row, cells in self._rows():
            if not (number := cells[key].strip()):
                raise ReviewAssistError(f"Row {row} of {name} has no {self.columns[key]}: {remedy}.")
            while number.casefold() in documents:
                number = renumbered[row] = f"{number}_row{row}"
            documents[number.casefold()] = number, row
            for role, position in links:
                if value := cells[position].strip():
                    families.add(number, role, value)
            for position in aliases:
                if value := cells[position].strip():
                    families.add_alias(number, value)
            is_used = True
            for position in dates:
                if value := cells[position].strip():
                    order.observe(row, value, is_used=is_used)
                    is_used = is_used and value.startswith("00/")
        day_first = order.is_day_first(name) if self._day_first is None else self._day_first
        return _Survey(len(documents), families.parents(documents, name), day_first, renumbered)

    def _record(self, source: Row, pages: list[str], survey: _Survey, volume: Volume) -> LoadRecord:
        (row, raw), at = source, self._at
        cells = [cell.strip() for cell in raw]
        number = survey.renumbered.get(row) or cells[at[Role.CONTROL_NUMBER][0]]
        fields = {name: cells[i] for i, name in self._kept_columns if cells[i]}
        fields |= {name: cells[i] for i, name in self._mail_columns if cells[i]}
        record = LoadRecord(row, number, survey.parents.get(number), fields=fields)
        record.custodian = " ".join(_first(cells, at[Role.CUSTODIAN]).partition(";")[0].split())
        record.name = _first(cells, at[Role.NAME]) or fields.get("subject") or number
        record.text = _first(raw, at[Role.TEXT]) or None
        self._read_date(record, cells, survey.day_first)
        self._read_coding(record, cells)
        problems: list[str] = []
        record.text_file = _find(volume, "text file", [cells[i] for i in at[Role.TEXT_PATH]], problems)
        record.native_file = _find(volume, "native file", [cells[i] for i in at[Role.NATIVE_PATH]], problems)
        if pages:
            lost: list[str] = []
            record.images = [path for page in pages if (path := _find(volume, "image", [page], lost))]
            problems += lost[:1]
            if len(lost) > 1:
                problems.append(f"In all, {len(lost)} of {len(pages)} images cannot be read.")
        record.problem = " ".join(problems)
        return record

    def _read_date(self, record: LoadRecord, cells: list[str], day_first: bool) -> None:
        for position, clocks in self._date_columns:
            if not cells[position].strip("0/-.: "):  # 00/00/0000 is a common "no date"
                continue
            zones = [i for i in self._at[Role.TIME_ZONE] if cells[i]]
            zone = _first(cells, zones)
            record.date = parse_date(cells[position], _first(cells, clocks), zone, day_first=day_first)
            if record.date:
                record.fields["date"] = record.date.isoformat()
            else:
                self._note_unread(record.row, cells, position)
            if zone and not parse_zone(zone):
                self._note_unread(record.row, cells, zones[0])
            return

    def _read_coding(self, record: LoadRecord, cells: list[str]) -> None:
        for position in self._at[Role.CODING]:
            if value := parse_coding(cells[position]):
                record.coding[self.columns[position]] = value
            elif cells[position]:
                self._note_unread(record.row, cells, position)
        for position in self._at[Role.PRIVILEGED]:
            if (flag := parse_privilege(cells[position])) is not None:
                record.privileged = flag or bool(record.privileged)
            elif plain(cells[position]) not in ("", "na"):
                record.privileged = True  # better withheld in error than delivered in error
                self._note_unread(record.row, cells, position)

    def _note_unread(self, row: int, cells: list[str], position: int) -> None:
        count, first_row, value = self._unread.get(self.columns[position], (0, row, cells[position][:60]))
        self._unread[self.columns[position]] = count + 1, first_row, value


def _first(cells: list[str], positions: list[int]) -> str:
    for position in positions:
        if cells[position]:
            return cells[position]
    return ""


def _find(volume: Volume, kind: str, listed: list[str], problems: list[str]) -> Path | None:
    """The first of the listed files that is there. Failing that, the reason joins `problems`."""
    reason = ""
    for path in filter(None, listed):
        try:
            return volume.find(path)
        except NotInVolumeError as error:
            reason = reason or f"The {kind} {error}."
    if reason:
        problems.append(reason)
    return None
