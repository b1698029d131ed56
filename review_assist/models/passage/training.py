"""Training: both models on every fold, then the blend and calibration that the held-out scores call for."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from review_assist.arrays import Booleans, Floats
from review_assist.models.contract import TrainingSet
from review_assist.models.passage import splits
from review_assist.models.passage.evidence import Evidence
from review_assist.models.passage.learning import Fit, learn
from review_assist.models.passage.merit import best_terms
from review_assist.models.passage.model import Calibration, PassageModel, Record, Weights, pool
from review_assist.models.passage.terms import brevity
from review_assist.models.settings import setting
from review_assist.progress import Progress

_FEW_DOCUMENTS = 10
_ORDINARY_QUANTILE = 0.75
_TYPICAL_TERMS = 10_000
_LEAST_LOG_ODDS = float(np.log(1 / 3))
"""Passages are scored as if at least a quarter of the documents were responsive."""
_PRESUMED_WEIGHT = 1 / 8
"""A presumed document's weight in the odds of the classes. Counted in full, few would be predicted."""
_LEAST_SLOPE = 0.02
_STIFFNESS = np.array([8, 8, 1])
"""How firmly the two slopes and the bias are held to their usual values."""


@dataclass(frozen=True)
class PassageSettings:
    cross_validate: bool = setting(True, "Choose the blend, and calibrate, by cross-validation")
    blend: float = setting(0.5, "The passages' share of the score, until cross-validation shows better", 0, 1)
    most_words: int = setting(15_000_000, "Beyond this many coded words, learn from a sample", 1000, 10**9)
    seed: int = setting(0, "Seed for the folds and the sample", 0, 2**32)


def train(everything: TrainingSet, settings: PassageSettings, progress: Progress) -> PassageModel:
    progress("Reading passages", 0, 0)
    training = splits.sample(everything, settings.most_words, settings.seed)
    evidence, labels = Evidence(training), training.labels
    folds = splits.folds(labels, training.groups, settings.seed) if settings.cross_validate else []
    fit, *partial = _learn_all(evidence, [np.ones(len(labels), bool), *(~fold for fold in folds)], progress)

    logits, held_out = np.zeros((len(labels), 2)), np.zeros(len(labels), bool)
    for fold, without in zip(folds, partial, strict=True):
        logits[fold], held_out[fold] = _logits(evidence, without)[fold], True
    held_out &= evidence.passages.document_sizes > 0
    usual = np.array([settings.blend, 1 - settings.blend, _log_odds(labels)])
    passage_slope, document_slope, bias = _calibrate(logits[held_out], labels[held_out], usual).tolist()
    bias += passage_slope * fit.passage.bias + document_slope * fit.document.bias
    prior = _log_odds(everything.labels, everything.presumed)
    bias += prior - _log_odds(labels)

    weights = _weights(fit, passage_slope / (passage_slope + document_slope))
    leads = evidence.in_passages @ weights.rationale.astype(np.float32) * brevity(evidence.passages.sizes)
    others = leads[~labels[evidence.passages.documents]]
    ordinary = float(np.quantile(others, _ORDINARY_QUANTILE)) if len(others) else 0.0
    used = np.flatnonzero(weights.rationale)
    record = Record(
        terms=evidence.lexicon.spell(evidence.keys[used]),
        closings=evidence.closings.paragraphs,
        request_terms=int(evidence.is_requested.sum()),
        marks=int(evidence.bags.is_mark.sum()),
        notes=list(_notes(everything, evidence)),
    )
    head_start = max(0.0, _LEAST_LOG_ODDS - prior)
    calibration = Calibration(passage_slope, document_slope, bias, max(0.0, ordinary), head_start)
    return PassageModel(record, Weights(*(each[used] for each in weights)), calibration, training.vocabulary)


def _weights(fit: Fit, blend: float) -> Weights:
    """Typicality steadies the order of passages: it favours what the responsive documents have in common."""
    passage, document = fit.passage.weights, fit.document.weights
    counted = (passage != 0) | (document != 0)
    counted[best_terms(abs(fit.typicality), _TYPICAL_TERMS)] = True
    rationale = min(1, 3 * blend) * passage + 2 * (document + fit.typicality * counted)
    return Weights(passage, document, rationale)


def _learn_all(evidence: Evidence, sets: list[Booleans], progress: Progress) -> list[Fit]:
    executor = ThreadPoolExecutor(min(len(sets), os.cpu_count() or 1))
    try:
        fits: list[Fit] = []
        for future in [executor.submit(learn, evidence, documents) for documents in sets]:
            progress("Learning", len(fits), len(sets))
            fits.append(future.result())
        return fits
    finally:
        executor.shutdown(cancel_futures=True)


def _logits(evidence: Evidence, fit: Fit) -> Floats:
    """Each document's logit by its passages, and as a whole."""
    pooled = pool(evidence.passage_logits(fit.passage.weights), evidence.passages)
    whole = evidence.document_logits(fit.document.weights)
    return np.column_stack([pooled + fit.passage.bias, whole + fit.document.bias])


def _log_odds(labels: Booleans, presumed: int = 0) -> float:
    return float(np.log(labels.sum() / ((~labels).sum() - presumed * (1 - _PRESUMED_WEIGHT))))


def _calibrate(logits: Floats, labels: Booleans, usual: Floats) -> Floats:
    """Two slopes and a bias, by logistic regression drawn towards the usual ones."""
    from scipy.optimize import minimize

    if not len(labels):
        return usual
    signed = np.column_stack([logits, np.ones(len(labels))]) * np.where(labels, 1, -1)[:, None]

    def loss(point: Floats) -> tuple[float, Floats]:
        losses = np.logaddexp(0, -signed @ point)
        pull = _STIFFNESS * (point - usual)
        return float(losses.sum() + pull @ (point - usual) / 2), np.expm1(-losses) @ signed + pull

    bounds = [(_LEAST_SLOPE, None), (_LEAST_SLOPE, None), (None, None)]
    return np.asarray(minimize(loss, usual, jac=True, bounds=bounds).x)


def _notes(everything: TrainingSet, evidence: Evidence) -> Iterator[str]:
    labels = evidence.labels
    if len(labels) < len(everything.labels):
        yield f"It learnt from a random {len(labels):,} of the {len(everything.labels):,} documents."
    coded = everything.labels[: len(everything.labels) - everything.presumed]
    if np.bincount(coded).min() < _FEW_DOCUMENTS:
        scarce = "responsive" if coded.mean() <= 0.5 else "not responsive"
        yield f"Fewer than {_FEW_DOCUMENTS} documents are coded {scarce}, so the scores are rough."
    if everything.presumed:
        yield f"It also took uncoded documents, drawn at random, as not responsive ({everything.presumed:,})."
    if evidence.is_requested.any():
        yield "It started from the wording of the request."
    if marks := evidence.bags.is_mark.sum():
        yield f"It learnt from passages that reviewers accepted or rejected ({marks:,})."
