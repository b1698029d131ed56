"""The methods on offer."""

from pkgutil import resolve_name
from typing import Any

from review_assist.errors import ReviewAssistError
from review_assist.models.contract import Method
from review_assist.plugins import METHODS, load_plugins

DEFAULT_METHOD = "passage"
_BUILT_IN = {
    "passage": "review_assist.models.passage:PASSAGE",
    "document": "review_assist.models.paper:DOCUMENT",
    "snippet": "review_assist.models.paper:SNIPPET",
    "iterative": "review_assist.models.paper:ITERATIVE",
    "ob-hex": "review_assist.models.obhex:OB_HEX",
}


def method_names() -> list[str]:
    return list(_BUILT_IN | _added())


def get_method(name: str) -> Method[Any]:
    key = name.strip().lower()
    method: Method[Any] | None = resolve_name(_BUILT_IN[key]) if key in _BUILT_IN else _added().get(key)
    if method is None:
        choices = ", ".join(method_names())
        raise ReviewAssistError(f"There is no method {name!r}; choose from {choices}, or install its plugin.")
    return method


def is_installed(name: str) -> bool:
    """A matter may hold models by a plugin that this computer lacks."""
    return name in _BUILT_IN or name.lower() in _added()


def _added() -> dict[str, Method[Any]]:
    return {method.name.lower(): method for method in load_plugins(METHODS).values()}
