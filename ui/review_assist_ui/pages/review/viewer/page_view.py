"""A document's pages as they look on paper, one at a time."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea

from review_assist.failures import explain_failure
from review_assist.matter.documents import Document
from review_assist_ui.context import Context
from review_assist_ui.pages.review.viewer import rendering
from review_assist_ui.widgets import STRETCH, IconButton, Label, column, panel, restyle, row

_MARGIN, _WIDEST_FIT = 24, 980
_TURNS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Space: 1}


class PageView(QFrame):
    def __init__(self, context: Context, zoom: float) -> None:
        super().__init__()
        restyle(self, role="page")
        self._matter, self._reader = context.matter, context.reader(self, rendering.THREAD)
        self._document: Document | None = None
        self.number, self._count, self._zoom = 0, 0, zoom
        self.picture, self.place = Label(role="muted"), Label(role="small")
        self.picture.setAccessibleName("Page image")
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setMargin(_MARGIN // 2)
        self._area = QScrollArea()
        self._area.setWidgetResizable(True)
        self._area.setWidget(self.picture)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._previous = IconButton("up", "Previous page", lambda: self.turn(-1))
        self._next = IconButton("down", "Next page", lambda: self.turn(1))
        footer = panel(row(STRETCH, self._previous, self.place, self._next, STRETCH, margins=4), "footer")
        self.setLayout(column((self._area, 1), footer, spacing=0))
        self._resized = QTimer(self, singleShot=True, interval=120)
        self._resized.timeout.connect(self._draw)

    def show_page(self, document: Document, number: int) -> None:
        if document is not self._document:
            self.picture.clear()
            self.place.clear()
            self._count = 0
        self._document, self.number = document, number
        self._area.verticalScrollBar().setValue(0)
        self._draw()

    def turn(self, step: int) -> None:
        if self._document and 0 <= self.number + step < self._count:
            self.show_page(self._document, self.number + step)

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        self._resized.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar, key = self._area.verticalScrollBar(), Qt.Key(event.key())
        if key == Qt.Key.Key_Space and bar.value() < bar.maximum():
            bar.setValue(bar.value() + bar.pageStep())
        elif key in _TURNS:
            self.turn(_TURNS[key])
        else:
            self._area.keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized.start()

    def _draw(self) -> None:
        if (document := self._document) and self.isVisible():
            number, fitted = self.number, min(self.width() - 2 * _MARGIN, _WIDEST_FIT)
            width = round(max(fitted, 200) * self._zoom * self.devicePixelRatioF())
            self._reader.run(
                lambda: rendering.draw_page(self._matter, document, number, width),
                self._show,
                lambda error: self.picture.setText(explain_failure(error)),
            )

    def _show(self, drawn: rendering.Drawn) -> None:
        self.number, self._count = drawn.number, drawn.pages
        drawn.image.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(QPixmap.fromImage(drawn.image))
        self.place.setText(f"Page {drawn.number + 1:,} of {drawn.pages:,}")
        self._previous.setEnabled(drawn.number > 0)
        self._next.setEnabled(drawn.number + 1 < drawn.pages)
