"""A table as people and review platforms save it: delimited text of any dialect, or a spreadsheet."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time
from io import StringIO
from itertools import chain, islice
from pathlib import Path

from review_assist.errors import ReviewAssistError
from review_assist.text.decoding import encoding_of

Row = tuple[int, list[str]]  # the number that a spreadsheet would show beside it, and its cells

SEPARATORS = "\x14\t|;,¶"
QUOTES = '"þ^'
SAMPLE_SIZE = 1 << 17
HEADER_REACH = 40  # non-empty rows in which the header is looked for
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
CONCORDANCE_ENCODINGS = {b"\xc3\xbe\x14": "utf-8", b"\x14\xc3\xbe": "utf-8", b"\xfe\x14": "cp1252"}
SEPARATOR_LINE = re.compile(r'"?sep=([^"þ^\r\n])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
CODE_FENCE = re.compile(r"\s*```\w*\s*")  # around a table that was pasted from Markdown
TOTAL = re.compile(r"(?:grand )?totals?[:\t][\d\s,.$€£%-]*", re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # a field may hold a whole document


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str
    is_spaced: bool = False  # a space follows each separator

    def parse(self, source: Iterable[str], width: int | None = None) -> Iterator[Row]:
        """Yield the rows that are not empty, or raise `UnclosedQuoteError`.

        Many tools write quotes inside a field without doubling them. Such a line is split at every
        separator instead, provided that this gives `width` cells.
        """
        consumed: list[str] = []
        lines = iter(source)
        replay: Iterator[str] = iter(())
        is_concordance = self.quote == "þ" or self.separator == "\x14"

        def feed() -> Iterator[str]:
            for line in chain(replay, lines):
                consumed.append(line.replace("\0", "\ufffd"))  # which a shared matter cannot hold
                yield consumed[-1]

        number = 0
        while True:
            reader = csv.reader(
                feed(),
                delimiter=self.separator,
                quotechar=self.quote,
                skipinitialspace=self.is_spaced,
                strict=True,
            )
            try:
                for cells in reader:
                    number += 1
                    content = "".join(cells)
                    consumed.clear()
                    if is_concordance and "®" in content:
                        cells = [cell.replace("®", "\n") for cell in cells]
                    if content.strip("\x1a \t\r\n\xa0") and not CODE_FENCE.fullmatch(content):
                        yield number, cells
                return
            except csv.Error:
                number += 1
                cells = [self._unquote(cell) for cell in consumed[0].rstrip("\r\n").split(self.separator)]
                is_cut_short = cells[-1].startswith(self.quote) and self.quote not in cells[-1][1:]
                if width is not None and (len(cells) != width or is_cut_short):
                    raise UnclosedQuoteError(number) from None
                replay = iter([*consumed[1:], *replay])
                consumed.clear()
                yield number, [cell.replace("®", "\n") for cell in cells] if is_concordance else cells

    def _unquote(self, cell: str) -> str:
        bare = cell.strip(" ")
        if len(bare) > 1 and bare[0] == bare[-1] == self.quote:
            return bare[1:-1].replace(self.quote * 2, self.quote)
        return cell


class UnclosedQuoteError(Exception):
    """The argument is the row's number."""


@dataclass(frozen=True)
class Layout:
    """Where a table starts among the first rows of a file, and how well that reading fits."""

    first: Row
    has_header: bool
    fit: tuple[bool, bool, float, int]


