"""Options that narrow a command to some of the documents."""

import functools
import inspect
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

import typer

from review_assist.errors import ReviewAssistError
from review_assist.status import Status

if TYPE_CHECKING:
    from review_assist import Matter
    from review_assist.matter.coding import Decision
    from review_assist.matter.search import Criteria

_UNCODED = "uncoded"


def _option(flag: str, metavar: str | None, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


@dataclass(frozen=True)
class Filters:
    """As typed. Give a command a parameter `filters: Filters`, and decorate it with `with_filters`."""

    saved: Annotated[str | None, _option("--saved", "NAME", "Start from a saved search.")] = None
    issue: Annotated[str | None, _option("--issue", "NAME", "Whose coding and scores are meant.")] = None
    method: Annotated[str | None, _option("--method", "NAME", "Whose scores, if not the latest.")] = None
    coded: Annotated[
        list[str] | None, _option("--coded", "HOW", "responsive, not-responsive, unsure or uncoded.")
    ] = None
    min_score: Annotated[float | None, _option("--min-score", "0..1", "The lowest score.")] = None
    max_score: Annotated[float | None, _option("--max-score", "0..1", "The highest score.")] = None
    custodian: Annotated[list[str] | None, _option("--custodian", "NAME", "Held by this person.")] = None
    party: Annotated[list[str] | None, _option("--party", "NAME", "Loaded for this party.")] = None
    kind: Annotated[list[str] | None, _option("--type", "TYPE", "A type of file, such as pdf.")] = None
    status: Annotated[list[str] | None, _option("--status", "STATUS", "Such as ok or needs-ocr.")] = None
    since: Annotated[str | None, _option("--since", "DATE", "From this day, month or year, as 2001-03.")] = (
        None
    )
    until: Annotated[str | None, _option("--until", "DATE", "Up to the end of this one.")] = None
    privileged: Annotated[
        bool | None, _option("--privileged/--not-privileged", None, "Coded privileged, or not.")
    ] = None
    population: Annotated[str | None, _option("--population", "NAME", "In this population.")] = None
    has_text: Annotated[
        bool | None, _option("--with-text/--without-text", None, "By whether it has any.")
    ] = None
    needs_another_look: Annotated[
        bool, _option("--needs-another-look", None, "Coded before its text changed.")
    ] = False
    hide_duplicates: Annotated[bool, _option("--hide-duplicates", None, "Only one copy of each.")] = False
    hide_containers: Annotated[bool, _option("--hide-containers", None, "No archives or mailboxes.")] = False

    def criteria(self, matter: "Matter", query: str = "") -> "Criteria":
        """A name that the matter does not know is refused, since it would quietly match nothing."""
        from review_assist.matter.search import Criteria

        if not all(0 <= score <= 1 for score in (self.min_score or 0, self.max_score or 0)):
            raise ReviewAssistError("A score runs from 0 to 1; write 0.8 for 80%.")
        issues = matter.issues.all()
        if (self.min_score, self.max_score) != (None, None) and (self.issue or len(issues) == 1):
            matter.models.current(self.issue or issues[0].name, self.method)  # says so if there is none
        given: dict[str, Any] = {f.name: getattr(self, f.name, None) for f in fields(Criteria)}
        given |= {
            "decisions": choose_decisions("--coded", self.coded),
            "custodians": choices("--custodian", self.custodian, matter.documents.custodians),
            "parties": choices("--party", self.party, matter.documents.parties),
            "kinds": choices("--type", self.kind, matter.search.kinds),
            "statuses": choices("--status", self.status, lambda: list(Status)),
            "first_date": self.since and _days(self.since)[0],
            "last_date": self.until and _days(self.until)[1],
        }
        start = matter.search.saved_as(self.saved) if self.saved else Criteria()
        matter.search.check(query)
        given["query"] = f"({start.query}) AND ({query})" if start.query and query.strip() else query.strip()
        return replace(
            start,
            **{name: value for name, value in given.items() if value not in (None, getattr(Criteria, name))},
        )


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `filters` into options. One that it already has, such as --issue, is shared."""
    signature, options = inspect.signature(command), inspect.signature(Filters).parameters
    own = {name: each for name, each in signature.parameters.items() if name != "filters"}

    @functools.wraps(command)
    def run(**values: Any) -> None:
        filters = Filters(**{name: values[name] for name in options})
        command(**{name: values[name] for name in own}, filters=filters)

    added = [each for name, each in options.items() if name not in own]
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own.values(), *added)]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def choices(
    option: str, typed: Iterable[str] | None, read_known: Callable[[], Collection[str]]
) -> tuple[str, ...]:
    """The known values that were meant, whatever the letter case or punctuation."""
    from review_assist.exchange.columns import plain

    found: list[str] = []
    for name in typed or ():
        known = read_known()
        meant = [each for each in known if plain(each) == plain(name)]
        if not meant:
            remedy = f"choose from {', '.join(list(known)[:40])}" if known else "this matter has none"
            raise ReviewAssistError(f"{option} cannot be {name!r}; {remedy}.")
        found += meant
    return tuple(found)


def choose_decisions(option: str, typed: Iterable[str] | None) -> "tuple[Decision | None, ...]":
    """None stands for uncoded."""
    from review_assist.matter.coding import Decision

    meant = choices(option, typed, lambda: [*Decision, _UNCODED])
    return tuple(None if each == _UNCODED else Decision(each) for each in meant)


def _days(typed: str) -> tuple[date, date]:
    from review_assist.matter.search.fields import period

    try:
        return period(typed)
    except ValueError as error:
        raise ReviewAssistError(f"{error}.") from None
