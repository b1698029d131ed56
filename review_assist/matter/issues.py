"""The questions that documents are coded for."""

from dataclasses import dataclass

from review_assist.errors import ReviewAssistError
from review_assist.matter.catalog import name_key
from review_assist_storage import Connection, Store, coding

DEFAULT_CUTOFF = 0.5


@dataclass(frozen=True)
class Issue:
    id: int
    name: str
    request: str
    """The wording of the request for production, which gives a model a starting point."""
    cutoff: float
    """The score from which a document is predicted responsive."""
    model_id: int | None


class Issues:
    """`matter.issues`. Names are matched whatever their letter case or spacing."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Issue]:
        with self._store.reading() as connection:
            return _read(connection)

    def __getitem__(self, name: str) -> Issue:
        issues = self.all()
        if issue := _named(issues, name):
            return issue
        if not issues:
            raise ReviewAssistError(f"There is no issue {name!r} yet; add it, or import coding for it.")
        raise ReviewAssistError(
            f"There is no issue {name!r}; choose from {', '.join(i.name for i in issues)}."
        )

    def ensure(self, name: str) -> Issue:
        """The issue of this name, added if need be."""
        name = " ".join(name.split())
        if not name:
            raise ReviewAssistError("An issue needs a name; type one.")
        with self._store.writing() as connection:
            if not _named(_read(connection), name):
                _refuse_reserved(name)
                coding.add_issue(connection, name=name, request="", cutoff=DEFAULT_CUTOFF)
        return self[name]

    def update(self, name: str, *, request: str | None = None, cutoff: float | None = None) -> Issue:
        issue = self[name]
        if cutoff is not None and not 0 <= cutoff <= 1:
            raise ReviewAssistError(f"A cutoff is a score from 0 to 1, not {cutoff:g}.")
        with self._store.writing() as connection:
            coding.update_issue(
                connection,
                issue.id,
                request=issue.request if request is None else request.strip(),
                cutoff=issue.cutoff if cutoff is None else cutoff,
            )
        return self[name]


def _refuse_reserved(name: str) -> None:
    """In a coding file, its column would be taken for another."""
    from review_assist.exchange.columns import Role, plain, usual_role

    if usual_role(name) is Role.PRIVILEGED:
        raise ReviewAssistError(
            "Privilege has a flag of its own, which withholds documents; give this issue another name, "
            "such as Legal advice."
        )
    if plain(name) in ("note", "controlnumber"):
        raise ReviewAssistError(f"{name} is a field of every document; give this issue another name.")


def _read(connection: Connection) -> list[Issue]:
    return [Issue(**row._asdict()) for row in coding.all_issues(connection)]


def _named(issues: list[Issue], name: str) -> Issue | None:
    return next((issue for issue in issues if name_key(issue.name) == name_key(name)), None)
