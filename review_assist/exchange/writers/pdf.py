"""A report as a PDF, set by Typst, which shapes every script and brings its own text font.

Other scripts take the computer's fonts. A character that no font has is spelt out as its code point.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

import typst
from pypdf import PdfWriter

from review_assist.exchange.writers.paper import COLOURS, Block, Card, Paper, Table
from review_assist.exchange.writers.wording import is_right_to_left, one_line, printable
from review_assist.plurals import counted

_TEXT_FONT = "Libertinus Serif"
# Tried in this order, where installed, before any other: Linux's, then Windows's, then macOS's.
_FALLBACKS = (
    *("Noto Naskh Arabic", "Noto Serif CJK SC"),
    *("Times New Roman", "SimSun", "Microsoft YaHei"),
    *("Geeza Pro", "Songti SC", "Hiragino Sans GB"),
)
_PART_CHARACTERS = 200_000  # Typst holds about a megabyte a page, for the last ten parts that it has set
_UNBROKEN = re.compile(r"[!-~]{24}(?=[!-~]{12})")
_NO_FONT_HAS = "\U0010fffd"
_PROBE = """
#let probe = json(bytes(sys.inputs.probe))
#set text(font: probe.fonts)
#for each in probe.characters { page(width: 40pt, height: 40pt, margin: 0pt, each) }
"""
_GLYPH = re.compile(rb'href="(#g\w+)"')


def write_pdf(paper: Paper, path: Path) -> list[str]:
    setter, merged = _Typesetter(path.parent), PdfWriter()
    head = {"title": paper.title, "subtitle": paper.subtitle, "marking": paper.marking}
    for blocks in _in_parts(paper.blocks):
        merged.append(io.BytesIO(setter.set(head | {"blocks": blocks, "pages_before": len(merged.pages)})))
    merged.add_metadata({"/Title": one_line(f"{paper.title}: {paper.subtitle}"), "/Creator": "Review Assist"})
    merged.write(path)
    if not setter.missing:
        return []
    return [
        f"This computer has no font for {counted(len(setter.missing), 'character')}, which the PDF spells "
        f"out like {_spelt(min(setter.missing))}; install the Noto fonts, or write a .docx or .html file."
    ]


def _in_parts(blocks: Iterable[Block]) -> Iterator[list[dict[str, Any]]]:
    part: list[dict[str, Any]] = []
    size = 0
    for block in blocks:
        if size > _PART_CHARACTERS:
            yield part
            part, size = [], 0
        data: dict[str, Any] = asdict(block) | {"kind": block.kind}
        if isinstance(block, Card):
            for passage in data["passages"]:
                passage["is_rtl"] = is_right_to_left(passage["text"])
        elif isinstance(block, Table):
            widths = [max(map(len, column)) for column in zip(*block.rows, strict=True)] or [0]
            data |= {"is_figure": block.is_figure, "widest": widths.index(max(widths))}
        part.append(data)
        size += len(str(data))
    yield part


class _Typesetter:
    def __init__(self, root: Path) -> None:
        fonts = typst.Fonts()
        self._families = [_TEXT_FONT, *(name for name in _FALLBACKS if name in fonts.families())]
        self._compiler = typst.Compiler(root=root, font_paths=fonts)
        self._template = files(__package__).joinpath("templates/paper.typ").read_bytes()
        self._checked: set[str] = set()
        self.missing: set[str] = set()

    def set(self, part: dict[str, Any]) -> bytes:
        data = json.dumps(_tidied(part) | {"colours": COLOURS, "fonts": self._families}, ensure_ascii=False)
        characters = set(data)
        self._find_missing(sorted(each for each in characters - self._checked if not each.isascii()))
        self._checked |= characters
        lacking = {ord(each): _spelt(each) for each in characters & self.missing}
        inputs = {"paper": data.translate(lacking) if lacking else data, "spelt_out": str(len(lacking))}
        pdf = self._compiler.compile(self._template, format="pdf", sys_inputs=inputs, pdf_tags=False)
        assert isinstance(pdf, bytes)
        return pdf

    def _find_missing(self, characters: list[str]) -> None:
        """Typst draws a box for a missing character, and says nothing. So set each alone, and look."""
        if not characters:
            return
        probe = json.dumps({"fonts": self._families, "characters": [_NO_FONT_HAS, *characters]})
        pages = self._compiler.compile(_PROBE.encode(), format="svg", sys_inputs={"probe": probe})
        assert isinstance(pages, list)
        box, *glyphs = (set(_GLYPH.findall(page)) for page in pages)
        self.missing |= {each for each, drawn in zip(characters, glyphs, strict=True) if drawn & box}


def _tidied(value: Any) -> Any:
    """With no control characters, and somewhere to break a line in any string that is too long for one."""
    if isinstance(value, str):
        return _UNBROKEN.sub("\\g<0>\u200b", printable(value))
    if isinstance(value, dict):
        return {name: _tidied(each) for name, each in value.items()}
    return [_tidied(each) for each in value] if isinstance(value, list | tuple) else value


def _spelt(character: str) -> str:
    return f"[U+{ord(character):04X}]"
