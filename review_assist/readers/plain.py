"""Plain text and CSV, kept as they were typed, and invitations and contact cards."""

import re

from review_assist.readers.builder import check_length, clean
from review_assist.readers.contract import Reading, Source
from review_assist.text.decoding import decode

_MOST_BYTES_PER_CHARACTER = 4
_CALENDAR_OR_CARD = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*+BEGIN:V(?:CALENDAR|CARD)\b")


def read(source: Source) -> Reading:
    check_length(source.size // _MOST_BYTES_PER_CHARACTER)
    content = source.read_all()
    if _CALENDAR_OR_CARD.match(content):  # lines are folded anywhere, even within a character (RFC 5545)
        text = decode(re.sub(rb"\r?\n[ \t]", b"", content), hint=source.charset)
        text = re.sub(r"\\([nN,;\\])", lambda escape: "\n" if escape[1] in "nN" else escape[1], text)
    else:
        text = decode(content, hint=source.charset)
    check_length(len(text))
    return Reading(clean(text))
