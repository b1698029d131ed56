"""A matter at a glance: its loads, its first exceptions, and a line about each document."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from review_assist.matter.explaining import explain_texts
from review_assist.status import Status
from review_assist.text.regions import RegionKind
from review_assist_storage import coding, documents, loading, overview

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter
    from review_assist.matter.search import ListRow

_PREVIEW_CHARACTERS = 200
_LEAD_CHARACTERS = 12  # shown before a hit
_MOST_PREVIEWED_WORDS = 100_000


@dataclass(frozen=True)
class Load:
    sources: list[str]
    party: str
    custodian: str
    records: int
    loaded_by: str
    started_at: datetime
    is_finished: bool


class Unread(NamedTuple):
    id: int
    control_number: str
    name: str
    status: Status
    reason: str


class Preview(NamedTuple):
    text: str
    is_rationale: bool


def loads(matter: "Matter") -> list[Load]:
    """Latest first."""
    with matter.store.reading() as connection:
        rows = loading.all_loads(connection)[::-1]
    return [
        Load(
            row.sources,
            row.party,
            row.custodian,
            row.records,
            row.loaded_by,
            row.started_at.replace(tzinfo=UTC),
            row.finished_at is not None,
        )
        for row in rows
    ]


def first_exceptions(matter: "Matter", limit: int) -> tuple[list[Unread], list[int]]:
    """The first records that were not read in full, without their texts, and the ids of them all."""
    with matter.store.reading() as connection:
        ids = documents.ids_where(connection, status=[each for each in Status if each != Status.OK])
        rows = documents.records(connection, ids[:limit])
    return [Unread(row.id, row.control_number, row.name, Status(row.status), row.reason) for row in rows], ids


def control_numbers(matter: "Matter", ids: Sequence[int]) -> list[str]:
    with matter.store.reading() as connection:
        return overview.control_numbers(connection, ids)


def next_undo(matter: "Matter") -> tuple[str, int] | None:
    """What `Coding.undo` would take back, and from how many documents."""
    with matter.store.reading() as connection:
        if (last := coding.last_reversible(connection, matter.reviewer)) is None:
            return None
        return last.description, len(
            {change.document_id for change in coding.reversal_of(connection, last.id)}
        )


def previews(
    matter: "Matter", rows: Sequence["ListRow"], issue: str | None, method: str | None = None, query: str = ""
) -> dict[int, Preview]:
    """By id: each one's best rationale, or else its first hit, its opening words or why it has no text."""
    found = {row.id: Preview(f"{row.word_count:,} words", False) for row in rows}
    short = [row for row in rows if row.word_count <= _MOST_PREVIEWED_WORDS]
    for document in matter.documents.by_ids([row.id for row in short]):
        body = max((r.end for r in document.regions if r.kind is RegionKind.MAIL_HEADER), default=0)
        text = document.text[body:]
        if hits := matter.search.hits(query, text):
            text = _from_just_before(text, hits[0][0])
        found[document.id] = Preview(_line(text) or document.reason, False)
    scored = [row for row in short if row.score is not None and row.text_id]
    if issue and scored:
        text_ids, word_counts = [row.text_id or 0 for row in scored], [row.word_count for row in scored]
        explanations = explain_texts(matter, matter.models.current(issue, method), text_ids, word_counts)
        for row, explanation in zip(scored, explanations, strict=True):
            if explanation.rationales:
                found[row.id] = Preview(_line(explanation.rationales[0].text), True)
    return found


def _from_just_before(text: str, offset: int) -> str:
    cut = text.rfind(" ", 0, max(0, offset - _LEAD_CHARACTERS))
    return text if cut < 0 else f"…{text[cut:].lstrip()}"


def _line(text: str) -> str:
    return " ".join(text[: 10 * _PREVIEW_CHARACTERS].split())[:_PREVIEW_CHARACTERS]
