"""The people on a shared matter. Each is a login on its server."""

import secrets
from contextlib import closing
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from review_assist.errors import ReviewAssistError
from review_assist.matter.location import Address, Place, connect, locate
from review_assist.matter.team.leases import Leases
from review_assist_storage import assignments, coding, listing
from review_assist_storage.common import shared_now

if TYPE_CHECKING:
    from review_assist.matter.issues import Issue
    from review_assist.matter.matter import Matter

_SHORTEST_PASSWORD = 12


class Role(StrEnum):
    REVIEWER = "reviewer"
    MANAGER = "manager"


@dataclass(frozen=True)
class Invitation:
    address: Address
    password: str | None
    """To be shown once. None if the login was on the server already, and keeps its own."""


class Pulse(NamedTuple):
    """Each part differs once a colleague has changed that part of the matter."""

    documents: object
    coding: int
    issues: list["Issue"]


def with_password(place: Place, password: str) -> Address:
    if not isinstance(address := locate(place), Address):
        raise ReviewAssistError("That is not a shared matter; its address starts with postgresql://.")
    return replace(address, secrets=address.secrets | {"password": password}) if password else address


def remember_password(address: Address) -> None:
    """Keep the password that an address carries in the system's keyring, if the server accepts it."""
    with closing(connect(address)) as store, store.explained():
        from review_assist_storage.server.connecting import remember

        remember(address, address.secrets["password"])


class Team:
    """`matter.team`."""

    def __init__(self, matter: "Matter") -> None:
        self._matter, self._store = matter, matter.store

    @property
    def is_manager(self) -> bool:
        """Of whoever has the matter open, as of opening it. In a folder, everyone is."""
        return self._store.is_manager

    def members(self) -> dict[str, Role]:
        self._address()
        from review_assist_storage.server.members import all_members

        with self._store.reading() as connection:
            found = all_members(connection)
        return {login: Role.MANAGER if manages else Role.REVIEWER for login, manages in found.items()}

    def login_named(self, name: str) -> str:
        members = self.members()
        if name in members or (name := self._as_spelt(name)) in members:
            return name
        raise ReviewAssistError(f"{name} is not on the team; choose from {', '.join(members)}.")

    def add(self, login: str, role: Role = Role.REVIEWER) -> Invitation:
        """Put a login on the team, making it if need be, or change its role."""
        if not (login := self._as_spelt(login)):
            raise ReviewAssistError("A reviewer needs a login; type one.")
        from review_assist_storage.server.members import set_member

        password = secrets.token_urlsafe(15)
        with self._store.writing() as connection:
            is_new = set_member(connection, login, Role(role).value, password)
        return Invitation(replace(self._address(), user=login, secrets={}), password if is_new else None)

    def remove(self, login: str) -> None:
        """At once, even if they are connected. Their coding stays, and their batches are released."""
        login = self.login_named(login)
        from review_assist_storage.server.members import set_member

        with self._store.writing() as connection:
            set_member(connection, login, None, "")
            assignments.take_back(connection, reviewer=login)

    def change_password(self, password: str) -> None:
        """One's own, for every matter on the server."""
        address = self._address()
        if len(password) < _SHORTEST_PASSWORD:
            raise ReviewAssistError(f"A password needs {_SHORTEST_PASSWORD} characters; choose a longer one.")
        from review_assist_storage.server.connecting import update_remembered
        from review_assist_storage.server.members import change_own_password

        with self._store.writing() as connection:
            change_own_password(connection, password)
        address.secrets["password"] = password
        with self._store.explained():
            update_remembered(address, password)

    def holder(self, issue: str, document_id: int) -> str | None:
        """The colleague in whose queue or batch an uncoded document is."""
        issue_id = self._matter.issues[issue].id
        with self._store.reading() as connection:
            found = assignments.holders(connection, issue_id, [document_id], shared_now(connection))
            if not found or assignments.coded_among(connection, issue_id, found):
                return None
        holder: str = found[document_id].reviewer
        return None if holder == self._matter.reviewer else holder

    def pulse(self) -> Pulse:
        """Call every few seconds: it keeps this reviewer's leases alive."""
        Leases(self._store, self._matter.reviewer).renew()
        with self._store.reading() as connection:
            marks = listing.version(connection), coding.last_coding_id(connection)
        return Pulse(*marks, self._matter.issues.all())

    def leave(self) -> None:
        """Hand this reviewer's leases back without waiting for them to lapse."""
        Leases(self._store, self._matter.reviewer).release()

    def _as_spelt(self, name: str) -> str:
        """A slip of letter case or spacing must not make a second login."""
        name = " ".join(name.split())
        return next((each for each in self.members() if each.casefold() == name.casefold()), name)

    def _address(self) -> Address:
        if isinstance(self._matter.path, Address):
            return self._matter.path
        raise ReviewAssistError("A matter in a folder has no team; copy it to a postgresql:// address first.")
