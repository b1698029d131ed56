"""A screen for privilege: documents that name counsel, and whatever travels with them."""

import re
import threading
from collections.abc import Iterable
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from review_assist.arrays import Booleans, Integers
from review_assist.errors import ReviewAssistError
from review_assist.matter.catalog import Catalog, name_key
from review_assist.matter.coding import privilege_value
from review_assist.matter.search.judgements import read_coding
from review_assist.matter.team.conflicts import disputed_privilege
from review_assist.text.names import mention_of
from review_assist.text.query import InField, shorten
from review_assist_storage.tables.coding import PRIVILEGE_FIELD

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

MOST_ENTRIES = 5000
MOST_ENTRY_CHARACTERS = 300
_MORE_THAN_A_LOGO = 20  # words
_COUNSEL = "counsel"
# Where counsel may be named, most telling first. None is the text.
_PLACES = {
    "from": "From {}",
    "to": "To {}",
    "cc": "Copied to {}",
    "bcc": "Blind-copied to {}",
    "author": "Written by {}",
    "custodian": "Held by {}",
    None: "Names {}",
    "subject": "Names {}",
    "name": "Names {}",
}
_KINSHIPS = ("A copy of", "In the family of", "In the thread of")


class _Screen(NamedTuple):
    """Columns of the catalog. A document is flagged if it has a source."""

    named: dict[int, str]
    """The reason of each document that names counsel itself."""
    sources: Integers
    """The document of those from which the flag came."""
    kinships: Integers
    """By which of _KINSHIPS it came. One past the last if it came by way of another document."""


class Privilege:
    """`matter.privilege`. The first answer after a load or a change of counsel searches the whole matter."""

    def __init__(self, matter: "Matter") -> None:
        self._matter = matter
        self._lock = threading.Lock()

    def counsel(self) -> list[str]:
        return self._matter.setting(_COUNSEL) or []

    def set_counsel(self, names_and_domains: Iterable[str]) -> None:
        """Replace the list of lawyers, firms, addresses and domains. A semicolon or a new line parts two."""
        given = [names_and_domains] if isinstance(names_and_domains, str) else names_and_domains
        entries: dict[str, str] = {}
        for entry in re.split(r"[;\r\n]", "\n".join(given)):
            entries.setdefault(name_key(entry), " ".join(entry.split()))
        entries.pop("", None)
        if len(entries) > MOST_ENTRIES:
            raise ReviewAssistError(
                f"Counsel may have {MOST_ENTRIES:,} entries; list firms by their domains."
            )
        for entry in entries.values():
            if len(entry) > MOST_ENTRY_CHARACTERS or mention_of(entry) is None:
                raise ReviewAssistError(
                    f"{shorten(entry)!r} is not a name, an address or a domain; give each on its own line."
                )
        self._matter.put_setting(_COUNSEL, list(entries.values()))

    def possibly_privileged(self) -> dict[int, str]:
        """A short reason, by document id. Coding a document not privileged clears that document alone."""
        catalog = self._matter.search.catalog()
        screen = self._screen(catalog)
        ids = np.flatnonzero(self._flagged(catalog, screen)).tolist()
        return {document_id: _reason(catalog, screen, document_id) for document_id in ids}

    def reason(self, document_id: int) -> str | None:
        if not self.counsel():
            return None
        catalog = self._matter.search.catalog()
        screen = self._screen(catalog)
        is_flagged = 0 < document_id <= catalog.last_id and self._flagged(catalog, screen)[document_id]
        return _reason(catalog, screen, document_id) if is_flagged else None

    def withheld(self) -> set[int]:
        """What is coded privileged or may be, with families and duplicates, whatever their own coding.

        So is what may repeat its text, in its thread or as the same file, until coded not privileged.
        """
        catalog = self._matter.search.catalog()
        disputed = catalog.only(disputed_privilege(self._matter))
        screen, coded = self._screen(catalog), self._coded(catalog, True) | disputed
        held, cleared = coded | self._flagged(catalog, screen), self._coded(catalog, False) & ~disputed
        if not held.any():
            return set()
        is_telling = catalog.numbers("word_count") >= _MORE_THAN_A_LOGO
        files = catalog.with_families(held) & (is_telling | coded | catalog.only(list(screen.named)))
        quoting = catalog.with_threads(catalog.with_copies(coded))
        held |= (catalog.with_identical_files(files & ~cleared) | quoting) & ~cleared
        while (wider := catalog.with_copies(catalog.with_families(held))).sum() > held.sum():
            held = wider
        return set(np.flatnonzero(held).tolist())

    def _flagged(self, catalog: Catalog, screen: _Screen) -> Booleans:
        return (screen.sources > 0) & ~self._coded(catalog, False)

    def _coded(self, catalog: Catalog, privileged: bool) -> Booleans:
        coded = read_coding(self._matter.store, catalog, PRIVILEGE_FIELD)
        return coded.labels.among([privilege_value(privileged)])

    def _screen(self, catalog: Catalog) -> _Screen:
        counsel = tuple(self.counsel())
        with self._lock:
            return catalog.keep(
                "privilege", lambda: _spread(catalog, self._naming(catalog, counsel)), counsel
            )

    def _naming(self, catalog: Catalog, counsel: Iterable[str]) -> dict[int, str]:
        evaluation, unflagged = self._matter.search.evaluation(catalog), catalog.everything()
        mentions = [(entry, query) for entry in counsel if (query := mention_of(entry))]
        named: dict[int, str] = {}
        for field, wording in _PLACES.items():
            for entry, query in mentions:
                found = evaluation.matching(InField(field, query, 0) if field else query, unflagged)
                named |= dict.fromkeys(np.flatnonzero(found).tolist(), wording.format(entry))
                unflagged = unflagged & ~found
        return named


def _spread(catalog: Catalog, named: dict[int, str]) -> _Screen:
    """Pass the flag along until copies, families and threads are each flagged whole or not at all."""
    sources, kinships = catalog.spread(list(named), list(named), 0), catalog.spread([], 0, 0)
    groupings = catalog.originals, catalog.numbers("family_id"), catalog.numbers("thread_id")
    idle = 0
    for kinship, groups in cycle(enumerate(groupings)):
        flagged = np.flatnonzero(sources)
        flagged = flagged[np.argsort(sources[flagged] == flagged, kind="stable")]  # these are written last
        offered = catalog.spread(groups[flagged], sources[flagged], 0).take(groups, mode="clip")
        new = np.flatnonzero((sources == 0) & (offered > 0))
        sources[new] = offered[new]
        kinships[new] = np.where(groups[new] == groups[offered[new]], kinship, len(_KINSHIPS))
        idle = 0 if len(new) else idle + 1
        if idle == len(groupings):
            break
    return _Screen(named, sources, kinships)


def _reason(catalog: Catalog, screen: _Screen, document_id: int) -> str:
    if document_id in screen.named:
        return screen.named[document_id]
    source, (numbers, codes) = int(screen.sources[document_id]), catalog.labels("control_number")
    kinship, reason = (*_KINSHIPS, "Related to")[screen.kinships[document_id]], screen.named[source]
    return f"{kinship} {numbers[codes[source]]} ({reason[0].lower()}{reason[1:]})"
