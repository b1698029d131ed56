"""Writing a model's results. JSON Lines is written here, so that it waits for no report's imports."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from review_assist.exchange.output import new_file
from review_assist.matter.explaining import Explanation, explain_texts
from review_assist.matter.models import ModelInfo
from review_assist.models.registry import get_method
from review_assist.plurals import counted
from review_assist.progress import Progress, silent
from review_assist_storage import coding, models
from review_assist_storage.tables.coding import PRIVILEGE_FIELD

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter


class Exported(NamedTuple):
    path: Path
    documents: int
    withheld: int = 0
    """How many of them had their text left out, for privilege."""
    notes: Sequence[str] = ()

    def __str__(self) -> str:
        said = [f"{counted(self.documents, 'document')} written to {self.path}."]
        if self.withheld:
            said.append(withheld_notice(self.withheld))
        return " ".join([*said, *self.notes])


class Ranked(NamedTuple):
    id: int
    control_number: str
    text_id: int
    word_count: int
    score: float | None
    """None if it has no text."""


def withheld_notice(count: int) -> str:
    return (
        f"The text of {counted(count, 'document')} is left out, as privileged or possibly "
        "privileged, or as family, thread or copy of such a document."
    )


def cautions(info: ModelInfo) -> list[str]:
    """What every report of this model's results must say of its method, if anything."""
    return [caution] if (caution := get_method(info.method).caution) else []


def export(
    matter: "Matter",
    path: str | PathLike[str],
    issue: str,
    *,
    ids: Collection[int] | None = None,
    method: str | None = None,
    everything: bool = False,
    detailed: bool = False,
    include_privileged: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write documents, best first, with their rationales, in the format of the path's extension.

    They are those with the given `ids` or else those predicted responsive or, with `everything`, all that
    are scored. In JSON Lines, `everything` also gives each its best passages whatever their scores.
    """
    path = Path(path)
    if path.suffix.lower() != ".jsonl":
        return matter.reports.results(
            path,
            issue,
            ids=ids,
            method=method,
            everything=everything,
            include_privileged=include_privileged,
            overwrite=overwrite,
            progress=progress,
        )
    info = matter.models.current(issue, method)
    with new_file(path, overwrite=overwrite) as partial, partial.open("wb") as file:
        matter.models.score_new(info, progress)
        rows = ranked(matter, info, ids, 0 if everything else matter.issues[issue].cutoff)
        withheld = withheld_among(matter, (row.id for row in rows), include_privileged)
        explained = with_explanations(matter, info, rows, progress, detailed=detailed, even_weak=everything)
        lines: Iterable[dict[str, Any]] = (
            _line(row, explanation, row.id in withheld) for row, explanation in explained
        )
        if detailed:
            lines = matter.reports.described(issue, info, rows, lines, withheld)
        warned = {"caution": " ".join(said)} if (said := cautions(info)) else {}
        file.writelines(orjson.dumps(line | warned, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
    return Exported(path, len(rows), len(withheld), said)


def ranked(matter: "Matter", info: ModelInfo, ids: Collection[int] | None, least: float) -> list[Ranked]:
    """Best first: the documents with these ids, whatever their scores, or else all from the least score."""
    with matter.store.reading() as connection:
        rows = list(map(Ranked._make, models.ranking(connection, info.id, least if ids is None else 0)))
    if ids is None:
        return rows
    wanted = set(ids)
    rows = [row for row in rows if row.id in wanted]
    unscored = matter.search.rows(sorted(wanted.difference(row.id for row in rows)))
    return rows + [Ranked(each.id, each.control_number, 0, 0, None) for each in unscored]


def withheld_among(matter: "Matter", ids: Iterable[int], include_privileged: bool) -> set[int]:
    if include_privileged:
        return set()
    with matter.store.reading() as connection:
        is_any_coded = bool(coding.tally(connection, PRIVILEGE_FIELD))
    if not is_any_coded and not matter.setting("counsel"):  # then the screen need not even be imported
        return set()
    return matter.privilege.withheld().intersection(ids)


def with_explanations(
    matter: "Matter",
    info: ModelInfo,
    rows: Sequence[Ranked],
    progress: Progress,
    *,
    least: float = 0,
    detailed: bool = False,
    even_weak: bool = False,
) -> Iterator[tuple[Ranked, Explanation | None]]:
    """Each of the ranked rows, explained if it has at least the least score."""
    scored = [row for row in rows if row.score is not None and row.score >= least]
    text_ids, word_counts = [row.text_id for row in scored], [row.word_count for row in scored]
    explanations = explain_texts(matter, info, text_ids, word_counts, detailed=detailed, even_weak=even_weak)
    stride = 1 if info.is_slow else 100
    for done, row in enumerate(rows):
        if done % stride == 0:
            progress("Exporting", done, len(rows))
        yield row, next(explanations, None)


def _line(row: Ranked, explanation: Explanation | None, is_withheld: bool) -> dict[str, Any]:
    line = {
        "control_number": row.control_number,
        "score": explanation and explanation.score,
        "score_without_rationales": explanation and explanation.score_without_rationales,
        "rationales": explanation.rationales if explanation and not is_withheld else [],
    }
    return line | {"withheld": True} if is_withheld else line
