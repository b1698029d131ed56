"""Diagnostics and quality control as tables of text, so that the window and the command line say the same."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from review_assist.matter.models import ModelInfo
from review_assist.matter.quality.consistency import LONGEST_LOOK, CodingCheck
from review_assist.matter.quality.diagnosis import JUDGE, Diagnosis
from review_assist.matter.quality.disagreements import Disagreements
from review_assist.matter.quality.scores import GainCurve, Rates, ScoreDistribution
from review_assist.models.registry import get_method, is_installed
from review_assist.quality.reduction import BAND_FLOORS, Reduction, Removal

NOTHING = "–"
_REMOVAL = (
    "Documents",
    "Emptied",
    "Score",
    "After",
    "Reduction (95% interval)",
    "At random",
    "Alone",
    "Words",
    "Removed",
)
_REMOVAL_KEY = (
    "“At random” is the reduction when as many words are removed at random, and “Alone” is the score of the "
    "removed words by themselves. Documents that the removal empties are counted apart."
)
_RECALLS = [step / 10 for step in range(1, 11)]
_MOST_NAMED = 4


class Line(NamedTuple):
    cells: Sequence[str]
    document_ids: Sequence[int] = ()


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    """What it means, and what it was measured on."""
    header: Sequence[str]
    lines: list[Line] = field(default_factory=list)
    when_empty: str = "None."


def shown(value: object, spec: str = "z.2f") -> str:
    return NOTHING if value is None else format(value, spec)


def ranking(diagnosis: Diagnosis) -> Table:
    lines = []
    for method, result in diagnosis.methods.items():
        at = result.at_cutoff
        shares = shown(result.average_precision), shown(at.precision, ".0%"), shown(at.recall, ".0%")
        counts = (f"{count:,}" for count in (at.found, at.missed, at.false_alarms))
        missed = diagnosis.ids_at(method, at.cutoff, responsive=True, above=False)
        false_alarms = diagnosis.ids_at(method, at.cutoff, responsive=False, above=True)
        lines.append(Line((method, result.verdict.grade, *shares, *counts), missed + false_alarms))
    caption = (
        f"Average precision is 1 when every responsive document comes first, and {diagnosis.richness:.2f} by "
        f"chance. The rest is at a cutoff of {at.cutoff:g}. With 95% intervals, on {diagnosis.scope}."
    )
    header = (
        "Method",
        "Ranking",
        "Average precision",
        "Precision",
        "Recall",
        "Found",
        "Missed",
        "False alarms",
    )
    return Table("Hits and misses", caption, header, lines)


def precision_by_recall(diagnosis: Diagnosis) -> Table:
    """The precision-recall curves, for where there is no chart."""
    lines = []
    for method, result in diagnosis.methods.items():
        reached = map(result.curve.point_at, _RECALLS)
        lines.append(Line((method, *(shown(result.curve.precision[point], ".0%") for point in reached))))
    caption = f"The precision at which each share of the responsive documents is found, on {diagnosis.scope}."
    return Table("Precision by recall", caption, ("Method", *(f"{each:.0%}" for each in _RECALLS)), lines)


def rescored_by(diagnosis: Diagnosis, own_score: bool) -> str:
    scorer = "the method's own model" if own_score else f"the same {JUDGE} model"
    return f"On {diagnosis.scope}: the responsive ones that score 0.5 or more, rescored by {scorer}."


def bands_of(method: str, reduction: Reduction) -> Table:
    """One method's columns of the paper's Tables II to IV."""
    lines = []
    for removal in (*reduction.bands, reduction.total):
        means = removal.means
        scores = (means.score, means.score_after, means.reduction.value) if means else (None,) * 3
        lines.append(
            Line((removal.label, f"{removal.documents:,}", *map(shown, scores)), removal.document_ids)
        )
    return Table(method, "", ("Band", "Docs", "Score", "After", "Fall"), lines)


def bands_side_by_side(diagnosis: Diagnosis, own_score: bool) -> Table:
    columns = [bands_of(name, each.reduction(own_score)).lines for name, each in diagnosis.methods.items()]
    lines = [
        Line((row[0].cells[0], *(" / ".join(line.cells[1:]) for line in row)))
        for row in zip(*columns, strict=True)
    ]
    caption = f"Documents / score / score after / reduction. {rescored_by(diagnosis, own_score)}"
    return Table("Score reduction by band", caption, ("Best passage", *diagnosis.methods), lines)


def totals(diagnosis: Diagnosis, own_score: bool) -> Table:
    """The paper's last rows, with its Table V."""
    lines = []
    for method, result in diagnosis.methods.items():
        reduction = result.reduction(own_score)
        lines.append(_line((method, f"{reduction.without_rationale:,}"), reduction.total))
    caption = (
        "Each document loses every passage in the band of its best one. "
        f"{_REMOVAL_KEY} {rescored_by(diagnosis, own_score)}"
    )
    return Table(
        _titled("Score reduction in total", own_score), caption, ("Method", "No rationale", *_REMOVAL), lines
    )


