"""Header blocks as mailers really write them: folded, encoded, raw 8-bit or damaged.

Values stay in Latin-1, a character for each byte, until `decode_words` or `parameters` reads them.
"""

import binascii
import re
from collections import defaultdict
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import groupby
from urllib.parse import unquote_to_bytes

from review_assist.readers.mail.message import Mail, one_line
from review_assist.readers.mail.transfer import from_base64
from review_assist.text import dates
from review_assist.text.decoding import decode

Headers = dict[str, str]

ADDRESS_HEADERS = ("from", "to", "cc", "bcc")
IDENTIFIER_FIELDS = {"message-id": "message_id", "in-reply-to": "in_reply_to", "references": "references"}
_WRAPPABLE = {*ADDRESS_HEADERS, *IDENTIFIER_FIELDS, "subject", "content-type", "content-disposition"}
_MEANINGFUL = {*_WRAPPABLE, "date", "mime-version", "content-transfer-encoding"}

# Mailers name a narrow character set and then use its wider Windows form, or a name that Python lacks.
_CHARSETS_MEANT = {
    **dict.fromkeys(("gb2312", "gb_2312-80", "gbk", "x-gbk", "euc-cn"), "gb18030"),
    **dict.fromkeys(("ks_c_5601-1987", "euc-kr", "windows-949"), "cp949"),
    **dict.fromkeys(("shift_jis", "shift-jis", "sjis", "x-sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("tis-620", "windows-874"), "cp874"),
    "big5": "cp950",
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-8859-8-i": "iso-8859-8",
    "unicode-1-1-utf-7": "utf-7",
}

_BLANK_LINE = re.compile(rb"\n\r?\n")
_FIELD = re.compile(r"^([!-9;-~]++)[ \t]*+:(.*+(?:\n[ \t].*+)*+)|^(.++)", re.MULTILINE)
_WORD = re.compile(r"=\?([^?\s*]*+)[^?\s]*+\?([bBqQ])\?([^?]*+)\?=")
_WORD_RUN = re.compile(rf"{_WORD.pattern}(?:\s*+{_WORD.pattern})*+")
_PARAMETER = re.compile(
    r'(?<![^;\s])([\w-]++)(?:\*(\d{1,4}))?(\*)?\s*+=\s*+(?:"((?:\\.|[^"\\])*+)"?|([^;\r\n]*+))'
)
_NAMED_ADDRESS = re.compile(r'(?:^|(?<=,))\s*+(?:"((?:\\.|[^"\\])*+)"\s*+|([^",<]*+))<([^<>]*+)>')


def split_message(content: bytes, start: int, end: int) -> tuple[Headers, bytes, int]:
    """The headers in content[start:end], any body text that strayed among them, and where the body starts."""
    if content.startswith((b"\n", b"\r\n"), start, end):
        return {}, b"", content.index(b"\n", start) + 1
    blank = _BLANK_LINE.search(content, start, end)
    block_end, body_start = blank.span() if blank else (end, end)
    headers, strays = parse_block(content[start:block_end].decode("latin-1"))
    if strays:
        return headers, strays.encode("latin-1") + content[block_end:body_start], body_start
    return headers, b"", body_start


def parse_block(block: str) -> tuple[Headers, str]:
    """Headers by lower-case name, and the lines that are no header. Of a repeated header the first counts."""
    lines = _FIELD.findall(block)
    headers = {name.lower(): value for name, value, _ in lines}
    if len(headers) == len(lines) and "" not in headers:
        return headers, ""
    return _parse_irregular(lines)


def header_lines(text: str) -> list[tuple[str, str]]:
    """The names and values in the first header block of a text, in order, folded with CRLF."""
    block = re.split(r"\n[ \t]*\n", text.replace("\r", "").strip(), maxsplit=1)[0]
    return [(name, value.replace("\n", "\r\n")) for name, value, _ in _FIELD.findall(block) if name]


def _parse_irregular(lines: list[tuple[str, str, str]]) -> tuple[Headers, str]:
    """A stray line is a badly folded value if new headers follow it, and otherwise the start of the body."""
    first_seen = {name.lower(): index for index, (name, _, _) in reversed(list(enumerate(lines)))}
    last_meaningful = max((first_seen.get(name, -1) for name in _MEANINGFUL), default=-1)
    values: dict[str, list[str]] = {}
    strays: list[str] = []
    previous = ""
    for index, (name, value, stray) in enumerate(lines):
        if not stray:
            previous = name.lower()
            if previous not in values:
                values[previous] = [value]
            elif previous in ("to", "cc", "bcc"):
                values[previous].append(f",{value}")
            elif previous == "subject" and value.strip() != values[previous][0].strip():
                strays.append(f"{name}:{value}")
        elif previous in _WRAPPABLE and (
            index < last_meaningful or values[previous][-1].rstrip()[-1:] == ";"
        ):
            values[previous].append(f" {stray}")
        elif index < last_meaningful:
            strays.append(stray)
        else:
            strays += [stray or f"{name}:{value}" for name, value, stray in lines[index:]]
            break
    return {name: "".join(pieces) for name, pieces in values.items()}, "\n".join(strays)


def mail_from_headers(headers: Headers, charset: str | None = None) -> Mail:
    """A message with its fields and date. Raw 8-bit values are taken to be in the body's character set."""
    fields = {name: addresses(headers[name], charset) for name in ADDRESS_HEADERS if name in headers}
    if "subject" in headers:
        fields["subject"] = decode_words(headers["subject"], charset)
    for name, key in IDENTIFIER_FIELDS.items():
        if name in headers:
            fields[key] = one_line(headers[name])
    if not fields.get("from") and "sender" in headers:
        fields["from"] = addresses(headers["sender"], charset)
    if "resent-to" in headers:  # it was redirected, and so seen by people whom To does not name
        resent = (headers.get(f"resent-{name}") for name in ("to", "cc", "bcc"))
        fields["resent_to"] = addresses(",".join(filter(None, resent)), charset)
    written = headers.get("date") or headers.get("received", "").rpartition(";")[2]
    date = parse_date(written) if written else None
    if not date and "date" in headers:
        fields["date"] = decode_words(headers["date"], charset)
    return Mail({key: value for key, value in fields.items() if value}, date)


def parse_date(value: str) -> datetime | None:
    """A date with no zone is taken as UTC. One whose day and month could be either way round is not read."""
    try:
        date: datetime | None = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        date = None
    if date is None or (date.tzinfo is None and "-0000" not in value):  # PM and GMT+0100 are passed over
        one, other = (dates.parse_date(one_line(value), day_first=order) for order in (True, False))
        date = one if one and one == other else date
    if date is None or not 1601 < date.year < 4500:  # Outlook writes either end to mean "none"
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def addresses(value: str, charset: str | None = None) -> str:
    """An address list, with each name written as `mailbox` writes it. Whatever is no address stays."""
    if "<" not in value:
        return decode_words(value, charset).strip(", ")
    pieces, position = [], 0
    for match in _NAMED_ADDRESS.finditer(value):
        quoted, bare, address = match.groups()
        name = decode_words(bare if quoted is None else _unescape(quoted), charset)
        between = decode_words(value[position : match.start()], charset)
        pieces += [between, mailbox(name, _decode_raw(address, charset))]
        position = match.end()
    return (
        one_line(" ".join([*pieces, decode_words(value[position:], charset)])).replace(" ,", ",").strip(", ")
    )


def charset_meant(label: str | None) -> str | None:
    return label and _CHARSETS_MEANT.get(label.lower(), label)


def mailbox(name: str, address: str) -> str:
    name, address = one_line(name).strip("'\" "), one_line(address)
    if not name or name.lower() == address.lower():
        return address
    if "," in name or ";" in name:
        name = '"{}"'.format(name.replace('"', "'"))
    return f"{name} <{address}>" if address else name


def decode_words(value: str, charset: str | None = None) -> str:
    """The text of a header, on one line (RFC 2047)."""
    if "=?" not in value:
        return one_line(_decode_raw(value, charset))
    pieces, position = [], 0
    for run in _WORD_RUN.finditer(value):
        pieces += [_decode_raw(value[position : run.start()], charset), _decode_run(run[0])]
        position = run.end()
    return one_line("".join([*pieces, _decode_raw(value[position:], charset)]))


def parameters(value: str, charset: str | None = None) -> tuple[str, dict[str, str]]:
    """The lower-case value of a header such as Content-Type, and its decoded parameters (RFC 2231)."""
    plain: dict[str, str] = {}
    extended: defaultdict[str, dict[int, tuple[bool, str]]] = defaultdict(dict)
    for name, number, star, quoted, bare in _PARAMETER.findall(value):
        text = _unescape(quoted) if quoted else bare.strip()
        if number or star:
            extended[name.lower()][int(number or 0)] = (bool(star), text)
        else:
            plain.setdefault(
                name.lower(), text if name.lower() == "boundary" else decode_words(text, charset)
            )
    for name, sections in extended.items():
        plain[name] = _join_sections([sections[number] for number in sorted(sections)], charset)
    kind = value.partition(";")[0].split(None, 1)
    return kind[0].lower() if kind else "", plain


def _join_sections(sections: list[tuple[bool, str]], charset: str | None) -> str:
    is_encoded, first = sections[0]
    if is_encoded and first.count("'") >= 2:
        charset, _language, first = first.split("'", 2)
    pieces = [(is_encoded, first), *sections[1:]]
    raw = b"".join(
        unquote_to_bytes(text.encode("latin-1")) if encoded else text.encode("latin-1")
        for encoded, text in pieces
    )
    return decode_words(raw.decode("latin-1"), charset_meant(charset))


def _unescape(quoted: str) -> str:
    """Other backslashes stay: mailers leave those in Windows paths unescaped."""
    return re.sub(r'\\(["\\])', r"\1", quoted) if "\\" in quoted else quoted


def _decode_raw(value: str, charset: str | None) -> str:
    if value.isascii():
        return value if "\x1b$" not in value else decode(value.encode(), "iso2022_jp_ext")
    return decode(value.encode("latin-1"), hint=charset)


def _decode_run(run: str) -> str:
    """Neighbours in one character set are decoded together, since mailers split characters between them."""
    texts = []
    for charset, words in groupby(_WORD.findall(run), key=lambda word: word[0].lower()):
        encoded = [(encoding, text.encode("latin-1")) for _, encoding, text in words]
        raw = [
            from_base64(text) if kind in "bB" else binascii.a2b_qp(text, header=True)
            for kind, text in encoded
        ]
        texts.append(decode(b"".join(raw), charset_meant(charset)))
    return "".join(texts)