class Table:
    """The columns and rows of a file. `is_key` says whether a name is that of an identifier column.

    Text is read afresh for every pass over the rows, so its size does not matter. Given `columns`,
    the file has no header.
    """

    def __init__(self, path: Path, is_key: Callable[[str], bool], columns: list[str] | None = None) -> None:
        self.path = path
        self.other_sheets: list[str] = []  # sheets that have an identifier column too, and are not read
        self._sheet: list[Row] | None = None
        try:
            with path.open("rb") as file:
                head = file.read(4)
        except OSError as error:
            cause = "it is a folder" if path.is_dir() else (error.strerror or "no access").lower()
            raise ReviewAssistError(f"Cannot read {path} ({cause}): check the path.") from error
        is_workbook = head.startswith(WORKBOOK_SIGNATURES)
        layout = self._open_workbook(is_key) if is_workbook else self._open_text(is_key)
        number, cells = layout.first
        self.has_header = layout.has_header and columns is None
        self._start = 0 if columns else number + self.has_header
        self._width = len(cells)
        self._header = cells if self.has_header else None
        self.columns = columns or _name_columns(cells if self.has_header else [""] * len(cells))
        self._required = max((i for i, c in enumerate(cells, 1) if c.strip()), default=0)

    def rows(self, *, pad: bool = False) -> Iterator[Row]:
        """Yield the rows below the header, each with a cell per column. `pad` allows short ones."""
        width = len(self.columns)
        for row in _without_total(self._all_rows()):
            number, cells = row
            if number < self._start or cells == self._header:  # files get pasted together
                continue
            if len(cells) != width:
                if "".join(cells[width:]).strip() or (len(cells) < self._required and not pad):
                    raise ReviewAssistError(
                        f"Row {number} of {self.path.name} has {len(cells)} fields where {width} are "
                        "expected: look there for a stray separator or line break, or export the file again."
                    )
                row = number, (cells + [""] * width)[:width]
            yield row

    def _all_rows(self) -> Iterator[Row]:
        if self._sheet is not None:
            yield from self._sheet
            return
        with self.path.open(encoding=self._encoding, errors="replace", newline="") as file:
            file.read(self._preamble)
            try:
                yield from self._dialect.parse(file, self._width)
            except UnclosedQuoteError as error:
                raise ReviewAssistError(
                    f"Row {error} of {self.path.name} has a quote ({self._dialect.quote}) that is not "
                    "closed or not doubled: correct it, or export the file again."
                ) from None

    def _open_text(self, is_key: Callable[[str], bool]) -> Layout:
        self._encoding = _encoding_of(self.path)
        with self.path.open(encoding=self._encoding, errors="replace", newline="") as file:
            whole = file.read(SAMPLE_SIZE) + file.readline(SAMPLE_SIZE)
        sample = whole.lstrip("\ufeff")
        if declared := SEPARATOR_LINE.match(sample):
            sample = sample[declared.end() :]
        self._preamble = len(whole) - len(sample)
        readings = []
        for separator in declared[1] if declared else [s for s in SEPARATORS if s in sample] or ",":
            dialect = Dialect(separator, _quote_of(sample, separator))
            layout = _try_dialect(dialect, sample, is_key)
            if layout and {cell[:1] for cell in layout.first[1][1:]} == {" "}:
                dialect = replace(dialect, is_spaced=True)
                layout = _try_dialect(dialect, sample, is_key)
            if layout:
                readings.append((layout, dialect))
        if not readings:
            raise ReviewAssistError(f"{self.path.name} is empty: check that it is the right file.")
        layout, self._dialect = max(readings, key=lambda reading: reading[0].fit)
        return layout

    def _open_workbook(self, is_key: Callable[[str], bool]) -> Layout:
        sheets = _read_sheets(self.path)
        layouts = {name: _find_layout(rows[:HEADER_REACH], is_key) for name, rows in sheets.items() if rows}
        if not layouts:
            raise ReviewAssistError(f"{self.path.name} is empty: check that it is the right file.")
        keyed = [name for name, layout in layouts.items() if any(map(is_key, layout.first[1]))]
        chosen, *self.other_sheets = keyed or [next(iter(layouts))]
        self._sheet = sheets[chosen]
        return layouts[chosen]


