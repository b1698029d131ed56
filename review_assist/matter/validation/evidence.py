"""What the coding log says of a sample: its blind decisions, and whether it has gone stale."""

from collections.abc import Sized
from dataclasses import dataclass, field

import numpy as np

from review_assist.matter.coding import Decision, How
from review_assist.matter.validation.frame import Frame
from review_assist_storage import Connection, Row, samples

DECIDED = (Decision.RESPONSIVE, Decision.NOT_RESPONSIVE)


@dataclass
class Answers:
    members: list[Row]
    values: dict[int, str | None] = field(default_factory=dict)
    reviewers: set[str] = field(default_factory=set)
    revised: set[int] = field(default_factory=set)

    @property
    def waiting(self) -> list[int]:
        undecided = [row.id for row in self.members if self.values.get(row.id) not in DECIDED]
        return sorted(undecided, key=lambda document_id: self.values.get(document_id) == Decision.UNSURE)


def blind_answers(connection: Connection, sample: Row) -> Answers:
    """The last blind decision on each sampled document since the draw. No other counts."""
    answers = Answers(list(samples.members(connection, sample.id)))
    sampled = {row.id for row in answers.members}
    issue_id, since = sample.issue_id, sample.design["last_coding_id"]
    for entry in samples.log_since(connection, issue_id, since):
        if entry.how == How.BLIND and entry.document_id in sampled:
            answers.values[entry.document_id] = entry.new_value
            answers.reviewers.add(entry.reviewer)
    for document_id, value in samples.ever_answered(connection, issue_id, since, How.BLIND):
        if value in DECIDED and answers.values.get(document_id, value) != value:
            answers.revised.add(document_id)
    return answers


def pack(ids: list[int]) -> bytes:
    return np.array(ids, "<i4").tobytes()


def unpack(stored: bytes) -> list[int]:
    ids: list[int] = np.frombuffer(stored, "<i4").tolist()
    return ids


def stale_because(connection: Connection, sample: Row, now: Frame, model_id: int | None) -> list[str]:
    """How the population differs from what was frozen, other than by the sample's own decisions."""
    design = sample.design
    then = {each for ids in samples.frozen(connection, sample.id).values() for each in unpack(ids)}
    present = set(now.stands_for.values())
    own = dict(sample.result["answers"]) if sample.result else blind_answers(connection, sample).values
    standing = samples.decisions(connection, sample.issue_id)
    current = {row.document_id: row.value for row in standing}
    expected = samples.values_at(connection, sample.issue_id, design["last_coding_id"]) | own
    for row in standing:  # a blind answer did not replace a final decision from before the draw
        if row.how == How.FINAL and row.coding_id <= design["last_coding_id"]:
            expected.pop(row.document_id, None)
    recoded = {now.stands_for.get(each) for each, value in expected.items() if current.get(each) != value}
    changes: dict[str, Sized] = {
        "added to the population": present - then,
        "taken out of the population": then - present,
        "given new text": {
            each for each in then & present if (now.texts[each] or 0) > design["last_text_id"]
        },
        "coded differently": recoded & then,
    }
    reasons = [
        f"{len(ids):,} document{' has' if len(ids) == 1 else 's have'} been {change} since the draw."
        for change, ids in changes.items()
        if ids
    ]
    if design["model_id"] not in (None, model_id):
        reasons.append("A new model has changed which documents reach the cutoff.")
    return reasons
