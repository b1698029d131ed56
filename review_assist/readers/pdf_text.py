"""Mends the text that PDFium gives, and turns to pdfminer for what it refuses or puts out of order."""

import ctypes
import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

if TYPE_CHECKING:
    from pdfminer.layout import LTChar, LTComponent

WORD = re.compile(r"\w+")
_WORD_OR_COMPOUND = re.compile(r"\w+(?:-\w+)?")
_LINE_END_HYPHEN = "\ufffe"
_BROKEN_WORD = re.compile(rf"\b(\w+){_LINE_END_HYPHEN}(?=(\w+))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_HAN_OR_KANA_RUN = re.compile("[\u3041-\u30ff\u4e00-\u9fff]{4}")
_NOTE_MARK = re.compile(r"[a-z](?<=[a-z]{2})[0-9](?=\d{0,2}\b)")
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_HEBREW_AND_ARABIC = "\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0750-\u077f\ufb1f-\ufdfb\ufe70-\ufefc"
_RIGHT, _LEFT = f"[{_HEBREW_AND_ARABIC}]", rf"[^\W\d_{_HEBREW_AND_ARABIC}]"
_RIGHT_TO_LEFT_LINE = re.compile(f"^.*?{_RIGHT}.*", re.MULTILINE)
_RUN = re.compile(rf"(?P<right_to_left>{_RIGHT}(?:[\W\d]*+{_RIGHT})*+)|{_LEFT}(?:[\W\d]*+{_LEFT})*+")
_PIECE = re.compile(rf"{_RIGHT}+|(?:{_LEFT}|\d|(?<=\d)[-.,:/](?=\d))+|.")
_SHORTEST_HALF = 4
_USUALLY_HYPHENATED = frozenset({"cross", "non", "quasi", "self", "third", "well"})

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it reports every flaw that it works around


class Mender:
    """Tells `agree-/ment` from `long-/term` by the words that the document has used so far."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._unread: list[str] = []

    def mend(self, page: str) -> str:
        page = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), page)
        self._unread.append(page)
        if _LINE_END_HYPHEN not in page:
            return page
        whole_words = re.sub(rf"\b\w+(?:{_LINE_END_HYPHEN}\w*)+", " ", " ".join(self._unread))
        self._seen.update(_WORD_OR_COMPOUND.findall(whole_words.lower()))
        self._unread.clear()
        return _BROKEN_WORD.sub(lambda halves: halves[1] + "-" * self._is_compound(*halves.groups()), page)

    def _is_compound(self, first: str, second: str) -> bool:
        if first[-1].isdigit() or second[0].isdigit() or (first[-1].islower() and second[0].isupper()):
            return True
        first, second = first.lower(), second.lower()
        if first + second in self._seen:
            return False
        are_words = all(len(half) >= _SHORTEST_HALF and half in self._seen for half in (first, second))
        return are_words or first in _USUALLY_HYPHENATED or f"{first}-{second}" in self._seen


def mend_by_position(text_page: pdfium.PdfTextPage, text: str) -> str:
    """With footnote numbers parted from their words, and Hebrew and Arabic in reading order."""

    def step(first: int, last: int) -> complex | None:
        """From one character to another: along the line, and (the imaginary part) up from it."""
        origins, x, y, matrix = [], ctypes.c_double(), ctypes.c_double(), pdfium_c.FS_MATRIX()
        for at in (first, last):
            index = pdfium_c.FPDFText_GetCharIndexFromTextIndex(text_page, at)
            if pdfium_c.FPDFText_GetUnicode(text_page, index) != ord(text[at]):
                return None
            pdfium_c.FPDFText_GetCharOrigin(text_page, index, x, y)
            origins.append(complex(x.value, y.value))
        pdfium_c.FPDFText_GetMatrix(text_page, index, matrix)
        return (origins[1] - origins[0]) * complex(matrix.a, -matrix.b)

    characters = list(text)
    for pair in _NOTE_MARK.finditer(text):
        if (rise := step(pair.start(), pair.start() + 1)) and rise.imag > rise.real / 5 > 0:
            characters[pair.start()] += " "
    for line in () if text.isascii() else _RIGHT_TO_LEFT_LINE.finditer(text):
        for pair in _ALEF_LAM.finditer(text, *line.span()):
            if step(pair.start(), pair.start() + 1) == 0:  # one ligature, which PDFium turned round
                characters[pair.start() : pair.end()] = pair[0][::-1]
        # PDFium spells each word rightly, but puts all the words of a line in one direction.
        for run in _RUN.finditer(text, *line.span()):
            advance = step(run.start(), run.end() - 1)
            if advance and (advance.real > 0) == bool(run["right_to_left"]):
                pieces = [characters[slice(*piece.span())] for piece in _PIECE.finditer(text, *run.span())]
                characters[run.start() : run.end()] = chain.from_iterable(reversed(pieces))
    return "".join(characters)


def is_vertical(text_page: pdfium.PdfTextPage, text: str) -> bool:
    """Whether Chinese or Japanese runs down the page, where PDFium may take the columns backwards."""
    starts = [match.start() for match in _HAN_OR_KANA_RUN.finditer(text, 0, text_page.count_chars())][:20]
    steps = [(text_page.get_charbox(at), text_page.get_charbox(at + 3)) for at in starts]
    return 2 * sum(abs(first[1] - last[1]) > abs(first[0] - last[0]) for first, last in steps) > len(steps)


class SecondOpinion:
    """The same file through pdfminer, which is many times slower."""

    def __init__(self, content: bytes, password: str = "") -> None:
        from pdfminer.pdfinterp import PDFResourceManager  # slow to import, and seldom needed
        from pdfminer.pdfpage import PDFPage

        self._fonts = PDFResourceManager()
        self.pages = list(PDFPage.get_pages(io.BytesIO(content), password=password))

    def text(self, index: int) -> str:
        from pdfminer.converter import TextConverter
        from pdfminer.layout import LAParams
        from pdfminer.pdfinterp import PDFPageInterpreter

        written = io.StringIO()
        device = TextConverter(self._fonts, written, laparams=LAParams(all_texts=True))
        PDFPageInterpreter(self._fonts, device).process_page(self.pages[index])
        return written.getvalue()

    def columns(self, index: int) -> str:
        """The page's characters in the order in which they were drawn, with a line for each column."""
        from pdfminer.converter import PDFPageAggregator
        from pdfminer.pdfinterp import PDFPageInterpreter

        device = PDFPageAggregator(self._fonts)
        PDFPageInterpreter(self._fonts, device).process_page(self.pages[index])
        characters = list(_characters(device.get_result()))
        text = [character.get_text() for character in characters]
        for at, (before, after) in enumerate(pairwise(characters)):
            if max(before.hdistance(after), before.vdistance(after)) > before.width / 4:
                text[at] += " " if before.is_hoverlap(after) else "\n"
        return "".join(text)


def _characters(item: "LTComponent") -> Iterator["LTChar"]:
    from pdfminer.layout import LTChar, LTContainer

    if isinstance(item, LTChar):
        yield item
    elif isinstance(item, LTContainer):
        for part in item:
            yield from _characters(part)
