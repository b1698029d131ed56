"""Coded documents, split so that no model is measured on what it learnt from, or on a relative of that."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from review_assist.arrays import Booleans, Integers
from review_assist.errors import ReviewAssistError
from review_assist.matter.coding import Decision
from review_assist.matter.collection import cut_into_blocks
from review_assist.matter.groups import Groups
from review_assist.matter.issues import Issue
from review_assist.matter.training import LEAST_OF_EACH, TooLittleCodingError, gather_examples, training_set
from review_assist.models.contract import Model, TrainingSet
from review_assist.models.registry import DEFAULT_METHOD, get_method
from review_assist.models.settings import parse_settings
from review_assist.progress import Progress
from review_assist.quality.splits import folds_needed, grouped_folds
from review_assist.text.corpus import Corpus
from review_assist_storage import Row, coding, quality

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

FOLDS = 5
LEAST_IN_CONTROL_SET = 10
_RELATIVES = "a family, a thread or a set of duplicates or near-duplicates"


@dataclass(frozen=True, eq=False)
class Split:
    """Rows of `HeldOut.documents`."""

    learn: Integers
    test: Integers


class HeldOut:
    """An issue's coded documents, followed by those of `control`, which are never learnt from."""

    def __init__(self, matter: "Matter", issue: Issue, control: Sequence[Row] = ()) -> None:
        tally = matter.coding.tally(issue.name)
        if not control:
            _require(issue, tally[Decision.RESPONSIVE], tally[Decision.NOT_RESPONSIVE], FOLDS, "documents")
        examples = gather_examples(matter, issue)
        self.documents = [*examples.documents, *control]
        self.ids = np.array([row.id for row in self.documents])
        self.labels: Booleans = np.array([row.value == Decision.RESPONSIVE for row in self.documents])
        self.groups = _groups(matter, self.ids.tolist())
        self._matter, self._issue, self._learnable = matter, issue, len(examples.documents)
        self._examples = replace(examples, documents=self.documents)
        self._sets: dict[tuple[bool, ...], TrainingSet] = {}

    def folds(self, seed: int, enough: int | None = None) -> list[Split]:
        """Cross-validation, cut short once `enough` documents of each class have been held out."""
        responsive, other = (len(np.unique(self.groups[side])) for side in (self.labels, ~self.labels))
        _require(
            self._issue, responsive, other, FOLDS, f"documents to learn from, counting {_RELATIVES} as one"
        )
        folds = grouped_folds(self.labels, self.groups, FOLDS, seed)
        count = folds_needed(self.labels, folds, enough or len(folds))
        return [self._split(folds != fold, folds == fold) for fold in range(count) if fold in folds]

    def against_control_set(self) -> list[Split]:
        in_control = np.arange(len(self.ids)) >= self._learnable
        return [self._split(~np.isin(self.groups, self.groups[in_control]), in_control)]

    def fit(self, method: str, settings: Any, split: Split, progress: Progress) -> Model:
        whole = self._training_set(method)
        presumed = np.arange(len(self.ids), len(whole.labels))
        corpus = whole.corpus.take(rows := np.append(split.learn, presumed))
        places = {row: place for place, row in enumerate(split.learn.tolist())}
        marks = []
        for mark in whole.marks:
            if (place := places.get(mark.document)) is not None:
                shift = int(corpus.bounds[place] - whole.corpus.bounds[mark.document])
                marks.append(mark._replace(document=place, start=mark.start + shift, end=mark.end + shift))
        labels, groups = whole.labels[rows], np.append(self.groups[split.learn], whole.groups[presumed])
        part = replace(whole, corpus=corpus, labels=labels, groups=groups, marks=tuple(marks))
        return get_method(method).fit(part, settings, progress)

    def in_blocks(self, method: str, rows: Integers) -> Iterator[tuple[Integers, Corpus]]:
        """These documents as the method reads them, a few at a time."""
        corpus = self._training_set(method).corpus
        for block in cut_into_blocks(corpus.lengths[rows].tolist(), is_slow=get_method(method).is_slow):
            yield rows[block], corpus.take(rows[block])

    def _training_set(self, method: str) -> TrainingSet:
        chosen = get_method(method)
        needs = chosen.uses_layout, chosen.uses_texts, chosen.takes_help
        if needs not in self._sets:
            self._sets[needs] = training_set(self._matter, self._issue, self._examples, method)
        return self._sets[needs]

    def _split(self, learn: Booleans, test: Booleans) -> Split:
        responsive, other = np.bincount(~self.labels[learn], minlength=2).tolist()
        what = "documents to learn from that are not related to those held out"
        _require(self._issue, responsive, other, LEAST_OF_EACH, what)
        return Split(np.flatnonzero(learn), np.flatnonzero(test))


