"""The bar along the top: the matter, search, the issue and the reviewer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from review_assist_ui.context import Change, Context
from review_assist_ui.shell.issues import edit_issue
from review_assist_ui.shell.search_box import SearchBox
from review_assist_ui.widgets import STRETCH, Button, Label, Menu, restyle, row, set_tip


class TopBar(QFrame):
    def __init__(
        self,
        context: Context,
        fill_matter_menu: Callable[[Menu], None],
        fill_user_menu: Callable[[Menu], None],
    ) -> None:
        super().__init__()
        restyle(self, role="bar")
        self.setFixedHeight(52)
        self._context = context
        name = Button(
            self._short(context.matter.name.removesuffix(" (synthetic demo)"), 260),
            role="name",
            tip=str(context.matter.path),
        )
        self.synthetic = Label("Synthetic demo", "badge", tone="warning")
        set_tip(self.synthetic, "Every person, company and document in this matter is invented.")
        self.search = SearchBox()
        self.issue = Button("").with_menu(self._fill_issue_menu)
        self.reviewer = Button("", role="quiet", icon="person").with_menu(fill_user_menu)
        left = name.with_menu(fill_matter_menu), self.synthetic, 12, (self.search, 100), STRETCH
        self.setLayout(row(*left, self.issue, self.reviewer, margins=(8, 0, 10, 0)))
        self.synthetic.setVisible(context.matter.is_synthetic)
        context.changed.connect(self.refresh)
        self.refresh()

    def refresh(self, change: Change = Change.ISSUE) -> None:
        if change & Change.ISSUE:
            issue = self._context.issue
            self.issue.setText(f"Issue: {self._short(issue, 200)}" if issue else "No issue yet")
            self.reviewer.setText(self._short(self._context.matter.reviewer, 130))

    def _short(self, text: str, width: int) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)

    def _fill_issue_menu(self, menu: Menu) -> None:
        context = self._context
        for name in context.issues:
            menu.add(name, partial(context.choose_issue, name), checked=name == context.issue)
        menu.addSeparator()
        menu.add("New issue…", lambda: edit_issue(self, context))
        menu.add(
            "Edit the request…", lambda: edit_issue(self, context, context.issue), enabled=bool(context.issue)
        )
