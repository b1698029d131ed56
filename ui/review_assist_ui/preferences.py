"""What is remembered between runs for this user. Neither documents nor passwords are kept here."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from PySide6.QtCore import QSettings

from review_assist.matter.location import Location, locate

_MOST_RECENT = 8


class Preferences:
    def __init__(self) -> None:
        folder = os.environ.get("REVIEW_ASSIST_CONFIG") or platformdirs.user_config_dir(
            "Review Assist", False
        )
        with suppress(OSError):  # then nothing is remembered
            Path(folder).mkdir(0o700, parents=True, exist_ok=True)  # even matters' names are confidential
        self._settings = QSettings(str(Path(folder, "window.ini")), QSettings.Format.IniFormat)

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return json.loads(str(self._settings.value(name, "")))
        except ValueError:
            return default

    def put(self, name: str, value: object) -> None:
        self._settings.setValue(name, json.dumps(value))

    def of_matter(self, path: Location, name: str, default: Any = None) -> Any:
        return self.get(_key(path, name), default)

    def put_of_matter(self, path: Location, name: str, value: object) -> None:
        self.put(_key(path, name), value)

    def recent_matters(self) -> dict[Location, str]:
        """Their names by path, latest first."""
        return {locate(path): name for path, name in self.get("recent", [])}

    def remember_matter(self, path: Location, name: str) -> None:
        others = [(str(other), title) for other, title in self.recent_matters().items() if other != path]
        self.put("recent", [(str(path), name), *others][:_MOST_RECENT])


def _key(path: Location, name: str) -> str:
    return f"matter-{hashlib.sha256(os.fsencode(str(path))).hexdigest()[:12]}/{name}"
