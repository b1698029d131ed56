"""Ob-HEx on a hierarchical transformer. torch and transformers are imported only when it is used."""

from collections.abc import Callable
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from review_assist.errors import ReviewAssistError
from review_assist.models.contract import Method
from review_assist.models.obhex.settings import ObHexSettings


def _when_called(name: str) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        if not (find_spec("torch") and find_spec("transformers")):
            raise ReviewAssistError(
                'The ob-hex method needs the full installer or, from source, `pip install ".[transformer]"` '
                "in Review Assist's folder."
            )
        return resolve_name(f"{__name__}.{name}")(*arguments, **options)

    return call


add_encoder = _when_called("library:add")

OB_HEX = Method(
    "ob-hex",
    "A research method, and slow: a transformer reads every chunk, and masking sentences shows which matter",
    ObHexSettings,
    _when_called("training:fit"),
    _when_called("model:ObHexModel.load"),
    uses_layout=True,
    uses_texts=True,
    estimate=_when_called("training:estimate"),
    caution="Ob-HEx is a research method, and its authors warn against relying on it in court.",
)
