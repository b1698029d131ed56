"""Choosing a validation's terms, seeing what it could prove, and drawing it."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from review_assist import ReviewAssistError
from review_assist.matter.validation import Convention, Plan, Terms
from review_assist.plurals import counted
from review_assist_ui.context import Change, Context
from review_assist_ui.pages.validate.parts import SizeBox
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Card,
    Column,
    Dialog,
    Label,
    Notice,
    Segments,
    Table,
    column,
    field,
    line_edit,
    restyle,
    row,
)

_CONVENTIONS = {each.label: each for each in Convention}
_COLUMNS = (
    Column("Group", stretch=True),
    Column("Documents", numeric=True),
    Column("To read blind", numeric=True),
)


class PlanCard(Card):
    drawn = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__("New validation", "Drawing freezes the population. Every attempt stays on record.")
        self._context, self._reader = context, context.reader(self)
        self._plan: Plan | None = None
        self._target = 0.0
        self._population: str | None = None
        self.convention, self._description = Segments(*_CONVENTIONS), Label("", "muted", wrap=True)
        self.sample_size = SizeBox(0, least=0)
        self.sample_size.setSpecialValueText("Automatic")
        self.sample_size.setFixedWidth(190)
        self.uses_cutoff = QCheckBox("Unreviewed documents above the cutoff will be produced")
        for signal in (self.convention.chosen, self.sample_size.valueChanged, self.uses_cutoff.toggled):
            signal.connect(self._replan)
        self.strata, self.verdict = Table("Groups to sample", _COLUMNS), Notice()
        self.draw = Button("Freeze and draw…", self._ask, "primary")
        size = field("Discarded documents to read", self.sample_size)
        terms = column(self.convention, self._description, size, self.uses_cutoff, STRETCH, spacing=12)
        outlook = column(self.strata, self.verdict, STRETCH, row(STRETCH, self.draw), spacing=12)
        self.add(row((terms, 1), (outlook, 1), spacing=32))

    def propose(self, target: float, population: str | None, *, is_next_step: bool) -> None:
        self._target, self._population = target, population
        restyle(self.draw, role="primary" if is_next_step else "")
        self._replan()

    def _replan(self) -> None:
        matter, issue = self._context.matter, self._context.issue or ""
        convention = _CONVENTIONS[self.convention.value]
        target, population, size = self._target, self._population, self.sample_size.value() or None
        uses_cutoff = self.uses_cutoff.isChecked()

        def plan() -> Plan:
            cutoff = matter.issues[issue].cutoff if uses_cutoff else None
            return matter.validation.plan(issue, Terms(convention, target, population, size, cutoff))

        self._description.setText(convention.description)
        self.draw.setEnabled(False)
        self._reader.run(plan, self._show, self._refuse)

    def _show(self, plan: Plan) -> None:
        self._plan = plan
        strata = [
            (group.label, each.size, each.sampled or "Trusted")
            for group, each in plan.strata.items()
            if each.size
        ]
        self.strata.set_rows(strata)
        self.strata.show()
        self.verdict.set(str(plan), "accent" if plan.tolerated >= 0 else "warning")
        self.draw.setEnabled(True)

    def _refuse(self, error: BaseException) -> None:
        if isinstance(error, ReviewAssistError):
            self.strata.hide()
            self.verdict.set(str(error), "warning")
        else:
            self._context.show_error(error)

    def _ask(self) -> None:
        if (plan := self._plan) is None:
            return
        context, issue = self._context, self._context.issue or ""
        seed = line_edit("Seed", placeholder="Chosen at random")

        def prepare() -> Callable[[], object]:
            typed = seed.text().strip()
            if typed and not (typed.isdecimal() and len(typed) <= 18):
                raise ReviewAssistError("A seed is a whole number of up to 18 digits; or leave it empty.")
            given = int(typed) if typed else None
            return lambda: context.matter.validation.start(issue, plan.terms, seed=given)

        text = f"{plan} The process report will list this attempt, whatever comes of it."
        dialog = Dialog(self, f"Draw {counted(plan.size, 'document')}", text)
        dialog.add(field("Seed", seed, "Give one only if the parties have agreed it."))
        dialog.ask_to_write("Draw", context, prepare, lambda _: self.drawn.emit(), Change.VALIDATION)
