"""The middle of the workbench: a document under its title, in whichever view suits it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from review_assist.matter.documents import Document
from review_assist.plurals import counted
from review_assist.status import Status
from review_assist.text.regions import RegionKind
from review_assist_ui import formats
from review_assist_ui.context import Context
from review_assist_ui.keys import Key
from review_assist_ui.pages.review.viewer.find_bar import MOST_FOUND, FindBar, find_all
from review_assist_ui.pages.review.viewer.highlights import Highlights, Span
from review_assist_ui.pages.review.viewer.map_strip import MapStrip
from review_assist_ui.pages.review.viewer.natives import Natives, safe_suffix
from review_assist_ui.pages.review.viewer.page_view import PageView
from review_assist_ui.pages.review.viewer.sheet_view import SheetView
from review_assist_ui.pages.review.viewer.text_view import TextView
from review_assist_ui.widgets import (
    Button,
    EmptyState,
    IconButton,
    Menu,
    Notice,
    OneLine,
    Segments,
    column,
    panel,
    restyle,
    row,
)

_USUAL_SIZE, _SIZES = 14, range(11, 29)
_EASILY_MISSED = {
    RegionKind.HIDDEN: "hidden passage",
    RegionKind.DELETED: "deletion",
    RegionKind.COMMENT: "comment",
    RegionKind.NOTES: "speaker note",
}


class Viewer(QFrame):
    mark_wanted = Signal()

    def __init__(self, context: Context, *, can_mark: bool = True) -> None:
        super().__init__()
        restyle(self, role="surface")
        self._context, self._can_mark = context, can_mark
        self._finder, self._natives = context.reader(self), Natives(context, self)
        self.document: Document | None = None
        self._given = Highlights()
        self._found: Sequence[Span] | None = None
        self._current: Span | None = None
        self._place, self._prefers_pages = 0, False

        self.title, self.facts = OneLine(role="heading"), OneLine(role="small")
        self.views = Segments("Text", "Pages", "Table")
        self.views.chosen.connect(self._choose_view)
        self.hits = Button("", lambda: self.step_hit(1), "link", tip=f"Next hit ({Key.NEXT_HIT.shown})")
        self._asides = {kind: Button("", partial(self._step_region, kind), "link") for kind in _EASILY_MISSED}
        self.find_bar, self.problem = FindBar(), Notice(tone="warning")
        find = IconButton("search", f"Find in this document ({Key.FIND.shown})", self.find_bar.open)
        more = IconButton("more", "More for this document").with_menu(self._fill_menu)
        top = row((self.title, 1), 6, self.views, find, more, spacing=4)
        second = row((self.facts, 1), *self._asides.values(), self.hits, 4)
        self._header = panel(column(top, second, spacing=0, margins=(20, 9, 10, 7)), "bar")
        self._header.setFixedHeight(68)
        self._problem_row = panel(row(self.problem, margins=(20, 12, 20, 4)))

        self.text, self.empty, self._faces = TextView(), EmptyState(), QStackedWidget()
        self._text_face = panel(row((self.text, 1), MapStrip(self.text), spacing=0))
        self._text_face.setFocusProxy(self.text)
        self._faces.addWidget(self._text_face)
        self._faces.addWidget(self.empty)
        self.setLayout(column(self._header, self.find_bar, self._problem_row, (self._faces, 1), spacing=0))
        self._connect()
        self.zoom(0)
        self.show_nothing("", "", "")

    @cached_property
    def pages(self) -> PageView:
        view = PageView(self._context, self.text.pixels / _USUAL_SIZE)
        self._faces.addWidget(view)
        return view

    @cached_property
    def sheets(self) -> SheetView:
        view = SheetView()
        self._faces.addWidget(view)
        return view

    def show_nothing(self, icon: str, title: str, text: str, *buttons: Button) -> None:
        self.document = None
        for widget in (self._header, self._problem_row, self.find_bar):
            widget.hide()
        self.empty.set(icon, title, text, *buttons)
        self._faces.setCurrentWidget(self.empty)

    def show_document(self, document: Document, highlights: Highlights) -> None:
        """Open it at its first passage, or else at its first hit."""
        self.document, self._given, self._found, self._current = document, highlights, None, None
        opening = next(chain((each[:2] for each in highlights.passages), highlights.hits), (0, 0))
        self._place = opening[0]
        self.title.setText(document.title or "(No subject)")
        self.facts.setText("  ·  ".join(filter(None, _facts(document))))
        counts = Counter(region.kind for region in document.regions)
        for kind, button in self._asides.items():
            button.setText(counted(counts[kind], _EASILY_MISSED[kind]))
            button.setVisible(counts[kind] > 0)
        has_pages = document.has_images or (document.kind in ("pdf", "image") and document.sha256 is not None)
        has_table = counts[RegionKind.SHEET] > 0
        self.views.buttons["Pages"].setVisible(has_pages)
        self.views.buttons["Table"].setVisible(has_table)
        self.views.setVisible(has_pages or has_table)
        self._header.show()
        is_partial = document.status is not Status.OK and bool(document.text)
        self.problem.set(f"Not read in full. {document.reason}" if is_partial else "")
        self._problem_row.setVisible(is_partial)
        self.text.current_passage = 0
        self.text.show_text(document.text, document.regions, highlights, opening)
        can_be_drawn = document.has_images or document.status not in (Status.ENCRYPTED, Status.CORRUPT)
        wants_pages = has_pages and can_be_drawn and (self._prefers_pages or not document.text)
        self._show_view("Pages" if wants_pages else "Table" if has_table else "Text")
        self._find(moves=False)

    def set_highlights(self, highlights: Highlights) -> None:
        """The reader's place is kept."""
        self._given = highlights
        self._paint()

    def show_passage(self, number: int) -> None:
        self.text.current_passage = number
        self.text.viewport().update()
        self._reveal(*self._given.passages[number][:2])

    def step_hit(self, step: int) -> None:
        """Through what Find has found, or else the search's hits, or else the saved terms."""
        if spans := self._hits() or self._given.terms:
            self._step_through(spans, step)

    def zoom(self, step: int) -> None:
        preferences = self._context.preferences
        size = max(_SIZES[0], min(preferences.get("text_size", _USUAL_SIZE) + step, _SIZES[-1]))
        preferences.put("text_size", size)
        self.text.set_text_size(size)
        if step:
            self.pages.set_zoom(size / _USUAL_SIZE)

    def take_focus(self) -> None:
        if face := self._faces.currentWidget():
            face.setFocus()

    def _connect(self) -> None:
        self.text.zoomed.connect(self.zoom)
        self.text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.text.customContextMenuRequested.connect(self._pop_up_menu)
        self.find_bar.edit.textChanged.connect(lambda: self._find(moves=True))
        self.find_bar.stepped.connect(self.step_hit)
        self.find_bar.closed.connect(self.take_focus)
        Key.FIND.bind(self, self._begin_finding)
        Key.NEXT_HIT.bind(self, lambda: self.step_hit(1))
        Key.PREVIOUS_HIT.bind(self, lambda: self.step_hit(-1))
        Key.ZOOM_IN.bind(self, lambda: self.zoom(1))
        Key.ZOOM_OUT.bind(self, lambda: self.zoom(-1))
        Key.VIEW.bind(self, self._next_view)

    def _begin_finding(self) -> None:
        if self.document:
            self.find_bar.open()

    def _hits(self) -> Sequence[Span]:
        return self._given.hits if self._found is None else self._found

    def _paint(self) -> None:
        hits = self._hits()
        highlights = replace(self._given, hits=hits, current=self._current)
        self.text.set_highlights(highlights)
        if self.views.value == "Table":
            self.sheets.set_highlights(highlights)
        number = bisect_left(hits, self._current) if self._current else len(hits)
        count = counted(len(hits), "hit") + " or more" * (self._found is not None and len(hits) == MOST_FOUND)
        if number < len(hits) and hits[number] == self._current:
            count = f"{number + 1:,} of {count}"
        self.hits.setText(count)
        self.hits.setVisible(bool(hits) and self._found is None)
        self.find_bar.count.setText("" if self._found is None else count)

    def _find(self, *, moves: bool) -> None:
        def show(found: Sequence[Span] | None) -> None:
            self._found, self._current = found, None
            if found and moves:
                self._step_through(found, 1)
            else:
                self._paint()

        self._finder.cancel()
        if self.document and (wanted := self.find_bar.edit.text()).strip():
            self._finder.run(partial(find_all, wanted, self.document.text), show)
        else:
            show(None)

    def _step_through(self, spans: Sequence[Span], step: int) -> None:
        if self._current:
            number = bisect_right(spans, self._current) if step > 0 else bisect_left(spans, self._current) - 1
        else:
            number = bisect_left(spans, (self.text.visible_span()[0], 0)) - (step < 0)
        self._current = spans[number % len(spans)]
        self._paint()
        self._reveal(*self._current)

    def _step_region(self, kind: RegionKind) -> None:
        if self.document:
            spans = sorted(
                (region.start, region.end) for region in self.document.regions if region.kind is kind
            )
            self._show_view("Text")
            self._step_through(spans, 1)

    def _reveal(self, start: int, end: int) -> None:
        self._place = start
        self.text.reveal(start, end)
        if self.views.value == "Pages":
            self._show_view("Pages")
        elif self.views.value == "Table" and not self.sheets.reveal(start):
            self._show_view("Text")

    def _next_view(self) -> None:
        names = [name for name, button in self.views.buttons.items() if button.isVisible()]
        if names:
            self._choose_view(names[(names.index(self.views.value) + 1) % len(names)])

    def _choose_view(self, name: str) -> None:
        self._prefers_pages = name == "Pages"
        first, last = self.text.visible_span()
        if not first <= self._place <= last:
            self._place = (first + last) // 2
        self._show_view(name)
        self.take_focus()

    def _show_view(self, name: str) -> None:
        if (document := self.document) is None:
            return
        self.views.choose(name)
        if name == "Pages":
            self._faces.setCurrentWidget(self.pages)
            self.pages.show_page(document, _page_at(document, self._place))
        elif name == "Table":
            self._faces.setCurrentWidget(self.sheets)
            self.sheets.show_document(document)
            self.sheets.set_highlights(self.text.highlights)
            self.sheets.reveal(self._place)
        elif document.text:
            self._faces.setCurrentWidget(self._text_face)
        else:
            self.empty.set(*_why_no_text(document))
            self._faces.setCurrentWidget(self.empty)

    def _fill_menu(self, menu: Menu) -> None:
        if (document := self.document) is None:
            return
        has_selection, has_native = self.text.selected_span() is not None, document.sha256 is not None
        if self._can_mark:
            menu.add("Mark as evidence", self.mark_wanted.emit, enabled=has_selection, key=Key.MARK.shown)
        menu.add("Copy", self.text.copy, enabled=has_selection)
        menu.addSeparator()
        menu.add("Larger text", lambda: self.zoom(1), key=Key.ZOOM_IN.shown)
        menu.add("Smaller text", lambda: self.zoom(-1), key=Key.ZOOM_OUT.shown)
        menu.addSeparator()
        can_open = has_native and safe_suffix(document) is not None
        menu.add("Open the native…", lambda: self._natives.open(document), enabled=can_open)
        menu.add("Save the native…", lambda: self._natives.save(document), enabled=has_native)

    def _pop_up_menu(self, point: QPoint) -> None:
        menu = Menu(self, self._fill_menu)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.text.mapToGlobal(point))


def _facts(document: Document) -> tuple[str, ...]:
    return (
        document.control_number,
        document.custodian,
        formats.day(document.date),
        f"Duplicate of {document.duplicate_of}" if document.duplicate_of else "",
        f"Inside {document.parent}" if document.parent else "",
    )


def _page_at(document: Document, offset: int) -> int:
    pages = [r.label for r in document.regions if r.kind is RegionKind.PAGE and r.start <= offset]
    return int(pages[-1]) - 1 if pages and pages[-1].isdecimal() else 0


def _why_no_text(document: Document) -> tuple[str, str, str]:
    if document.is_container and document.status is Status.OK:
        return "folder", "A container", "What it holds is listed as documents of their own."
    icon = "lock" if document.status is Status.ENCRYPTED else "warning"
    remedy = " Retry it from the Data page." * (document.status in (Status.ENCRYPTED, Status.NEEDS_OCR))
    return icon, f"No text: {document.status.label}", document.reason + remedy
