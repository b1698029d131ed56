"""What kind of file something is, from its content. The name only breaks ties."""

import codecs
import re
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import cast

from review_assist.plugins import READERS, load_plugins, report
from review_assist.readers.contract import Format, Reading, Source, UnreadableError
from review_assist.status import Status

_HEAD_BYTES = 8192

_MODULES = {
    "eml": "mail.eml",
    "msg": "mail.msg",
    "tnef": "mail.tnef",
    "smime": "mail.smime",
    "mbox": "mail.mbox",
    "pst": "mail.pst",
    "zip": "archives.zip",
    "7z": "archives.seven_zip",
    "tar": "archives.tar",
    "gzip": "archives.compressed",
    "bzip2": "archives.compressed",
    "xz": "archives.compressed",
    "docx": "office.docx",
    "xlsx": "office.xlsx",
    "pptx": "office.pptx",
    "odt": "office.opendocument",
    "ods": "office.opendocument",
    "odp": "office.opendocument",
    "doc": "office.doc",
    "xls": "office.xls",
    "ppt": "office.ppt",
    "office_xml": "office.single_xml",
    "encrypted_office": "office.encrypted",
    "ole_package": "office.ole_package",
    "rtf": "rtf",
    "html": "html",
    "pdf": "pdf",
    "image": "image",
    "text": "plain",
}
_CONTAINERS = {"mbox", "pst", "smime", "zip", "7z", "tar", "gzip", "bzip2", "xz"}

# How each kind of file starts. A label that is not a format says what an unsupported file seems to be.
_SIGNATURES = {
    "ole": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "zip": rb"PK(?:\x03\x04|\x05\x06|\x07\x08|00PK)",
    "rtf": rb"(?:\xef\xbb\xbf)?\s{0,16}\{\\rt",
    "pst": rb"!BDN",
    "tnef": rb"\x78\x9f\x3e\x22",
    "7z": rb"7z\xbc\xaf\x27\x1c",
    "gzip": rb"\x1f\x8b\x08",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\x00",
    "tar": rb".{257}ustar(?:\x00|  \x00)|[^\x00].{98}\x00[ 0-7]{6,7}[ \x00]{1,2}[ 0-7\x00]{48}",
    "pdf": rb"%PDF-",
    "image": rb"II[*+]\x00|MM\x00[*+]|\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP"
    rb"|BM.{12}[\x0c-\x7c]\x00{3}",
    "xls": rb"\x09(?:\x00\x04|[\x02\x04]\x06|\x08[\x06\x08\x10])\x00",
    "smime": rb"\x30(?:[\x0b-\x80]|\x81.|\x82..|\x83...|\x84....)"
    rb"\x06[\x09\x0b]\x2a\x86\x48\x86\xf7\x0d\x01[\x07\x09]",
    "a RAR archive": rb"Rar!\x1a\x07",
    "a cabinet or Zstandard archive": rb"MSCF\x00|\x28\xb5\x2f\xfd",
    "a program": rb"MZ.{0,62}\x00|\x7fELF|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe",
    "a HEIF or JPEG 2000 picture": rb"....ftyp(?:hei[cx]|mif1|avif)|\x00\x00\x00\x0cjP  ",
    "sound or video": rb"RIFF....(?:WAVE|AVI )|ID3[\x02-\x04]|OggS\x00|fLaC\x00|\x00...ftyp"
    rb"|\x30\x26\xb2\x75|\x1a\x45\xdf\xa3",
    "a Windows metafile": rb"\xd7\xcd\xc6\x9a|\x01\x00{3}.{36} EMF|[\x01\x02]\x00\x09\x00\x00\x03",
    "a database": rb"SQLite format 3\x00|\x00\x01\x00\x00Standard (?:Jet|ACE)",
    "a Lotus Notes database": rb"\x1a\x00\x00[\x03\x04]\x00\x00",
    "an Outlook Express mailbox": rb"\xcf\xad\x12\xfe",
    "an MMDF or Babyl mailbox": rb"\x01{4}\r?\n|BABYL OPTIONS:",
    "a OneNote notebook": rb"\xe4\x52\x5c\x7b\x8c\xd8",
    "a WordPerfect document": rb"\xffWPC",
    "a document from Word 2 or earlier": rb"[\xdb\x9b]\xa5[\x2d\x21]\x00|\x31\xbe\x00\x00",
    "nothing but zeros": rb"\x00++\Z",
    "a Mac resource fork": rb"\x00\x05\x16[\x00\x07]",
}
_LABELS = list(_SIGNATURES)
_SIGNATURE = re.compile(b"|".join(b"(%b)" % pattern for pattern in _SIGNATURES.values()), re.DOTALL)

