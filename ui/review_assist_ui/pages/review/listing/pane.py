"""The list with its controls."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from review_assist.matter.coding import Decision
from review_assist.matter.search import Sort
from review_assist.plurals import counted
from review_assist_ui.context import Context
from review_assist_ui.keys import Key
from review_assist_ui.pages.review.listing import search_tools
from review_assist_ui.pages.review.listing.filters import FilterDialog, Offered, describe
from review_assist_ui.pages.review.listing.navigator import Navigator
from review_assist_ui.pages.review.listing.row_painter import ROW_HEIGHT, RowPainter
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Choice,
    IconButton,
    Menu,
    OneLine,
    Segments,
    column,
    panel,
    restyle,
    row,
)

_ORDERS = {
    (Sort.SCORE, True): "Highest score",
    (Sort.SCORE, False): "Lowest score",
    (Sort.DATE, False): "Oldest",
    (Sort.DATE, True): "Newest",
    (Sort.CONTROL_NUMBER, False): "Control number",
    (Sort.TITLE, False): "Title",
    (Sort.AUTHOR, False): "Author",
    (Sort.CUSTODIAN, False): "Custodian",
    (Sort.KIND, False): "Type",
    (Sort.CODING, False): "Coding",
}


class _List(QTableView):
    """Unlike QListView, it never visits the rows that are out of sight."""

    def keyboardSearch(self, search: str) -> None:
        """A stray letter would have Qt look through every row."""


class ListPane(QFrame):
    selection_changed = Signal()
    bulk_wanted = Signal(object, object)
    """Document ids, and their decision or None."""
    family_coding_wanted = Signal()
    terms_changed = Signal()

    def __init__(self, context: Context, navigator: Navigator) -> None:
        super().__init__()
        restyle(self, role="surface")
        self.setMinimumWidth(280)
        self._context, self._navigator, self._reader = context, navigator, context.reader(self)
        self._is_following = False

        self.modes = Segments("Queue", "All documents")
        self.modes.chosen.connect(lambda name: navigator.switch(queue=name == "Queue"))
        self.back = Button("Back", navigator.go_back, "quiet", icon="back", tip=f"Back ({Key.BACK.shown})")
        self._filter = IconButton("filter", "Filter", self.ask_for_filters)
        self.more = IconButton("more", "Saved searches, bulk coding and more").with_menu(self._fill_menu)
        self.summary, self.order = OneLine(role="small"), Choice("Sort by", _ORDERS, "quiet")
        self.order.chosen.connect(self._sort)
        self._sort_again = Button(
            "Sort again", lambda: navigator.choose(stays=True), "link", tip="Scores have changed"
        )
        top = row(self.modes, self.back, STRETCH, self._filter, self.more, spacing=2)
        second = row(2, (self.summary, 1), self._sort_again, self.order, spacing=2)
        header = panel(column((top, 1), (second, 1), spacing=0, margins=(10, 8, 6, 3)), "bar")
        header.setFixedHeight(68)
        self.narrowing = OneLine(tone="accent")
        clear = IconButton("close", "Clear the search and filters", navigator.clear_criteria)
        self._narrowing_row = panel(row((self.narrowing, 1), clear, margins=(14, 2, 6, 2)), "strip")

        self.view = _List()
        self._set_up_view()
        self.setLayout(column(header, self._narrowing_row, (self.view, 1), spacing=0))
        navigator.listed.connect(self.show_state)
        navigator.listed.connect(self._follow)
        navigator.moved.connect(self._follow)
        navigator.kept_waiting.connect(lambda: self.summary.setText("Finding documents…"))
        self.show_state()

    def ask_for_filters(self) -> None:
        def ask(offered: Offered) -> None:
            FilterDialog(
                self, self._navigator.criteria, offered, lambda new: self._navigator.choose(criteria=new)
            )

        self._reader.run(lambda: Offered.read(self._context.matter), ask)

    def show_state(self) -> None:
        navigator = self._navigator
        is_detour, criteria = bool(navigator.title), navigator.criteria
        is_sorted = not is_detour and not navigator.is_queue
        self.modes.choose("Queue" if navigator.is_queue else "All documents")
        self.modes.buttons["Queue"].setEnabled(self._context.issue is not None)
        self.order.choose((criteria.sort, criteria.descending))
        needs_sorting = is_sorted and navigator.is_order_stale and criteria.sort is Sort.SCORE
        count = counted(len(navigator.rows.ids), "document") if navigator.is_loaded else ""
        self.summary.setText(
            f"{navigator.title}  ·  {count}" if is_detour else count if is_sorted else self._describe_queue()
        )
        self.narrowing.setText("  ·  ".join(describe(criteria)))
        for widget, is_shown in (
            (self.modes, not is_detour),
            (self._filter, not is_detour),
            (self.back, is_detour),
            (self.order, is_sorted and not needs_sorting),
            (self._sort_again, needs_sorting),
            (self._narrowing_row, bool(self.narrowing.text()) and not is_detour),
        ):
            widget.setVisible(is_shown)

    def _set_up_view(self) -> None:
        view, rows = self.view, self._navigator.rows
        view.setModel(rows)
        view.setItemDelegate(RowPainter(rows, view))
        view.setAccessibleName("Documents")
        view.setShowGrid(False)
        view.setTabKeyNavigation(False)
        view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.horizontalHeader().hide()
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        view.selectionModel().currentChanged.connect(self._picked)
        view.selectionModel().selectionChanged.connect(self._selected)

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            self._navigator.go_to(self._navigator.rows.ids[index.row()])

    def _selected(self) -> None:
        ids, ranges = self._navigator.rows.ids, self.view.selectionModel().selection()
        spans = sorted((ranges.at(n).top(), ranges.at(n).bottom() + 1) for n in range(ranges.count()))
        self._context.selection = list(dict.fromkeys(each for first, end in spans for each in ids[first:end]))
        self.selection_changed.emit()

    def _follow(self) -> None:
        position = self._navigator.position
        if position is None:
            self.view.clearSelection()
            self._selected()
        elif position != self.view.currentIndex().row():
            self._is_following, rows = True, self._navigator.rows
            self.view.selectionModel().setCurrentIndex(
                rows.index(position), QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
            self._is_following = False
            self.view.scrollTo(rows.index(min(position + 3, len(rows.ids) - 1)))
            self.view.scrollTo(rows.index(position))

    def _sort(self, order: tuple[Sort, bool]) -> None:
        self._navigator.choose(
            criteria=replace(self._navigator.criteria, sort=Sort(order[0]), descending=order[1])
        )

    def _describe_queue(self) -> str:
        issue = self._context.issues[self._context.issue or ""]
        if issue.model_id:
            return "Not yet coded, likeliest first"
        return "No model yet: most like the request first" if issue.request else "No model yet: code a few"

    def _fill_menu(self, menu: Menu) -> None:
        context, navigator = self._context, self._navigator
        criteria, saved = navigator.criteria, context.matter.search.saved()
        searches = menu.submenu("Saved searches")
        for name, each in saved.items():
            searches.add(
                name, partial(navigator.choose, queue=False, criteria=replace(each, issue=None, method=None))
            )
        searches.addSeparator()
        meant = replace(criteria, issue=context.issue)
        save = partial(search_tools.ask_to_save, self, context, meant)
        searches.add("Save this search…", save, enabled=bool(describe(criteria)))
        forgetting = searches.submenu("Forget")
        forgetting.setEnabled(bool(saved))
        for name in saved:
            forgetting.add(name, partial(context.write, partial(context.matter.search.forget, name)))
        menu.add(
            "Hit report…",
            lambda: search_tools.HitReportDialog(self, context, replace(meant, query=""), navigator.search),
        )
        menu.add(
            "Highlight terms…", lambda: search_tools.ask_for_terms(self, context, self.terms_changed.emit)
        )
        menu.add("Possibly privileged", self._list_possibly_privileged)
        menu.addSeparator()
        bulk, ids = menu.submenu(f"Code all {len(navigator.rows.ids):,} listed"), navigator.rows.ids
        bulk.setEnabled(bool(ids and context.issue))
        for decision in (*Decision, None):
            bulk.add(
                f"{decision.label if decision else 'Clear the coding'}…",
                partial(self.bulk_wanted.emit, ids, decision),
            )
        menu.add(
            "Copy this decision to the family…", self.family_coding_wanted.emit, enabled=bool(context.issue)
        )

    def _list_possibly_privileged(self) -> None:
        self._reader.run(
            lambda: list(self._context.matter.privilege.possibly_privileged()),
            lambda ids: self._navigator.detour(ids, "Possibly privileged"),
        )