def control_documents(matter: "Matter", issue: Issue) -> list[Row]:
    """The reviewed start of the control set, less any document that has no text."""
    labels = matter.validation.control_labels(issue.name)
    if not labels:
        return []
    with matter.store.reading() as connection:
        return [
            row for row in coding.coded_documents(connection, issue.id) if row.id in labels and row.text_id
        ]


def control_shortfall(control: Sequence[Row]) -> str:
    """What the control set lacks before a model can be measured on it, if anything."""
    responsive = sum(row.value == Decision.RESPONSIVE for row in control)
    return _shortfall(responsive, len(control) - responsive, LEAST_IN_CONTROL_SET)


def method_in_use(matter: "Matter", issue: Issue) -> str:
    return matter.models.current(issue.name).method if issue.model_id else DEFAULT_METHOD


def quick_method(matter: "Matter", issue: Issue) -> str:
    """The method in use or, as a slow one is trained only when the user names it, the default."""
    return DEFAULT_METHOD if matter.models.is_slow(issue.name) else method_in_use(matter, issue)


def settings_for(
    matter: "Matter", issue: Issue, methods: Sequence[str], changes: Mapping[str, Mapping[str, object]]
) -> dict[str, Any]:
    """Each method's settings: those of its latest model, or the defaults, with any changes."""
    latest = {model.method: model.settings for model in matter.models.history(issue.name)}
    changes = {get_method(name).name: values for name, values in changes.items()}
    if stray := [name for name in changes if name not in methods]:
        raise ReviewAssistError(f"There are settings for {stray[0]}, which is not being measured; add it.")
    return {
        method: parse_settings(
            get_method(method).settings, {**latest.get(method, {}), **changes.get(method, {})}
        )
        for method in methods
    }


def fit_all(
    held_out: HeldOut, splits: Sequence[Split], settings: Mapping[str, Any], progress: Progress
) -> Iterator[tuple[Split, str, Model, Callable[[], None]]]:
    """Each method's model for each split, in order, with a function that lets the user cancel."""
    jobs = list(product(splits, settings))
    for done, (split, method) in enumerate(jobs):

        def tick(*_: object, stage: str = f"Testing the {method} method", done: int = done) -> None:
            progress(stage, done, len(jobs))

        tick()
        yield split, method, held_out.fit(method, settings[method], split, tick), tick


def _shortfall(responsive: int, other: int, least: int) -> str:
    counts = {"responsive": responsive, "not responsive": other}
    return " and ".join(f"{least - count} more {label}" for label, count in counts.items() if count < least)


def _require(issue: Issue, responsive: int, other: int, least: int, what: str) -> None:
    if short := _shortfall(responsive, other, least):
        raise TooLittleCodingError(
            f"{issue.name} has {responsive:,} responsive and {other:,} not responsive {what}; "
            f"code at least {short} before measuring a model."
        )


def _groups(matter: "Matter", ids: list[int]) -> Integers:
    """A number for each document, shared by all that are related, even through uncoded ones."""
    related, seen = Groups(), set[int]()
    for member, leader in matter.related.near_duplicate_groups(ids).items():
        related.join(member, leader)
    waiting = set(ids)
    with matter.store.reading() as connection:
        while waiting:
            seen |= waiting
            links = [
                (row[0], other) for row in quality.links(connection, waiting) for other in row[1:] if other
            ]
            for link in links:
                related.join(*link)
            waiting = {other for _, other in links} - seen
    return np.array([related.leader(document_id) for document_id in ids])
