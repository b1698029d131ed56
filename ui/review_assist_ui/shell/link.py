"""A shared matter's tie to its server: noticing colleagues' work, and the server going and coming back."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QTimer, Signal

from review_assist.failures import explain_failure
from review_assist.matter.team.team import Pulse
from review_assist_ui.context import Change, Context
from review_assist_ui.widgets import Notice, restyle

_PULSE_MS, _RETRY_MS, _PATIENCE_MS = 3000, 1000, 5000
_SILENT = "The server is taking a long time to answer. Waiting for it."


class Link(Notice):
    """A banner, which shows only while the server is out of reach."""

    reached = Signal(bool)

    def __init__(self, context: Context, is_live_page: Callable[[], bool]) -> None:
        """Only a live page is told of news as it comes. The others would redraw under the reader's eyes."""
        super().__init__(tone="warning")
        restyle(self, banner=True)
        self.is_away = False
        self._context, self._is_live_page = context, is_live_page
        self._reader = context.reader(self, ThreadPoolExecutor(1, "pulse"))  # never behind a long read
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._set_away(_SILENT))
        self._last: Pulse | None = None
        self._news = Change.NOTHING
        self._next = QTimer(self, singleShot=True)
        self._next.timeout.connect(self._check)
        context.server_missed.connect(self._missed)
        context.closing.connect(self._leave)
        self._check()

    def tell_news(self) -> None:
        news, self._news = self._news, Change.NOTHING
        if news:
            self._context.announce(news, in_background=True)

    def _check(self) -> None:
        if not self.is_away:
            self._patience.start()
        self._reader.run(self._context.matter.team.pulse, self._answered, self._missed)

    def _answered(self, pulse: Pulse) -> None:
        self._patience.stop()
        self._next.start(_PULSE_MS)
        self._news |= _difference(self._last or pulse, pulse)
        self._last = pulse
        if self.is_away:
            self._set_away("")
            self._context.notify("Connected again.")
            self._news = Change.ANYTHING  # whatever failed to load is read again
            self.tell_news()
        elif self._is_live_page():
            self.tell_news()

    def _missed(self, error: BaseException) -> None:
        """Even a moment's absence stops input, since a page may have been left half drawn."""
        self._reader.cancel()
        self._patience.stop()
        if not self._next.isActive() or not self.is_away:
            self._next.start(_RETRY_MS)
        self._set_away(f"{explain_failure(error)} Trying again.")

    def _set_away(self, message: str) -> None:
        self.set(message and f"{message} Everything shown as coded is saved.")
        if self.is_away != bool(message):
            self.is_away = bool(message)
            self.reached.emit(not message)

    def _leave(self) -> None:
        self._next.stop()
        self._patience.stop()
        if not self.is_away:  # or else the leases lapse
            self._context.write(self._context.matter.team.leave)


def _difference(before: Pulse, after: Pulse) -> Change:
    def models(pulse: Pulse) -> object:
        return [issue.model_id for issue in pulse.issues]

    def wording(pulse: Pulse) -> object:
        return [(issue.name, issue.request, issue.cutoff) for issue in pulse.issues]

    news = Change.CODING if before.coding != after.coding else Change.NOTHING
    if models(before) != models(after):
        news |= Change.MODEL
    if before.documents != after.documents or wording(before) != wording(after):
        news |= Change.DOCUMENTS | Change.ISSUE
    return news
