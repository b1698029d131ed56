"""The panel as a whole, and what it says of a document's relatives and privilege."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar, QWidget

from review_assist import Matter
from review_assist.matter.coding import DocumentCoding, LogEntry
from review_assist.matter.documents import Document
from review_assist.matter.related import Relatives
from review_assist_ui.context import Context
from review_assist_ui.keys import Key
from review_assist_ui.pages.review.panel.coding_block import CodingBlock
from review_assist_ui.pages.review.panel.records import Record, detail_pairs, history_pairs
from review_assist_ui.pages.review.panel.why import WhyTab
from review_assist_ui.widgets import STRETCH, Button, Notice, column, panel, restyle, row, set_tip

_KINDS = ("Family", "Thread", "Duplicates", "Similar")
_SCREENING = ThreadPoolExecutor(1, "privilege")  # its first answer searches the whole matter


class SidePanel(QFrame):
    relatives_wanted = Signal(object, str, int)
    """Ids, their title, and the one to open."""
    privilege_denied = Signal()

    def __init__(self, context: Context, page: QWidget) -> None:
        super().__init__()
        restyle(self, role="surface")
        self.setMinimumWidth(316)
        self._context, self._reader = context, context.reader(self)
        self._coding_reader = context.reader(self)
        self._screener = context.reader(self, _SCREENING)
        self._document: Document | None = None
        self.standing: DocumentCoding | None = None
        self.relatives: Relatives | None = None
        self._privilege_reason: str | None = None

        self.coding, self.why = CodingBlock(page), WhyTab()
        self.history = Record("History", "Nobody has coded this document yet.")
        self.details = Record("Details")
        self.deny = Button("It is not", self.privilege_denied.emit, "link", tip="Code it as not privileged")
        self.privilege, self.another_look = Notice("", "privilege", self.deny), Notice(tone="warning")
        self.colleagues = Notice(tone="warning")
        self._notices = panel(
            column(self.colleagues, self.privilege, self.another_look, spacing=6, margins=(14, 10, 14, 0))
        )
        self._notices.hide()
        self.tabs, self._faces = QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName("About this document")
        for name, face in (("Why", self.why), ("History", self.history), ("Details", self.details)):
            self.tabs.addTab(name)
            self._faces.addWidget(face)
        self.tabs.currentChanged.connect(self._faces.setCurrentIndex)
        self.tabs.currentChanged.connect(self._show_details)
        self.links = {kind: Button(kind, partial(self._list, kind), "link") for kind in _KINDS}
        links = row(self.links["Family"], spacing=0, margins=(11, 8, 11, 8))
        for kind in _KINDS[1:]:
            links.addStretch()
            links.addWidget(self.links[kind])
        tabs = panel(row(self.tabs, STRETCH, margins=(14, 0, 14, 1)), "bar")
        self.setLayout(
            column(self.coding, tabs, self._notices, (self._faces, 1), panel(links, "footer"), spacing=0)
        )
        Key.FAMILY.bind(page, partial(self._list, "Family"))
        Key.THREAD.bind(page, partial(self._list, "Thread"))

    def show_document(self, document: Document | None, coding: DocumentCoding | None = None) -> None:
        self._document, self.relatives, self._privilege_reason = document, None, None
        for reader in (self._reader, self._screener, self._coding_reader):
            reader.cancel()
        self._show_coding(coding, None, "")
        if document is None:
            self._show_relatives(None)
        else:
            self.read_relations()
            self.read_coding(is_awaited=False)

    def read_coding(self, *, is_awaited: bool = True) -> None:
        if document := self._document:
            run = self._coding_reader.run if is_awaited else self._coding_reader.run_after_painting
            read = partial(_read_coding, self._context.matter, self._context.issue, document)
            run(read, lambda found: self._show_coding(*found))

    def read_relations(self) -> None:
        if document := self._document:
            matter = self._context.matter
            self._reader.run_after_painting(
                lambda: matter.related.of(document.control_number), self._show_relatives
            )
            self._screener.run_after_painting(
                lambda: matter.privilege.reason(document.id), self._show_privilege
            )

    def _show_coding(self, coding: DocumentCoding | None, log: list[LogEntry] | None, news: str) -> None:
        self.standing = coding
        self.coding.show_coding(coding)
        self.colleagues.set(news)
        self._show_notices()
        if log is None:
            self.history.clear()
        else:
            self.history.show_pairs(history_pairs(log))

    def _show_privilege(self, reason: str | None) -> None:
        self._privilege_reason = reason
        self._show_notices()

    def _show_notices(self) -> None:
        coding, reason = self.standing or DocumentCoding(), self._privilege_reason
        verdict = "Possibly privileged" if coding.privileged is None else "Coded not privileged"
        self.privilege.set(f"{verdict}. {reason}." if reason and not coding.privileged else "")
        self.deny.setVisible(coding.privileged is None)
        has_changed = self._context.issue in coding.needs_another_look
        self.another_look.set("More of its text was read after it was coded. Look again." * has_changed)
        notices = self.privilege, self.another_look, self.colleagues
        self._notices.setVisible(any(each.label.text() for each in notices))

    def _show_relatives(self, relatives: Relatives | None) -> None:
        self.relatives = relatives
        for kind, link in self.links.items():
            ids = self._ids(kind)
            link.setText(f"{kind} {len(ids):,}" if 0 < len(ids) < 100 else f"{kind} 99+" if ids else kind)
            link.setEnabled(bool(ids))
        set_tip(
            self.links["Similar"],
            "Still comparing documents" if relatives and relatives.similar is None else "",
        )
        self._show_details()

    def _ids(self, kind: str) -> list[int]:
        return getattr(self.relatives, kind.lower(), None) or []

    def _list(self, kind: str) -> None:
        if (document := self._document) and (ids := self._ids(kind)):
            listed = sorted([document.id, *ids]) if kind == "Family" else [document.id, *ids]
            self.relatives_wanted.emit(listed, f"{kind} of {document.control_number}", ids[0])

    def _show_details(self) -> None:
        if self._faces.currentWidget() is self.details:
            self.details.show_pairs(detail_pairs(self._document, self.relatives) if self._document else ())


def _read_coding(
    matter: Matter, issue: str | None, document: Document
) -> tuple[DocumentCoding, list[LogEntry], str]:
    """The coding, its history, and what there is to say of colleagues."""
    news = []
    if matter.is_shared:
        news = [f"Conflict. {each.summary}." for each in matter.conflicts(issue, document.id)]
        if issue and (holder := matter.team.holder(issue, document.id)):
            news.append(f"This is in {holder}'s queue.")
    coding, number = matter.coding, document.control_number
    return coding.of(number), coding.history(number), "\n".join(news)
