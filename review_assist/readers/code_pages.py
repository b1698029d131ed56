"""Windows' numbers for character sets and languages, as Office and Outlook files give them."""

import codecs
from functools import cache

# English is left out: people keep it as their language whatever script they write in.
_LANGUAGES = {
    874: (0x1E,),
    932: (0x11,),
    936: (0x0804, 0x1004),
    949: (0x12,),
    950: (0x04,),
    1250: (0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x1C, 0x24),
    1251: (0x02, 0x19, 0x22, 0x23, 0x2F, 0x3F, 0x0C1A),
    1252: (0x03, 0x06, 0x07, 0x0A, 0x0B, 0x0C, 0x0F, 0x10, 0x13, 0x14, 0x16, 0x1D),
    1253: (0x08,),
    1254: (0x1F,),
    1255: (0x0D,),
    1256: (0x01, 0x20, 0x29),
    1257: (0x25, 0x26, 0x27),
    1258: (0x2A,),
}
_BY_LANGUAGE = {language: page for page, languages in _LANGUAGES.items() for language in languages}


def code_page_of(locale: int) -> int | None:
    return _BY_LANGUAGE.get(locale) or _BY_LANGUAGE.get(locale & 0x3FF)


@cache
def windows_codec(code_page: int) -> str:
    """Python's name for a Windows code page, or for the Western one if there is none."""
    try:
        return codecs.lookup({1200: "utf-16-le", 10000: "mac-roman"}.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return "cp1252"
