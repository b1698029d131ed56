"""Charts in the theme's colours. They neither pan nor zoom, so the page scrolls past them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from review_assist_ui.theme import font, theme
from review_assist_ui.widgets import STRETCH, Label, clear, column, row, set_tip
from review_assist_ui.widgets.layout import add

Ticks = Sequence[tuple[float, str]]
PERCENTS: Ticks = [(step / 5, f"{step / 5:.0%}") for step in range(6)]
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
_BAR_STRENGTH, _FAINT = 0.8, 0.25
_BAR_SPAN = 0.8  # of the room that a category has


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    """One of the theme's."""
    stroke: Qt.PenStyle | None = None
    """How its line is drawn; None for bars."""
    width: float = 1.6

    def pen(self) -> QPen:
        return pen(self.colour, self.width, self.stroke or SOLID)


@dataclass(frozen=True)
class Target:
    """A part of a chart that answers the mouse."""

    area: QRectF
    tip: str
    on_click: Callable[[], object]


def pen(colour: str, width: float = 1, stroke: Qt.PenStyle = SOLID) -> QPen:
    made: QPen = pg.mkPen(theme.colour(colour), width=width, style=stroke)
    return made


def _tint(colour: str, strength: float) -> QColor:
    """Mixed with the surface rather than translucent, so that the grid does not show through."""
    ink, paper = ((c.redF(), c.greenF(), c.blueF()) for c in (theme.colour(colour), theme.colour("surface")))
    return QColor.fromRgbF(*(a * strength + b * (1 - strength) for a, b in zip(ink, paper, strict=True)))


def round_ticks(low: float, high: float, spec: str = ",g") -> Ticks:
    """About five round values that cover a range. With "d" in `spec`, they are whole."""
    rough = max((high - low) / 5, 1 if "d" in spec else 0.01)
    step = min(size for size in np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough)) if size >= rough)
    values = np.arange(np.floor(low / step), max(1, np.ceil(high / step)) + 1) * step
    return [(value, format(round(value) if "d" in spec else value, spec)) for value in values.tolist()]


def side_by_side(category: int, place: int, count: int) -> tuple[float, float]:
    """The left and right of one of `count` bars that share a category."""
    width = _BAR_SPAN / count
    left = category - _BAR_SPAN / 2 + place * width
    return left + 0.06 * width, left + 0.94 * width


class Key(QWidget):
    """The names of a chart's series."""

    def __init__(self) -> None:
        super().__init__()
        self._entries = row(spacing=6)
        self.setLayout(self._entries)

    def set(self, *series: Series) -> None:
        clear(self._entries)
        parts = (part for each in series for part in (_Swatch(each), Label(each.name, "small"), 8))
        add(self._entries, STRETCH, *parts, STRETCH)


