"""What every method is given, and what it returns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from review_assist.arrays import Booleans, Floats, Integers
from review_assist.progress import Progress
from review_assist.text.corpus import Corpus
from review_assist.text.vocabulary import Vocabulary


class Mark(NamedTuple):
    """A reviewer's verdict on a passage: it is evidence, or it is not. Start and end are positions."""

    document: int
    start: int
    end: int
    is_evidence: bool


@dataclass(frozen=True, eq=False)
class TrainingSet:
    corpus: Corpus
    labels: Booleans
    """True for responsive. Both classes are present."""
    vocabulary: Vocabulary
    groups: Integers
    """Documents that share a number (a family, duplicates) stay on one side of any split."""
    request: str = ""
    """The wording of the request for production, if the user gave it."""
    marks: tuple[Mark, ...] = ()
    presumed: int = 0
    """So many documents, at the end, are uncoded ones that are only presumed not responsive."""


@dataclass(frozen=True, eq=False)
class Passages:
    """Scored ranges of positions in a corpus, as columns, in order of document."""

    documents: Integers
    starts: Integers
    ends: Integers
    scores: Floats
    """From 0 to 1. A passage stands out, and is shown as a rationale, from RATIONALE_THRESHOLD."""

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: Integers | Booleans | slice) -> "Passages":
        return Passages(*(getattr(self, column.name)[rows] for column in fields(self)))

    @classmethod
    def join(cls, parts: Sequence["Passages"]) -> "Passages":
        none: NDArray[Any] = np.empty(0, np.intp)
        return cls(*(np.concatenate([none, *(getattr(part, c.name) for part in parts)]) for c in fields(cls)))


RATIONALE_THRESHOLD = 0.5


@dataclass(frozen=True)
class ModelState:
    """A model as it is stored: JSON and plain arrays, with words spelt out rather than numbered."""

    details: dict[str, Any]
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)


class Model(Protocol):
    """A trained model. It is only read, so several threads may use it at once.

    What it says of a document never depends on the other documents in the corpus.
    """

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences that the user should read about this training run."""

    def score(self, corpus: Corpus) -> Floats:
        """Each document's probability of being responsive."""

    def candidates(self, corpus: Corpus) -> Passages:
        """Every passage that the model considers, overlaps included, in reading order."""

    def rationales(self, corpus: Corpus, limit: int) -> Passages:
        """Up to `limit` passages a document that do not overlap, best first, whatever their scores."""

    def word_weights(self, corpus: Corpus) -> Floats:
        """How hard the word at each position pushes its passage towards responsive."""

    def terms(self) -> dict[str, float]:
        """The words and phrases that the model knows, with comparable weights."""

    def state(self) -> ModelState: ...


@dataclass(frozen=True, eq=False)
class Findings:
    """What a hierarchical model has found so far in one document."""

    score: float
    chunks: Passages
    """In reading order, each scored by its weight in the prediction."""
    evidence: Passages
    """For that prediction, best first."""
    effect: float
    """The most that hiding one sentence lowered its chunk's log-odds of that prediction."""

    @property
    def is_responsive(self) -> bool:
        """The prediction that is being explained."""
        return self.score >= 0.5


@runtime_checkable
class HierarchicalModel(Model, Protocol):
    def findings(self, corpus: Corpus) -> Iterator[Findings]:
        """Ever fuller findings in a corpus of one document, starting from its weightiest chunk."""


@dataclass(frozen=True, eq=False)
class Workload:
    """What a training run would have to read."""

    sample: Corpus
    """Some documents, spread through the collection."""
    words: int
    coded_words: int


SettingsT = TypeVar("SettingsT")


@dataclass(frozen=True)
class Method(Generic[SettingsT]):
    """A way to train. Register one under the entry-point group `review_assist.methods`."""

    name: str
    summary: str
    settings: type[SettingsT]
    """A frozen dataclass of int, float, bool and str fields, each with a default and `metadata["help"]`."""
    fit: Callable[[TrainingSet, SettingsT, Progress], Model]
    load: Callable[[ModelState, Vocabulary], Model]
    uses_layout: bool = False
    """Whether every corpus given to it must carry `layout`."""
    takes_help: bool = False
    """Whether it learns from the request's wording, marked passages and presumed documents."""
    uses_texts: bool = False
    """Whether every corpus given to it must carry `source`."""
    estimate: Callable[[Workload, SettingsT], float] | None = None
    """For a slow method, the seconds that training and scoring would take on this machine."""
    caution: str = ""
    """A sentence that every report of its results must print."""

    @property
    def is_slow(self) -> bool:
        """A slow method's explanations are all kept, and it is never trained unless the user asks."""
        return self.estimate is not None
