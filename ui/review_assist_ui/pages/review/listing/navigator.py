"""Which documents are listed, which of them is open, and the way back."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from review_assist.matter.search import Criteria, QueryError, Sort
from review_assist_ui.context import Context
from review_assist_ui.pages.review.listing.filters import describe
from review_assist_ui.pages.review.listing.rows import Rows

QUEUE_LENGTH = 100
_LEASED_LENGTH = 25  # in a shared matter, where what is listed is kept from colleagues
_RERANK_AFTER_MS = _NOTICEABLE_MS = 250


class _Place(NamedTuple):
    title: str
    ids: list[int]
    current: int | None


class Navigator(QObject):
    """The queue, or all documents, within the search and filters; or a detour to some given documents."""

    listed = Signal()
    moved = Signal(object)
    """The id of the document to open, or None."""
    narrowed = Signal()
    """A new search, filter or order has been listed."""
    query_refused = Signal(QueryError)
    kept_waiting = Signal()
    """A new list is taking long enough to notice."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._reader, self.rows = context, context.reader(self), Rows(context, self)
        self._length = _LEASED_LENGTH if context.matter.is_shared else QUEUE_LENGTH
        self.wants_queue = self._prefers_queue
        self.criteria = Criteria(sort=Sort.SCORE, descending=True)
        self.title = ""
        """A detour's."""
        self.current: int | None = None
        self.is_loaded = False
        self.is_order_stale = False
        self.is_leaving = False
        """Whether the list that is being read will open another document."""
        self._way_back: list[_Place] = []
        self._visited: set[int] = set()
        self._scope: list[int] | None = None
        self._rerank_soon = QTimer(self, singleShot=True, interval=_RERANK_AFTER_MS)
        self._rerank_soon.timeout.connect(self.rerank)
        self._patience = QTimer(self, singleShot=True, interval=_NOTICEABLE_MS)
        self._patience.timeout.connect(self.kept_waiting)

    @property
    def is_queue(self) -> bool:
        return self.wants_queue and self._context.issue is not None and not self.title

    @property
    def _prefers_queue(self) -> bool:
        return bool(self._context.preferences.of_matter(self._context.matter.path, "queue", True))

    @property
    def is_busy(self) -> bool:
        return self._reader.is_busy or self._rerank_soon.isActive()

    @property
    def position(self) -> int | None:
        try:
            return self.rows.ids.index(self.current or 0)
        except ValueError:
            return None

    def neighbour(self, step: int) -> int | None:
        position = self.position
        number = 0 if position is None else position + step
        return self.rows.ids[number] if 0 <= number < len(self.rows.ids) else None

    def go_to(self, document_id: int | None) -> None:
        self.current = document_id
        if document_id and self.is_queue:
            self._visited.add(document_id)
            if self.neighbour(self._length // 4) is None:
                self.rerank_soon()
        self.moved.emit(document_id)

    def step(self, step: int) -> bool:
        """False at the end of the list."""
        if document_id := self.neighbour(step):
            self.go_to(document_id)
        return document_id is not None

    def switch(self, *, queue: bool) -> None:
        """The reviewer's own choice is remembered, and returned to when a search is cleared."""
        if not self.criteria.query.strip():
            self._context.preferences.put_of_matter(self._context.matter.path, "queue", queue)
        self.choose(queue=queue)

    def search(self, query: str) -> None:
        self.choose(
            queue=self._prefers_queue and not query.strip(), criteria=replace(self.criteria, query=query)
        )

    def clear_criteria(self) -> None:
        order = Criteria(sort=self.criteria.sort, descending=self.criteria.descending)
        self.choose(queue=self._prefers_queue, criteria=order)

    def choose(
        self, *, queue: bool | None = None, criteria: Criteria | None = None, stays: bool = False
    ) -> None:
        """List afresh. With `stays`, the open document stays open. A bad query changes nothing."""
        matter, issue = self._context.matter, self._context.issue
        wants_queue, chosen = self.wants_queue if queue is None else queue, criteria or self.criteria
        meant = replace(chosen, issue=issue, method=self.rows.method)
        keeping = [self.current] if stays and self.current else []

        def read() -> tuple[list[int], list[int] | None]:
            if not (wants_queue and issue):
                return matter.search.select(meant), None
            scope = matter.search.select(meant) if describe(chosen) else None
            return matter.queue.upcoming(issue, self._length, within=scope, keeping=keeping), scope

        def take(found: tuple[list[int], list[int] | None]) -> None:
            ids, self._scope = found
            self.wants_queue, self.criteria, self.title = wants_queue, chosen, ""
            self._way_back, self._visited, self.is_order_stale = [], set(), False
            if stays and self.current and self.is_queue:
                ids = [self.current, *(each for each in ids if each != self.current)]
            self._list(ids, self.current if stays and self.current else next(iter(ids), None))
            if criteria:
                self.narrowed.emit()

        self.is_leaving = not (stays and self.current)
        if self.is_leaving:
            self._patience.start()
        self._rerank_soon.stop()
        self._reader.run(read, take, self._failed)

    def rerank_soon(self) -> None:
        if self.is_queue and not self._rerank_soon.isActive():
            self._rerank_soon.start()

    def rerank(self) -> None:
        """Put the likeliest after what has been looked at. The open document is left where it is."""
        matter, issue, scope = self._context.matter, self._context.issue, self._scope
        if not (issue and self.is_queue and self.is_loaded):
            return
        if self._reader.is_busy:
            self._rerank_soon.start()
            return

        def take(upcoming: list[int]) -> None:
            kept = [each for each in self.rows.ids if each in self._visited]
            ids = kept + [each for each in upcoming if each not in self._visited]
            if ids != self.rows.ids and len(self._context.selection) <= 1:  # listing would drop a selection
                self._list(ids, self.current)

        visited = list(self._visited)
        self._reader.run(
            lambda: matter.queue.upcoming(issue, self._length, within=scope, keeping=visited), take
        )

    def advance(self) -> None:
        """After a decision. When the queue runs out, it offers again whatever was skipped."""
        if self.step(1):
            return
        if self.is_queue:
            self.choose()
        else:
            self._context.notify("That was the last document in this list.")

    def detour(self, ids: list[int], title: str, start: int | None = None) -> None:
        self._reader.cancel()
        self._way_back.append(_Place(self.title, self.rows.ids, self.current))
        self.title = title
        self._list(ids, start or next(iter(ids), None))

    def go_back(self) -> None:
        if self._way_back:
            self._reader.cancel()
            self.title, ids, current = self._way_back.pop()
            if not ids and not self.title:
                self.choose()
                return
            self._list(ids, current)
            self.rerank_soon()

    def _list(self, ids: list[int], current: int | None) -> None:
        has_moved, self.current = current != self.current or current is None, current
        self.is_loaded, self.is_leaving = True, False
        self._patience.stop()
        self.rows.set_ids(ids)
        self._context.listed = self.rows.ids
        if current and self.is_queue:
            self._visited.add(current)
        self.listed.emit()
        if has_moved:
            self.go_to(current)

    def _failed(self, error: BaseException) -> None:
        self.is_leaving = False
        self._patience.stop()
        if isinstance(error, QueryError):
            self.query_refused.emit(error)
        else:
            self._context.show_error(error)
        self.listed.emit()
