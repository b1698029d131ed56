"""Plain text and CSV, kept as they were typed."""

from review_assist.readers.builder import check_length, clean
from review_assist.readers.contract import Reading, Source
from review_assist.text.decoding import decode

_MOST_BYTES_PER_CHARACTER = 4


def read(source: Source) -> Reading:
    check_length(source.size // _MOST_BYTES_PER_CHARACTER)
    text = decode(source.read_all(), hint=source.charset)
    check_length(len(text))
    return Reading(clean(text))
