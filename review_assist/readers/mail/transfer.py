"""Undoing the encodings that carry bytes through mail, keeping what can be kept of damaged ones."""

import binascii
import re
from contextlib import suppress

_BASE64_RUN = re.compile(rb"[^=]+")
_NOT_BASE64 = bytes(
    set(range(256)) - set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=")
)
# Gateways add their notices to a body without encoding them.
_PLAIN_LINE = re.compile(rb"^(?:[-_*]{2}|.*?\b(?:[A-Za-z]{1,16}[,.:]? ){2}[A-Za-z])", re.MULTILINE)
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")
_UU_BEGIN = rb"begin [0-7]{3,4} ([^\r\n]+)\r?\n"
_UU_FILE = re.compile(rb"^" + _UU_BEGIN + rb"((?:[ -`]*+\r?\n)++)(?:end\b|\Z)", re.MULTILINE)
_UU_NAMES = {"x-uuencode", "uuencode", "x-uue", "uue"}


def undo_transfer_encoding(content: bytes, encoding: str, *, is_body: bool = False) -> bytes:
    encoding = encoding.partition("(")[0].strip(' \t\r\n";').lower()
    if encoding == "base64":
        if is_body and b" " in content and (notice := _PLAIN_LINE.search(content)):
            return from_base64(content[: notice.start()]) + b"\n" + content[notice.start() :]
        return from_base64(content)
    if encoding == "quoted-printable":
        return binascii.a2b_qp(_PADDED_SOFT_BREAK.sub(b"=", content))
    if encoding in _UU_NAMES:
        begin = re.search(rb"(?m)^" + _UU_BEGIN, content)
        return _from_uu(content[begin.end() if begin else 0 :])
    return content


def from_base64(content: bytes) -> bytes:
    """Tolerates missing padding, a cut end, and pieces that were padded separately."""
    runs = _BASE64_RUN.findall(content.translate(None, _NOT_BASE64))
    return b"".join([binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs])


def take_uuencoded(body: bytes) -> tuple[bytes, list[tuple[bytes, bytes]]]:
    """The body without the files uuencoded in it, and their names and contents."""
    files = []

    def take(match: re.Match[bytes]) -> bytes:
        files.append((match[1].strip(), _from_uu(match[2])))
        return b""

    return _UU_FILE.sub(take, body) if b"begin " in body else body, files


def _from_uu(content: bytes) -> bytes:
    pieces = []
    for line in content.splitlines():
        if line.rstrip() == b"end":
            break
        if line:
            length = (line[0] - 32) & 63  # some encoders add a checksum after the bytes that this counts
            with suppress(binascii.Error):
                pieces.append(binascii.a2b_uu(line[: 1 + (length * 4 + 2) // 3]))
    return b"".join(pieces)
