"""Keeping two reviewers of a shared matter from being served the same document."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from review_assist.arrays import Integers
from review_assist_storage import Connection, Store, assignments, samples
from review_assist_storage.common import shared_now

TERM = timedelta(minutes=5)
"""From the last word of a workstation, until its documents go to others."""
GRACE = timedelta(seconds=15)
"""For a document that has left the queue, but may still be on the screen."""
_SPARE_CANDIDATES = 200


class Leases:
    def __init__(self, store: Store, reviewer: str) -> None:
        self._store, self._reviewer = store, reviewer

    def take(self, issue_id: int, order: Integers, count: int, keeping: Sequence[int]) -> list[int]:
        """Lease the first documents that are still free and uncoded, in place of the last lot."""
        taken: list[int] = []
        with self._store.writing() as connection:
            now = self._end_last_lot(connection, is_blind=False)
            in_batches: set[int] = set()

            def available(ids: Sequence[int]) -> list[int]:
                holders = assignments.holders(connection, issue_id, ids, now)
                barred = assignments.coded_among(connection, issue_id, ids)
                barred |= {each for each, row in holders.items() if row.reviewer != self._reviewer}
                in_batches.update(each for each, row in holders.items() if row.batch)
                return [each for each in ids if each not in barred]

            step = count + _SPARE_CANDIDATES
            for start in range(0, len(order), step):
                taken += available(order[start : start + step].tolist())[: count - len(taken)]
                if len(taken) == count:
                    break
            held = {*taken, *available(keeping)} - in_batches
            assignments.give(connection, issue_id, held, self._reviewer, until=now + TERM)
        return taken

    def take_blind(self, issue_id: int, waiting: Sequence[int], as_of: int, count: int) -> list[int]:
        """The same for a sample's documents, which were `waiting` when the log ended at `as_of`."""
        with self._store.writing() as connection:
            now = self._end_last_lot(connection, is_blind=True)
            barred = {entry.document_id for entry in samples.log_since(connection, issue_id, as_of)}
            barred.update(
                assignments.held_by_others(connection, issue_id, self._reviewer, now, is_blind=True)
            )
            taken = [each for each in waiting if each not in barred][:count]
            assignments.give(connection, issue_id, taken, self._reviewer, until=now + TERM, is_blind=True)
        return taken

    def renew(self) -> None:
        with self._store.writing() as connection:
            now = shared_now(connection)
            assignments.move_expiry(connection, now + GRACE, now + TERM, reviewer=self._reviewer)

    def release(self) -> None:
        with self._store.writing() as connection:
            now = shared_now(connection)
            assignments.move_expiry(connection, now, now, reviewer=self._reviewer)

    def _end_last_lot(self, connection: Connection, *, is_blind: bool) -> datetime:
        """Returns the time."""
        now = shared_now(connection)
        assignments.forget_lapsed(connection, now)
        end = now + GRACE
        assignments.move_expiry(connection, end, end, reviewer=self._reviewer, is_blind=is_blind)
        return now
