"""The second tab: whether each method's rationales are what its scores rest on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout

from review_assist.matter.quality import tables
from review_assist.matter.quality.diagnosis import Diagnosis
from review_assist.plurals import counted
from review_assist.quality.reduction import Reduction, Removal
from review_assist_ui.charts import SOLID, Chart, Key, Series, round_ticks, side_by_side
from review_assist_ui.context import Context
from review_assist_ui.pages.model.parts import DocumentTable, State, Tab, TableCard, method_colours
from review_assist_ui.widgets import STRETCH, Card, Label, Notice, Segments, clear, column, panel, row

SAME_JUDGE, OWN_SCORE = "The same document model", "Each method's own model"
_INTERVAL, _RANDOM = (
    Series("95% interval", "text", SOLID, 0.8),
    Series("as many words at random", "text", SOLID, 2.4),
)
_FEW = 10  # documents; the interval of fewer would fill the chart
_ROOM_FOR_FOUR, _BAND_WIDTH = 1150, 110  # pixels


class RationalesTab(Tab):
    shows_diagnosis = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._diagnosis: Diagnosis | None = None
        self.unmeasured = self.invitation_to_measure("Do the rationales matter?")
        self.judge, self.weak_judge = Segments(SAME_JUDGE, OWN_SCORE), Notice(tone="warning")
        self.judge.chosen.connect(lambda: self._show())
        self.by_band = Chart("Score reduction by band", "Score of the best passage", "Fall in score")
        self.by_budget = Chart("Score reduction at equal word budgets", "Removed", "Fall in score")
        self._charts = (
            Card("By band", " ").add(STRETCH, self.by_band),
            Card("At equal word budgets", " ").add(STRETCH, self.by_budget),
        )
        self._paper, self._paper_grid = Card("The methods side by side", " "), QGridLayout()
        self._paper_grid.setSpacing(20)
        self._paper.add(self._paper_grid)
        self._across = 4
        self.paper_tables: dict[str, DocumentTable] = {}
        self.tables = {
            make: TableCard(context, most_rows=30)
            for make in (tables.totals, tables.budgets, tables.bands_in_full)
        }
        idea = Label(
            "If a rationale is the reason for a score, removing it should lower the score. One model for all "
            "makes the methods comparable; the verdict rests on each method's own.",
            wrap=True,
        )
        self._key = Key()
        marks = Label(f"Whiskers are 95% intervals. Pale bars rest on fewer than {_FEW} documents.", "small")
        totals, *others = self.tables.values()
        self._figures = panel(
            column(
                row((idea, 1), Label("Rescored by", "muted"), self.judge),
                self.weak_judge,
                row(*((card, 1) for card in self._charts), spacing=16),
                column(self._key, row(STRETCH, marks, STRETCH), spacing=2),
                self._paper,
                totals,
                *others,
                spacing=16,
            )
        )
        self.setLayout(column(self.unmeasured, self._figures))

    def take(self, state: State) -> None:
        self.unmeasured.setVisible(not state.diagnosis)
        self._figures.setVisible(bool(state.diagnosis))
        if state.diagnosis != self._diagnosis:
            self._diagnosis = state.diagnosis
            self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        across = 4 if self.width() >= _ROOM_FOR_FOUR else 2
        if across != self._across:
            self._across = across
            self._show()

    def _show(self) -> None:
        if not (diagnosis := self._diagnosis):
            return
        own = self.judge.value == OWN_SCORE
        reductions = {method: result.reduction(own) for method, result in diagnosis.methods.items()}
        basis = tables.rescored_by(diagnosis, own)
        self.weak_judge.set("" if own else diagnosis.judge_warning)
        by_band, by_budget = self._charts
        by_band.subtitle.setText(
            f"The fall when a document loses its whole top band, which flatters long rationales. {basis}"
        )
        by_budget.subtitle.setText(f"The fall when each method removes as many words as the others. {basis}")
        self.by_band.draw(
            partial(self._draw, self.by_band, diagnosis, reductions, lambda each: [*each.bands, each.total])
        )
        self.by_budget.draw(
            partial(self._draw, self.by_budget, diagnosis, reductions, lambda each: each.budgets)
        )
        self._paper.subtitle.setText(
            f"Mean scores before and after each document loses its top band. {basis}"
        )
        self._key.set(*(Series(*each) for each in method_colours(diagnosis).items()), _RANDOM)
        self._lay_side_by_side(reductions)
        for make, card in self.tables.items():
            card.present(make(diagnosis, own))

    def _lay_side_by_side(self, reductions: dict[str, Reduction]) -> None:
        clear(self._paper_grid)
        self.paper_tables = {method: DocumentTable(self.context) for method in reductions}
        for place in range(4):
            self._paper_grid.setColumnStretch(place, (place < self._across) * (4 if place else 6))
        for number, (method, table) in enumerate(self.paper_tables.items()):
            line, place = divmod(number, self._across)
            table.present(tables.bands_of(method, reductions[method]))
            table.setColumnHidden(0, place > 0)
            name = Label(method, "strong")
            self._paper_grid.addLayout(
                column(row(0 if place else _BAND_WIDTH, STRETCH, name, STRETCH), table, spacing=0),
                line,
                place,
            )

    def _draw(
        self,
        chart: Chart,
        diagnosis: Diagnosis,
        reductions: dict[str, Reduction],
        pick: Callable[[Reduction], list[Removal]],
    ) -> None:
        colours, reach = method_colours(diagnosis), [0.0, 0.05]
        for place, (method, reduction) in enumerate(reductions.items()):
            for category, removal in enumerate(pick(reduction)):
                if not (means := removal.means):
                    continue
                span, fall = side_by_side(category, place, len(reductions)), means.reduction
                chart.bar(colours[method], span, (0, fall.value), faint=removal.documents < _FEW)
                reach.append(fall.value)
                if removal.documents >= _FEW:
                    chart.line(_INTERVAL, (sum(span) / 2,) * 2, (fall.low, fall.high))
                    chart.line(_RANDOM, span, (means.random_reduction,) * 2)
                    reach += fall.low, fall.high, means.random_reduction
                title = f"{method}, {removal.label}"
                measured = counted(removal.documents, "document")
                without = f"without {means.words_removed:,.0f} words"
                tip = f"{title}: {measured}\nA fall of {fall.value:z.2f} {without}"
                chart.target(
                    span, (-1, 1), tip, partial(self.context.show_documents, removal.document_ids, title)
                )
        labels = [removal.label for removal in pick(reduction)]
        ticks = round_ticks(0, max(reach))
        chart.axes((-0.5, len(labels) - 0.5), list(enumerate(labels)), (min(reach), ticks[-1][0]), ticks)
        chart.grid(ticks)
