"""The open document: keeping the viewer and the cards in step with it and with each other."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from review_assist.matter.documents import Document
from review_assist.matter.explaining import HierarchicalExplanation
from review_assist_ui.context import Change, Context
from review_assist_ui.keys import Key
from review_assist_ui.pages.review.panel.side_panel import SidePanel
from review_assist_ui.pages.review.panel.why import Evidence, gather_evidence
from review_assist_ui.pages.review.reading import Loader, Reading
from review_assist_ui.pages.review.viewer.highlights import Highlights
from review_assist_ui.pages.review.viewer.viewer import Viewer


class Desk(QObject):
    shown = Signal()
    marked = Signal()

    def __init__(self, context: Context, page: QWidget) -> None:
        super().__init__(page)
        self._context, self._matter = context, context.matter
        self.viewer, self.panel = Viewer(context), SidePanel(context, page)
        self.loader = Loader(context, self)
        self.evidence: list[Evidence] = []
        self._current, self._note_failure = 0, ""
        self._awaits_analysis = False
        self.loader.opened.connect(self._open)
        self.loader.analysed.connect(self._analysed)
        self.panel.why.chosen.connect(self._show_passage)
        self.panel.why.judged.connect(self._judge)
        self.panel.coding.note.editingFinished.connect(self.save_note)
        self.panel.coding.note_left.connect(self.viewer.take_focus)
        context.leaving.connect(self.save_note)
        self.viewer.mark_wanted.connect(self._mark_selection)
        Key.MARK.bind(page, self._mark_selection)
        Key.ACCEPT.bind(page, lambda: self._judge(self._current, True))
        Key.REJECT.bind(page, lambda: self._judge(self._current, False))
        Key.NEXT_RATIONALE.bind(page, lambda: self._show_passage(self._current + 1))
        Key.PREVIOUS_RATIONALE.bind(page, lambda: self._show_passage(self._current - 1))

    @property
    def document(self) -> Document | None:
        """None while the next is on its way, so that nothing is coded unseen."""
        return self.loader.reading.document if self.loader.reading else None

    def open(self, document_id: int | None) -> None:
        self.save_note()
        self.loader.open(document_id)
        if document_id is None:
            self.evidence = []
            self.panel.show_document(None)
            self.panel.why.show_evidence(None, [], "", "")

    def save_note(self) -> None:
        note, document = self.panel.coding.note, self.viewer.document
        if note.isModified() and document:
            note.setModified(False)
            text = note.text()

            def failed(error: BaseException) -> None:
                is_still_open = self.viewer.document is document
                if is_still_open:  # it stays in the box, and is tried again
                    note.setText(text)
                    note.setModified(True)
                which = "The note" if is_still_open else f"The note “{text}” on {document.control_number}"
                message = self._context.show_unsaved(error, which)
                self._note_failure = message if is_still_open else ""

            self._context.write(
                lambda: self._matter.coding.set_note(document.control_number, text),
                lambda _: self._context.withdraw_error(self._note_failure),
                changes=Change.CODING,
                on_failed=failed,
            )

    def _open(self, reading: Reading) -> None:
        self.save_note()
        self._current = 0
        self.viewer.show_document(reading.document, self._gather(reading))
        self._awaits_analysis = not reading.is_analysed
        self.panel.show_document(reading.document, reading.coding)
        self.shown.emit()

    def _analysed(self, reading: Reading) -> None:
        """An analysis that came late moves to the top passage, unless the reader has moved first."""
        is_unmoved = self._awaits_analysis and self.viewer.text.is_at_start
        self._awaits_analysis = is_unmoved and not reading.is_analysed
        highlights = self._gather(reading)
        if is_unmoved:
            self.viewer.show_document(reading.document, highlights)
        else:
            self.viewer.text.current_passage = self._current
            self.viewer.set_highlights(highlights)
        self.shown.emit()

    def _gather(self, reading: Reading) -> Highlights:
        document = reading.document
        self.evidence = gather_evidence(reading.explanation, reading.marks)
        self._current = min(self._current, max(0, len(self.evidence) - 1))
        self.panel.why.show_evidence(reading.explanation, self.evidence, document.text, self._hint(reading))
        self.panel.why.mark_current(self._current)
        chunks = (
            reading.explanation.chunks if isinstance(reading.explanation, HierarchicalExplanation) else ()
        )
        return Highlights(
            [each.passage for each in self.evidence], reading.hits, reading.terms, chunks=chunks
        )

    def _hint(self, reading: Reading) -> str:
        if self._context.issue is None:
            return "Say what you are looking for and code a few documents, and what matters will appear here."
        if not reading.document.text:
            return "A document with no text has no score."
        if not reading.is_analysed:
            return "Finding the passages that matter…"
        if reading.explanation is None:
            return "Once two documents are coded each way, the passages that matter will appear here."
        if isinstance(reading.explanation, HierarchicalExplanation) and reading.explanation.note:
            return reading.explanation.note
        if not self.evidence:
            return f"No passage stands out. To mark one yourself, select it and press {Key.MARK.shown}."
        if reading.explanation.rationales and reading.explanation.score_without_rationales >= 0.5:
            return "These are the strongest; the rest of the document supports the score too."
        return ""

    def _show_passage(self, number: int) -> None:
        if self.evidence and self.document:
            self._current = number % len(self.evidence)
            self.panel.tabs.setCurrentIndex(0)
            self.panel.why.mark_current(self._current)
            self.viewer.show_passage(self._current)

    def _judge(self, number: int, is_evidence: bool) -> None:
        """The same verdict again withdraws it."""
        reading = self.loader.reading
        if not reading or reading.issue != self._context.issue:  # the cards are still the last issue's
            return
        if number < len(self.evidence) and not self.evidence[number].passage.is_against:
            passage, _, mark_id = self.evidence[number]
            self._current = number
            if mark_id and passage.verdict == is_evidence:
                self._context.write(lambda: self._matter.coding.withdraw_mark(mark_id), self._marked)
            else:
                self._mark(passage.start, passage.end, is_evidence)

    def _mark_selection(self) -> None:
        if span := self.viewer.text.selected_span():
            self._mark(*span, True)
            self.viewer.text.setTextCursor(self.viewer.text.cursor_over(span[1], span[1]))
        else:
            self._context.notify("Select some text first.")

    def _mark(self, start: int, end: int, is_evidence: bool) -> None:
        if (document := self.document) and (issue := self._context.issue):
            self._context.write(
                lambda: self._matter.coding.mark(
                    document.control_number, issue, start, end, is_evidence=is_evidence
                ),
                self._marked,
            )

    def _marked(self, _: object) -> None:
        self.loader.read_marks()
        self.marked.emit()
