"""Line icons on a grid of 24, drawn in the theme's colours at any scale."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from review_assist_ui.theme import theme

_SHEET = "M6 3h8l5 5v13H6z M14 3v5h5"
_RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z"
PATHS = {
    "add": "M12 5v14 M5 12h14",
    "attachment": "M17 8v8a5 5 0 0 1-10 0V7a3.3 3.3 0 0 1 6.6 0v9a1.6 1.6 0 0 1-3.2 0V8",
    "back": "M19 12H5 M11 6l-6 6l6 6",
    "check": "M5 12.5l4.5 4.5L19 7.5",
    "close": "M6.5 6.5l11 11 M17.5 6.5l-11 11",
    "data": "M4 6c0-4 16-4 16 0s-16 4-16 0v12c0 4 16 4 16 0V6 M4 12c0 4 16 4 16 0",
    "document": f"{_SHEET} M9.5 13h6 M9.5 17h6",
    "down": "M6 9.5l6 6l6-6",
    "download": "M12 4v11 M7.5 11l4.5 4.5l4.5-4.5 M5 20h14",
    "filter": "M4 7h16 M7 12h10 M10 17h4",
    "folder": "M3 5h6l2 3h10v11H3z",
    "hidden": "M3 12c4-8 14-8 18 0c-4 8-14 8-18 0z M5 20L19 4",
    "info": f"{_RING} M12 11v5.5 M12 7.7v.1",
    "lock": "M5.5 11h13v9.5h-13z M8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
    "mail": "M3 5.5h18v13H3z M3 7l9 6.5L21 7",
    "model": "M4 4v16h16 M7 17c2-8 5-10 13-10.5",
    "more": "M5 11.5v1h1v-1z M11.5 11.5v1h1v-1z M18 11.5v1h1v-1z",
    "person": "M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8z M4.5 20.5c1-7 14-7 15 0",
    "reports": f"{_SHEET} M9.5 17.5v-3 M12.5 17.5v-6 M15.5 17.5v-4",
    "review": "M4 5h16 M4 19h10 M4 9.5h16v5H4z",
    "search": "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13z M15.5 15.5L20 20",
    "team": "M9 5a3.3 3.3 0 1 0 0 6.6A3.3 3.3 0 0 0 9 5z M2.5 19.5c1-6.5 12-6.5 13 0 "
    "M15.5 5.3a3.3 3.3 0 0 1 0 6 M18 15c2 .7 3.2 2.3 3.5 4.5",
    "undo": "M8.5 5L4 9.5L8.5 14 M4 9.5h11a5 5 0 0 1 0 10h-4",
    "unsure": "M8.5 9a3.5 3.5 0 1 1 5.5 2.9c-1.3.9-2 1.4-2 2.9 M12 18.5v.1",
    "up": "M6 14.5l6-6l6 6",
    "upload": "M12 16V5 M7.5 9L12 4.5L16.5 9 M4 15v5h16v-5",
    "validate": "M12 3l8 3v6c0 5-4 8-8 9.5C8 20 4 17 4 12V6z M8.5 12l2.5 2.5l4.5-5",
    "warning": "M12 4l9.5 16h-19z M12 10v4.5 M12 17.2v.1",
}
_LOGO = Path(__file__).parent / "images" / "app.svg"


def paint_icon(painter: QPainter, name: str, area: QRectF, colour: str = "muted") -> None:
    """`name` is one of PATHS, or "logo"; `colour` names one of the theme's."""
    _renderer(name, getattr(theme.colours, colour)).render(painter, area)


def icon(name: str, colour: str = "muted", size: int = 48) -> QIcon:
    """In today's colours: make it again when the theme changes."""
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_icon(painter, name, QRectF(pixmap.rect()), colour)
    return QIcon(pixmap)


@lru_cache(maxsize=256)
def _renderer(name: str, colour: str) -> QSvgRenderer:
    if name == "logo":
        return QSvgRenderer(str(_LOGO))
    pen = f'fill="none" stroke="{colour}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"'
    drawing = f'<path d="{PATHS[name]}" {pen}/>'
    return QSvgRenderer(QByteArray(f'<svg viewBox="0 0 24 24">{drawing}</svg>'.encode()))
