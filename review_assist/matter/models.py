"""Trained models: finding them, loading them, and keeping their scores complete."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from review_assist.arrays import Floats
from review_assist.errors import ReviewAssistError
from review_assist.matter.collection import cut_into_blocks
from review_assist.matter.remote_scoring import RemoteScorer
from review_assist.matter.workers import map_in_threads
from review_assist.models.contract import Model, ModelState
from review_assist.models.registry import get_method, is_installed
from review_assist.progress import Progress, silent
from review_assist.text.corpus import Corpus
from review_assist_storage import Row, models

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

_WRITE_ROWS = 2_000  # a reviewer's decision may have to wait for one such write
_RETIRED_ROWS = 5_000


@dataclass(frozen=True)
class ModelInfo:
    id: int
    method: str
    settings: dict[str, Any]
    responsive: int
    not_responsive: int
    """With `responsive`, the coded documents that it learnt from."""
    presumed: int
    """Uncoded documents that it took as not responsive."""
    marks: int
    """Reviewers' marked passages that it learnt from."""
    request: str
    """The wording of the request, if it started from that."""
    notes: list[str]
    last_coding_id: int
    trained_by: str
    finished_at: datetime

    @property
    def is_slow(self) -> bool:
        """Whether it takes seconds to explain a document, or lacks its plugin; it is never run unasked."""
        return not is_installed(self.method) or get_method(self.method).is_slow

    @classmethod
    def of(cls, row: Row) -> "ModelInfo":
        return cls(
            row.id,
            row.method,
            row.settings,
            **row.summary,
            last_coding_id=row.last_coding_id,
            trained_by=row.trained_by,
            finished_at=row.finished_at.replace(tzinfo=UTC),
        )


class Models:
    """`matter.models`."""

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store
        self._loaded = lru_cache(maxsize=8)(self._load)

    def history(self, issue: str) -> list[ModelInfo]:
        """Oldest first. Only the latest of each method can still score and explain."""
        issue_id = self._matter.issues[issue].id
        with self._store.reading() as connection:
            return [ModelInfo.of(row) for row in models.history(connection, issue_id)]

    def current(self, issue: str, method: str | None = None) -> ModelInfo:
        """The issue's latest model, of one method or of any."""
        found = self._matter.issues[issue]
        with self._store.reading() as connection:
            row = models.latest(connection, found.id, method and get_method(method).name)
        if row is None:
            raise ReviewAssistError(
                f"{found.name} has no {f'{method} ' if method else ''}model yet; train one first."
            )
        return ModelInfo.of(row)

    def is_slow(self, issue: str, method: str | None = None) -> bool:
        """Whether the issue has a `current` model, and that is slow."""
        return bool(self._matter.issues[issue].model_id) and self.current(issue, method).is_slow

    def load(self, info: ModelInfo) -> Model:
        return self._loaded(info.id, info.method)

    def corpus_for(self, method: str, text_ids: Sequence[int]) -> Corpus:
        chosen, collection = get_method(method), self._matter.collection
        corpus = collection.corpus(text_ids, with_layout=chosen.uses_layout)
        if chosen.uses_texts:
            return corpus.with_texts(collection.texts(text_ids), self._store.cache_folder)
        return corpus

    def ranking(self, issue: str, method: str | None = None) -> list[tuple[str, float]]:
        """(control number, score) of every document that has text, best first."""
        info = self.current(issue, method)
        self.score_new(info)
        with self._store.reading() as connection:
            return [(row.control_number, row.score) for row in models.ranking(connection, info.id)]

    def score_new(self, info: ModelInfo, progress: Progress = silent) -> None:
        """Score the documents that were added, or read again, since the model was trained."""
        self.write_scores(info.id, info.method, progress)

    def write_scores(
        self, model_id: int, method: str, progress: Progress, model: Model | None = None
    ) -> None:
        with self._store.reading() as connection:
            waiting = models.unscored(connection, model_id)
        if not waiting:
            return
        local, cluster = model or self._loaded(model_id, method), self._matter.cluster
        scorer = RemoteScorer(cluster, method, local, self._matter.collection) if cluster else local
        document_ids, text_ids, word_counts = zip(*waiting, strict=True)

        def score(block: slice) -> Floats:
            return scorer.score(self.corpus_for(method, text_ids[block]))

        scores: list[float] = []
        is_slow = get_method(method).is_slow  # then it keeps every core busy by itself
        blocks = cut_into_blocks(word_counts, is_slow=is_slow)
        threads = cluster.width if cluster else None
        for block_scores in (
            map(score, blocks) if is_slow and not cluster else map_in_threads(score, blocks, threads)
        ):
            scores += block_scores.tolist()
            progress("Scoring", len(scores), len(waiting))
        # Only now, since a write that vies with the scoring threads holds its lock far longer.
        for start in range(0, len(scores), _WRITE_ROWS):
            progress("Saving scores", start, len(scores))
            rows = slice(start, start + _WRITE_ROWS)
            scored = zip(document_ids[rows], text_ids[rows], scores[rows], strict=True)
            with self._store.writing(in_turn=False) as connection:
                models.put_scores(connection, model_id, scored)

    def retire(self, model_id: int) -> None:
        """Drop what only the latest models need, a little at a time."""
        is_gone = False
        while not is_gone:
            with self._store.writing() as connection:
                is_gone = models.retire(connection, model_id, _RETIRED_ROWS)

    def _load(self, model_id: int, method: str) -> Model:
        with self._store.reading() as connection:
            row = models.state(connection, model_id)
        if row is None:
            raise ReviewAssistError("That model has been replaced by a newer one; try again.")
        with np.load(io.BytesIO(row.arrays), allow_pickle=False) as archive:
            state = ModelState(row.details, dict(archive))
        return get_method(method).load(state, self._matter.collection.vocabulary())