def bands_in_full(diagnosis: Diagnosis, own_score: bool) -> Table:
    lines = _interleaved({name: each.reduction(own_score).bands for name, each in diagnosis.methods.items()})
    caption = (
        f"Documents are banded by their best passage, from {BAND_FLOORS[-1]} up. "
        f"{rescored_by(diagnosis, own_score)}"
    )
    return Table("Every band in full", caption, ("Best passage", "Method", *_REMOVAL), lines)


def budgets(diagnosis: Diagnosis, own_score: bool) -> Table:
    lines = _interleaved(
        {name: each.reduction(own_score).budgets for name, each in diagnosis.methods.items()}
    )
    caption = (
        "Every method removes the same number of words, best rationale first, so none gains by removing "
        f"more. {rescored_by(diagnosis, own_score)}"
    )
    return Table(_titled("At equal word budgets", own_score), caption, ("Budget", "Method", *_REMOVAL), lines)


def _titled(title: str, own_score: bool) -> str:
    return f"{title}, by each method's own score" if own_score else title


def _interleaved(removals: dict[str, list[Removal]]) -> list[Line]:
    return [
        _line((removal.label, method), removal)
        for row in zip(*removals.values(), strict=True)
        for method, removal in zip(removals, row, strict=True)
    ]


def _line(names: Sequence[str], removal: Removal) -> Line:
    figures = [NOTHING] * 7
    if means := removal.means:
        fall = means.reduction if removal.documents > 1 else means.reduction.value
        scores = means.score, means.score_after, fall, means.random_reduction, means.score_alone
        figures = [*map(shown, scores), f"{means.words:,.0f}", f"{means.words_removed:,.0f}"]
    return Line((*names, f"{removal.documents:,}", f"{removal.emptied:,}", *figures), removal.document_ids)


def distribution(scores: ScoreDistribution) -> Table:
    lines = []
    for each in reversed(scores.bins()):
        counts = each.documents, each.responsive, each.not_responsive, each.to_review
        lines.append(Line((f"{each.low:.2f} to {min(each.high, 1):.2f}", *(f"{n:,}" for n in counts))))
    caption = f"How the model in use scores {len(scores):,} documents, without their duplicates."
    header = "Score", "Documents", "Coded responsive", "Coded not responsive", "To review"
    return Table("Score distribution", caption, header, lines)


def sides(scores: ScoreDistribution, cutoff: float, rates: Rates) -> Table:
    lines = [
        Line(
            (name, *(f"{n:,.0f}" for n in (side.documents, side.to_review, side.cost)), f"{side.hours:,.1f}")
        )
        for name, side in zip(("At or above", "Below"), scores.sides(cutoff, rates), strict=True)
    ]
    caption = (
        f"What is still to review is priced at {rates.documents_per_hour:g} documents an hour, and "
        f"{rates.cost_per_hour:g} an hour."
    )
    return Table(
        f"A cutoff of {cutoff:g}", caption, ("Side", "Documents", "To review", "Cost", "Hours"), lines
    )


def gain(curve: GainCurve) -> Table:
    """About ten of its points, for where there is no chart."""
    points = sorted({bisect_left(curve.coded, curve.coded[-1] * share) for share in _RECALLS})
    caption = (
        f"Responsive documents found as coding went on. {curve.in_batches:,} were imported or coded in bulk, "
        "so their order says nothing of the model."
    )
    lines = [Line((f"{curve.coded[point]:,}", f"{curve.found[point]:,}")) for point in points]
    return Table("Gain curve", caption, ("Coded", "Responsive"), lines)


