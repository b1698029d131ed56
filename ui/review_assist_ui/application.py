"""Starting Qt."""

import gc
import signal
import sys
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from review_assist.failures import is_debugging
from review_assist.matter.location import Location
from review_assist_ui.theme.icons import icon
from review_assist_ui.window import MainWindow

_PLUGINS_AFTER_MS = 3000
_COLLECT_EVERY_MS = 2000
_FULL_COLLECTION_EVERY = 150


def start(path: Location | None) -> MainWindow:
    """Make the application and show its window."""
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Review Assist")
    application.setDesktopFileName("review-assist")
    application.setWindowIcon(icon("logo", size=256))
    # Painting takes the interpreter's lock hundreds of times, and must not wait 5 ms for each.
    sys.setswitchinterval(0.0002)
    _collect_garbage_on_this_thread(application)
    window = MainWindow()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if is_debugging():
            sys.__excepthook__(kind, error, trace)
        window.show_error(error)

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    if path:
        window.open_matter(path)
    else:
        window.show_start()
    window.show()
    QTimer.singleShot(_PLUGINS_AFTER_MS, window, window.mention_broken_plugins)
    return window


def main(path: Location | None) -> int:
    window = start(path)
    status = QApplication.exec()
    window.close_matter()
    return status


def _collect_garbage_on_this_thread(application: QApplication) -> None:
    """Python collects on whichever thread is running, but only this one may destroy a widget."""
    gc.disable()
    gc.freeze()
    timer = QTimer(application, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[2] >= _FULL_COLLECTION_EVERY else 1))
    timer.start()
