"""Fetching a document and its analysis, and the next one ahead of time."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from review_assist import Matter, ReviewAssistError
from review_assist.matter.coding import DocumentCoding, PassageMark
from review_assist.matter.documents import Document
from review_assist.matter.explaining import Explanation, kept_explanations
from review_assist_ui.context import Context
from review_assist_ui.pages.review.explainer import Explainer, Question
from review_assist_ui.pages.review.viewer.highlights import Span

_PATIENCE_MS = 90  # an analysis that takes longer follows its text onto the screen


class Lens(NamedTuple):
    """What a document is looked at through."""

    issue: str | None = None
    method: str | None = None
    query: str = ""


@dataclass(frozen=True)
class Reading:
    document: Document
    coding: DocumentCoding = field(default_factory=DocumentCoding)
    issue: str | None = None
    """Whose explanation and marks these are."""
    marks: Sequence[PassageMark] = ()
    is_analysed: bool = False
    explanation: Explanation | None = None
    hits: Sequence[Span] = ()
    terms: Sequence[Span] = ()
    awaited: Question | None = None
    """What a slow model has yet to answer in full."""

    def with_draft(self, draft: Explanation) -> "Reading":
        return replace(
            self, is_analysed=True, explanation=draft, awaited=None if draft.is_final else self.awaited
        )


def fetch(matter: Matter, document_id: int) -> Reading:
    return Reading(next(matter.documents.by_ids([document_id])))


def with_coding(matter: Matter, reading: Reading) -> Reading:
    """As the coding and the marks stand now."""
    document, issue = reading.document, reading.issue
    marks = matter.coding.marks(document.text_id, issue) if issue and document.text_id else []
    return replace(reading, coding=matter.coding.by_ids([document.id])[document.id], marks=marks)


def analyse(matter: Matter, reading: Reading, lens: Lens) -> Reading:
    document, explanation, awaited = reading.document, None, None
    if lens.issue and document.text_id and matter.models.is_slow(lens.issue, lens.method):
        model = matter.models.current(lens.issue, lens.method)
        explanation = kept_explanations(matter, model, [document.text_id]).get(document.text_id)
        if explanation is None:
            awaited = Question(document.control_number, lens.issue, model.method, model.id)
    elif lens.issue and matter.issues[lens.issue].model_id:
        explain = partial(matter.explain, document.control_number, lens.issue, lens.method)
        with suppress(ReviewAssistError):  # the model may be replaced at this very moment
            explanation = explain()
        explanation = explanation or explain()
    hits, terms = (
        matter.search.hits(each, document.text) for each in (lens.query, matter.search.highlight_terms())
    )
    reading = with_coding(matter, replace(reading, issue=lens.issue, hits=hits, terms=terms))
    return replace(reading, is_analysed=not awaited, explanation=explanation, awaited=awaited)


class Loader(QObject):
    opened = Signal(Reading)
    analysed = Signal(Reading)
    """The analysis of the document that is open already."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._matter = context, context.matter
        self._reader, self._prefetcher = context.reader(self), context.reader(self)
        self._checker, self._mark_reader = context.reader(self), context.reader(self)
        self.lens = Lens()
        self.reading: Reading | None = None
        """What is on the screen. None from the moment that another document is asked for."""
        self._held: Reading | None = None
        self._ahead: Reading | None = None
        self._explainer = Explainer(context, self)
        self._explainer.drafted.connect(self._drafted)
        self._explainer.failed.connect(self._unexplained)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._held and self._show(self._held))

    def open(self, document_id: int | None) -> None:
        self.reading = self._held = None
        for reader in (self._reader, self._checker, self._mark_reader):
            reader.cancel()
        self._patience.stop()
        matter = self._matter
        if self._ahead and self._ahead.document.id == document_id:
            self._held = self._ahead
            self._reader.run(partial(with_coding, matter, self._ahead), self._show)
        elif document_id is not None:
            self._reader.run(lambda: with_coding(matter, fetch(matter, document_id)), self._fetched)

    def reopen_if_changed(self, document_id: int | None) -> None:
        """After a load. Unless that has changed this very document, the reader keeps their place in it."""
        self.forget_ahead()
        if (shown := self.reading) and shown.document.id == document_id:
            self._checker.run(partial(fetch, self._matter, shown.document.id), self._reopen_unless_same)
        else:
            self.open(document_id)

    def read_marks(self) -> None:
        def take(now: Reading) -> None:
            if self.reading and self.reading.issue == now.issue:
                self._show(replace(self.reading, marks=now.marks))

        if self.reading:
            self._mark_reader.run(partial(with_coding, self._matter, self.reading), take)

    def prefetch(self, document_id: int | None) -> None:
        if document_id is not None and not (self._ahead and self._ahead.document.id == document_id):
            matter, lens = self._matter, self.lens
            self._prefetcher.run(
                lambda: analyse(matter, fetch(matter, document_id), lens),
                self._hold_ahead,
                lambda _: None,  # it will fail again, and be told, if the document is opened
            )

    def forget_ahead(self) -> None:
        self._ahead = None
        self._prefetcher.cancel()

    def analyse_again(self) -> None:
        self.forget_ahead()
        if reading := self.reading or self._held:
            self._analyse(reading)

    def _reopen_unless_same(self, now: Reading) -> None:
        if self.reading and now.document != self.reading.document:
            self.open(now.document.id)

    def _fetched(self, reading: Reading) -> None:
        self._held = reading
        self._patience.start()
        self._analyse(reading)

    def _analyse(self, reading: Reading) -> None:
        def failed(error: BaseException) -> None:
            self._context.show_error(error)
            self._show(replace(reading, issue=self.lens.issue, marks=(), explanation=None, is_analysed=True))

        self._reader.run(partial(analyse, self._matter, reading, self.lens), self._show, failed)

    def _show(self, reading: Reading) -> None:
        is_open, self.reading, self._held = self.reading is not None, reading, None
        (self.analysed if is_open else self.opened).emit(reading)
        self._explain_next()

    def _hold_ahead(self, reading: Reading) -> None:
        self._ahead = reading
        self._explain_next()

    def _explain_next(self) -> None:
        """The open document comes before the one ahead."""
        questions = (each.awaited for each in (self.reading, self._ahead) if each and each.awaited)
        self._explainer.work_on(next(questions, None))

    def _drafted(self, question: Question, draft: Explanation) -> None:
        if self._ahead and self._ahead.awaited == question:
            self._ahead = self._ahead.with_draft(draft)
        if self.reading and self.reading.awaited == question:
            self._show(self.reading.with_draft(draft))
        self._explain_next()

    def _unexplained(self, question: Question, message: str) -> None:
        if self._ahead and self._ahead.awaited == question:
            self._ahead = None  # it will fail again, and be told, if the document is opened
        if self.reading and self.reading.awaited == question:
            self._context.show_error(message)
            self._show(replace(self.reading, is_analysed=True, explanation=None, awaited=None))
        self._explain_next()
