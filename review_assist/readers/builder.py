"""Puts a document's text together, and keeps track of its regions."""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter

from review_assist.readers import limits
from review_assist.readers.contract import Child, Reading, UnreadableError
from review_assist.readers.redline import Mark, Run, whole_words
from review_assist.status import Status
from review_assist.text.regions import Region, RegionKind

_MOST_EMPTY_CELLS = 256
_UNWANTED = re.compile("[\x00-\x08\x0b-\x1f\x7f\x85\xad\u2028\u2029\u2060\ud800-\udfff\ufeff\ufffe\uffff]")
_INVISIBLE = re.compile("[\xad\u2060\ufeff\ufffe\uffff]|\x1b\\[[0-9;]*m")  # the last colours a terminal log
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")


def clean(text: str) -> str:
    """Text with \\n line ends, and no control characters, soft hyphens or lone surrogates."""
    if not _UNWANTED.search(text):
        return text
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _CONTROL.sub(" ", _LINE_END.sub("\n", _INVISIBLE.sub("", text)))


def check_length(characters: int) -> None:
    if characters > limits.MAX_TEXT_CHARACTERS:
        raise UnreadableError(
            Status.TOO_LARGE, f"It holds more than {limits.MAX_TEXT_CHARACTERS:,} characters of text."
        )


class TextBuilder:
    """Breaks are written only once text follows them, so no text or region begins or ends with one."""

    def __init__(self) -> None:
        self.regions: list[Region] = []
        self._pieces: list[str] = []
        self._length = 0
        self._received = 0
        self._runs: list[Run] = []
        self._is_marked = False
        self._gap = ""  # owed by the end of a line or cell
        self._paragraph_gap = ""  # owed by the end of a paragraph, unless that also ends a cell
        self._starts: list[int | None] = []
        self._asides: list[tuple[TextBuilder, RegionKind, str]] = []

    def add(self, text: str | None, mark: Mark | None = None) -> None:
        """Continue the current paragraph."""
        if text:
            self._received += len(text)
            check_length(self._received)
            self._runs.append((text, mark))
            if mark:
                self._is_marked = True

    def add_line(self, text: str | None) -> None:
        self.end_line()
        self.add(text)
        self.end_line()

    def add_block(self, kind: RegionKind, text: str | None, label: str = "") -> None:
        with self.region(kind, label):
            self.add(text and text.strip())

    def end_paragraph(self, *, keep_empty: bool = True) -> None:
        """End a paragraph, which may be in a cell. Any number of empty ones leave one blank line."""
        keep_empty = keep_empty or bool(self._runs)
        self._flush()
        self._paragraph_gap = "\n\n" if self._paragraph_gap and keep_empty else self._paragraph_gap or "\n"
        self._place_asides()

    def end_cell(self) -> None:
        self._flush()
        self._paragraph_gap = ""
        self._gap = self._gap[:_MOST_EMPTY_CELLS] + "\t"

    def end_line(self) -> None:
        """Make sure that what follows starts a line."""
        self._flush()
        self._gap = "\n"
        self._place_asides()

    @contextmanager
    def region(self, kind: RegionKind, label: str = "") -> Iterator[None]:
        """Whatever is added meanwhile stands on lines of its own, and is recorded unless it is blank."""
        self.end_line()
        self._starts.append(None)
        yield
        self.end_line()
        if (start := self._starts.pop()) is not None:
            self.regions.append(Region(kind, start, self._length, clean(label)))

    def aside(self, kind: RegionKind, label: str = "") -> "TextBuilder":
        """A builder for text anchored in mid-paragraph, such as a text box. It follows the paragraph."""
        aside = TextBuilder()
        self._asides.append((aside, kind, label))
        return aside

    def hidden_if(self, is_hidden: bool, label: str = "") -> AbstractContextManager[None]:
        return self.region(RegionKind.HIDDEN, label) if is_hidden else nullcontext()

    def extend(self, other: "TextBuilder") -> None:
        """Add all of another builder's text, with its regions, on lines of its own."""
        self.add_laid_out(other.text(), other.regions)

    def add_distinct(self, kind: RegionKind, others: Iterable["TextBuilder"]) -> None:
        """A region for each that says something new. Every section of a document repeats its header."""
        for other in {other.text(): other for other in others}.values():
            with self.region(kind):
                self.extend(other)

    def add_laid_out(self, text: str, regions: Iterable[Region]) -> None:
        """Add clean text exactly as it is, with regions counted from its start."""
        self.end_line()
        self._write(text)
        shift = self._length - len(text)
        self.regions += [
            Region(kind, start + shift, end + shift, label) for kind, start, end, label in regions
        ]
        self.end_line()

    def text(self) -> str:
        self.end_line()
        return "".join(self._pieces)

    def reading(
        self,
        *,
        title: str | None = None,
        author: str | None = None,
        date: datetime | None = None,
        children: Iterable[Child] = (),
    ) -> Reading:
        """The result, with outer regions before inner ones. A date without a zone is taken as UTC."""
        text = self.text()
        named = {"title": clean(title or "").strip(), "author": clean(author or "").strip()}
        return Reading(
            text,
            fields={name: value for name, value in named.items() if value},
            date=date.replace(tzinfo=UTC) if date and not date.tzinfo else date,
            regions=sorted(
                dict.fromkeys(reversed(self.regions)), key=lambda region: (region.start, -region.end)
            ),
            children=children,
        )

    def _place_asides(self) -> None:
        if self._asides:
            asides, self._asides = self._asides, []
            for aside, kind, label in asides:
                with self.region(kind, label):
                    self.extend(aside)

    def _flush(self) -> None:
        if not self._runs:
            return
        runs, self._runs = self._runs, []
        is_marked, self._is_marked = self._is_marked, False
        whole = clean("".join([text for text, _ in runs]))
        if not whole.strip():
            return
        if not is_marked:
            self._write(whole.strip(" \n"))
            return
        # Joined before they are cleaned, since RTF gives an emoji in two halves.
        joined = [
            (clean("".join(text for text, _ in alike)), mark) for mark, alike in groupby(runs, itemgetter(1))
        ]
        for text, mark in whole_words(joined):
            self._write(text)
            if mark and mark.kind:
                start, end = self._length - len(text.lstrip()), self._length - len(text) + len(text.rstrip())
                self.regions.append(Region(mark.kind, start, end, clean(mark.author)))

    def _write(self, text: str) -> None:
        if not text:
            return
        if self._length:
            gap = self._gap if "\t" in self._gap else max(self._gap, self._paragraph_gap)
            self._pieces.append(gap)
            self._length += len(gap)
        self._gap = self._paragraph_gap = ""
        if self._starts and self._starts[-1] is None:
            self._starts = [self._length if start is None else start for start in self._starts]
        self._pieces.append(text)
        self._length += len(text)
        check_length(self._length)
