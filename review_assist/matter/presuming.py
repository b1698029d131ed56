"""Uncoded documents that a model takes, for one training, as not responsive.

The queue serves only likely documents, so its coding has near misses and no ordinary mail. A model that has
seen none can take the whole collection for responsive.
"""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from review_assist.matter.coding import READ_HERE, Decision
from review_assist.models.resemblance import resemblance, telling_weights
from review_assist_storage import Row, loading, related

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

_MOST_PRESUMED = 300
_SHARE_DRAWN = 0.1  # of the uncoded documents, at most
_IDS_TRIED = 3000
_MOST_EXEMPLARS = 200
_LOW_QUANTILE = 0.25
_DECISIONS_BETWEEN_DRAWS = 20  # so that no document is held down for long


def presumed_for_review(matter: "Matter", coded: Sequence[Row], passed_over: Collection[int]) -> list[Row]:
    """Only where review here has supplied most of the coding, or all that is not responsive."""
    reviewed = sum(row.how in READ_HERE for row in coded)
    ordinary = sum(row.value == Decision.NOT_RESPONSIVE and row.how not in READ_HERE for row in coded)
    if not reviewed or ordinary >= _MOST_PRESUMED or (ordinary and 2 * reviewed <= len(coded)):
        return []
    with matter.store.reading() as connection:
        last_id = loading.highest_ids(connection)[1]
        ids = 1 + _luck(coded).choice(last_id, min(last_id, _IDS_TRIED), replace=False)
        rows = related.sharing(connection, "id", ids.tolist())
    parties, passed_over = {row.party for row in coded}, {*passed_over, *(row.duplicate_of for row in coded)}
    rows = [row for row in rows if row.text_id and not row.duplicate_of and row.party in parties]
    uncoded = [row for row in rows if row.id not in passed_over]
    return presume(matter, coded, uncoded, len(uncoded) * last_id // len(ids))


def presume(matter: "Matter", coded: Sequence[Row], uncoded: Sequence[Row], total: int) -> list[Row]:
    """Up to half of a random draw from `total` documents, of which `uncoded` may be only a sample.

    Each resembles the responsive documents less than most of those resemble one another, so few are
    presumed where nearly everything is responsive.
    """
    size = min(2 * _MOST_PRESUMED, int(_SHARE_DRAWN * total))
    drawn = [uncoded[row] for row in _luck(coded).permutation(len(uncoded))[:size]]
    responsive = [row.text_id for row in coded if row.value == Decision.RESPONSIVE]
    responsive = responsive[:: 1 + len(responsive) // _MOST_EXEMPLARS]
    collection = matter.collection
    sample = collection.corpus([row.text_id for row in drawn])
    exemplars, others = collection.corpus(responsive[::2]), collection.corpus(responsive[1::2])
    weights = telling_weights(np.empty(0, int), exemplars, sample, len(collection.vocabulary()) + 1)
    likeness = resemblance(sample, weights).round(6)  # since the order of a sum follows word ids
    is_unlike = likeness < np.quantile(resemblance(others, weights).round(6), _LOW_QUANTILE)
    rows = np.argsort(likeness, kind="stable")[: len(drawn) // 2]
    return [drawn[row] for row in rows[is_unlike[rows]]]


def _luck(coded: Sequence[Row]) -> np.random.Generator:
    return np.random.default_rng(len(coded) // _DECISIONS_BETWEEN_DRAWS)