def history(models: Sequence[ModelInfo]) -> Table:
    lines = []
    for model in reversed(models):
        settings = [f"{name}={value}" for name, value in changed_settings(model).items()] or ["defaults"]
        helps = {"the request": model.request, f"{model.marks:,} marked passages": model.marks}
        made_with = ", ".join([*settings, *(name for name, used in helps.items() if used)])
        when = f"{model.finished_at.astimezone():%Y-%m-%d %H:%M}"
        facts = model.method, when, model.trained_by, made_with, " ".join(model.notes)
        lines.append(Line((str(model.id), *facts, f"{model.responsive:,}", f"{model.not_responsive:,}")))
    header = "Model", "Method", "Trained", "By", "With", "Notes", "Responsive", "Not responsive"
    caption = "Each model, with the coded documents that it learnt from. The last trained is in use."
    return Table("Model history", caption, header, lines, "No model has been trained yet.")


def changed_settings(model: ModelInfo) -> dict[str, object]:
    """Those that differ from today's defaults; all of them, if the method is no longer installed."""
    defaults = asdict(get_method(model.method).settings()) if is_installed(model.method) else {}
    return {name: value for name, value in model.settings.items() if defaults.get(name) != value}


def disagreements(result: Disagreements) -> Table:
    lines = [
        Line(
            (
                each.control_number,
                each.title,
                each.decision.label,
                each.reviewer,
                shown(each.score),
                " ".join(each.rationale.split()) or "No passage stands out.",
            ),
            [each.document_id],
        )
        for each in result.found
    ]
    caption = (
        f"Of {result.checked:,} coded documents, each scored by a {result.method} model that never saw it, "
        f"those coded not responsive that score {result.confidence:g} or more, and those coded responsive "
        f"that score {1 - result.confidence:g} or less. Either the reviewer or the model is wrong."
    )
    header = "Document", "Title", "Coded", "By", "Score", "Rationale"
    return Table("Model against reviewer", caption, header, lines, "The model disputes no decision.")


def conflicts(check: CodingCheck) -> Table:
    lines = [
        Line((each.control_number, each.title, each.standing_label, each.summary), [each.document_id])
        for each in check.conflicts
    ]
    caption = "Documents on which two reviewers' last decisions differ. The latest stands, or a manager's."
    header = "Document", "Title", "Stands as", "Decisions"
    return Table("Conflicts between reviewers", caption, header, lines, "No two reviewers disagree.")


def inconsistencies(check: CodingCheck) -> Table:
    lines = [
        Line(
            (each.kinship.capitalize(), each.title, _named(each.responsive), _named(each.not_responsive)),
            each.document_ids,
        )
        for each in check.inconsistencies
    ]
    caption = (
        "Duplicates should be coded alike, and near-duplicates usually are. A family may rightly differ, "
        "since each member is coded on its own text, but it is usually produced whole."
    )
    header = "Related as", "Title", "Responsive", "Not responsive"
    return Table(
        "Related documents coded differently", caption, header, lines, "Related documents all agree."
    )


def reviewers(check: CodingCheck) -> Table:
    lines = [
        Line(
            (
                each.reviewer,
                f"{each.documents:,}",
                f"{each.responsive / each.documents:.0%}",
                shown(each.per_hour, ",.0f"),
                f"{each.checked:,}",
                f"{each.overturned:,}",
                shown(each.overturn_rate, ".0%"),
            ),
            each.document_ids,
        )
        for each in check.reviewers
    ]
    caption = (
        f"Pace leaves out bulk coding and breaks of over {LONGEST_LOOK.seconds // 60} minutes. The overturn "
        "rate is of the documents that someone else coded next, which are seldom a random sample."
    )
    header = "Reviewer", "Coded", "Responsive", "Per hour", "Checked", "Overturned", "Rate (95% interval)"
    return Table("Reviewers", caption, header, lines, "Nobody has coded this issue yet.")


def _named(control_numbers: Sequence[str]) -> str:
    more = len(control_numbers) - _MOST_NAMED
    return ", ".join(control_numbers[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