_TRANSPORT_HEADERS = (
    rb"message-id|received(?=:\s*(?:(?:from|by)\s+\S*[.\d]|from\s+\S+\s+(?:by|\()|\())|return-path|delivered-to|mime-version|in-reply-to"
    rb"|content-(?:type|transfer-encoding)|dkim-signature|authentication-results|user-agent"
    rb"|x-(?:mailer|mime|moz|ms|g[mo]|orig|priority|received|sender|spam|uid|unsent)[\w-]*"
)
_MEMO_HEADERS = rb"from|to|cc|bcc|subject|date|reply-to|sender"
_HEADER_LINE = re.compile(rb"(?im)^(?:(%b)|(%b)|[!-9;-~]+)[ \t]*:" % (_TRANSPORT_HEADERS, _MEMO_HEADERS))
_PLAINLY_MAIL = re.compile(
    rb"(?i)(?:%b):.*\n(?:[ \t].*\n)*+(?:%b|%b):" % (_TRANSPORT_HEADERS, _MEMO_HEADERS, _TRANSPORT_HEADERS)
)
_SEPARATOR = re.compile(rb"\s*+From (?![ \t]*:).*\n")
_FULL_SEPARATOR = re.compile(rb"\s*+From \S*+ +[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d+:\d\d.*\n")
_MAIL_SUFFIXES = (".eml", ".emlx", ".mht", ".mhtml", ".nws")
_SPLIT_NAME = re.compile(r"\.(?:(?:7z|zip)\.\d{3}|z\d\d)$")
_HTML_START = re.compile(
    rb"(?is)\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|meta|title|style|script"
    rb"|div|table|p|br|font|span|h[1-6]|center|link|base|a|b|img|ul|pre)[\s>/]"
)
_OFFICE_XML_START = re.compile(
    rb"(?s)\s*+(?:<\?[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:\w+:)?(?:Workbook|wordDocument|package)\s[^>]*?"
    rb"(?:com:office:spreadsheet|/word/2003/wordml|/2006/xmlPackage)"
)
_HTML_TAG = re.compile(rb"(?i)</?(?:html|body|p|br|div|table|td|a|span|font)[\s>/]")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x08\x0e\x0f\x14\x1a\x1b\x1c\x1d\x1e\x1f"))
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def detect(source: Source) -> Format:
    """Leaves the stream at 0. Raises UnreadableError, with what the file seems to be, if unsupported."""
    try:
        if found := _ask_plugins(source):
            return found
        source.stream.seek(0)
        label = _identify(source, source.stream.read(_HEAD_BYTES))
    finally:
        source.stream.seek(0)
    if label not in _MODULES:
        raise UnreadableError(Status.UNSUPPORTED, f"It seems to be {label}, which Review Assist cannot read.")
    return _format(label)


def _ask_plugins(source: Source) -> Format | None:
    for name, detector in load_plugins(READERS).items():
        source.stream.seek(0)
        try:
            if found := detector(source):
                return Format(found.name, partial(_read_by_plugin, name, found.read), found.is_container)
        except UnreadableError:
            raise
        except (Exception, SystemExit) as error:
            report(f"The plugin {name} failed ({type(error).__name__}), so files were read without it.")
    return None


def _read_by_plugin(name: str, read: Callable[[Source], Reading], source: Source) -> Reading:
    if not isinstance(reading := read(source), Reading) or not isinstance(reading.text, str):
        raise UnreadableError(Status.CORRUPT, f"The plugin {name} gave no text; update or remove it.")
    return reading


@cache
def _format(name: str) -> Format:
    read: Callable[[Source], Reading] = import_module(f"review_assist.readers.{_MODULES[name]}").read
    return Format(name, read, name in _CONTAINERS)


