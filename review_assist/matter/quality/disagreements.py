"""Coded documents on which a model that never saw them confidently disagrees with the reviewer."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from review_assist.matter.coding import Decision
from review_assist.matter.issues import Issue
from review_assist.matter.quality import memory
from review_assist.matter.quality.held_out import HeldOut, fit_all, quick_method, settings_for
from review_assist.matter.team.conflicts import author
from review_assist.models.contract import RATIONALE_THRESHOLD, Model
from review_assist.progress import Progress
from review_assist.text.corpus import Corpus
from review_assist.text.layout import widen
from review_assist.text.words import word_spans

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

CONFIDENCE = 0.9


@dataclass(frozen=True)
class Disagreement:
    document_id: int
    control_number: str
    title: str
    decision: Decision
    reviewer: str
    score: float
    rationale: str
    """The best passage. Empty when none stands out, as is usual for a low score."""


@dataclass(frozen=True)
class Disagreements:
    method: str
    confidence: float
    """A score from this up disputes "not responsive"; one up to 1 less this disputes "responsive"."""
    checked: int
    found: list[Disagreement]
    """The most confident first."""
    made_at: datetime
    fingerprints: dict[str, str]
    stale: str = ""


def find_disagreements(
    matter: "Matter", issue: Issue, confidence: float, seed: int, progress: Progress
) -> Disagreements:
    """Control-set documents are left alone: second-guessing them on the model's advice would bias them."""
    method = quick_method(matter, issue)
    settings = settings_for(matter, issue, [method], {})
    progress("Gathering the coded documents", 0, 0)
    fingerprints = memory.fingerprints(matter, issue, settings)
    held_out = HeldOut(matter, issue)
    found = []
    for split, _, model, tick in fit_all(held_out, held_out.folds(seed), settings, progress):
        for rows, corpus in held_out.in_blocks(method, split.test):
            tick()
            scores = model.score(corpus)
            disputed = np.where(held_out.labels[rows], 1 - scores, scores) >= confidence
            documents = [held_out.documents[row] for row in rows[disputed]]
            texts = matter.collection.texts([document.text_id for document in documents])
            quotations = _best_passages(model, corpus.take(disputed), texts) if texts else []
            for row, score, quotation in zip(documents, scores[disputed], quotations, strict=True):
                facts = row.id, row.control_number, row.title, Decision(row.value)
                found.append(Disagreement(*facts, author(row), float(score), quotation))
    found.sort(key=lambda each: (-abs(each.score - 0.5), each.document_id))
    return Disagreements(method, confidence, len(held_out.ids), found, datetime.now(UTC), fingerprints)


def _best_passages(model: Model, corpus: Corpus, texts: list[str]) -> list[str]:
    best, quotations = model.rationales(corpus, 1), [""] * len(texts)
    best = best[best.scores >= RATIONALE_THRESHOLD]
    for document, first, last in zip(best.documents, best.starts, best.ends - 1, strict=True):
        (starts, ends), shift = word_spans(texts[document]), corpus.bounds[document]
        start, end = widen(texts[document], int(starts[first - shift]), int(ends[last - shift]))
        quotations[document] = texts[document][start:end]
    return quotations
