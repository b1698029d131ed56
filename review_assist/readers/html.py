"""Web pages and HTML mail bodies, laid out in lines as a browser would."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from review_assist.readers.builder import TextBuilder, check_length
from review_assist.readers.contract import Reading, Source, UnreadableError
from review_assist.readers.redline import DELETED, HIDDEN, INSERTED, Mark
from review_assist.status import Status
from review_assist.text.decoding import decode
from review_assist.text.regions import RegionKind

MAX_TAGS = 5_000_000
_BLOCKS = frozenset(
    {
        *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "dialog"),
        *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4"),
        *("h5", "h6", "header", "hr", "legend", "li", "listing", "main", "menu", "nav", "ol", "option", "p"),
        *("plaintext", "pre", "section", "summary", "table", "text", "textarea", "title", "tr", "ul", "xmp"),
    }
)
_PREFORMATTED = frozenset({"listing", "plaintext", "pre", "textarea", "xmp"})
_SET_APART = frozenset({"button", "img", "input", "label", "rt", "select"})
_NOT_TEXT = frozenset({"-comment", "iframe", "noembed", "script", "style", "xml"})
_MARKS = {"del": DELETED, "ins": INSERTED}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_PREFORMATTING_STYLE = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
_BLOCK_STYLE = re.compile(r"display\s*:\s*(?:block|flex|grid|list-item|table)", re.IGNORECASE)
# XHTML's way of writing these empty, which HTML takes as opening them and so hides the rest of the page.
_SELF_CLOSED = re.compile(r"<(iframe|script|style|textarea|title|xml)(?:\s[^<>]*)?/>", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")


def read(source: Source) -> Reading:
    check_length(source.size // 4)
    page = _parse(decode(source.read_all(), hint=source.charset, is_html=True))
    title, author = page.css_first("head > title"), page.css_first('meta[name="author" i]')
    return _Layout(page).out.reading(
        title=_SPACES.sub(" ", title.text()) if title else None,
        author=author.attributes.get("content") if author else None,
    )


def html_to_text(markup: str) -> str:
    return _Layout(_parse(markup)).out.text()


def _parse(markup: str) -> LexborHTMLParser:
    if markup.count("<") > MAX_TAGS:
        raise UnreadableError(Status.TOO_LARGE, f"It has more than {MAX_TAGS:,} tags.")
    return LexborHTMLParser(_SELF_CLOSED.sub(r"<\1></\1>", markup))


def _is_note_mark(superscript: LexborNode) -> bool:
    """A raised number is no part of the word beside it, as the "st" of "1st" is."""
    inner: LexborNode | None = superscript
    for _ in range(4):  # within a link and a span or two
        if inner is not None and inner.tag != "-text":
            inner = inner.first_child
    return inner is not None and (inner.text_content or "").strip().isdigit()


class _Layout:
    """Walks the page without recursion, since mail nests its quotations without limit."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self.out = TextBuilder()
        self._after_space = True
        self._mark: Mark | None = None
        self._preformatted = False
        entered: list[tuple[LexborNode, str, Mark | None, bool]] = []
        node = page.body or page.root
        while node is not None or entered:
            if node is None:
                node, tag, self._mark, self._preformatted = entered.pop()
                self._leave(tag)
                node = node.next
            elif (tag := node.tag or "") == "-text":
                self._add(node.text_content or "")
                node = node.next
            elif tag in _NOT_TEXT:
                node = node.next
            else:
                outer = self._mark, self._preformatted
                entered.append((node, self._enter(node, tag), *outer))
                node = node.first_child

    def _enter(self, node: LexborNode, tag: str) -> str:
        """Returns the tag that the element behaves as."""
        attributes = node.attributes
        style = attributes.get("style") or ""
        if "hidden" in attributes or _HIDING_STYLE.search(style):
            self._mark = HIDDEN
        self._mark = self._mark or _MARKS.get(tag)
        self._preformatted |= tag in _PREFORMATTED or bool(_PREFORMATTING_STYLE.search(style))
        if tag == "input" and attributes.get("type", "text") in ("text", "email", "number", "date", "tel"):
            self.out.aside(RegionKind.FORM_FIELD, attributes.get("name") or "").add(attributes.get("value"))
        if tag in ("td", "th"):
            return tag
        if tag == "br":
            self.out.end_paragraph()
            self._after_space = True
            return tag
        if tag == "sup" and _is_note_mark(node):
            tag = "label"
        if tag not in _BLOCKS and _BLOCK_STYLE.search(style):
            tag = "div"
        self._separate(tag)
        return tag

    def _leave(self, tag: str) -> None:
        if tag in ("td", "th"):
            self.out.end_cell()
            self._after_space = True
        else:
            self._separate(tag)

    def _separate(self, tag: str) -> None:
        if tag in _SET_APART:
            self._add(" ")
        elif tag in _BLOCKS:
            if tag == "tr":
                self.out.end_line()
            else:
                self.out.end_paragraph(keep_empty=False)
            self._after_space = True

    def _add(self, text: str) -> None:
        if not self._preformatted:
            text = _SPACES.sub(" ", text)
            if self._after_space:
                text = text.removeprefix(" ")
        if text:
            self.out.add(text.replace("\xa0", " "), self._mark)
            self._after_space = text.endswith(" ") and self._mark is None
