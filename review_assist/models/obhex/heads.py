"""What is learnt from the chunk vectors: level 1's linear head, and level 2's BiGRU."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import nn

from review_assist.arrays import Booleans, Floats, Integers, blocks
from review_assist.models.logistic import fit_logistic
from review_assist.models.obhex.occlusion import loss
from review_assist.progress import Progress

_UNITS = 100
_INPUT_SCALE = 0.3
_DROPOUT, _CHUNK_DROPOUT = 0.2, 0.1
_DOCUMENTS_IN_A_STEP, _LEAST_STEPS_IN_A_ROUND = 32, 4
_MOST_ROUNDS, _ROUNDS_UNTESTED = 40, 10
# Patience is in rounds with no gain. A few documents need many to leave a plateau.
_LEAST_PATIENCE, _PATIENT_DOCUMENTS = 3, 1000
_CHUNKS_AT_ONCE = 20_000
_FOLDS = 5
_CS, _C_UNTESTED = (0.001, 0.003, 0.01, 0.03, 0.1), 0.01

Splits = list[tuple[Integers, Integers]]


@dataclass(frozen=True, eq=False)
class ChunkHead:
    weights: Floats
    bias: float

    def logits(self, vectors: Floats) -> Floats:
        return vectors.astype(np.float64) @ self.weights + self.bias


class DocumentHead(nn.Module):
    """Chunk vectors are centred first, so a zeroed one stands for an average chunk."""

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.gru = nn.GRU(width, _UNITS, num_layers=2, bidirectional=True)
        self.output = nn.Linear(4 * _UNITS, 1)

    def forward(self, documents: list[torch.Tensor]) -> torch.Tensor:
        packed = nn.utils.rnn.pack_sequence(documents, enforce_sorted=False)
        states, lengths = nn.utils.rnn.pad_packed_sequence(self.gru(packed)[0])
        is_padding = (torch.arange(len(states))[:, None] >= lengths)[..., None]
        # The mean hears evidence that is spread out, and the maximum hears one chunk among hundreds.
        pooled = states.sum(0) / lengths[:, None], states.masked_fill(is_padding, -1).amax(0)
        logits: torch.Tensor = self.output(torch.cat(pooled, 1))
        return logits[:, 0]

    def prepare(self, vectors: Floats) -> torch.Tensor:
        return (torch.from_numpy(vectors).float() - self.centre) / self.spread * _INPUT_SCALE

    @torch.inference_mode()
    def logit(self, vectors: Floats) -> float:
        return float(self([self.prepare(vectors)]))

    @torch.inference_mode()
    def logits_without_each(self, vectors: Floats) -> Floats:
        whole, count = self.prepare(vectors), len(vectors)
        logits = np.empty(count)
        for rows in blocks([count] * count, _CHUNKS_AT_ONCE):
            zeroed = [whole.index_fill(0, torch.tensor(chunk), 0) for chunk in range(count)[rows]]
            logits[rows] = self(zeroed).numpy()
        return logits


def split_documents(labels: Booleans, groups: Integers, seed: int) -> Splits:
    """(rows to learn from, rows to test on) for each fold, or none if there is too little to spare."""
    names, members = np.unique(groups, return_inverse=True)
    has_responsive = np.bincount(members, labels) > 0
    if min(has_responsive.sum(), (~has_responsive).sum()) < _FOLDS:
        return []
    dealt = np.lexsort((np.random.default_rng(seed).random(len(names)), has_responsive))
    folds = np.argsort(dealt)[members] % _FOLDS
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(_FOLDS)]


def fit_chunk_head(
    documents: Sequence[Floats], labels: Booleans, splits: Splits, progress: Progress
) -> ChunkHead:
    """Logistic regression on chunks that carry their document's label."""
    from scipy.sparse import csr_array

    owners = np.repeat(np.arange(len(documents)), [len(each) for each in documents])
    centre, spread = _moments(documents)
    features, targets = csr_array((np.concatenate(documents) - centre) / spread, dtype=float), labels[owners]

    def fit(c: float, rows: Booleans | slice) -> tuple[Floats, float]:
        progress("Training the chunk classifier", 0, 0)
        return fit_logistic(features[rows], targets[rows], c, balance(targets[rows]).double().numpy())

    def held_out_loss(c: float) -> float:
        total = 0.0
        for _, test in splits[: max(1, _CHUNKS_AT_ONCE // len(owners))]:
            rows = np.isin(owners, test)
            weights, bias = fit(c, ~rows)
            total += _balanced_loss(features[rows] @ weights + bias, targets[rows])
        return total

    weights, bias = fit(min(_CS, key=held_out_loss) if splits else _C_UNTESTED, slice(None))
    return ChunkHead(weights / spread, float(bias - weights / spread @ centre))


def fit_document_head(
    documents: Sequence[Floats], labels: Booleans, splits: Splits, seed: int, progress: Progress
) -> DocumentHead:
    """Find how long to train on some of the documents, then train for that long on all of them."""
    rounds = _ROUNDS_UNTESTED
    with torch.random.fork_rng(devices=[]):
        for learn, test in splits[:1]:
            losses, patience = [], max(_LEAST_PATIENCE, _PATIENT_DOCUMENTS // len(learn))
            for head in _rounds([documents[row] for row in learn], labels[learn], seed, progress):
                losses.append(_balanced_loss(_logits(head, [documents[row] for row in test]), labels[test]))
                rounds = int(np.argmin(losses)) + 1
                if len(losses) >= min(_MOST_ROUNDS, rounds + patience):
                    break
        return next(islice(_rounds(documents, labels, seed, progress), rounds - 1, None))


def balance(labels: Booleans) -> torch.Tensor:
    """Weights that give the two classes an equal say, and average 1."""
    return torch.from_numpy(0.5 / np.where(labels, labels.mean(), 1 - labels.mean())).float()


def _rounds(
    documents: Sequence[Floats], labels: Booleans, seed: int, progress: Progress
) -> Iterator[DocumentHead]:
    """One head, after each further pass over the documents."""
    torch.manual_seed(seed)
    head = DocumentHead(documents[0].shape[1])
    head.centre, head.spread = map(torch.from_numpy, _moments(documents))
    targets, weights = torch.from_numpy(labels).float(), balance(labels)
    optimiser = torch.optim.AdamW(head.parameters(), lr=1e-3, weight_decay=0.1)
    steps = max(len(documents) // _DOCUMENTS_IN_A_STEP, min(len(documents), _LEAST_STEPS_IN_A_ROUND))
    while True:
        for rows in torch.randperm(len(documents)).tensor_split(steps):
            progress("Training the document classifier", 0, 0)
            logits = head([_with_dropout(head.prepare(documents[row])) for row in rows])
            error = nn.functional.binary_cross_entropy_with_logits(logits, targets[rows], weights[rows])
            optimiser.zero_grad()
            torch.autograd.backward(error)
            optimiser.step()
        yield head


def _with_dropout(vectors: torch.Tensor) -> torch.Tensor:
    """Zeroing a chunk now and then also accustoms the head to what Ob-HEx will do."""
    kept = torch.rand(len(vectors), 1) >= (_CHUNK_DROPOUT if len(vectors) > 1 else 0)
    return nn.functional.dropout(vectors, _DROPOUT) * kept


@torch.inference_mode()
def _logits(head: DocumentHead, documents: Sequence[Floats]) -> Floats:
    starts = range(0, len(documents), _DOCUMENTS_IN_A_STEP)
    batches = (documents[start : start + _DOCUMENTS_IN_A_STEP] for start in starts)
    return np.concatenate([head([head.prepare(each) for each in batch]).numpy() for batch in batches])


def _moments(documents: Sequence[Floats]) -> tuple[Floats, Floats]:
    vectors = np.concatenate(documents, dtype=np.float32)
    return vectors.mean(0), vectors.std(0) + 1e-4


def _balanced_loss(logits: Floats, labels: Booleans) -> float:
    return float(loss(logits[labels], True).mean() + loss(logits[~labels], False).mean())
