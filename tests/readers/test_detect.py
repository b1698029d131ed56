import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from review_assist.readers import detect as detection
from review_assist.readers.contract import Format, Reading, UnreadableError
from review_assist.readers.detect import detect
from review_assist.readers.office.compound import pack
from review_assist.status import Status
from tests.readers.mail_builders import (
    make_eml,
    make_item,
    make_mbox,
    make_msg,
    make_tar,
    make_zip,
    source_of,
)

OFFICE = "application/vnd.openxmlformats-officedocument"
SAMPLES = [
    ("eml", make_eml()),
    ("eml", b"From: a@x.org\nTo: b@x.org\nSubject: Hi\n\nBody"),
    ("eml", b"X-Archive: 1\n" * 2000 + make_eml()),
    ("mbox", make_mbox([make_eml()])),
    ("msg", make_msg(make_item())),
    ("zip", make_zip({"a.txt": b"1"})),
    ("zip", make_zip({})),
    ("zip", b"MZ" + bytes(200) + make_zip({"a.txt": b"1"})),
    ("tar", make_tar({"%PDF-notes": b"1"})),
    ("tar", make_tar({"a.pdf": b"%PDF-1.4\n1 0 obj"})),
    ("gzip", gzip.compress(b"1")),
    ("docx", make_zip({"[Content_Types].xml": f"{OFFICE}.wordprocessingml.document.main+xml".encode()})),
    ("xlsx", make_zip({"[Content_Types].xml": b"application/vnd.ms-excel.sheet.binary.macroEnabled.main"})),
    ("pptx", make_zip({"ppt/presentation.xml": b""})),
    ("ods", make_zip({"mimetype": b"application/vnd.oasis.opendocument.spreadsheet", "content.xml": b""})),
    ("doc", pack({("WordDocument",): b"1", ("ObjectPool", "_1", "Workbook"): b"1"})),
    ("xls", pack({("WORKBOOK",): b"1"})),
    ("xls", b"\x09\x04\x06\x00\x00\x00\x10\x00"),
    ("ppt", pack({("PowerPoint Document",): b"1"})),
    ("encrypted_office", pack({("EncryptedPackage",): b"1"})),
    ("ole_package", pack({("\x01Ole10Native",): b"1"})),
    ("pdf", b"%PDF-1.7\n"),
    ("pdf", b"junk\r\n%PDF-1.4\n%\xe2\xe3\n1 0 obj"),
    ("rtf", b"{\\rtf1 Hi}"),
    ("image", b"\x89PNG\r\n"),
    ("html", b"<?xml version='1.0'?><!-- saved --> <HTML><p>Hi"),
    ("html", "<!DOCTYPE html><p>Hi".encode("utf-16")),
    ("text", b""),
    ("text", b"BMW and MZ make motorcycles. A PDF starts with %PDF-1.4"),
    ("text", b"From: Ada\nSent: Tuesday\nTo: ben@x.org\nSubject: Printed mail\n\nBody"),
    ("text", b"Date: 12 March\nX-Ray: clear\nReceived: by hand\nFindings: none\n"),
    ("text", b"From the minutes\nSubject: price\n"),
    ("text", "\t\tA price list\r\n".encode("utf-16-le")),
    ("text", "Цена на этот квартал".encode("utf-16-be")),
    ("text", "þA1þ\x14þNoteþ\r\n".encode("cp1252")),
    ("text", b"<?xml version='1.0'?><order/>"),
]


@pytest.mark.parametrize(("name", "content"), SAMPLES, ids=[name for name, _ in SAMPLES])
def test_the_content_decides(name, content):
    source = source_of(content, "misleading.doc")
    found = detect(source)
    assert (found.name, source.stream.tell()) == (name, 0)
    assert found.is_container == (name in ("mbox", "zip", "tar", "gzip"))


@pytest.mark.parametrize(
    ("content", "file_name", "name"),
    [
        (b"Subject: Hi\n\nBody", "a.EML", "eml"),
        (make_mbox([make_eml()]), "a.eml", "eml"),
        (b"Hello <br> there", "a.htm", "html"),
        (b"Hello <br> there", "a.txt", "text"),
    ],
    ids=range(4),
)
def test_the_name_breaks_ties(content, file_name, name):
    assert detect(source_of(content, file_name)).name == name


@pytest.mark.parametrize(
    ("content", "seems"),
    [
        (b"Rar!\x1a\x07\x00", "RAR"),
        (b"MZ\x90\x00", "program"),
        (bytes(100), "zeros"),
        (pack({("VisioDocument",): b"1"}), "Visio"),
        (random.Random(0).randbytes(5000), "unknown kind"),
    ],
    ids=range(5),
)
def test_an_unsupported_file_is_described(content, seems):
    with pytest.raises(UnreadableError) as refusal:
        detect(source_of(content))
    assert refusal.value.status == Status.UNSUPPORTED
    assert seems in refusal.value.reason


def test_a_plugin_is_asked_first(monkeypatch):
    chat = Format("chat", lambda source: Reading())
    plugins = {"chat": lambda source: chat if source.stream.read(4) == b"CHAT" else None}
    monkeypatch.setattr(detection, "load_plugins", lambda group: plugins)
    found = detect(source := source_of(b"CHAT log"))
    assert (found.name, found.read(source)) == (chat.name, chat.read(source))
    assert detect(source_of(b"%PDF-1.4")).name == "pdf"


@given(st.sampled_from(SAMPLES), st.integers(0, 600), st.binary())
def test_any_bytes_get_a_format_or_a_reason(sample, keep, rest):
    source = source_of(sample[1][:keep] + rest)
    try:
        assert detect(source).name
    except UnreadableError as verdict:
        assert verdict.reason
    assert source.stream.tell() == 0
