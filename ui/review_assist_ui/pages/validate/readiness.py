"""What to know before validating: the stopping rules, richness, and what no figure covers."""

from collections.abc import Callable
from functools import partial

from review_assist.matter.validation import DEFAULT_CONTROL_SIZE, Advice, ControlSet
from review_assist.plurals import counted
from review_assist_ui.charts import DASHED, SOLID, Chart, Series, round_ticks
from review_assist_ui.context import Change, Context
from review_assist_ui.pages.validate.parts import SizeBox, set_badge
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Card,
    Dialog,
    EmptyState,
    Label,
    Notice,
    column,
    field,
    panel,
    row,
)

_FOUND, _KNEE = Series("Responsive found", "accent", SOLID, 2), Series("Knee", "muted", DASHED)
_MOST_POINTS = 1000


class AdviceCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("When to validate")
        self.headline = Notice()
        self._chart = Chart("Gain curve", "Documents reviewed here, in order", "Responsive", height=190)
        self._rules = [
            (Label("", "strong"), Label("", "badge"), Label("", "muted", wrap=True)) for _ in range(2)
        ]
        rules = (
            (column(row(name, badge, STRETCH), text, STRETCH, spacing=3), 1)
            for name, badge, text in self._rules
        )
        self._figures = panel(column(self.headline, self._chart, row(*rules, spacing=24), spacing=12))
        self.no_advice = EmptyState(
            "validate",
            "No advice yet",
            "The stopping rules watch how often responsive documents turn up as the queue is reviewed. "
            "Imported coding has no such order. You can still validate at any time.",
            Button("Review the queue", lambda: context.go_to("Review")),
        )
        self.add(self._figures, (self.no_advice, 100), STRETCH)
        self._figures.hide()

    def show_advice(self, advice: Advice, *, is_wanted: bool) -> None:
        """Its headline is not wanted during a validation, or after one that stands."""
        self.subtitle.show_text(advice.progress)
        self.headline.set(advice.headline if is_wanted else "", "positive" if advice.is_time else "")
        for (name, badge, text), (title, is_met, reading) in zip(self._rules, advice.rules(), strict=True):
            name.setText(title)
            set_badge(badge, "Met" if is_met else "Not met", "positive" if is_met else "")
            text.setText(reading)
        self.no_advice.setVisible(not len(advice.labels))
        self._figures.setVisible(bool(len(advice.labels)))
        self._chart.draw(lambda: self._paint(advice))

    def _paint(self, advice: Advice) -> None:
        chart, gain = self._chart, advice.gain_curve()
        reviewed = len(gain) - 1
        x, y = round_ticks(0, reviewed, ",d"), round_ticks(0, gain[-1], ",d")
        chart.axes((0, x[-1][0]), x, (0, y[-1][0]), y)
        chart.grid(y)
        ranks = [*range(0, reviewed, 1 + reviewed // _MOST_POINTS), reviewed]
        chart.line(_FOUND, ranks, [gain[rank] for rank in ranks], filled=True)
        if knee := advice.knee:
            chart.line(_KNEE, [knee.rank] * 2, [0, gain[knee.rank]])
        chart.key.set(*((_FOUND, _KNEE) if knee else ()))


class ControlCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("Control set", "A random sample that no model learns from.")
        self._context = context
        self._control_set: ControlSet | None = None
        self._population: str | None = None
        self.richness, self.text = Label("", "figure"), Label(wrap=True)
        self.review, self.draw = Button("Review blind", self._review, icon="hidden"), Button("", self._ask)
        self.add(column(self.richness, self.text, spacing=2), STRETCH, row(self.review, self.draw, STRETCH))

    def show_control_set(self, control_set: ControlSet | None, population: str | None) -> None:
        self._control_set, self._population = control_set, population
        richness = control_set.richness if control_set else None
        self.richness.show_text(f"{richness.value:.1%} responsive" if richness else "")
        self.text.setText(
            str(control_set or "Draw one to estimate richness, and to measure models without bias.")
        )
        self.review.setVisible(bool(control_set and control_set.waiting))
        self.draw.setText("Enlarge or update…" if control_set else "Draw a control set…")

    def _review(self) -> None:
        if self._control_set:
            self._context.review_blind(self._context.issue or "", self._control_set.waiting)

    def _ask(self) -> None:
        context, issue, earlier = self._context, self._context.issue, self._control_set
        population = earlier.population if earlier else self._population
        size = SizeBox(earlier.size if earlier else DEFAULT_CONTROL_SIZE)

        def prepare() -> Callable[[], object]:
            return partial(context.matter.validation.draw_control_set, issue or "", size.value(), population)

        text = (
            "Its documents are kept out of training for good. With 400, richness is known to within 5 points."
        )
        dialog = Dialog(self, "Draw a control set", text).add(field("Documents", size))
        dialog.ask_to_write("Draw", context, prepare, changes=Change.VALIDATION)


class NoTextCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("No usable text")
        self._ids: list[int] = []
        self.text = Label(wrap=True)
        self.open = Button("Show them", lambda: context.show_documents(self._ids, "No usable text"))
        self.add(self.text, STRETCH, row(self.open, STRETCH))

    def show_ids(self, ids: list[int]) -> None:
        self._ids = ids
        self.open.setVisible(bool(ids))
        self.text.setText(
            f"{counted(len(ids), 'document')} that no model can read. Such documents are counted beside "
            "every figure, never as not responsive, and need a look by eye."
            if ids
            else "Every document has text, so the figures cover them all."
        )
