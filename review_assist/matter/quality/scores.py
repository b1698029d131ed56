"""The latest model's scores across the collection, and how the review has gone so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from review_assist.arrays import run_starts
from review_assist.errors import ReviewAssistError
from review_assist.matter.coding import READ_HERE, Decision, How
from review_assist.matter.issues import Issue
from review_assist.quality.ranking import thin
from review_assist_storage import Row, coding, quality

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

BINS = 20


@dataclass(frozen=True)
class Rates:
    """What review costs. Money is in whatever currency the user has in mind."""

    documents_per_hour: float = 50.0
    cost_per_hour: float = 60.0

    def __post_init__(self) -> None:
        if not (0 < self.documents_per_hour < np.inf and 0 <= self.cost_per_hour < np.inf):
            raise ReviewAssistError("Give a pace above 0 documents an hour, and an hourly cost of 0 or more.")


@dataclass(frozen=True)
class Side:
    """The documents on one side of a cutoff, and what it would take to review those still undecided."""

    documents: int
    to_review: int
    hours: float
    cost: float


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    responsive: int
    not_responsive: int
    to_review: int

    @property
    def documents(self) -> int:
        return self.responsive + self.not_responsive + self.to_review


class ScoreDistribution:
    """Every scored document but the duplicates. Those coded unsure are still to review."""

    def __init__(self, rows: Sequence[Row]) -> None:
        ids, scores, values = zip(*rows, strict=True) if rows else ((), (), ())
        self._ids, self._scores = np.array(ids, int), np.array(scores, float)
        self._responsive = np.array([value == Decision.RESPONSIVE for value in values], bool)
        self._not_responsive = np.array([value == Decision.NOT_RESPONSIVE for value in values], bool)
        self._to_review = ~(self._responsive | self._not_responsive)

    def __len__(self) -> int:
        return len(self._ids)

    def bins(self) -> list[Bin]:
        """Each holds its low score and not its high one; the last, whose `high` is infinite, holds 1."""
        edges = [step / BINS for step in range(BINS)] + [np.inf]
        kinds = self._responsive, self._not_responsive, self._to_review
        counts = (np.histogram(self._scores[kind], edges)[0].tolist() for kind in kinds)
        return [Bin(*row) for row in zip(edges, edges[1:], *counts, strict=False)]

    def sides(self, cutoff: float, rates: Rates) -> tuple[Side, Side]:
        """At or above the cutoff, and below it."""

        def side(above: bool) -> Side:
            members = (self._scores >= cutoff) == above
            to_review = int((members & self._to_review).sum())
            hours = to_review / rates.documents_per_hour
            return Side(int(members.sum()), to_review, hours, hours * rates.cost_per_hour)

        return side(True), side(False)

    def ids_between(self, low: float, high: float = np.inf) -> list[int]:
        """From `low` up to, but not including, `high`; best first."""
        rows = np.flatnonzero((self._scores >= low) & (self._scores < high))
        return list(self._ids[rows[np.argsort(-self._scores[rows], kind="stable")]].tolist())


@dataclass(frozen=True)
class GainCurve:
    """Responsive documents found against documents coded, from (0, 0). A batch is one straight step."""

    coded: list[int]
    found: list[int]
    in_batches: int
    """Documents that were imported or coded in bulk, whose order says nothing of the model."""


def gain_curve(matter: "Matter", issue: Issue) -> GainCurve:
    """Documents count in the order in which they were first coded, and by the coding that stands."""
    with matter.store.reading() as connection:
        standing = {row.id: row.value for row in coding.coded_documents(connection, issue.id)}
        log = quality.log(connection, issue.id)
    first: dict[int, Row] = {}
    for entry in log:
        if entry.document_id in standing:
            first.setdefault(entry.document_id, entry)
    found = np.cumsum([0, *(standing[document_id] == Decision.RESPONSIVE for document_id in first)])
    points = thin(np.flatnonzero(run_starts(np.array([*(e.operation_id for e in first.values()), 0]))))
    in_batches = sum(entry.how not in (*READ_HERE, How.BLIND) for entry in first.values())
    return GainCurve(points.tolist(), found[points].tolist(), in_batches)
