"""The page's frame, and what it reads."""

from typing import NamedTuple

from PySide6.QtWidgets import QScrollArea

from review_assist import Matter, ReviewAssistError
from review_assist.matter.validation import DEFAULT_TARGET, Advice, Attempt, ControlSet, Outcome
from review_assist_ui.context import Context
from review_assist_ui.pages.base import Page
from review_assist_ui.pages.validate.attempt import AttemptCard, HistoryCard
from review_assist_ui.pages.validate.planning import PlanCard
from review_assist_ui.pages.validate.readiness import AdviceCard, ControlCard, NoTextCard
from review_assist_ui.widgets import Choice, Notice, column, panel, row

_TARGETS = {share / 100: f"Target recall {share}%" for share in range(65, 100, 5)}


class Reading(NamedTuple):
    advice: Advice
    control_set: ControlSet | None
    attempts: list[Attempt]
    without_text: list[int]


def _read(matter: Matter, issue: str, target: float, population: str | None) -> Reading:
    validation = matter.validation
    return Reading(
        validation.advice(issue, target, population),
        validation.control_set(issue),
        validation.attempts(issue),
        validation.without_text(issue, population),
    )


class ValidatePage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._reader, self._population_reader = context.reader(self), context.reader(self)
        self.population = Choice("Population", {None: "All our documents"})
        self.target = Choice("Target", _TARGETS)
        self.target.choose(DEFAULT_TARGET)
        for choice in (self.population, self.target):
            choice.chosen.connect(lambda: self.refresh())
        self.problem = Notice(tone="warning")
        self.attempt, self.plan, self.history = AttemptCard(context), PlanCard(context), HistoryCard()
        self.advice, self.control = AdviceCard(context), ControlCard(context)
        self.no_text = NoTextCard(context)
        self.history.chosen.connect(self._open)
        self.plan.drawn.connect(self._scroll_to_top)
        self.lay_out(
            "Validate",
            "Stopping rules say when to check. Only a blind random sample shows how much the review found.",
            tools=[self.population, self.target],
        )
        side = column((self.control, 1), (self.no_text, 1), spacing=16)
        readiness = row((self.advice, 3), (side, 2), spacing=16)
        self._cards = panel(column(self.attempt, readiness, self.plan, self.history, spacing=16))
        self.add(self.problem, self._cards)

    def refresh(self) -> None:
        if (issue := self.context.issue) is None:
            self.show_no_issue("validate", "Nothing to validate yet")
            return
        target, population = self.target.value, self.population.value
        self._population_reader.run(
            lambda: [each.name for each in self.matter.populations.all()], self._offer
        )
        self._reader.run(lambda: _read(self.matter, issue, target, population), self._show, self._explain)

    def _offer(self, names: list[str]) -> None:
        self.population.set_options({None: "All our documents"} | {name: name for name in names})
        self.population.setVisible(bool(names))

    def _show(self, reading: Reading) -> None:
        attempts, population = reading.attempts, self.population.value
        self.problem.set("")
        self._cards.show()
        last = attempts[-1] if attempts else None
        is_open = last is not None and last.outcome is Outcome.OPEN
        stands = last is not None and last.outcome is Outcome.MET and not last.stale_because
        self.attempt.show_attempt(last)
        self.history.show_attempts(attempts)
        self.advice.show_advice(reading.advice, is_wanted=not (is_open or stands))
        self.control.show_control_set(reading.control_set, population)
        self.no_text.show_ids(reading.without_text)
        self.plan.setVisible(not is_open)
        if not is_open:
            self.plan.propose(self.target.value, population, is_next_step=not stands)
        self.show_content()

    def _open(self, attempt: Attempt) -> None:
        self.attempt.show_attempt(attempt)
        self._scroll_to_top()

    def _scroll_to_top(self) -> None:
        if area := self.findChild(QScrollArea):
            area.verticalScrollBar().setValue(0)

    def _explain(self, error: BaseException) -> None:
        if isinstance(error, ReviewAssistError):  # such as that a population must be chosen
            self.problem.set(str(error))
            self._cards.hide()
            self.show_content()
        else:
            self.context.show_error(error)
