"""Where in their documents a hierarchical model finds its evidence: Prasad and others' figure 3."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from review_assist.arrays import Floats, Integers
from review_assist.matter.explaining import HierarchicalExplanation, explain_texts, kept_explanations
from review_assist.matter.models import ModelInfo
from review_assist.models.contract import RATIONALE_THRESHOLD
from review_assist.models.registry import is_installed
from review_assist.progress import Progress, silent
from review_assist_storage import models

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

BATCH = 20
_MOST_PLOTTED = 500  # documents


@dataclass(frozen=True, eq=False)
class Positions:
    """The rationales of the documents that have been explained so far."""

    method: str
    documents: int
    waiting: int
    """Documents that are predicted responsive and have yet to be explained."""
    places: Floats
    """The middle of each rationale, as a share of its document's length."""
    scores: Floats
    """From 0 to 1 within each document."""

    def counts(self, parts: int) -> Integers:
        """How many rationales lie in each of so many equal parts of a document."""
        return np.histogram(self.places, parts, (0, 1))[0]


def positions(matter: "Matter", issue: str) -> Positions | None:
    """For the issue's latest slow model, if it has one."""
    if (info := _latest_slow(matter, issue)) is None:
        return None
    with matter.store.reading() as connection:
        explained = models.explained_texts(connection, info.id)
    kept = kept_explanations(matter, info, explained[:: 1 + len(explained) // _MOST_PLOTTED]).values()
    plotted = [each for each in kept if isinstance(each, HierarchicalExplanation) and each.rationales]
    points = [
        ((rationale.start + rationale.end) / 2 / each.chunks[-1].end, rationale.score)
        for each in plotted
        for rationale in each.rationales
    ]
    places, scores = np.reshape(points, (-1, 2)).T
    strengths = (scores - RATIONALE_THRESHOLD) / (1 - RATIONALE_THRESHOLD)
    return Positions(info.method, len(plotted), len(_waiting(matter, info)), places.clip(0, 1), strengths)


def explain_ahead(matter: "Matter", issue: str, count: int = BATCH, *, progress: Progress = silent) -> int:
    """Explain the likeliest documents that the slow model has not, and say how many there were."""
    if (info := _latest_slow(matter, issue)) is None:
        return 0
    waiting = list(_waiting(matter, info).items())[:count]
    for done, (text_id, word_count) in enumerate(waiting):
        progress("Explaining", done, len(waiting))
        next(explain_texts(matter, info, [text_id], [word_count]))
    return len(waiting)


def _latest_slow(matter: "Matter", issue: str) -> ModelInfo | None:
    history = reversed(matter.models.history(issue))
    return next((info for info in history if is_installed(info.method) and info.is_slow), None)


def _waiting(matter: "Matter", info: ModelInfo) -> dict[int, int]:
    """Word counts by text id, best first."""
    with matter.store.reading() as connection:
        explained = set(models.explained_texts(connection, info.id))
        ranked = models.ranking(connection, info.id, least=0.5)
    return {row.text_id: row.word_count for row in ranked if row.text_id not in explained}
