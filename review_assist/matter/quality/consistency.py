"""What the coding log says of the coding: conflicts, inconsistencies, and how each reviewer works."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from review_assist.matter.coding import READ_HERE, Decision, How
from review_assist.matter.issues import Issue
from review_assist.matter.team.conflicts import Conflict, author, open_conflicts
from review_assist.quality.estimates import Figure
from review_assist_storage import Row, coding, quality

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

LONGEST_LOOK = timedelta(minutes=15)
"""A longer gap between two decisions is a break."""
_LEAST_LOOKS = 5
_FIRM = (Decision.RESPONSIVE, Decision.NOT_RESPONSIVE)


class Kinship(StrEnum):
    DUPLICATES = "duplicates"
    NEAR_DUPLICATES = "near-duplicates"
    FAMILY = "family"


@dataclass(frozen=True)
class Inconsistency:
    kinship: Kinship
    title: str
    responsive: list[str]
    not_responsive: list[str]
    """Control numbers, as `responsive` holds."""
    document_ids: list[int]


@dataclass(frozen=True)
class ReviewerRecord:
    reviewer: str
    documents: int
    responsive: int
    per_hour: float | None
    """Of decisions made one at a time, without breaks. None until there are a few."""
    checked: int
    """Documents that someone else coded next."""
    overturned: int
    overturn_rate: Figure | None
    document_ids: list[int]
    overturned_ids: list[int]


@dataclass(frozen=True)
class CodingCheck:
    conflicts: list[Conflict]
    inconsistencies: list[Inconsistency]
    reviewers: list[ReviewerRecord]


def check_coding(matter: "Matter", issue: Issue) -> CodingCheck:
    with matter.store.reading() as connection:
        standing, log = coding.coded_documents(connection, issue.id), quality.log(connection, issue.id)
        times = quality.decision_times(connection, issue.id, (*READ_HERE, How.BLIND))
    histories = defaultdict(list)
    for entry in log:
        if entry.value in _FIRM and entry.how != How.FAMILY:
            histories[entry.document_id].append((author(entry), Decision(entry.value)))
    firm = [row for row in standing if row.value in _FIRM]
    return CodingCheck(
        open_conflicts(matter, issue.name), _inconsistencies(matter, firm), _records(histories, times)
    )


def _inconsistencies(matter: "Matter", coded: Sequence[Row]) -> list[Inconsistency]:
    near = matter.related.near_duplicate_groups([row.id for row in coded])
    groups: dict[Kinship, dict[int, list[Row]]] = {kinship: defaultdict(list) for kinship in Kinship}
    for row in coded:
        groups[Kinship.DUPLICATES][row.duplicate_of or row.id].append(row)
        groups[Kinship.NEAR_DUPLICATES][near.get(row.id, row.id)].append(row)
        groups[Kinship.FAMILY][row.family_id].append(row)
    found: dict[tuple[int, ...], Inconsistency] = {}  # the same documents are listed once, as the closest kin
    for kinship, by_key in groups.items():
        for rows in by_key.values():
            responsive, other = (
                [row.control_number for row in rows if row.value == value] for value in _FIRM
            )
            if responsive and other:
                ids = [row.id for row in rows]
                found.setdefault(tuple(ids), Inconsistency(kinship, rows[0].title, responsive, other, ids))
    return list(found.values())


def _records(
    histories: Mapping[int, list[tuple[str, Decision]]], times: Iterable[Row]
) -> list[ReviewerRecord]:
    decisions: dict[str, dict[int, Decision]] = defaultdict(dict)
    overturned: dict[str, dict[int, bool]] = defaultdict(dict)
    for document_id, history in histories.items():
        for reviewer, decision in history:
            decisions[reviewer][document_id] = decision
        turns = [list(turn)[-1] for _, turn in groupby(history, key=lambda entry: entry[0])]
        for (reviewer, decision), (_, next_decision) in pairwise(turns):
            overturned[reviewer][document_id] = decision != next_decision
    moments = defaultdict(list)
    for reviewer, made_at in times:
        moments[reviewer].append(made_at)
    records = []
    for reviewer, made in sorted(decisions.items()):
        checked = len(overturned[reviewer])
        ids = [document_id for document_id, was in overturned[reviewer].items() if was]
        responsive = sum(decision == Decision.RESPONSIVE for decision in made.values())
        work = len(made), responsive, pace(moments[reviewer]), checked, len(ids)
        records.append(ReviewerRecord(reviewer, *work, Figure.share(len(ids), checked), list(made), ids))
    return records


def pace(moments: Sequence[datetime]) -> float | None:
    """Decisions an hour, from the gaps between them."""
    looks = [later - earlier for earlier, later in pairwise(moments) if later - earlier <= LONGEST_LOOK]
    spent = sum(looks, timedelta())
    return len(looks) / (spent / timedelta(hours=1)) if spent and len(looks) >= _LEAST_LOOKS else None
