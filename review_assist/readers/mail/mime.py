"""The MIME tree of a message, sorted into body text and attachments.

Parts are offsets into the message, found by searching for boundaries: the standard library's parser
takes a line at a time, which costs several times the rest of an ingest.
"""

import mimetypes
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from review_assist.readers.contract import Child, UnreadableError
from review_assist.readers.limits import MAX_NESTING
from review_assist.readers.mail.headers import (
    charset_meant,
    decode_words,
    mail_from_headers,
    parameters,
    split_message,
)
from review_assist.readers.mail.message import Mail, merge_alternatives
from review_assist.readers.mail.transfer import take_uuencoded, undo_transfer_encoding
from review_assist.status import Status
from review_assist.text.decoding import decode

_BODY_TYPES = {
    "text/plain",
    "text/html",
    "text/enriched",
    "text/richtext",
    "text/rtf",
    "text/rfc822-headers",
    "message/delivery-status",
    "message/disposition-notification",
    "message/feedback-report",
}
_MESSAGE_TYPES = {"message/rfc822", "message/global", "message/news"}
_SMIME_TYPES = {"application/pkcs7-mime", "application/x-pkcs7-mime"}
_LIKELY_BOUNDARY = re.compile(rb"^--(\S{1,200}+)[ \t]*\r?\n(?i:content-)", re.MULTILINE)
_USUAL_PREAMBLE = re.compile(rb"(?i)mime|multi-?part|(?:signed|encrypted) message")
_ENRICHED_MARKUP = re.compile(r"<<|<param>[^<]*</param>|</?[\w-]{1,60}>", re.IGNORECASE)
_WHOLE_PAGE = re.compile(r"(?is)\s*+(?:<(?:!doctype|\?xml|!--)[^>]*+>\s*+)*+<html[\s>].*</(?:html|body)\s*>")
_content_type = lru_cache(maxsize=256)(parameters)


class Part:
    def __init__(self, message: bytes, start: int, end: int, default_type: str = "text/plain") -> None:
        self.message, self.end = message, end
        self.headers, self.strays, self.start = split_message(message, start, end)
        kind, self.parameters = _content_type(self.headers.get("content-type", ""))
        self.type = kind if "/" in kind else default_type
        self.charset = charset_meant(self.parameters.get("charset"))

    def content(self, *, is_body: bool = False) -> bytes:
        encoded = self.strays + self.message[self.start : self.end]
        encoding = self.headers.get("content-transfer-encoding", "")
        return undo_transfer_encoding(encoded, encoding, is_body=is_body)

    def disposition(self) -> tuple[str, str]:
        """Whether it is "inline" or an "attachment", and its file name. Either may be blank."""
        name = self.parameters.get("name", "")
        if "content-disposition" not in self.headers:
            return "", name
        kind, details = parameters(self.headers["content-disposition"], self.charset)
        return kind, details.get("filename") or name

    def subparts(self) -> Iterator["Part"]:
        """Nothing, if no boundary can be found. The closing boundary may be missing."""
        message, start, end = self.message, self.start, self.end
        if self.strays:
            message = self.strays + message[start:end]
            start, end = 0, len(message)
        marks = _boundary_marks(
            message, start, end, self.parameters.get("boundary", "").encode("latin-1", "replace")
        )
        if not marks and (likely := _LIKELY_BOUNDARY.search(message, start, end)):
            marks = _boundary_marks(message, start, end, likely[1])
        preamble = message[start : marks[0][0]].strip() if marks and marks[0][0] > start else b""
        if preamble and not (len(preamble) < 1000 and _USUAL_PREAMBLE.search(preamble)):
            yield Part(b"\n" + preamble, 0, len(preamble) + 1)
        default_type = "message/rfc822" if self.type == "multipart/digest" else "text/plain"
        for (_, after, has_closed), (before, _, _) in pairwise([*marks, (end, end, True)]):
            if before > after:  # what follows the closing boundary is read too: gateways put notices there
                yield Part(message, after, before, "text/plain" if has_closed else default_type)


def _boundary_marks(message: bytes, start: int, end: int, boundary: bytes) -> list[tuple[int, int, bool]]:
    """For each boundary line: where the part before it ends, where the next starts, and whether it closes."""
    marks: list[tuple[int, int, bool]] = []
    delimiter = b"--" + boundary.rstrip()
    found = message.find(delimiter, start, end) if boundary else -1
    while found >= 0:
        line_end = message.find(b"\n", found, end) + 1 or end
        if found == start or message[found - 1] == ord("\n"):
            rest = message[found + len(delimiter) : line_end].rstrip()
            if rest in (b"", b"--"):
                before = found - (2 if message.endswith(b"\r\n", start, found) else 1)
                marks.append((before, line_end, bool(rest)))
        found = message.find(delimiter, line_end, end)
    return marks


