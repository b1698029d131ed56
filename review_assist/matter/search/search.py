"""`matter.search`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from review_assist.arrays import Booleans
from review_assist.errors import ReviewAssistError
from review_assist.matter.catalog import Catalog, name_key
from review_assist.matter.coding import Decision
from review_assist.matter.documents import Document
from review_assist.matter.search.criteria import Criteria, Sort
from review_assist.matter.search.evaluation import Evaluation
from review_assist.matter.search.fields import HEADERS, Fields
from review_assist.matter.search.fulltext import FullText
from review_assist.matter.search.reports import HitReport, count_hits
from review_assist.matter.search.selection import Selection, issue_meant, model_meant
from review_assist.progress import Progress, silent
from review_assist.status import Status
from review_assist.text.matching import find_hits
from review_assist.text.query import AnyOf, QueryError, shorten
from review_assist.text.query_parser import parse
from review_assist_storage import listing

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

MOST_TERMS = 5000
_HIGHLIGHT_TERMS = "highlight_terms"


@dataclass(frozen=True)
class ListRow:
    """A line of the document list."""

    id: int
    control_number: str
    title: str
    author: str
    date: datetime | None
    """An attachment with no date takes its family's."""
    custodian: str
    kind: str
    status: Status
    score: float | None
    decision: Decision | None
    privileged: bool | None
    is_attachment: bool
    is_duplicate: bool
    text_id: int | None
    word_count: int