def _identify(source: Source, head: bytes) -> str:
    if _PLAINLY_MAIL.match(head):
        return "eml"
    if not (signature := _SIGNATURE.match(head)):
        return _identify_text(source, head)
    label = _LABELS[cast("int", signature.lastindex) - 1]
    if label not in ("ole", "zip", "a program"):
        return label
    from review_assist.readers import detect_packages

    if label == "a program":
        return "zip" if detect_packages.extracts_itself(source) else label
    return detect_packages.identify_ole(source) if label == "ole" else detect_packages.identify_zip(source)


def _identify_text(source: Source, head: bytes) -> str:
    name = source.name.lower()
    wide = next((encoding for mark, encoding in _WIDE_MARKS.items() if head.startswith(mark)), None)
    head = head.decode(wide, "ignore").encode() if wide else head.removeprefix(codecs.BOM_UTF8)
    if _FULL_SEPARATOR.match(head) or _is_mail(head if wide else _with_whole_header(source, head), name):
        is_mailbox = _SEPARATOR.match(head) and not wide and not name.endswith(_MAIL_SUFFIXES)
        return "mbox" if is_mailbox else "eml"
    if re.search(rb"%PDF-\d\.\d[^\r\n]{0,20}[\r\n].*?\d+ \d+ obj", head[:2048], re.DOTALL):
        return "pdf"
    if _HTML_START.match(head) or (name.endswith((".htm", ".html", ".xhtml")) and _HTML_TAG.search(head)):
        return "html"
    if _OFFICE_XML_START.match(head):
        return "office_xml"
    if b"<office:document " in head and (
        kind := re.search(rb"opendocument\.(text|spreadsheet|presentation)", head)
    ):
        return f"od{kind[1][:1].decode()}"
    if head.lstrip().startswith(b"-----BEGIN PGP MESSAGE-----"):
        raise UnreadableError(Status.ENCRYPTED, "It is encrypted with PGP; ask for a decrypted copy.")
    if wide or _is_text(head, source.charset):
        return "text"
    return "one piece of a split archive" if _SPLIT_NAME.search(name) else "binary data of an unknown kind"


def _with_whole_header(source: Source, head: bytes) -> bytes:
    """Servers can put many kilobytes of their own headers before any that is familiar."""
    goes_on = _HEADER_LINE.match(head) and b"\n\n" not in head and b"\n\r\n" not in head
    return head + source.stream.read(16 * _HEAD_BYTES) if goes_on else head


def _is_mail(head: bytes, name: str) -> bool:
    """A memo or a printed mail also starts with "From:" and "To:", but has lines that no mailer writes."""
    from review_assist.readers.mail.eml import bare_message

    block = re.split(rb"\n\r?\n", bare_message(head), maxsplit=1)[0]
    lines = _HEADER_LINE.findall(block)
    transport, memo = (
        len({name.lower() for name in names if name}) for names in zip((b"", b""), *lines, strict=True)
    )
    if name.endswith(_MAIL_SUFFIXES):
        return transport + memo >= 1
    if _SEPARATOR.match(head) and b"@" in head.lstrip().partition(b"\n")[0]:
        return transport + memo >= 2
    if transport:
        return transport + memo >= (2 if _HEADER_LINE.match(block) else 4)
    return memo >= 3 and memo == len(lines) and b"@" in block and bool(_HEADER_LINE.match(block))


def _is_text(head: bytes, charset: str | None) -> bool:
    head = head.rstrip(b"\0")  # some programs pad text to a whole block
    if len(head) - len(head.translate(None, _CONTROLS)) <= len(head) // 50:
        return True
    if charset and charset.lower().startswith(("utf-16", "utf-32")):
        return True
    return any(_is_prose(head.decode(encoding, "replace")) for encoding in ("utf-16-le", "utf-16-be"))


def _is_prose(text: str) -> bool:
    """Whether bytes read as UTF-16 gave printable text, with the spaces or line ends of real text."""
    words = text[:-1].split()
    spaces = sum(map(text.count, " \n\t,。"))
    unprintable = sum(not word.isprintable() or "\ufffd" in word for word in words)
    return (
        bool(words) and unprintable <= len(words) // 50 and (text[:-1].isascii() or spaces * 200 > len(text))
    )
