"""The page's frame, and the one switch that lets privileged text out."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox

from review_assist_ui.context import Context
from review_assist_ui.pages.base import Page
from review_assist_ui.pages.reports.cards import LogCard, OverlayCard, ProcessCard, RationaleCard, VolumeCard
from review_assist_ui.widgets import Button, Notice, row

_SAFE = (
    "The text of privileged and possibly privileged documents is left out. So is that of their families, "
    "duplicates and identical files, and of mail in the thread of one that is coded privileged."
)
_NO_COUNSEL = "No counsel are listed, so nothing is flagged as possibly privileged."
_UNSAFE = "The next file that you write will hold privileged text. Take care where it goes."


class ReportsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.include_privileged = switch = QCheckBox("Include that text in the next file")
        switch.setAccessibleName("Include privileged text in the next file")
        switch.toggled.connect(lambda: self.refresh() if self.isVisible() else None)
        self.privilege = Notice(_SAFE, "privilege", switch)
        self._reader = context.reader(self)
        self.no_counsel = Notice(
            "", "warning", Button("List them on Data", lambda: context.go_to("Data"), "link")
        )
        self.rationales, self.process = RationaleCard(context, switch), ProcessCard(context, switch)
        self.overlay, self.volume = OverlayCard(context, switch), VolumeCard(context, switch)
        self.logs = LogCard(context, switch)
        self.lay_out("Reports", "For the partner, the court and your review platform.")
        self.add(
            self.privilege,
            self.no_counsel,
            self.rationales,
            row((self.process, 1), (self.logs, 1), spacing=16),
            row((self.overlay, 1), (self.volume, 1), spacing=16),
        )

    def refresh(self) -> None:
        if self.context.issue is None:
            self.show_no_issue("reports", "Nothing to report yet")
            return
        self.privilege.set(
            *((_UNSAFE, "danger") if self.include_privileged.isChecked() else (_SAFE, "privilege"))
        )
        self._reader.run(
            lambda: self.matter.privilege.counsel(),
            lambda names: self.no_counsel.set("" if names else _NO_COUNSEL),
        )
        for card in (self.rationales, self.process, self.overlay, self.volume, self.logs):
            card.refresh()
        self.show_content()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()  # every time, since Review's list and selection change unannounced

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # leave to quote privileged text is not kept for a later visit
            self.include_privileged.setChecked(False)
