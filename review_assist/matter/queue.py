"""Continuous active learning: the likeliest unread documents next, and a model that keeps up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from review_assist.arrays import Floats, Integers
from review_assist.errors import BusyError, ReviewAssistError
from review_assist.matter.coding import Decision
from review_assist.matter.collection import cut_into_blocks
from review_assist.matter.issues import Issue
from review_assist.matter.models import ModelInfo
from review_assist.matter.presuming import presume
from review_assist.matter.search.judgements import ranked_originals
from review_assist.matter.team.leases import Leases
from review_assist.matter.training import (
    LEAST_OF_EACH,
    Examples,
    TooLittleCodingError,
    gather_examples,
    training_set,
)
from review_assist.matter.workers import map_in_threads
from review_assist.models.registry import DEFAULT_METHOD, get_method
from review_assist.models.resemblance import resemblance, telling_weights
from review_assist.progress import Progress, silent
from review_assist.text.corpus import Corpus
from review_assist.text.vocabulary import UNKNOWN
from review_assist.text.words import split_words
from review_assist_storage import Row, assignments, coding, documents, loading, samples
from review_assist_storage.common import shared_now

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

_SAMPLE_DOCUMENTS = 500
_MOST_EXEMPLARS = 20
# A replay cannot retrain after every decision, as a live review does, so it reads this many between models.
_LEAST_BATCH, _BATCH_SHARE = 5, 0.05


@dataclass(frozen=True)
class Simulation:
    order: list[str]
    """Control numbers as they were read, the start first."""
    found: list[int]
    """The gain curve: responsive documents found, after each one read."""
    responsive: int
    documents: int


class Queue:
    """`matter.queue`."""

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store
        self._first_ranked = lru_cache(maxsize=2)(self._rank_without_model)

    def upcoming(
        self,
        issue: str,
        count: int,
        *,
        within: Sequence[int] | None = None,
        population: str | None = None,
        keeping: Sequence[int] = (),
    ) -> list[int]:
        """The ids of the next documents to read: uncoded, with text, and neither duplicates nor control set.

        Before there is a model they are those most like the request and what has been found, or else random.
        The reviewer's batches come first. In a shared matter the documents are leased, in place of the last
        lot. Those that the reviewer is `keeping` on the screen stay leased, and are not listed again.
        """
        found, reviewer = self._matter.issues[issue], self._matter.reviewer
        with self._store.reading() as connection:
            passed_over = coding.coded_ids(connection, found.id)
            passed_over += samples.control_set_members(connection, found.id)
            passed_over += assignments.held_by_others(connection, found.id, reviewer, shared_now(connection))
            passed_over += keeping
            assigned = assignments.in_batches_of(connection, found.id, reviewer)
            exemplars = [] if found.model_id else coding.coded_ids(connection, found.id, Decision.RESPONSIVE)
            last_text_id = loading.highest_ids(connection)[2]
        catalog = self._matter.search.catalog()
        if found.model_id:
            order = ranked_originals(self._store, catalog, found.model_id)
        else:
            order = self._first_ranked(found.request, tuple(exemplars[:_MOST_EXEMPLARS]), last_text_id)
        allowed = catalog.everything() if within is None else catalog.only(within)
        if within is None or population:
            members = self._matter.populations.among(catalog, population)
            allowed &= members if population else members | catalog.only(assigned)
        if assigned:
            order = np.concatenate([assigned, order[~np.isin(order, assigned)]])
        order = order[order <= catalog.last_id]  # a load may be running
        wanted = (allowed & ~catalog.only(passed_over))[order]
        if self._matter.is_shared:
            return Leases(self._store, reviewer).take(found.id, order[wanted], count, keeping)
        return order[wanted][:count].tolist()  # type: ignore[no-any-return]

    def learn(self, issue: str, *, progress: Progress = silent) -> ModelInfo | None:
        """Retrain as the issue was last trained, if that is quick, anything changed, and coding allows."""
        found = self._matter.issues[issue]
        last = self._matter.models.current(issue) if found.model_id else None
        if last and (last.is_slow or not self._is_outdated(last, found)):
            return None
        try:
            method, settings = (last.method, last.settings) if last else (DEFAULT_METHOD, {})
            return self._matter.train(issue, method, settings, progress=progress)
        except (TooLittleCodingError, BusyError):  # a colleague's training will serve
            return None

    def simulate(
        self,
        issue: str,
        *,
        start: Iterable[str] = (),
        recall: float = 1.0,
        method: str = DEFAULT_METHOD,
        progress: Progress = silent,
    ) -> Simulation:
        """Replay a review of the coded documents up to `recall`, seeing a label only once it is read."""
        if not 0 < recall <= 1:
            raise ReviewAssistError(f"Recall is a share above 0 and up to 1, such as 0.9, not {recall:g}.")
        found, chosen = self._matter.issues[issue], get_method(method)
        first = self._matter.documents.ids_of(start)
        key = {row.id: row for row in gather_examples(self._matter, found).documents}
        if unknown := [each for each in first if each not in key]:
            number = next(self._matter.documents.by_ids(unknown)).control_number
            raise ReviewAssistError(
                f"{number} has no usable coding for {found.name}; start from coded documents."
            )
        read = [key.pop(document_id) for document_id in first]
        unread = [row for row in key.values() if not row.duplicate_of]
        responsive, total = len(_responsive(read + unread)), len(read) + len(unread)
        while len(hits := _responsive(read)) < recall * responsive:
            progress("Finding responsive documents", len(hits), responsive)
            if min(len(hits), len(read) - len(hits)) >= LEAST_OF_EACH:
                examples = Examples(read, [], 0, presume(self._matter, read, unread, len(unread)))
                training = training_set(self._matter, found, examples, chosen.name)
                model = chosen.fit(training, chosen.settings(), silent)
                scores = self._score(unread, model.score, with_layout=chosen.uses_layout)
            else:
                scores = self._first_scores(found.request, hits, unread)
            best = np.argsort(-scores, kind="stable")[
                : max(_LEAST_BATCH, int(len(read) * _BATCH_SHARE))
            ].tolist()
            read += [unread[row] for row in best]
            for place in sorted(best, reverse=True):
                del unread[place]
        gain = np.cumsum([row.value == Decision.RESPONSIVE for row in read])
        end = max(len(first), int(np.searchsorted(gain, recall * responsive)) + 1)
        return Simulation([row.control_number for row in read[:end]], gain[:end].tolist(), responsive, total)

    def _is_outdated(self, model: ModelInfo, issue: Issue) -> bool:
        with self._store.reading() as connection:
            if coding.last_change(connection, issue.id) > model.last_coding_id:
                return True
            last_marked = coding.last_marked(connection, issue.id)
        is_newly_marked = last_marked is not None and last_marked > model.finished_at.replace(tzinfo=None)
        return get_method(model.method).takes_help and (is_newly_marked or issue.request != model.request)

    def _rank_without_model(
        self, request: str, exemplar_ids: tuple[int, ...], _last_text_id: int
    ) -> Integers:
        with self._store.reading() as connection:
            rows, exemplars = documents.reviewable(connection), documents.records(connection, exemplar_ids)
        scores = self._first_scores(request, [row for row in exemplars if row.text_id], rows)
        return np.array([row.id for row in rows], np.int64)[np.argsort(-scores, kind="stable")]

    def _first_scores(self, request: str, exemplars: Sequence[Row], rows: Sequence[Row]) -> Floats:
        collection = self._matter.collection
        luck = np.random.default_rng(0).random(len(rows)) * 1e-9
        if not rows or not (request or exemplars):
            return luck
        sample = collection.corpus([row.text_id for row in rows[:: 1 + len(rows) // _SAMPLE_DOCUMENTS]])
        liked = collection.corpus([row.text_id for row in exemplars[:_MOST_EXEMPLARS]])
        vocabulary = collection.vocabulary()
        asked = vocabulary.ids(split_words(request))
        weights = telling_weights(asked[asked != UNKNOWN], liked, sample, len(vocabulary) + 1)
        return luck + self._score(rows, lambda corpus: resemblance(corpus, weights), with_layout=False)

    def _score(self, rows: Sequence[Row], score: Callable[[Corpus], Floats], *, with_layout: bool) -> Floats:
        def score_block(block: slice) -> Floats:
            return score(
                self._matter.collection.corpus([row.text_id for row in rows[block]], with_layout=with_layout)
            )

        return np.concatenate(
            [*map_in_threads(score_block, cut_into_blocks([row.word_count for row in rows]))]
        )


def _responsive(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.value == Decision.RESPONSIVE]
