"""The cutoff: two charts to drag it on, and what lies on each side of it."""

from collections.abc import Callable
from functools import partial
from math import sqrt

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy, QWidget

from review_assist.matter.quality.diagnosis import Diagnosis
from review_assist.matter.quality.scores import BINS, Rates, ScoreDistribution, Side
from review_assist.plurals import counted
from review_assist.quality.estimates import Figure
from review_assist.quality.ranking import Ranking
from review_assist_ui.charts import DASHED, DOTTED, PERCENTS, SOLID, Chart, Series
from review_assist_ui.context import Change, Context
from review_assist_ui.pages.model.parts import State, method_colours
from review_assist_ui.widgets import (
    STRETCH,
    Button,
    Card,
    Choice,
    Dialog,
    Label,
    OneLine,
    column,
    field,
    panel,
    row,
)

_KINDS = (
    Series("Coded responsive", "positive"),
    Series("Coded not responsive", "disabled"),
    Series("To review", "accent"),
)


class Readout(QWidget):
    """A figure and its name, over a remark and a link to the documents behind it."""

    def __init__(self, name: str, on_open: Callable[[], object]) -> None:
        super().__init__()
        self.value, self.remark = Label("–", "figure"), OneLine("", "small")
        self.link, self.name = Button("", on_open, "link"), OneLine(name)
        self.name.setContentsMargins(0, 7, 0, 0)  # to share the figure's baseline
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(
            column(
                row(self.value, (self.name, 1)), row(self.remark, self.link, STRETCH, spacing=4), spacing=0
            )
        )

    def set(self, value: str, remark: str, link: str = "") -> None:
        self.value.setText(value)
        self.remark.setText(remark)
        self.link.setText(link)
        self.link.setEnabled(bool(link))  # hiding it would move the chart during a drag


class _ScoreBox(QDoubleSpinBox):
    def __init__(self) -> None:
        super().__init__(decimals=3, maximum=1, singleStep=0.01)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Cutoff")

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not change the cutoff


