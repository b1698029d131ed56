"""Parts that other packages add through entry points. A broken one is reported, and stops nothing else."""

import logging
import traceback
from pkgutil import resolve_name
from typing import Any

GROUPS = "review_assist.readers", "review_assist.methods", "review_assist.exporters"
READERS, METHODS, EXPORTERS = GROUPS

_KINDS = {
    READERS: "collections.abc:Callable",
    METHODS: "review_assist.models.contract:Method",
    EXPORTERS: "review_assist.exchange.writers.contract:Exporter",
}

_loaded: dict[str, dict[str, Any]] = {}
_reported: list[str] = []


def load_plugins(group: str) -> dict[str, Any]:
    """The sound plugins of a group, by their `module:object`."""
    if group not in _loaded:
        from importlib.metadata import entry_points

        sound = {}
        for entry in entry_points(group=group):
            try:
                if not isinstance(plugin := entry.load(), kind := resolve_name(_KINDS[group])):
                    raise TypeError(f"it is no {kind.__name__}")
                sound[entry.value] = plugin
            except (Exception, SystemExit) as error:
                report(f"The plugin {entry.value} could not be loaded ({error}); update or remove it.")
        _loaded[group] = sound
    return _loaded[group]


def report(failure: str) -> None:
    """Log a plugin's failure, once."""
    if failure not in _reported:
        _reported.append(failure)
        logging.getLogger(__name__).warning("%s", failure)


def reported() -> list[str]:
    """What this process has met so far."""
    return list(_reported)


def failures() -> list[str]:
    """A sentence for each broken plugin, after loading them all."""
    for group in GROUPS:
        load_plugins(group)
    return reported()


def plugin_behind(error: BaseException) -> str | None:
    """The package of the plugin whose code was running when the error was raised, if any."""
    packages = {_package(name) for plugins in _loaded.values() for name in plugins}
    frames = traceback.walk_tb(error.__traceback__)
    running = (_package(frame.f_globals.get("__name__", "")) for frame, _ in frames)
    return next((package for package in running if package in packages), None)


def _package(name: str) -> str:
    return name.partition(":")[0].partition(".")[0]
