"""Documents on which reviewers differ. Every decision is kept; the latest stands until a manager's does."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from review_assist.matter.coding import Decision, How, privilege_value
from review_assist_storage import Row, conflicts
from review_assist_storage.tables.coding import PRIVILEGE_FIELD

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

_PRIVILEGE_LABELS = {privilege_value(True): "Privileged", privilege_value(False): "Not privileged"}


@dataclass(frozen=True)
class Conflict:
    document_id: int
    control_number: str
    title: str
    issue: str | None
    """None for a conflict about privilege."""
    decisions: dict[str, str]
    """Each reviewer's last: a Decision, or yes or no."""
    standing: str

    @property
    def standing_label(self) -> str:
        return _label(self.standing)

    @property
    def summary(self) -> str:
        return "; ".join(f"{reviewer}: {_label(value)}" for reviewer, value in self.decisions.items())


def _label(value: str) -> str:
    return _PRIVILEGE_LABELS.get(value) or Decision(value).label


def author(row: Row) -> str:
    """Whoever imports coding did not make it, and is not to answer for it."""
    return f"Imported by {row.reviewer}" if row.how == How.IMPORT else str(row.reviewer)


def open_conflicts(matter: "Matter", issue: str | None, document_id: int | None = None) -> list[Conflict]:
    """Those about an issue or, given None, about privilege, that no manager has settled."""
    found = matter.issues[issue] if issue else None
    unsettled = []
    for entries in _histories(matter, found.id if found else PRIVILEGE_FIELD, document_id):
        if len(set((views := _views(entries)).values())) > 1:
            first = entries[0]
            place = first.document_id, first.control_number, first.title
            unsettled.append(Conflict(*place, found.name if found else None, views, first.standing))
    return unsettled


def disputed_privilege(matter: "Matter") -> list[int]:
    """The documents that stand as not privileged, against a reviewer, and without a manager's decision."""
    return [
        entries[0].document_id
        for entries in _histories(matter, PRIVILEGE_FIELD)
        if entries[0].standing == privilege_value(False)
        and not any(each.stands and each.how == How.FINAL for each in entries)
        and privilege_value(True) in _views(each for each in entries if each.how != How.IMPORT).values()
    ]


def _histories(matter: "Matter", field: int, document_id: int | None = None) -> list[list[Row]]:
    with matter.store.reading() as connection:
        log = conflicts.recoded(connection, field, document_id)
    return [list(entries) for _, entries in groupby(log, lambda row: row.document_id)]


def _views(entries: Iterable[Row]) -> dict[str, str]:
    """Each reviewer's since the last final decision. To answer someone who was unsure is not to differ."""
    views: dict[str, str] = {}
    for entry in entries:
        if entry.how == How.FAMILY:
            continue
        if entry.how == How.FINAL:
            views.clear()
        views = {
            name: value for name, value in views.items() if value != Decision.UNSURE and name != author(entry)
        }
        if entry.value:
            views[author(entry)] = entry.value
    return views
