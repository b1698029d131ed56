"""Documents set aside for named reviewers, who get them before anything else in the queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from review_assist.errors import ReviewAssistError
from review_assist.matter.catalog import name_key
from review_assist.matter.search import Criteria
from review_assist_storage import assignments, related, samples
from review_assist_storage.common import shared_now

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter


@dataclass(frozen=True)
class Batch:
    name: str
    reviewer: str
    documents: int
    coded: int


@dataclass(frozen=True)
class Assigned:
    shares: dict[str, int]
    """Documents, by reviewer."""
    passed_over: int
    """Documents whose families are in another batch, or in someone else's queue."""

    def __str__(self) -> str:
        shares = ", ".join(f"{count:,} to {reviewer}" for reviewer, count in self.shares.items())
        held = f" Left out, since others hold their families: {self.passed_over:,}."
        return f"Assigned {shares}.{held if self.passed_over else ''}"


class Batches:
    """`matter.batches`."""

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store

    def all(self, issue: str) -> list[Batch]:
        issue_id = self._matter.issues[issue].id
        with self._store.reading() as connection:
            return [Batch(*row) for row in assignments.batches(connection, issue_id)]

    def assign(
        self, issue: str, name: str, reviewers: Sequence[str], query: str = "", population: str | None = None
    ) -> Assigned:
        """Share out, evenly and in whole families, the uncoded documents that a search finds."""
        matter, name = self._matter, " ".join(name.split())
        found, shares = matter.issues[issue], {each: list[int]() for each in self._checked(reviewers)}
        if not name:
            raise ReviewAssistError("A batch needs a name; type one.")
        members = set(matter.populations.members(population))
        hits = members.intersection(matter.search.select(Criteria(query, issue=issue)))
        families = defaultdict(list)
        with self._store.reading() as connection:
            members -= samples.control_set_members(connection, found.id)
            heads = {row.family_id for row in related.sharing(connection, "id", hits)}
            for row in related.sharing(connection, "family_id", heads):
                if row.id in members and row.text_id and not row.duplicate_of:
                    families[row.family_id].append(row.id)
        passed_over, ids = 0, [each for family in families.values() for each in family]
        with self._store.writing() as connection:
            if any(
                row.batch.casefold() == name.casefold() for row in assignments.batches(connection, found.id)
            ):
                raise ReviewAssistError(f"{found.name} has a batch {name!r} already; choose another name.")
            holders = assignments.holders(connection, found.id, ids, shared_now(connection))
            coded = assignments.coded_among(connection, found.id, ids)
            for family in families.values():
                uncoded = [each for each in family if each not in coded]
                held = [holders[each] for each in uncoded if each in holders]
                readers = {row.reviewer for row in held}
                if any(row.batch for row in held) or len(readers) > 1 or not readers <= shares.keys():
                    passed_over += len(uncoded)
                else:  # whoever is reading part of a family gets the rest
                    shares[min(readers or shares, key=lambda each: len(shares[each]))] += uncoded
            if not any(shares.values()):
                raise ReviewAssistError("Nothing there is both uncoded and free to assign; widen the search.")
            for reviewer, share in shares.items():
                assignments.give(connection, found.id, share, reviewer, batch=name)
        return Assigned({reviewer: len(share) for reviewer, share in shares.items()}, passed_over)

    def release(self, issue: str, name: str) -> None:
        """Return what is left of a batch to everyone's queue."""
        found = self._matter.issues[issue]
        names = {name_key(each.name): each.name for each in self.all(issue)}
        if (batch := names.get(name_key(name))) is None:
            raise ReviewAssistError(f"{found.name} has no batch {name!r}; check its spelling.")
        with self._store.writing() as connection:
            assignments.take_back(connection, issue_id=found.id, batch=batch)

    def _checked(self, reviewers: Sequence[str]) -> list[str]:
        if not (names := [name for each in reviewers if (name := " ".join(each.split()))]):
            raise ReviewAssistError("A batch needs a reviewer; choose at least one.")
        return [self._matter.team.login_named(each) for each in names] if self._matter.is_shared else names
