"""Training a model from the coding, and scoring every document with it."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import numpy as np

from review_assist.errors import ReviewAssistError
from review_assist.matter.coding import Decision, How
from review_assist.matter.groups import Groups
from review_assist.matter.issues import Issue
from review_assist.matter.models import ModelInfo
from review_assist.matter.presuming import presumed_for_review
from review_assist.models.contract import Mark, Model, TrainingSet, Workload
from review_assist.models.registry import DEFAULT_METHOD, get_method
from review_assist.models.settings import parse_settings
from review_assist.plurals import counted
from review_assist.progress import Progress, silent
from review_assist.text.corpus import Corpus
from review_assist.text.words import word_spans
from review_assist_storage import Row, coding, models, samples

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

LEAST_OF_EACH = 2
_SAMPLED_TEXTS = 24


class TooLittleCodingError(ReviewAssistError):
    pass


@dataclass(frozen=True)
class Examples:
    """The coded documents that a model may learn from, as the log stood at `last_coding_id`."""

    documents: list[Row]
    marks: Sequence[Row]
    last_coding_id: int
    presumed: list[Row]


def train(
    matter: "Matter",
    issue: str,
    method: str = DEFAULT_METHOD,
    settings: Mapping[str, object] | None = None,
    *,
    progress: Progress = silent,
) -> ModelInfo:
    """Learn from the issue's coding and score every document. Until it ends, the last model stays."""
    found, chosen = matter.issues[issue], get_method(method)
    parsed = parse_settings(chosen.settings, settings or {})
    with matter.store.exclusively(
        f"train-{found.id}", f"{found.name} is being trained already; wait for that."
    ):
        progress("Gathering the coded documents", 0, 0)
        examples = gather_examples(matter, found)
        training = training_set(matter, found, examples, chosen.name)
        model = chosen.fit(training, parsed, progress)
        responsive = int(training.labels.sum())
        summary = {
            "responsive": responsive,
            "not_responsive": len(training.labels) - responsive - training.presumed,
            "presumed": training.presumed,
            "marks": len(training.marks),
            "request": training.request,
            "notes": model.notes,
        }
        del training
        facts = {"settings": asdict(parsed), "summary": summary, "last_coding_id": examples.last_coding_id}
        publish(matter, found, chosen.name, model, facts, progress)
        return matter.models.current(issue)


def estimate(
    matter: "Matter", issue: str, method: str, settings: Mapping[str, object] | None = None
) -> float | None:
    """The seconds that `train` would take here, for a slow method, which may first fetch a model."""
    chosen = get_method(method)
    parsed = parse_settings(chosen.settings, settings or {})
    if chosen.estimate is None:
        return None
    coded = gather_examples(matter, matter.issues[issue]).documents
    with matter.store.reading() as connection:
        word_counts = models.text_sizes(connection)
    sample = list(word_counts)[:: -(-len(word_counts) // _SAMPLED_TEXTS)]
    coded_words = sum(word_counts.get(row.text_id, 0) for row in coded)
    work = Workload(matter.models.corpus_for(chosen.name, sample), sum(word_counts.values()), coded_words)
    return chosen.estimate(work, parsed)


def spell_estimate(seconds: float) -> str:
    if seconds < 60:
        return "Training should take less than a minute on this machine."
    amount, unit = (seconds / 60, "minute") if seconds < 5400 else (seconds / 3600, "hour")
    return (
        f"Training should take about {counted(round(amount), unit)} on this machine. "
        "If it is stopped, training again carries on from there."
    )


def gather_examples(matter: "Matter", issue: Issue) -> Examples:
    """Left out: unsure decisions, coding copied across a family, the control set, and textless documents."""
    with matter.store.reading() as connection:
        coded = coding.coded_documents(connection, issue.id)
        held_out = samples.control_set_members(connection, issue.id)
        marks, last_coding_id = coding.standing_marks(connection, issue.id), coding.last_coding_id(connection)
    usable = [
        row
        for row in coded
        if row.value != Decision.UNSURE and row.how != How.FAMILY and row.text_id and row.id not in held_out
    ]
    responsive = sum(row.value == Decision.RESPONSIVE for row in usable)
    counts = {"responsive": responsive, "not responsive": len(usable) - responsive}
    if not coded:
        raise TooLittleCodingError(
            f"No document is coded for {issue.name}; code some, or import coding, then train."
        )
    if short := [f"{LEAST_OF_EACH - n} more {label}" for label, n in counts.items() if n < LEAST_OF_EACH]:
        raise TooLittleCodingError(
            f"{issue.name} has {responsive} responsive and {len(usable) - responsive} not responsive "
            f"documents with text to learn from; code at least {' and '.join(short)}."
        )
    presumed = presumed_for_review(matter, usable, {*held_out, *(row.id for row in coded)})
    return Examples(usable, marks, last_coding_id, presumed)


def training_set(matter: "Matter", issue: Issue, examples: Examples, method: str) -> TrainingSet:
    takes_help = get_method(method).takes_help
    presumed = examples.presumed if takes_help else []
    rows = examples.documents + presumed
    text_ids = [row.text_id for row in rows]
    corpus = matter.models.corpus_for(method, text_ids)
    related = Groups()
    for row in rows:
        for relative in filter(None, (row.family_id, row.duplicate_of, row.thread_id)):
            related.join(row.id, relative)
    return TrainingSet(
        corpus,
        labels=np.array(
            [row.value == Decision.RESPONSIVE for row in examples.documents] + [False] * len(presumed)
        ),
        vocabulary=matter.collection.vocabulary(),
        groups=np.array([related.leader(row.id) for row in rows]),
        request=issue.request if takes_help else "",
        marks=_marks_as_positions(matter, examples.marks, text_ids, corpus) if takes_help else (),
        presumed=len(presumed),
    )


def publish(
    matter: "Matter", issue: Issue, method: str, model: Model, facts: Mapping[str, object], progress: Progress
) -> None:
    """Store a model, score everything with it, make it the issue's, and retire the one that it replaces."""
    store, state, arrays = matter.store, model.state(), io.BytesIO()
    np.savez(arrays, allow_pickle=False, **state.arrays)
    with store.writing() as connection:
        model_id = models.begin_model(
            connection,
            state.details,
            arrays.getvalue(),
            issue_id=issue.id,
            method=method,
            trained_by=matter.reviewer,
            **facts,
        )
    try:
        matter.models.write_scores(model_id, method, progress, model)
    except ReviewAssistError:
        matter.models.retire(model_id)
        raise
    with store.writing() as connection:
        models.publish(connection, issue.id, model_id)
    with store.reading() as connection:
        outdated = models.outdated(connection, issue.id)
    for old_id in outdated:
        matter.models.retire(old_id)


def _marks_as_positions(
    matter: "Matter", marks: Sequence[Row], text_ids: list[int], corpus: Corpus
) -> tuple[Mark, ...]:
    by_text = defaultdict(list)
    for mark in marks:
        by_text[mark.text_id].append(mark)
    converted = []
    for document, text_id in enumerate(text_ids):
        if text_id in by_text:
            starts, ends = word_spans(matter.collection.texts([text_id])[0])
            for mark in by_text[text_id]:
                first = corpus.bounds[document] + np.searchsorted(ends, mark.start_offset, "right")
                last = corpus.bounds[document] + np.searchsorted(starts, mark.end_offset)
                if first < last:
                    converted.append(Mark(document, int(first), int(last), mark.is_evidence))
    return tuple(converted)
