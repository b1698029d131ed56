"""A document's text. Only a stretch around the reader's place is laid out, so any length opens at once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QMimeData, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QWheelEvent,
)
from PySide6.QtWidgets import QTextEdit

from review_assist.text.regions import Region, RegionKind
from review_assist_ui.offsets import Offsets
from review_assist_ui.pages.review.viewer.highlights import (
    Highlights,
    Span,
    look,
    name_region,
    region_looks,
    styled_spans,
)
from review_assist_ui.theme import font, theme
from review_assist_ui.widgets import restyle
from review_assist_ui.widgets.text import as_tip

_BEFORE, _AFTER = 5000, 13_000  # characters laid out around the reader's place
_LINE_SEARCH = 1000
_SLIDE_PIXELS = 150
_GUTTER, _MEASURE_EMS, _CAPTION_HEIGHT = 44, 54, 24
_DIVISIONS = {RegionKind.PAGE: "Page", RegionKind.SLIDE: "Slide", RegionKind.SHEET: "Sheet"}
_IN_LINE = (RegionKind.DELETED, RegionKind.HIDDEN, RegionKind.FORM_FIELD)
_HEADER_NAME = re.compile(r"^\w+:", re.MULTILINE)
# Qt would merge CRLF, and give its own meaning to some other characters. Each is replaced one for one.
_SHOWN_AS = (
    dict.fromkeys([*range(9), *range(14, 32), *range(127, 160)], " ")
    | dict.fromkeys(map(ord, "\r\v\f\x85\u2028\u2029"), "\n")
    | dict.fromkeys([0xFDD0, 0xFDD1, 0xFFFC, *range(0xD800, 0xE000)], "\ufffd")
    | {0xFEFF: "\u200b"}
)


class TextView(QTextEdit):
    """Every offset that goes in or comes out is in code points of the whole text."""

    moved = Signal()
    zoomed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        restyle(self, role="document")
        self.setAccessibleName("Document text")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text, self.highlights = "", Highlights()
        self.current_passage: int | None = None
        self._regions: Sequence[Region] = ()
        self._start = self._end = 0
        self._offsets = Offsets("")
        self._captions: dict[int, str] = {}
        self._rules: set[int] = set()
        self._revealed: Span | None = None  # kept in view through a resize, until the reader scrolls
        self.pixels, self._is_placing = 14, False
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        theme.changed.connect(self._lay_out_in_place)

    @property
    def is_at_start(self) -> bool:
        """Whether it was opened at the top, and the reader has gone nowhere since."""
        return self._revealed == (0, 0)

    def show_text(self, text: str, regions: Sequence[Region], highlights: Highlights, focus: Span) -> None:
        self.text, self._regions, self.highlights = text, regions, highlights
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._lay_out(focus[0])
        self._scroll_to(0, 0)
        self.reveal(*focus)

    def set_highlights(self, highlights: Highlights) -> None:
        if highlights != self.highlights:
            self.highlights = highlights
            self._lay_out_in_place()

    def set_text_size(self, pixels: int) -> None:
        self.pixels = pixels
        self._lay_out_in_place()

    def reveal(self, start: int, end: int) -> None:
        """Scroll only if the passage is not in full view, and then leave some context above it."""
        height = self.viewport().height()
        is_laid_out = self._start <= start and end <= self._end
        if is_laid_out and self._rect_of(start).top() >= 0 and self._rect_of(end).bottom() < height * 0.85:
            self.moved.emit()
        else:
            self.place(start, height // 4)
        self._revealed = start, end

    def place(self, offset: int, y: int = 0) -> None:
        """Put the line that holds this offset `y` pixels below the top."""
        self._revealed = None
        if (self._start and offset < self._start + _BEFORE // 2) or (
            self._end < len(self.text) and offset > self._end - _AFTER * 3 // 4
        ):
            self._lay_out(offset)
        self._scroll_to(offset, y)

    def visible_span(self) -> Span:
        corner = self.viewport().rect().bottomRight()
        bar = self.verticalScrollBar()
        end = self._end if bar.value() == bar.maximum() else self._offset_at(corner)
        return self._offset_at(QPoint(0, 0)) if bar.value() else self._start, end

    def selected_span(self) -> Span | None:
        cursor = self.textCursor()
        if not cursor.hasSelection():
            return None
        start, end = (
            self._start + self._offsets.from_qt(p) for p in (cursor.selectionStart(), cursor.selectionEnd())
        )
        return (0, len(self.text)) if (start, end) == (self._start, self._end) else (start, end)

    def cursor_over(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._position(start))
        cursor.setPosition(self._position(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.text[slice(*self.selected_span() or (0, 0))])
        return data

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.place(0 if event.key() == Qt.Key.Key_Home else len(self.text), self.viewport().height() // 2)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(round(event.angleDelta().y() / 120))
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._keeping_place():
            self._set_margins(self.document())
            super().resizeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        with self._keeping_place():  # Qt would scroll to its cursor
            super().showEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        first, last = self.visible_span()
        left = round(self.document().rootFrame().frameFormat().leftMargin())
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11, bold=True))
            for offset, caption in self._captions.items():
                if first - _LINE_SEARCH <= offset <= last + _LINE_SEARCH:
                    self._paint_caption(painter, offset, caption, left)
            for number, passage in enumerate(self.highlights.passages):
                if passage.start <= last and passage.end >= first:
                    self._paint_bracket(painter, number, left)

    def _paint_caption(self, painter: QPainter, offset: int, caption: str, left: int) -> None:
        top = self._rect_of(offset).top() - _CAPTION_HEIGHT
        area = QRect(left, top, self.viewport().width() - 2 * left + _GUTTER // 3, _CAPTION_HEIGHT)
        painter.setPen(theme.colour("muted"))
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, caption)
        if offset in self._rules:
            gap = painter.fontMetrics().horizontalAdvance(caption) + 10 if caption else 0
            painter.fillRect(left + gap, area.center().y(), area.width() - gap, 1, theme.colour("border"))

    def _paint_bracket(self, painter: QPainter, number: int, left: int) -> None:
        """A bar beside the passage, with the number of its card."""
        passage = self.highlights.passages[number]
        first, last = self._rect_of(passage.start), self._rect_of(passage.end - 1)
        colour = theme.colour("disabled" if passage.verdict is False else passage.colour)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(QRectF(left - 12, first.top(), 3, last.bottom() - first.top() + 1), 1.5, 1.5)
        disc, is_current = QRectF(left - 35, first.center().y() - 8, 18, 18), number == self.current_passage
        painter.setBrush(colour if is_current else theme.colour("sunken"))
        painter.drawEllipse(disc)
        painter.setPen(theme.colour(("surface" if passage.is_against else "rail") if is_current else "muted"))
        painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(number + 1))

    @contextmanager
    def _keeping_place(self) -> Iterator[None]:
        offset, y = self._anchor()
        self._is_placing = True
        yield
        self._scroll_to(offset, y)
        if self._revealed:
            self.reveal(*self._revealed)

    def _lay_out_in_place(self) -> None:
        offset, y = self._anchor()
        self._lay_out(offset)
        self._scroll_to(offset, y)

    def _lay_out(self, around: int) -> None:
        self._is_placing, selected = True, self.selected_span()
        is_short = len(self.text) <= _BEFORE + _AFTER
        self._start = 0 if is_short else self._line_start(min(around, len(self.text) - _AFTER // 2) - _BEFORE)
        self._end = len(self.text) if is_short else self._line_start(around + _AFTER)
        shown = self.text[self._start : self._end].replace("\r\n", "\u200b\n").translate(_SHOWN_AS)
        self._offsets = Offsets(shown)
        document = self.document()
        document.setLayoutEnabled(False)
        document.setDefaultFont(font(self.pixels))
        document.clear()
        cursor, spacing = QTextCursor(document), QTextBlockFormat()
        spacing.setLineHeight(self.pixels * 1.55, QTextBlockFormat.LineHeightTypes.MinimumHeight.value)
        cursor.beginEditBlock()
        cursor.setBlockFormat(spacing)
        cursor.insertText(shown, QTextCharFormat())
        self._set_margins(document)
        self._mark_regions()
        for start, end, form in styled_spans(self.highlights, self._start, self._end):
            self.cursor_over(start, end).mergeCharFormat(form)
        cursor.endEditBlock()
        document.setLayoutEnabled(True)
        keeps_selection = selected and self._start <= selected[0] and selected[1] <= self._end
        self.setTextCursor(
            self.cursor_over(*selected) if selected and keeps_selection else QTextCursor(document)
        )

    def _mark_regions(self) -> None:
        self._captions, self._rules, looks = {}, set(), region_looks()
        for region in self._regions:
            if region.end < self._start or region.start > self._end:
                continue
            if region.kind is RegionKind.MAIL_HEADER:
                for match in _HEADER_NAME.finditer(self.text, region.start, region.end):
                    self.cursor_over(*match.span()).mergeCharFormat(look(ink="muted"))
                self._caption(region.end + 2, "", is_ruled=True, needs_room=False)
            elif region.kind in _DIVISIONS:
                self._caption(region.start, f"{_DIVISIONS[region.kind]} {region.label}", is_ruled=True)
            else:
                form = QTextCharFormat(looks.get(region.kind, look()))
                if region.kind in _IN_LINE:
                    form.setToolTip(as_tip(name_region(region)))
                elif self.text[region.start - 1 : region.start] in "\n":
                    self._caption(region.start, name_region(region))
                self.cursor_over(region.start, region.end).mergeCharFormat(form)

    def _caption(self, offset: int, text: str, *, is_ruled: bool = False, needs_room: bool = True) -> None:
        if self._start <= offset < self._end:
            self._captions[offset] = " · ".join(filter(None, (self._captions.get(offset), text)))
            if is_ruled:
                self._rules.add(offset)
            if needs_room:
                room = QTextBlockFormat()
                room.setTopMargin(_CAPTION_HEIGHT + 6)
                self.cursor_over(offset, offset).mergeBlockFormat(room)

    def _set_margins(self, document: QTextDocument) -> None:
        """Lines stay short enough to read however wide the window is."""
        side = max(_GUTTER, (self.viewport().width() - _MEASURE_EMS * self.pixels) // 2)
        frame = document.rootFrame().frameFormat()
        frame.setLeftMargin(side)
        frame.setRightMargin(side - _GUTTER // 3)
        frame.setTopMargin(_CAPTION_HEIGHT + 4)
        frame.setBottomMargin(_GUTTER)
        document.rootFrame().setFrameFormat(frame)

    def _line_start(self, offset: int) -> int:
        if offset >= len(self.text):
            return len(self.text)
        if (earliest := offset - _LINE_SEARCH) <= 0:
            return 0
        return (
            self.text.rfind("\n", earliest, offset) + 1
            or self.text.rfind(" ", earliest, offset) + 1
            or offset
        )

    def _scroll_to(self, offset: int, y: int) -> None:
        self._is_placing = True
        bar = self.verticalScrollBar()
        bar.setMaximum(max(0, round(self.document().size().height()) - self.viewport().height()))
        bar.setValue(bar.value() + self._rect_of(offset).top() - y if offset else 0)
        self._is_placing = False
        self.moved.emit()

    def _scrolled(self, value: int) -> None:
        if self._is_placing:
            return
        self._revealed = None
        is_near_end = value > self.verticalScrollBar().maximum() - _SLIDE_PIXELS
        if (self._start and value < _SLIDE_PIXELS) or (self._end < len(self.text) and is_near_end):
            self._lay_out_in_place()
        self.moved.emit()

    def _anchor(self) -> tuple[int, int]:
        offset = self.visible_span()[0]
        return offset, self._rect_of(offset).top()

    def _position(self, offset: int) -> int:
        return self._offsets.to_qt(max(self._start, min(offset, self._end)) - self._start)

    def _offset_at(self, point: QPoint) -> int:
        return self._start + self._offsets.from_qt(self.cursorForPosition(point).position())

    def _rect_of(self, offset: int) -> QRect:
        return self.cursorRect(self.cursor_over(offset, offset))