class Search:
    """Safe to share between threads."""

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store
        self._full_text = FullText(matter.store, matter.collection)
        self._catalog: Catalog | None = None

    def select(self, criteria: Criteria | str) -> list[int]:
        """The ids of the documents that match, in the order asked for."""
        criteria, catalog = Criteria.of(criteria), self.catalog()
        selection = Selection(self._matter, catalog, criteria)
        ids: list[int] = selection.in_order(self.matching(catalog, criteria)).tolist()
        return ids

    def documents(self, criteria: Criteria | str) -> Iterator[Document]:
        return self._matter.documents.by_ids(self.select(criteria))

    def rows(self, ids: Sequence[int], issue: str | None = None, method: str | None = None) -> list[ListRow]:
        """A page of the list, in the order given."""
        found = issue_meant(self._matter, issue)
        model_id = model_meant(self._matter, found, method)
        codings = self._matter.coding.by_ids(ids)
        with self._store.reading() as connection:
            records = listing.page(connection, ids)
            heads = listing.page(connection, {row.family_id for row in records.values() if not row.date})
            scores = listing.scores_of(connection, model_id, ids) if model_id else {}
        return [
            ListRow(
                id=row.id,
                control_number=row.control_number,
                title=row.title,
                author=row.author,
                date=(date := row.date or heads[row.family_id].date) and date.replace(tzinfo=UTC),
                custodian=row.custodian,
                kind=row.kind,
                status=Status(row.status),
                score=scores.get(row.id),
                decision=codings[row.id].decisions.get(found.name) if found else None,
                privileged=codings[row.id].privileged,
                is_attachment=row.family_id != row.id,
                is_duplicate=row.duplicate_of is not None,
                text_id=row.text_id,
                word_count=row.word_count,
            )
            for row in map(records.__getitem__, ids)
        ]

    def kinds(self) -> list[str]:
        """The types of file in the matter."""
        return sorted(filter(None, self.catalog().labels("kind").values))

    def check(self, query: str) -> None:
        """Raise QueryError if the query cannot be run."""
        if tree := parse(query):
            catalog = self.catalog()
            self.evaluation(catalog).matching(tree, catalog.only([]))

    def hits(self, query: str | Iterable[str], text: str) -> list[tuple[int, int]]:
        """Spans of a text to highlight for one query or several: code points, in order, never overlapping."""
        trees = tuple(filter(None, map(parse, [query] if isinstance(query, str) else query)))
        return find_hits(AnyOf(trees, 0), text) if trees else []

    def hit_report(
        self, terms: Iterable[str], criteria: Criteria | str | None = None, progress: Progress = silent
    ) -> HitReport:
        """Count each term's hits among the documents that meet the criteria."""
        terms, catalog = self._checked(terms), self.catalog()
        searched = self.matching(catalog, Criteria.of(criteria or ""))

        def hits() -> Iterator[tuple[str, Booleans]]:
            for done, term in enumerate(terms):
                progress("Searching", done, len(terms))
                yield term, self._with_query(catalog, term, searched)

        return count_hits(catalog, searched, hits())

    def saved(self) -> dict[str, Criteria]:
        """In order of name."""
        with self._store.reading() as connection:
            stored = listing.saved(connection)
        return {name: Criteria.from_json(stored[name]) for name in sorted(stored, key=name_key)}

    def saved_as(self, name: str) -> Criteria:
        return self.saved()[self._saved_name(name)]

    def save(self, name: str, criteria: Criteria | str) -> None:
        """Keep a search under a name, in place of any that has it."""
        name, criteria = " ".join(name.split()), Criteria.of(criteria)
        if not name:
            raise ReviewAssistError("A saved search needs a name; type one.")
        self.check(criteria.query)
        with self._store.writing() as connection:
            for taken in listing.saved(connection):
                if name_key(taken) == name_key(name):
                    listing.forget(connection, taken)
            listing.save(connection, name, criteria.to_json())

    def forget(self, name: str) -> None:
        name = self._saved_name(name)
        with self._store.writing() as connection:
            listing.forget(connection, name)

    def highlight_terms(self) -> list[str]:
        """Queries whose hits are marked in every document."""
        return self._matter.setting(_HIGHLIGHT_TERMS) or []

    def set_highlight_terms(self, terms: Iterable[str]) -> None:
        self._matter.put_setting(_HIGHLIGHT_TERMS, self._checked(terms))

    def prepare(self, progress: Progress = silent) -> None:
        """Read ahead all that searching and sorting use, so that the first search is as quick as the rest."""
        catalog = self.catalog()
        with self._store.reading() as connection:
            segments = listing.segments(connection)
        orders = (Sort.DATE, Sort.TITLE, Sort.AUTHOR, Sort.CUSTODIAN, Sort.KIND)
        steps: list[Callable[[], object]] = [
            partial(self.select, Criteria("a?", hide_duplicates=True, hide_containers=True)),
            *(partial(self._full_text.cache.segment, *segment) for segment in segments),
            *(partial(self.select, Criteria(sort=sort)) for sort in orders),
            *(
                partial(self.select, Criteria(issue=each.name, decisions=(None,), sort=Sort.SCORE))
                for each in self._matter.issues.all()
            ),
            *(partial(self.select, f"{name}:ok") for name in (*HEADERS, "name", "party", "status")),
            Fields(self._store, catalog).stored_names,
        ]
        for done, step in enumerate(steps):
            progress("Preparing search", done, len(steps))
            step()

    def catalog(self) -> Catalog:
        """The documents' metadata as it stands now."""
        with self._store.reading() as connection:
            version = listing.version(connection)
        catalog = self._catalog
        if catalog is None or catalog.version != version:
            catalog = self._catalog = Catalog(self._store, version)
        return catalog

    def matching(self, catalog: Catalog, criteria: Criteria) -> Booleans:
        """`select` as a column of the catalog."""
        selection = Selection(self._matter, catalog, criteria)
        return selection.by_judgement(self._with_query(catalog, criteria.query, selection.by_metadata()))

    def evaluation(self, catalog: Catalog) -> Evaluation:
        """For running a query that was built, not typed."""
        return Evaluation(catalog, Fields(self._store, catalog), self._full_text)

    def _with_query(self, catalog: Catalog, query: str, within: Booleans) -> Booleans:
        tree = parse(query)
        return self.evaluation(catalog).matching(tree, within) if tree else within

    def _checked(self, terms: Iterable[str]) -> list[str]:
        """Without blanks, and without repeats, which would leave each other no unique hits."""
        distinct: dict[str, str] = {}
        for term in [terms] if isinstance(terms, str) else terms:
            distinct.setdefault(" ".join(term.lower().split()), term.strip())
        distinct.pop("", None)
        if len(distinct) > MOST_TERMS:
            raise ReviewAssistError(f"A list may have {MOST_TERMS:,} terms; split this one into several.")
        for term in distinct.values():
            try:
                self.check(term)
            except QueryError as error:
                raise QueryError(f"In the term {shorten(term)}: {error}", error.position) from None
        return list(distinct.values())

    def _saved_name(self, name: str) -> str:
        names = {name_key(each): each for each in self.saved()}
        if name_key(name) not in names:
            remedy = f"choose from {', '.join(names.values())}" if names else "save one first"
            raise ReviewAssistError(f"There is no saved search {name!r}; {remedy}.")
        return names[name_key(name)]