class CutoffCard(Card):
    def __init__(self, context: Context) -> None:
        self.spin, self.population = _ScoreBox(), Choice("Population")
        rates = Button("Review rates…", self.ask_for_rates, "link")
        text = "Documents from this score up are predicted responsive. Drag a chart's line, or type a score."
        super().__init__("Cutoff", text, rates, self.population, self.spin)
        self._context, self._matter, self._reader = context, context.matter, context.reader(self)
        self._issue, self._rates, self._scores = "", Rates(), ScoreDistribution(())
        self._diagnosis: Diagnosis | None = None
        self._ranking: Ranking | None = None
        self._unsaved = 0
        self.curves = Chart("Precision against recall", "Recall", "Precision", 205)
        self.histogram = Chart("Score distribution", "Score", "Documents", 205)
        self._curves_note, self._histogram_note = Label("", "small", wrap=True), Label("", "small", wrap=True)
        self.recall = Readout("recall", partial(self._open_errors, responsive=True))
        self.precision = Readout("precision", partial(self._open_errors, responsive=False))
        self.above = Readout("at or above the cutoff", partial(self._open_side, above=True))
        self.below = Readout("below the cutoff", partial(self._open_side, above=False))
        self._measured = _half(self.curves, self._curves_note, self.recall, self.precision)
        scored = _half(self.histogram, self._histogram_note, self.below, self.above)
        self.add(row((self._measured, 1), (scored, 1), spacing=32))
        self.population.hide()

        self.curves.dragged.connect(self._drag_to_recall)
        self.histogram.dragged.connect(lambda score: self._show_cutoff(round(score, 2)))
        for signal in (self.curves.dropped, self.histogram.dropped, self.spin.valueChanged):
            signal.connect(lambda *_: self._save())
        self.population.chosen.connect(lambda: self._read_scores())

    def take(self, state: State) -> None:
        self._issue = state.issue.name
        self._diagnosis = diagnosis = state.diagnosis if state.is_measured else None
        self._ranking = diagnosis.ranking(diagnosis.method) if diagnosis else None
        self._measured.setVisible(bool(diagnosis))
        if diagnosis:
            self.recall.name.setText(f"recall, on {diagnosis.scope}")
            self.precision.name.setText(f"precision, on {diagnosis.scope}")
            self.curves.draw(partial(self._draw_curves, diagnosis))
            self._curves_note.setText(
                "Recall is the share of responsive documents found, and precision the share of those "
                "predicted that are responsive."
            )
        is_moving = self._unsaved or self.curves.handle.moving or self.histogram.handle.moving
        self._show_cutoff(self.spin.value() if is_moving else state.issue.cutoff)
        self._read_scores()

    def ask_for_rates(self) -> Dialog:
        pace = QDoubleSpinBox(decimals=0, minimum=1, maximum=10_000)
        cost = QDoubleSpinBox(maximum=1_000_000, prefix=_currency())
        pace.setValue(self._rates.documents_per_hour)
        cost.setValue(self._rates.cost_per_hour)

        def save() -> None:
            rates = Rates(pace.value(), cost.value())
            self._context.write(lambda: self._matter.quality.set_rates(rates), lambda _: self._read_scores())

        dialog = Dialog(self, "Review rates", "They price the documents that are still to review.")
        return dialog.add(field("Documents an hour", pace), field("Cost of an hour", cost)).ask("Save", save)

    def _read_scores(self) -> None:
        matter, issue, population = self._matter, self._issue, self.population.value

        def read() -> tuple[ScoreDistribution, Rates, list[str]]:
            names = [each.name for each in matter.populations.all()]
            return matter.quality.score_distribution(issue, population), matter.quality.rates(), names

        self._reader.run(read, lambda found: self._take_scores(*found))

    def _take_scores(self, scores: ScoreDistribution, rates: Rates, populations: list[str]) -> None:
        self._scores, self._rates = scores, rates
        self.population.set_options({None: "Every document"} | {name: name for name in populations})
        self.population.setVisible(bool(populations))
        self._histogram_note.setText(
            f"How the model in use scores {counted(len(scores), 'document')}, without their "
            "duplicates. The scale is a square root, so that small bars show. Click a bar to open it."
        )
        self.histogram.draw(self._draw_histogram)
        self._show_cutoff(self.spin.value())

    def _draw_curves(self, diagnosis: Diagnosis) -> None:
        chart, key = self.curves, []
        chart.axes((0, 1), PERCENTS, (0, 1), PERCENTS)
        chart.grid(PERCENTS)
        for method, colour in method_colours(diagnosis).items():
            result, in_use = diagnosis.methods[method], method == diagnosis.method
            twins = [name for name, other in diagnosis.methods.items() if other.curve == result.curve]
            if in_use or (method == twins[0] and diagnosis.method not in twins):
                key.append(
                    Series(", ".join(twins), colour, SOLID if in_use else DASHED, 2.2 if in_use else 1.5)
                )
                curve = result.curve
                chart.line(key[-1], [0, *curve.recall], [curve.precision[0], *curve.precision], filled=in_use)
        chance = Series("chance", "disabled", DOTTED)
        chart.line(chance, (0, 1), (diagnosis.richness,) * 2)
        chart.key.set(*key, chance)

    def _draw_histogram(self) -> None:
        chart, bins = self.histogram, self._scores.bins()
        top = sqrt(max(1, *(each.documents for each in bins)))
        counts = sorted({int(float(f"{(top * share / 4) ** 2:.1g}")) for share in range(5)})
        ticks = [(sqrt(count), f"{count:,}") for count in counts]
        top = max(top, ticks[-1][0])
        chart.axes((0, 1), [(score, f"{score:g}") for score, _ in PERCENTS], (0, top), ticks)
        chart.grid(ticks)
        for each in bins:
            left, right, reached = each.low, each.low + 1 / BINS, 0
            kinds = list(zip(_KINDS, (each.responsive, each.not_responsive, each.to_review), strict=True))
            for kind, count in kinds:
                if count:
                    below, reached = reached, reached + count
                    chart.bar(kind.colour, (left + 0.003, right - 0.003), (sqrt(below), sqrt(reached)))
            if each.documents:
                title = f"Scores from {left:.2f} to {right:.2f}"
                tip = "\n".join([title, *(f"{kind.name}: {count:,}" for kind, count in kinds)])
                chart.target((left, right), (0, top), tip, partial(self._open, each.low, each.high, title))
        chart.key.set(*_KINDS)

    def _drag_to_recall(self, recall: float) -> None:
        if diagnosis := self._diagnosis:
            self._show_cutoff(diagnosis.methods[diagnosis.method].curve.cutoff_for(recall))

    def _show_cutoff(self, cutoff: float) -> None:
        self.spin.blockSignals(True)
        self.spin.setValue(cutoff)
        self.spin.blockSignals(False)
        self.histogram.place_handle(cutoff)
        for readout, side in zip(
            (self.above, self.below), self._scores.sides(cutoff, self._rates), strict=True
        ):
            readout.set(f"{side.documents:,}", _price(side), "Open" if side.documents else "")
        if self._ranking:
            at = self._ranking.at(cutoff)
            self.curves.place_handle(at.recall.value if at.recall else 0)
            self.recall.set(*_share(at.recall), f"{at.missed:,} missed" if at.missed else "")
            alarms = counted(at.false_alarms, "false alarm") if at.false_alarms else ""
            self.precision.set(*_share(at.precision), alarms)

    def _save(self) -> None:
        issue, cutoff = self._issue, self.spin.value()
        self._show_cutoff(cutoff)
        self._unsaved += 1

        def settle(outcome: object) -> None:
            self._unsaved -= 1
            if isinstance(outcome, BaseException):
                self._context.show_error(outcome)

        save = partial(self._matter.issues.update, issue, cutoff=cutoff)
        self._context.write(save, settle, changes=Change.ISSUE, on_failed=settle)

    def _open(self, low: float, high: float, title: str) -> None:
        self._context.show_documents(self._scores.ids_between(low, high), title)

    def _open_side(self, above: bool) -> None:
        cutoff = self.spin.value()
        if above:
            self._open(cutoff, float("inf"), f"Scores from {cutoff:g}")
        else:
            self._open(0, cutoff, f"Scores below {cutoff:g}")

    def _open_errors(self, responsive: bool) -> None:
        if diagnosis := self._diagnosis:
            ids = diagnosis.ids_at(
                diagnosis.method, self.spin.value(), responsive=responsive, above=not responsive
            )
            self._context.show_documents(
                ids, "Missed when held out" if responsive else "False alarms when held out"
            )


def _half(chart: Chart, note: Label, *readouts: Readout) -> QWidget:
    figures = row(*((readout, 1) for readout in readouts), spacing=12)
    half = panel(column(figures, 2, chart, note, STRETCH))
    half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return half


def _share(figure: Figure | None) -> tuple[str, str]:
    if figure is None:
        return "–", "None scores so high"
    return f"{figure.value:.0%}", f"95% interval {figure.low:.0%} to {figure.high:.0%}"


def _price(side: Side) -> str:
    if not side.to_review:
        return "None left to review"
    hours = f"{side.hours:,.0f}" if side.hours >= 10 else f"{max(side.hours, 0.1):.1f}"
    return f"{side.to_review:,} to review: {hours} h, {_currency()}{side.cost:,.0f}"


def _currency() -> str:
    return QLocale.system().currencySymbol() or "$"
