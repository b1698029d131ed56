"""The workbench: the list, the open document and the panel, wired together."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QSplitter

from review_assist.matter.coding import Decision, How, Undone
from review_assist.matter.documents import Document
from review_assist_ui.context import Change, Context
from review_assist_ui.jobs import Job
from review_assist_ui.keys import Key
from review_assist_ui.pages.base import Page
from review_assist_ui.pages.review.coder import Coder
from review_assist_ui.pages.review.desk import Desk
from review_assist_ui.pages.review.learning import Learner, Preparer, ask_to_train
from review_assist_ui.pages.review.listing.filters import describe
from review_assist_ui.pages.review.listing.navigator import Navigator
from review_assist_ui.pages.review.listing.pane import ListPane
from review_assist_ui.pages.review.reading import Lens
from review_assist_ui.shell.issues import edit_issue
from review_assist_ui.widgets import Button, Dialog, column

_PREFETCH_AFTER_MS = 50
_LEARN_AFTER_OPENING_MS = 1500
_SIDE_SHARE, _WIDEST_SIDE = 0.24, 400


class ReviewPage(Page):
    depends_on = Change.ANYTHING & ~Change.VALIDATION
    query_changed = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setAccessibleName("Review")
        self.navigator, self.desk = Navigator(context, self), Desk(context, self)
        self.coder = Coder(context, self)
        self.learner, self.preparer = Learner(context, self), Preparer(context, self)
        self.list = ListPane(context, self.navigator)
        self.viewer, self.panel = self.desk.viewer, self.desk.panel
        self._method_reader = context.reader(self)
        self._question: tuple[str, str] | None = None  # the issue and request that were last listed for
        self._prefetch_soon = QTimer(self, singleShot=True, interval=_PREFETCH_AFTER_MS)
        self._prefetch_soon.timeout.connect(self._prefetch)

        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for place, pane in enumerate((self.list, self.viewer, self.panel)):
            self._splitter.addWidget(pane)
            self._splitter.setStretchFactor(place, place == 1)
        self._splitter.splitterMoved.connect(lambda: context.preferences.put("panes", self._splitter.sizes()))
        self.setLayout(column(self._splitter))
        self._connect()
        self._bind_keys()

    def refresh(self) -> None:
        change, navigator, rows = self.unseen, self.navigator, self.navigator.rows
        if change & Change.ISSUE:
            self.panel.why.train.setVisible(self.context.issue is not None)
            self.panel.why.add_issue.setVisible(self.context.issue is None)
            self.panel.coding.show_issues(self.context.issue, list(self.context.issues))
            self.panel.coding.show_coding(self.panel.standing)
            if self.context.issue != self.desk.loader.lens.issue:
                rows.method, rows.held_scores = None, {}
                rows.go_stale(forget=True)
                self._set_lens()
        if change & (Change.ISSUE | Change.MODEL):
            self._read_methods()
        rows.go_stale(previews_too=bool(change & (Change.MODEL | Change.DOCUMENTS)))
        if change & (Change.ISSUE | Change.CODING):
            self.panel.read_coding()
        if change & Change.MODEL:
            self._take_new_model()
        if change & Change.DOCUMENTS:
            self.preparer.request()
            self.desk.loader.reopen_if_changed(navigator.current)
        if change & (Change.ISSUE | Change.DOCUMENTS | Change.POPULATIONS):
            QTimer.singleShot(_LEARN_AFTER_OPENING_MS, self.learner, self.learner.request)
            self._list_again()
        elif change & Change.CODING:
            navigator.rerank_soon()
            self.learner.request()

    def take_focus(self) -> None:
        self.viewer.take_focus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The document takes whatever the side panes leave. Until they are dragged, they suit the width."""
        side = min(round(self.width() * _SIDE_SHARE), _WIDEST_SIDE)
        left, _, right = self.context.preferences.get(
            "panes", (side, 0, max(side, self.panel.minimumWidth()))
        )
        self._splitter.setSizes([left, self.width() - left - right - 2, right])

    def ask_to_train(self) -> Dialog:
        why = self.panel.why

        def watch(job: Job) -> None:
            why.progress.watch(job)
            why.train.setEnabled(False)
            job.ended.connect(lambda: why.train.setEnabled(True))

        return ask_to_train(self, self.context, why.method.value, watch)

    def _connect(self) -> None:
        coding, navigator = self.panel.coding, self.navigator
        navigator.listed.connect(self._listed)
        navigator.narrowed.connect(self._take_idle_focus)
        navigator.moved.connect(self._open)
        navigator.kept_waiting.connect(self._ask_for_patience)
        self.desk.shown.connect(self._shown)
        self.desk.marked.connect(self.learner.request)
        self.list.selection_changed.connect(lambda: coding.show_selected(len(self.context.selection)))
        self.list.bulk_wanted.connect(self._decide_many)
        self.list.family_coding_wanted.connect(self._copy_to_family)
        self.list.terms_changed.connect(self.desk.loader.analyse_again)
        coding.decisions.decided.connect(self._decide)
        coding.other_decided.connect(self._decide_other)
        coding.privilege_toggled.connect(self._toggle_privilege)
        self.panel.privilege_denied.connect(self._deny_privilege)
        coding.undo_wanted.connect(self.coder.undo)
        self.panel.why.add_issue.clicked.connect(lambda: edit_issue(self, self.context))
        self.coder.undone.connect(self._show_undone)
        self.panel.relatives_wanted.connect(navigator.detour)
        self.panel.why.train.clicked.connect(self.ask_to_train)
        self.panel.why.method.chosen.connect(self._choose_method)
        self.learner.learnt.connect(lambda: self.context.announce(Change.MODEL, in_background=True))
        self.preparer.ready.connect(self.panel.read_relations)

    def _bind_keys(self) -> None:
        navigator = self.navigator
        Key.NEXT.bind(self, lambda: navigator.step(1))
        Key.PREVIOUS.bind(self, lambda: navigator.step(-1))
        Key.BACK.bind(self, navigator.go_back)
        Key.QUEUE.bind(self, lambda: navigator.switch(queue=not navigator.is_queue))
        Key.CLEAR.bind(self, lambda: self._decide(None))
        Key.NEXT_ISSUE.bind(self, self._next_issue)

    @property
    def _codable(self) -> Document | None:
        """The open document, unless another is about to take its place."""
        return None if self.coder.is_moving_on or self.navigator.is_leaving else self.desk.document

    def _take_idle_focus(self) -> None:
        """The next key then codes; but the rest of a word that is being typed must not."""
        if not isinstance(self.window().focusWidget(), QLineEdit):
            self.take_focus()

    def _list_again(self) -> None:
        """Only a new question of the user's own takes them from the open document."""
        context, navigator, before = self.context, self.navigator, self._question
        self._question = (context.issue, context.issues[context.issue].request) if context.issue else None
        is_new = self._question != before and not context.is_in_background
        if not navigator.title:
            navigator.choose(stays=not (is_new and navigator.is_queue))

    def _listed(self) -> None:
        if self.navigator.criteria.query != self.desk.loader.lens.query:
            self._set_lens()
            self.query_changed.emit(self.navigator.criteria.query)
            self.navigator.rows.query = self.navigator.criteria.query
            self.navigator.rows.go_stale(previews_too=True)
        self._prefetch_soon.start()

    def _set_lens(self) -> None:
        self.desk.loader.lens = Lens(
            self.context.issue, self.navigator.rows.method, self.navigator.criteria.query
        )
        self.desk.loader.analyse_again()

    def _open(self, document_id: int | None) -> None:
        self.navigator.rows.held_scores = {}
        self.desk.open(document_id)
        if document_id is None:
            self._explain_emptiness()

    def _ask_for_patience(self) -> None:
        if not self.navigator.is_loaded:
            self.viewer.show_nothing("", "", "Finding documents…")

    def _shown(self) -> None:
        if (reading := self.desk.loader.reading) and reading.explanation:
            self.navigator.rows.held_scores = {reading.document.id: reading.explanation.score}
        self._prefetch_soon.start()

    def _prefetch(self) -> None:
        if self.desk.document:
            self.desk.loader.prefetch(self.navigator.neighbour(1))

    def _explain_emptiness(self) -> None:
        navigator, show = self.navigator, self.viewer.show_nothing
        if not len(self.matter.documents):
            add = Button("Add documents", lambda: self.context.go_to("Data"), "primary")
            show("data", "Nothing to review yet", "Add a folder of mail, some files, or a load file.", add)
        elif navigator.title:
            show("search", "None", "No document belongs in this list.", Button("Back", navigator.go_back))
        elif describe(navigator.criteria):
            title = "Nothing here is left to code" if navigator.is_queue else "No document matches"
            show(
                "search",
                title,
                "Widen the search or the filters.",
                Button("Clear them", navigator.clear_criteria),
            )
        else:
            validate = Button("Validate the review", lambda: self.context.go_to("Validate"), "primary")
            browse = Button("See all documents", lambda: navigator.choose(queue=False))
            text = "It leaves out duplicates, the control set, other parties, and documents with no text."
            text += " Colleagues may still hold some." * self.matter.is_shared
            show("check", "The queue is finished", text, browse, validate)

    def _decide(self, decision: Decision | None) -> None:
        document, issue, navigator = self._codable, self.context.issue, self.navigator

        def move_on() -> None:
            if decision and document and navigator.current == document.id:
                navigator.advance()

        if issue is None:
            edit_issue(self, self.context)
        elif len(self.context.selection) > 1:
            self._decide_many(self.context.selection, decision)
        elif document:
            self.desk.save_note()
            self.coder.decide(document, issue, decision, move_on)

    def _decide_many(self, ids: Sequence[int], decision: Decision | None) -> None:
        if issue := self.context.issue:
            self.coder.decide_many(list(ids), issue, decision)

    def _decide_other(self, issue: str, decision: Decision) -> None:
        if document := self._codable:
            self.coder.toggle_decision(document, issue, decision)

    def _toggle_privilege(self) -> None:
        if len(self.context.selection) > 1:
            self.coder.mark_many_privileged(self.context.selection)
        elif document := self._codable:
            self.coder.toggle_privilege(document)

    def _deny_privilege(self) -> None:
        if document := self._codable:
            self.coder.clear_of_privilege(document)

    def _copy_to_family(self) -> None:
        document, issue, relatives = self.desk.document, self.context.issue, self.panel.relatives
        if not (document and issue and relatives and relatives.family):
            self.context.notify("This document has no family.")
        elif self.panel.standing and (decision := self.panel.standing.decisions.get(issue)):
            self.coder.decide_many(relatives.family, issue, decision, How.FAMILY)
        else:
            self.context.notify("Code this document first.")

    def _show_undone(self, undone: Undone) -> None:
        self.context.notify(f"Undid “{undone.description}”.")
        if len(ids := undone.document_ids) == 1 and ids[0] != self.navigator.current:
            if ids[0] in self.navigator.rows.ids:
                self.navigator.go_to(ids[0])
            else:
                self.navigator.detour(ids, "Undone")

    def _next_issue(self) -> None:
        if issue := self.context.issue:
            names = list(self.context.issues)
            self.context.choose_issue(names[(names.index(issue) + 1) % len(names)])
            self.context.notify(f"Now coding for {self.context.issue}.")

    def _take_new_model(self) -> None:
        """One that was learnt in the background leaves the open document's highlights as they are."""
        navigator, loader = self.navigator, self.desk.loader
        if self.context.is_in_background and loader.reading and loader.reading.explanation:
            loader.forget_ahead()
        else:
            if not self.context.is_in_background:
                navigator.rows.method, navigator.rows.held_scores = None, {}
                navigator.rows.go_stale(previews_too=True)
            self._set_lens()
        navigator.is_order_stale = True
        if self.context.is_in_background or navigator.is_queue or navigator.title:
            navigator.rerank()
            self.list.show_state()
        else:
            navigator.choose(stays=True)
        self._prefetch_soon.start()

    def _read_methods(self) -> None:
        def show(methods: list[str]) -> None:
            choice = self.panel.why.method
            choice.set_options({name: f"Method: {name}" for name in methods})
            choice.choose(self.navigator.rows.method)
            choice.setVisible(bool(methods))

        def read() -> list[str]:
            models = self.matter.models.history(issue) if issue else []
            return list(dict.fromkeys(model.method for model in reversed(models)))

        issue = self.context.issue
        self._method_reader.run(read, show)

    def _choose_method(self, method: str) -> None:
        rows = self.navigator.rows
        rows.method, rows.held_scores = method, {}
        rows.go_stale(previews_too=True)
        self._set_lens()
        if not (self.navigator.is_queue or self.navigator.title):
            self.navigator.choose(stays=True)