def _without_total(rows: Iterator[Row]) -> Iterator[Row]:
    """Leave out a last row that adds up the columns. Without a figure, "Total" may be a company."""
    if last := next(rows, None):
        for row in rows:
            yield last
            last = row
        content = "\t".join(cell.strip() for cell in last[1]).strip()
        if not (TOTAL.fullmatch(content) and re.search(r"\d", content)):
            yield last


def _encoding_of(path: Path) -> str:
    """Judged by the start and the first stretch beyond ASCII, since the file may not fit in memory."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(SAMPLE_SIZE // 2) + file.readline().removesuffix(b"\n"), b"")
        sample = next(blocks, b"")
        if sample.isascii() and b"\0" not in sample:
            sample += next((block for block in blocks if not block.isascii()), b"")
    declared = next((name for mark, name in CONCORDANCE_ENCODINGS.items() if mark in sample), None)
    return encoding_of(sample, declared)


def _quote_of(sample: str, separator: str) -> str:
    """The quote that most often stands at the edges of a field."""
    edged = "\n" + sample.replace("\r", "\n").replace(separator + " ", "\n").replace(separator, "\n") + "\n"
    usual = "þ" if separator == "\x14" else '"'

    def evidence(quote: str) -> float:
        opened, closed = edged.count(f"\n{quote}"), edged.count(f"{quote}\n")
        if quote == usual:
            return min(opened, closed) + 1.5  # one odd cell is no reason to think otherwise
        return min(opened, closed) - edged.count(f"\n{quote}\n")

    return max(QUOTES, key=evidence)


def _try_dialect(dialect: Dialect, sample: str, is_key: Callable[[str], bool]) -> Layout | None:
    rows = list(islice(dialect.parse(StringIO(sample, newline="")), HEADER_REACH))
    return _find_layout(rows, is_key) if rows else None


def _find_layout(rows: list[Row], is_key: Callable[[str], bool]) -> Layout:
    """Pass over any title, to the fullest row that names an identifier or else the first of the body."""

    def filled(row: Row) -> int:
        return sum(bool(cell.strip()) for cell in row[1])

    # A numbered row is data, even if its custodian is called Bates.
    named = [row for row in rows if not re.fullmatch(r"\S*\d\d\s*", row[1][0])]
    keyed = [row for row in named if any(len(cell) < 80 and is_key(cell) for cell in row[1])]
    if keyed:
        first = max(keyed, key=filled)
    else:
        width = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
        body = [row for row in rows if len(row[1]) == width]
        first = next((row for row in body if filled(row) > 1), body[0])
    below = [cells for number, cells in rows if number > first[0]]
    regularity = sum(len(cells) == len(first[1]) for cells in below) / len(below) if below else 1
    has_header = bool(keyed) or not _is_data(first[1][0], below[0][0] if below else first[1][0])
    return Layout(first, has_header, (bool(keyed), len(first[1]) > 1, regularity, len(first[1])))


def _is_data(cell: str, cell_below: str) -> bool:
    """Whether a first cell is numbered, as the one below it is, and so is no column's name."""
    return all(re.search(r"\d\d|^\S*\d\s*$", value) for value in (cell, cell_below))


def _name_columns(header: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for position, cell in enumerate(header, 1):
        name = unicodedata.normalize("NFC", " ".join(cell.split())) or f"Column {position}"
        while name.casefold() in names:
            name = f"{name} ({position})"
        names[name.casefold()] = name
    return list(names.values())


def _read_sheets(path: Path) -> dict[str, list[Row]]:
    """The visible sheets' rows that are not empty."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
            names = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = {}
            for name in names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                top = sheet.start[0] if sheet.start else 0
                rows = enumerate(([_cell_text(c) for c in row] for row in sheet.to_python()), top + 1)
                sheets[name] = [row for row in rows if "".join(row[1]).strip()]
    except CalamineError as error:
        raise ReviewAssistError(
            f"{path.name} is not a workbook that can be opened: save it again as .xlsx or CSV, "
            "without a password."
        ) from error
    return sheets


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell)
