"""The sets of documents that queues and validation work on."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from review_assist.arrays import Booleans
from review_assist.errors import ReviewAssistError
from review_assist.matter.catalog import Catalog, name_key
from review_assist.matter.loading.report import OUR_PARTY
from review_assist.matter.search import Criteria
from review_assist_storage import Row, populations

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter


@dataclass(frozen=True)
class Cull:
    criteria: Criteria
    reason: str
    documents: int
    """How many it removed."""
    made_by: str
    made_at: datetime


@dataclass(frozen=True)
class Population:
    """A party's documents, less its culls. Later loads of that party join it."""

    id: int
    name: str
    party: str
    size: int
    culls: list[Cull]


class Populations:
    """`matter.populations`. Names are matched whatever their letter case or spacing."""

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store

    def all(self) -> list[Population]:
        return [self._describe(row) for row in self._rows()]

    def __getitem__(self, name: str) -> Population:
        return self._describe(self._named(name))

    def create(self, name: str, party: str | None = None) -> Population:
        """Of a party's documents, or of our own."""
        name = " ".join(name.split())
        if not name:
            raise ReviewAssistError("A population needs a name; type one.")
        party = _party_meant(self._matter.search.catalog(), party)
        with self._store.writing() as connection:
            if any(name_key(row.name) == name_key(name) for row in populations.all_populations(connection)):
                raise ReviewAssistError(f"There is already a population {name!r}; choose another name.")
            populations.add(connection, name, party)
        return self[name]

    def cull(self, name: str, criteria: Criteria | str, reason: str) -> Cull:
        """Remove, for good, the documents that match now. A family goes only if all of it matches."""
        if not reason.strip():
            raise ReviewAssistError("A cull is logged with its reason; give one.")
        population, criteria = self._named(name), _with_duplicates(criteria)
        members, matched, leaving = self._weigh(name, criteria)
        if not matched.any():
            raise ReviewAssistError(f"No document of {population.name} matches; check the criteria.")
        if not leaving.any():
            raise ReviewAssistError(
                "Each document that matches has a relative that does not, and families are kept whole; "
                "widen the criteria."
            )
        if np.array_equal(leaving, members):
            raise ReviewAssistError(f"That would cull all of {population.name}; narrow the criteria.")
        with self._store.writing() as connection:
            populations.add_cull(
                connection,
                np.flatnonzero(leaving).tolist(),
                population_id=population.id,
                criteria=criteria.to_json(),
                reason=reason.strip(),
                made_by=self._matter.reviewer,
            )
        return self[name].culls[-1]

    def preview(self, name: str, criteria: Criteria | str) -> list[int]:
        """The documents that this cull would remove."""
        ids: list[int] = np.flatnonzero(self._weigh(name, _with_duplicates(criteria))[2]).tolist()
        return ids

    def members(self, name: str | None = None) -> list[int]:
        """Document ids in order, duplicates included and containers not. None means all of our own party."""
        ids: list[int] = np.flatnonzero(self.among(self._matter.search.catalog(), name)).tolist()
        return ids

    def among(self, catalog: Catalog, name: str | None) -> Booleans:
        """`members` as a column of the catalog."""
        party, culled = None, []
        if name:
            population = self._named(name)
            with self._store.reading() as connection:
                party, culled = population.party, populations.culled(connection, population.id)
        meant = party or _party_meant(catalog, None)
        of_party = catalog.keep(
            ("party", meant), lambda: catalog.labels("party").among([meant]) & ~catalog.containers
        )
        return of_party & ~catalog.only(culled)

    def _weigh(self, name: str, criteria: Criteria) -> tuple[Booleans, Booleans, Booleans]:
        """The members, those that match, and those whose whole family does."""
        catalog = self._matter.search.catalog()
        members = self.among(catalog, name)
        matched = members & self._matter.search.matching(catalog, criteria)
        return members, matched, matched & ~catalog.with_families(members & ~matched)

    def _rows(self) -> list[Row]:
        with self._store.reading() as connection:
            return list(populations.all_populations(connection))

    def _named(self, name: str) -> Row:
        rows = {name_key(row.name): row for row in self._rows()}
        if name_key(name) not in rows:
            remedy = (
                f"choose from {', '.join(row.name for row in rows.values())}" if rows else "create it first"
            )
            raise ReviewAssistError(f"There is no population {name!r}; {remedy}.")
        return rows[name_key(name)]

    def _describe(self, row: Row) -> Population:
        with self._store.reading() as connection:
            culls = [
                Cull(
                    Criteria.from_json(c.criteria),
                    c.reason,
                    c.documents,
                    c.made_by,
                    c.made_at.replace(tzinfo=UTC),
                )
                for c in populations.culls_of(connection, row.id)
            ]
        return Population(row.id, row.name, row.party, len(self.members(row.name)), culls)


def _with_duplicates(criteria: Criteria | str) -> Criteria:
    """Or else the copies of what is culled would stay."""
    return replace(Criteria.of(criteria), hide_duplicates=False)


def _party_meant(catalog: Catalog, name: str | None) -> str:
    parties = {name_key(party): party for party in catalog.labels("party").values if party}
    if not name and len(parties) <= 1:
        return next(iter(parties.values()), OUR_PARTY)
    if name_key(name or OUR_PARTY) in parties:
        return parties[name_key(name or OUR_PARTY)]
    choice = ", ".join(parties.values())
    if name:
        raise ReviewAssistError(
            f"There is no party {name!r}; {f'choose from {choice}' if choice else 'load it first'}."
        )
    raise ReviewAssistError(
        f"None of the parties is {OUR_PARTY}; create a population of one of {choice}, and name it."
    )
