"""Verifying a matter: its database, natives, words, index and audit trail."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from review_assist.matter import index
from review_assist.matter.collection import cut_into_blocks, join_words
from review_assist.matter.loading.ingest import hash_file
from review_assist.progress import Progress, silent
from review_assist.text.words import encode
from review_assist_storage import Connection, Store, checking, coding, listing, texts

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

_NATIVES_AT_ONCE = 200

_Standing = tuple[int, str] | None
"""The entry in force for a field of a document, and its value."""


@dataclass(frozen=True)
class Fault:
    part: str
    description: str

    def __str__(self) -> str:
        return f"{self.part}: {self.description}."


def summary(faults: Sequence[Fault]) -> str:
    if faults:
        return f"The matter is damaged (faults: {len(faults):,}); restore a backup or a copy."
    return "The database, natives, index and audit trail are sound."


def check(matter: "Matter", *, progress: Progress = silent) -> list[Fault]:
    """Everything that is wrong with the matter as it stands at one moment. Nothing is changed."""
    with matter.store.reading() as connection:
        progress("Checking the database", 0, 0)
        if faults := checking.faults(connection):
            return [Fault("Database", each) for each in faults]
        parts = {
            "Natives": _natives(matter, connection, progress),
            "Words": _words(matter, connection, progress),
            "Index": _index(connection, progress),
            "Audit trail": _audit_trail(connection),
        }
        return [Fault(part, description) for part, found in parts.items() for description in found]


def _natives(matter: "Matter", connection: Connection, progress: Progress) -> Iterator[str]:
    owners = list(checking.native_owners(connection))
    for start in range(0, len(owners), _NATIVES_AT_ONCE):
        some = owners[start : start + _NATIVES_AT_ONCE]
        recorded = checking.small_natives(connection, (sha256 for sha256, _ in some))
        for done, (sha256, control_number) in enumerate(some, start):
            progress("Checking natives", done, len(owners))
            found = _hash(matter.store, sha256, recorded[sha256]) if sha256 in recorded else None
            if found != sha256:
                yield f"the file of {control_number} {'has changed' if found else 'is missing'}"


def _hash(store: Store, sha256: str, content: bytes | None) -> str:
    if content is not None:
        return hashlib.sha256(content).hexdigest()
    found = hash_file(store.native_file(sha256))
    store.let_go(sha256)
    return found


def _words(matter: "Matter", connection: Connection, progress: Progress) -> Iterator[str]:
    rows, vocabulary = checking.text_sizes(connection), matter.collection.vocabulary()
    for block in cut_into_blocks([row.word_count for row in rows]):
        progress("Checking texts", block.start, len(rows))
        text_ids = [row.id for row in rows[block]]
        stored = texts.arrays(connection, texts.WORDS, text_ids)
        corpus, words = encode(texts.contents(connection, text_ids))
        ids = vocabulary.ids(words).take(corpus.words).astype("<i4")
        for row, start, end in zip(rows[block], corpus.bounds, corpus.bounds[1:], strict=False):
            if stored.get(row.id) != ids[start:end].tobytes():
                yield f"the text of {row.control_number} and its stored words differ"


def _index(connection: Connection, progress: Progress) -> Iterator[str]:
    """Texts past the last segment are no fault: a load that was cut short indexes them when it resumes."""
    segments, last_indexed = listing.segments(connection), 0
    for done, (first, last) in enumerate(segments):
        progress("Checking the index", done, len(segments))
        if texts.arrays(connection, texts.WORDS, range(last_indexed + 1, first)):
            yield f"texts {last_indexed + 1} to {first - 1} are not in it"
        arrays, last_indexed = texts.arrays(connection, texts.WORDS, range(first, last + 1)), last
        text_ids = sorted(arrays)
        expected = index.buckets(join_words(arrays, text_ids), text_ids) if text_ids else {}
        if checking.buckets_of(connection, first) != expected:
            yield f"it does not match texts {first} to {last}"


def _audit_trail(connection: Connection) -> Iterator[str]:
    """Replay the log. After a final decision, only a manager's entry stands; the log allows either."""
    possible: dict[tuple[int, int], set[_Standing]] = {}
    final, last_id = set(), 0
    for entry in checking.coding_log(connection):
        if entry.id != last_id + 1:
            yield f"entries are missing before entry {entry.id}"
        last_id, key = entry.id, (entry.document_id, entry.field)
        before = None if entry.replaces is None else (entry.replaces, entry.old_value)
        if before not in possible.get(key, {None}):
            yield f"entry {entry.id} does not follow from those before it"
        possible[key] = {None if entry.new_value is None else (entry.stands_on or entry.id, entry.new_value)}
        if entry.replaces in final:
            possible[key].add(before)
        if entry.how == coding.FINAL:
            final.add(entry.id)
    in_force = checking.coding_in_force(connection)
    if differing := sum(in_force.get(key) not in possible.get(key, {None}) for key in {*possible, *in_force}):
        yield f"the coding differs from its history in {differing:,} of {len(in_force):,} values"
