"""An open matter: its pages, and the frame around them."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget
from shiboken6 import isValid

from review_assist_ui.context import Change, Context
from review_assist_ui.keys import Key
from review_assist_ui.pages.base import Page
from review_assist_ui.shell.link import Link
from review_assist_ui.shell.rail import Rail
from review_assist_ui.shell.safekeeping import Safekeeping
from review_assist_ui.shell.status_line import StatusLine
from review_assist_ui.shell.top_bar import TopBar
from review_assist_ui.widgets import Menu, column, row

if TYPE_CHECKING:
    from review_assist_ui.pages.review import ReviewPage
    from review_assist_ui.pages.review.blind import BlindReview

# Each is imported when first shown, so that the window opens at once.
PAGES = {
    "Data": "review_assist_ui.pages.data:DataPage",
    "Review": "review_assist_ui.pages.review:ReviewPage",
    "Model": "review_assist_ui.pages.model:ModelPage",
    "Validate": "review_assist_ui.pages.validate:ValidatePage",
    "Reports": "review_assist_ui.pages.reports:ReportsPage",
}
_SHARED_PAGES = {"Team": "review_assist_ui.pages.team:TeamPage"}
_LIVE_PAGES = ("Review", "Team")


class Workspace(QWidget):
    def __init__(
        self,
        context: Context,
        fill_matter_menu: Callable[[Menu], None],
        fill_user_menu: Callable[[Menu], None],
    ) -> None:
        super().__init__()
        self.context = context
        self.current = ""
        self.blind: BlindReview | None = None
        self._pages: dict[str, Page] = {}
        self._offered = PAGES | _SHARED_PAGES if context.matter.is_shared else PAGES
        self._stack = QStackedWidget()
        self.link: Link | None = None
        self._had_focus: QWidget | None = None
        self.rail, self.status_line = Rail(self._offered), StatusLine(context)
        self.top_bar = TopBar(context, fill_matter_menu, fill_user_menu)
        self.safekeeping = Safekeeping(context, self)
        self.main = column(self.top_bar, (self._stack, 1), self.status_line, spacing=0)
        self.setLayout(row(self.rail, (self.main, 1), spacing=0))
        self.rail.mark("")
        self.rail.chosen.connect(self.show_page)
        context.page_wanted.connect(self.show_page)
        context.documents_wanted.connect(lambda ids, title: self._review().navigator.detour(ids, title))
        context.blind_review_wanted.connect(self._review_blind)
        self.top_bar.search.searched.connect(self._search)
        self.top_bar.search.left.connect(lambda: self._pages[self.current].take_focus())
        Key.SEARCH.bind(self.top_bar, self.top_bar.search.begin)
        if context.matter.is_shared:
            self.link = Link(context, lambda: self.current in _LIVE_PAGES and not self.blind)
            self.link.reached.connect(self._take_input)
            self.main.insertWidget(1, self.link)

    def show_page(self, name: str) -> Page:
        self.rail.mark(self.current)
        if self.link:
            self.link.tell_news()
        if name not in self._pages:
            self._pages[name] = resolve_name(self._offered[name])(self.context)
            self._stack.addWidget(self._pages[name])
            if name == "Review":
                self._connect_search(cast("ReviewPage", self._pages[name]))
        self.current = name
        self.rail.mark(name)
        self._stack.setCurrentWidget(self._pages[name])
        self._pages[name].take_focus()
        return self._pages[name]

    def _take_input(self, is_reached: bool) -> None:
        """Nothing can be done without the server, except to leave by the matter's menu."""
        if not is_reached:
            self._had_focus = QApplication.focusWidget()
        for widget in (self.rail, self._stack, self.top_bar.search, self.top_bar.issue):
            widget.setEnabled(is_reached)
        if is_reached and self._had_focus and isValid(self._had_focus):
            self._had_focus.setFocus()  # or the rest of a half-typed note would be taken for coding keys

    def _review(self) -> "ReviewPage":
        return cast("ReviewPage", self.show_page("Review"))

    def _search(self, query: str) -> None:
        self._review().navigator.search(query)

    def _connect_search(self, review: "ReviewPage") -> None:
        search = self.top_bar.search
        review.query_changed.connect(search.show_query)
        review.navigator.query_refused.connect(lambda error: search.refuse(str(error), error.position))

    def _review_blind(self, issue: str, ids: list[int]) -> None:
        """It has the whole window, since the other pages and even the tally would give the coding away."""
        from review_assist_ui.pages.review.blind import BlindReview

        def show_frame(is_shown: bool) -> None:
            for widget in (self.rail, self.top_bar, self.status_line):
                widget.setVisible(is_shown)

        def finish() -> None:
            self.blind = None
            show_frame(True)
            self.show_page(self.current)
            blind.deleteLater()
            self.context.announce(Change.VALIDATION)

        self.blind = blind = BlindReview(self.context, issue, ids)
        blind.finished.connect(finish)
        show_frame(False)
        self._stack.setCurrentIndex(self._stack.addWidget(blind))
