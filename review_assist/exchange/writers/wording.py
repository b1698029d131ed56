"""Making a document's text safe to set in any format."""

import re
import unicodedata
from datetime import datetime

# Control characters and non-characters, which XML refuses. The direction overrides among them could
# reverse the words around a quotation.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """With a space for each control character but tabs and line feeds."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def direction_of(character: str) -> bool | None:
    """True for a letter that runs right to left, False for one that runs left to right."""
    return {"R": True, "AL": True, "L": False}.get(unicodedata.bidirectional(character))


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are."""
    if text.isascii():
        return False
    directions = list(map(direction_of, text))
    return directions.count(True) > directions.count(False)


def spell_date(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def spell_time(moment: datetime) -> str:
    return f"{spell_date(moment)}, {moment:%H:%M} UTC"