def parse_message(content: bytes) -> Mail:
    root = Part(content, 0, len(content))
    mail = mail_from_headers(root.headers, root.charset)
    mail.body = _text_of(root, mail, 0)
    return mail


def _text_of(part: Part, mail: Mail, depth: int) -> str:
    """The body text in a part. Everything else in it is added to the mail's attachments."""
    if depth > MAX_NESTING:
        raise UnreadableError(Status.TOO_LARGE, f"Its parts are nested more than {MAX_NESTING} deep.")
    if part.type.startswith("multipart/"):
        subparts = list(part.subparts())
        return _text_of_multipart(part, subparts, mail, depth) if subparts else _body_text(part, mail)
    disposition, name = part.disposition()
    if reason := _why_absent(part):
        mail.attachments.append(Child(name or "Untitled", UnreadableError(Status.MISSING, reason)))
        return ""
    if part.type in _BODY_TYPES and not name and disposition != "attachment":
        return _body_text(part, mail)
    content = part.content()
    if name.lower().endswith(".rpmsg"):
        mail.mark_encrypted("Microsoft Rights Management")
        return ""
    if part.type in _SMIME_TYPES or name.lower() == "smime.p7m":
        from review_assist.readers.mail.smime import signed_content

        inner = signed_content(content, mail)
        if inner is not None:
            return _text_of(Part(inner, 0, len(inner)), mail, depth + 1) if inner else ""
    name = _label(part, name, content)
    mail.attachments.append(Child(name, content, charset=part.charset))
    return ""


def _why_absent(part: Part) -> str:
    """Blank, unless the part only stands in for an attachment."""
    if part.type in ("message/external-body", "text/x-moz-deleted"):
        described = decode_words(part.headers.get("content-description", ""))
        return described or "The attachment was removed from the message, or is kept elsewhere."
    if "x-apple-content-length" in part.headers and not part.content().strip():
        return "Apple Mail keeps this attachment apart from the message, in a folder named Attachments."
    return ""


def _text_of_multipart(part: Part, subparts: list[Part], mail: Mail, depth: int) -> str:
    if part.type == "multipart/encrypted":
        mail.mark_encrypted("PGP")
        return ""
    if part.type == "multipart/signed":
        subparts = [subpart for subpart in subparts if not subpart.type.endswith("-signature")]
    elif part.type == "multipart/appledouble":
        subparts = [subpart for subpart in subparts if subpart.type != "application/applefile"]
    texts = [_text_of(subpart, mail, depth + 1) for subpart in subparts]
    if part.type == "multipart/alternative":
        return merge_alternatives(texts)
    return "\n\n".join([text.rstrip() for text in texts if text.strip()])


def _body_text(part: Part, mail: Mail) -> str:
    content = part.content(is_body=True)
    if part.type == "text/html":
        return _html_to_text(decode(content, part.charset, is_html=True))
    if part.type == "text/rtf":
        from review_assist.readers.rtf import rtf_to_text

        return rtf_to_text(content)
    content, files = take_uuencoded(content)
    mail.attachments += [Child(decode(name, part.charset), file) for name, file in files]
    text = decode(content, part.charset)
    if page := _WHOLE_PAGE.match(text):  # sent as plain text by mistake
        return f"{_html_to_text(page[0])}\n{text[page.end() :]}"
    if part.type in ("text/enriched", "text/richtext"):
        return _ENRICHED_MARKUP.sub(lambda tag: {"<<": "<", "<nl>": "\n"}.get(tag[0].lower(), ""), text)
    if part.parameters.get("delsp", "").lower() == "yes":  # RFC 3676: these breaks may fall within words
        return re.sub(r"(?<!^--) \r?\n(?:>+ ?)?", "", text, flags=re.MULTILINE)
    return text


def _html_to_text(markup: str) -> str:
    from review_assist.readers.html import html_to_text  # most mail is spared the import

    return html_to_text(markup)


def _label(part: Part, name: str, content: bytes) -> str:
    if part.type in _MESSAGE_TYPES and not name.lower().endswith((".eml", ".msg")):
        headers, _, _ = split_message(content, 0, len(content))
        return message_name(name or decode_words(headers.get("subject", "")))
    if name:
        return name
    location = decode_words(part.headers.get("content-location", "")).partition("?")[0].rpartition("/")[2]
    return location or f"Untitled{_known_types().guess_extension(part.type) or ''}"


def message_name(subject: str) -> str:
    """A label for a message that was never a file."""
    return f"{subject[:150] or 'Untitled'}.eml"


@lru_cache(maxsize=1)
def _known_types() -> mimetypes.MimeTypes:
    """Python's own table, so that names do not depend on the machine's."""
    return mimetypes.MimeTypes()