class Chart(QWidget):
    """`chart.draw(paint)` calls `paint` now, and again when the theme changes. `paint` calls the rest."""

    dragged = Signal(float)
    """Where the handle is on the x axis, while it is being dragged."""
    dropped = Signal()

    def __init__(self, name: str, x_title: str = "", y_title: str = "", height: int = 240) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.plot, self.key = _Plot(), Key()
        self.plot.setFixedHeight(height)
        self.setLayout(column(self.plot, self.key, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.handle = pg.InfiniteLine(movable=True, bounds=(0, 1))
        self.handle.addMarker("o", position=0.97, size=9)
        self.handle.setCursor(Qt.CursorShape.SizeHorCursor)
        self.handle.setZValue(10)
        self.handle.sigDragged.connect(lambda: self.dragged.emit(self.handle.value()))
        self.handle.sigPositionChangeFinished.connect(lambda: self.dropped.emit())
        self.plot.handle = self.handle
        self._titles = {"bottom": x_title, "left": y_title}
        self._paint: Callable[[], object] = lambda: None
        theme.changed.connect(self._redraw)

    def draw(self, paint: Callable[[], object]) -> None:
        self._paint = paint
        if not self.handle.moving:
            self._redraw()

    def axes(self, x_range: tuple[float, float], x: Ticks, y_range: tuple[float, float], y: Ticks) -> None:
        for side, ticks in (("bottom", x), ("left", y)):
            self.plot.getAxis(side).setTicks([list(ticks)])
        margin = 0.012 * (x_range[1] - x_range[0]), 0.04 * (y_range[1] - y_range[0])
        x_range, y_range = (x_range[0], x_range[1] + 2.5 * margin[0]), (y_range[0], y_range[1] + margin[1])
        self.plot.setRange(
            xRange=(x_range[0] - margin[0], x_range[1]),
            yRange=(y_range[0] - margin[1], y_range[1]),
            padding=0,
        )

    def fit_labels(self, labels: Sequence[str]) -> None:
        """Make room on the left for these, as the axis would leave out any that it finds too long."""
        widths = map(QFontMetrics(font(12)).horizontalAdvance, labels)
        self.plot.getAxis("left").setWidth(max(widths, default=0) + 14)

    def grid(self, ticks: Ticks) -> None:
        for value, _ in ticks:
            line = pg.InfiniteLine(value, angle=0, pen=pen("border" if value else "strong_border"))
            line.setZValue(-10)
            self.plot.addItem(line)

    def line(self, series: Series, x: Sequence[float], y: Sequence[float], *, filled: bool = False) -> None:
        fill = {"fillLevel": 0, "brush": theme.colour(series.colour, 0.08)} if filled else {}
        self.plot.addItem(
            pg.PlotCurveItem(np.array(x), np.array(y), pen=series.pen(), antialias=True, **fill)
        )

    def bar(self, colour: str, x: tuple[float, float], y: tuple[float, float], faint: bool = False) -> None:
        corners = {"x0": [x[0]], "x1": [x[1]], "y0": [min(y)], "y1": [max(y)]}
        brush = _tint(colour, _FAINT if faint else _BAR_STRENGTH)
        self.plot.addItem(pg.BarGraphItem(**corners, pen=pg.mkPen(None), brush=brush))

    def target(
        self, x: tuple[float, float], y: tuple[float, float], tip: str, on_click: Callable[[], object]
    ) -> None:
        self.plot.targets.append(Target(QRectF(QPointF(x[0], y[0]), QPointF(x[1], y[1])), tip, on_click))

    def place_handle(self, x: float) -> None:
        """Show a line that the user can drag along the x axis, from 0 to 1."""
        if self.handle.scene() is None:
            self.plot.addItem(self.handle)
        if not self.handle.moving:
            self.handle.setValue(x)

    def _redraw(self) -> None:
        had_handle = self.handle.scene() is not None
        self.plot.clear()
        self.plot.targets.clear()
        self.plot.setBackground(theme.colour("surface"))
        self.handle.setPen(pen("text", 1.5))
        self.handle.setHoverPen(pen("accent", 3))
        for side, title in self._titles.items():
            axis = self.plot.getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTickPen(theme.colour("surface"))
            axis.setTextPen(theme.colour("muted" if title else "text"))
            axis.setStyle(
                tickFont=font(11 if title else 12),
                tickLength=0,
                tickTextOffset=4,
                hideOverlappingLabels=False,
            )
            axis.setLabel(title or None, **{"color": theme.colours.muted, "font-size": "12px"})
        self._paint()
        if had_handle:
            self.place_handle(self.handle.value())


class _Plot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.targets: list[Target] = []
        self.handle: Any = None
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        target = self._target_under(event)
        set_tip(self, target.tip if target else "")
        self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        target = self._target_under(event)
        super().mouseReleaseEvent(event)
        if target and event.button() == Qt.MouseButton.LeftButton:
            target.on_click()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _target_under(self, event: QMouseEvent) -> Target | None:
        if self.handle.moving or self.handle.mouseHovering:
            return None
        point = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
        return next((target for target in self.targets if target.area.contains(point)), None)


class _Swatch(QWidget):
    def __init__(self, series: Series) -> None:
        super().__init__()
        self._series = series
        self.setFixedSize(20 if series.stroke else 10, 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._series.stroke:
                painter.setPen(self._series.pen())
                painter.drawLine(0, 5, self.width(), 5)
            else:
                painter.fillRect(self.rect(), _tint(self._series.colour, _BAR_STRENGTH))
