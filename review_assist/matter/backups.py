"""Backups of a matter in a folder: making them, thinning them, and restoring one."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from review_assist.errors import ReviewAssistError
from review_assist.matter.location import Place, locate, restate
from review_assist_storage import StorageError, backups, coding, settings
from review_assist_storage.backups import Backup

if TYPE_CHECKING:
    from review_assist.matter.matter import Matter

__all__ = ["Backup", "back_up", "back_up_if_due", "backups_of", "restore"]

_AUTOMATIC, _MANUAL = "automatic", "manual"
_LAST_BACKED_UP = "coding_backed_up"
_INTERVAL = timedelta(hours=4)
_LATEST_KEPT = 2
_PERIODS_KEPT = {"%Y-%j": 3, "%G-%V": 2, "%Y-%m": 2}
"""The first automatic backup stays for each of so many days, weeks and months that have one."""


def back_up(matter: "Matter") -> Backup:
    """Keep the database as it is now, in the matter's folder. Others may go on working."""
    return _make(matter, _MANUAL)


def back_up_if_due(matter: "Matter") -> Backup | None:
    """Back up if coding has changed and the last backup is some hours old, and thin the automatic ones."""
    if matter.is_shared:
        return None
    with matter.store.reading() as connection:
        is_changed = coding.last_coding_id(connection) > (settings.get(connection, _LAST_BACKED_UP) or 0)
    earlier = backups_of(matter.path)
    if not is_changed or (earlier and datetime.now(UTC) - earlier[-1].made_at < _INTERVAL):
        return None
    made = _make(matter, _AUTOMATIC)
    for backup in superfluous([each for each in [*earlier, made] if each.reason == _AUTOMATIC]):
        backup.path.unlink(missing_ok=True)
    return made


def superfluous(automatic: Sequence[Backup]) -> list[Backup]:
    kept = set(automatic[-_LATEST_KEPT:])
    for period, count in _PERIODS_KEPT.items():
        firsts = {format(each.made_at, period): each for each in reversed(automatic)}
        kept.update(list(firsts.values())[:count])
    return [each for each in automatic if each not in kept]


def backups_of(place: Place) -> list[Backup]:
    """Oldest first. The matter need not open."""
    if not (folder := _folder(place)).is_dir():
        raise ReviewAssistError(f"There is no matter at {folder}; check the path.")
    return backups.listed(folder)


def restore(place: Place, to: Place, name: str | None = None) -> Backup:
    """Make a new matter from the latest backup whose name starts with `name`. The old one is untouched."""
    found = [each for each in backups_of(place) if each.name.startswith(name or "")]
    if not found:
        named = f" whose name starts with {name}; list them with backup --list" if name else ""
        raise ReviewAssistError(f"{locate(place)} has no backup{named}.")
    try:
        backups.restore(_folder(place), found[-1], _folder(to))
    except StorageError as error:
        raise restate(error) from None
    return found[-1]


def _make(matter: "Matter", reason: str) -> Backup:
    folder, store = _folder(matter.path), matter.store
    with store.exclusively("backup", "A backup is being made already; wait for that."), store.explained():
        with store.reading() as connection:
            last_coding_id = coding.last_coding_id(connection)
        made = backups.make(folder, reason)
    matter.put_setting(_LAST_BACKED_UP, last_coding_id)
    return made


def _folder(place: Place) -> Path:
    if not isinstance(folder := locate(place), Path):
        raise ReviewAssistError("A shared matter is backed up on its server, or by copying it to a folder.")
    return folder
