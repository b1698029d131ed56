"""Bytes into text."""

import logging
import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

# Text labelled as Western is often UTF-8, and otherwise uses Windows' curly quotes whatever its label says.
_WESTERN = frozenset({"iso-8859-1", "iso8859-1", "latin1", "latin-1", "windows-1252", "cp1252"})
# Believed from a sender, but not from a <meta> tag or a guess: these are nearly always UTF-8 or Windows-1252.
_UNLIKELY = frozenset(
    {
        *("iso-8859-1", "utf-16", "utf-7", "hz-gb-2312", "hp-roman8", "ibm855", "kz1048", "ptcp154"),
        *("macgreek", "maciceland", "maclatin2", "macturkish"),
        *(f"iso8859-{part}" for part in (3, 4, 10, 14, 15, 16)),
        *(f"cp{page}" for page in (720, 737, 775, 852, 856, 857, *range(860, 866), 869, 1006, 1125)),
    }
)
_UNICODE = re.compile(r"utf-?8|utf-(16|32)(-?[lb]e)?")
# Text that says it is Unicode is believed. With every guess ruled out, the library replaces bad bytes.
_GUESSES = _UNLIKELY | {
    *("utf-8", "big5", "euc-jp", "euc-kr", "gb18030", "johab", "shift_jis", "tis-620"),
    *("ibm866", "koi8-r", "koi8-t", "koi8-u", "maccyrillic", "macroman"),
    *(f"iso-8859-{part}" for part in (2, 5, 6, 7, 8, 9, 13)),
    *(f"windows-{page}" for page in range(1250, 1258)),
    *(f"cp{page}" for page in (273, 424, 437, 500, 850, 858, 874, 875, 932, 949, 1026, 1140, 1258)),
}

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns even about an empty file


def decode(
    content: bytes, declared: str | None = None, *, hint: str | None = None, is_html: bool = False
) -> str:
    """By byte-order mark, else the declared character set, else UTF-8, else the hint, else detection."""
    return _convert(content, declared, hint, is_html).unicode_markup or ""


def encoding_of(content: bytes, declared: str | None = None) -> str:
    """The one that `decode` uses."""
    return _convert(content, declared, None, False).original_encoding or "utf-8"


def _convert(content: bytes, declared: str | None, hint: str | None, is_html: bool) -> "UnicodeDammit":
    from bs4.dammit import EncodingDetector, UnicodeDammit  # slow to import, and most commands never decode

    is_ascii = content.isascii()
    marked = None if is_ascii else EncodingDetector.strip_byte_order_mark(content)[1]
    likely, unwanted = _options(marked or declared, hint, is_ascii)
    return UnicodeDammit(content, is_html=is_html, user_encodings=likely, exclude_encodings=unwanted)


@lru_cache(maxsize=256)
def _options(declared: str | None, hint: str | None, is_ascii: bool) -> tuple[list[str], frozenset[str]]:
    """The encodings to try first, and those never to try."""
    label = (declared or hint or "").lower()
    if label in _WESTERN:
        declared, label = None, "cp1252"
    likely = [label] if declared or is_ascii else ["utf-8", label]
    unwanted = _GUESSES if declared and _UNICODE.fullmatch(label) else _UNLIKELY
    return list(filter(None, likely)), unwanted - {label}
