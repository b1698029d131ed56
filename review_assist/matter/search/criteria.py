"""What to list, and in which order."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from enum import StrEnum
from typing import Any, Self

from review_assist.errors import ReviewAssistError
from review_assist.matter.coding import Decision
from review_assist.status import Status


class Sort(StrEnum):
    SCORE = "score"
    DATE = "date"
    CONTROL_NUMBER = "control_number"
    TITLE = "title"
    AUTHOR = "author"
    CUSTODIAN = "custodian"
    CODING = "coding"
    KIND = "kind"


@dataclass(frozen=True)
class Criteria:
    """A document must meet every condition that is given, and any one value of a tuple."""

    query: str = ""
    issue: str | None = None
    """Whose coding and scores are meant. It may be left out of a matter with one issue."""
    method: str | None = None
    """Whose scores, if not those of the latest model."""
    decisions: tuple[Decision | None, ...] = ()
    """None stands for uncoded."""
    min_score: float | None = None
    max_score: float | None = None
    custodians: tuple[str, ...] = ()
    parties: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    statuses: tuple[Status, ...] = ()
    first_date: date | None = None
    last_date: date | None = None
    """Both days are included, in UTC. An attachment with no date takes its family's."""
    privileged: bool | None = None
    """Whether it has been coded privileged."""
    population: str | None = None
    has_text: bool | None = None
    needs_another_look: bool = False
    document_ids: tuple[int, ...] | None = None
    hide_duplicates: bool = False
    """List only the first of the copies that match."""
    hide_containers: bool = False
    sort: Sort = Sort.CONTROL_NUMBER
    descending: bool = False
    """Documents with nothing to sort by come last either way."""

    @staticmethod
    def of(criteria: "Criteria | str") -> "Criteria":
        """A query will do wherever criteria are wanted."""
        return Criteria(criteria) if isinstance(criteria, str) else criteria

    def to_json(self) -> dict[str, Any]:
        """Only what differs from the defaults."""
        given = {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}
        return {name: _as_json(value) for name, value in given.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        try:
            return cls(**{name: _from_json(name, value) for name, value in stored.items()})
        except (TypeError, ValueError) as error:
            raise ReviewAssistError(f"These are not search criteria ({error}); save them again.") from None


def _as_json(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_as_json(each) for each in value]
    if isinstance(value, date):
        return date.isoformat(value)  # the day alone, even of a datetime
    return str(value) if isinstance(value, StrEnum) else value


def _from_json(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_from_json(name, each) for each in value)
    readers: dict[str, Any] = {"decisions": Decision, "statuses": Status, "sort": Sort}
    readers |= dict.fromkeys(("first_date", "last_date"), date.fromisoformat)
    return readers[name](value) if name in readers and value is not None else value
