"""The plot of sentences' scores against their place in the document, for a hierarchical model."""

from functools import partial

import pyqtgraph as pg

from review_assist.matter.positions import BATCH, Positions, explain_ahead, positions
from review_assist.plurals import counted
from review_assist_ui.charts import PERCENTS, Chart, Series, round_ticks
from review_assist_ui.context import Context
from review_assist_ui.theme import theme
from review_assist_ui.widgets import Button, Card, JobProgress

_PARTS = 10
_SENTENCES, _SHARES = Series("A sentence's score", "accent"), Series("Share of the sentences", "rationale")


class PositionsCard(Card):
    """Call `refresh` whenever the page does. It stays hidden unless the issue has a hierarchical model."""

    def __init__(self, context: Context) -> None:
        self.more = Button("Explain more", self._explain_more)
        super().__init__("Where the model looks", " ", self.more)
        self._context, self._reader = context, context.reader(self)
        self.progress = JobProgress()
        self.chart = Chart("Score against position", "Position in the document", "Score")
        self.chart.key.set(_SENTENCES, _SHARES)
        self.add(self.progress, self.chart)
        self.hide()

    def refresh(self) -> None:
        if issue := self._context.issue:
            self._reader.run(partial(positions, self._context.matter, issue), self._show)

    def _show(self, found: Positions | None) -> None:
        self.setVisible(found is not None)
        if found is None:
            return
        self.subtitle.setText(
            f"The {counted(len(found.places), 'sentence')} that {found.method} chose in "
            f"{counted(found.documents, 'document')} that it predicts responsive and has explained."
            if found.documents
            else f"Documents appear here as {found.method} explains them, for a reviewer or for a report."
        )
        self.more.setText(f"Explain {min(BATCH, found.waiting)}{' more' * bool(found.documents)}")
        self.more.setVisible(found.waiting > 0)
        self.chart.setVisible(found.documents > 0)
        self.chart.draw(partial(self._draw, found))

    def _draw(self, found: Positions) -> None:
        for part, count in enumerate(found.counts(_PARTS).tolist()):
            span = (part + 0.04) / _PARTS, (part + 0.96) / _PARTS
            self.chart.bar(_SHARES.colour, span, (0, count / max(1, len(found.places))))
        brush = theme.colour(_SENTENCES.colour, 0.55)
        self.chart.plot.addItem(pg.ScatterPlotItem(found.places, found.scores, size=6, pen=None, brush=brush))
        ticks = round_ticks(0, 1)
        self.chart.axes((0, 1), PERCENTS, (0, 1), ticks)
        self.chart.grid(ticks)

    def _explain_more(self) -> None:
        job = self._context.run_job("Explaining", explain_ahead, self._context.issue)
        self.more.setEnabled(False)
        self.progress.watch(job)
        job.ended.connect(self._explained)

    def _explained(self) -> None:
        self.more.setEnabled(True)
        self.refresh()
