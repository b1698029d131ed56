import struct
from hashlib import md5

import pytest
from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4
from cryptography.hazmat.primitives.ciphers import Cipher
from pdfminer.pdfdocument import PDFStandardSecurityHandler
from PIL import Image

from review_assist.readers import ocr
from review_assist.readers import pdf as reader
from review_assist.readers.pdf_text import Mender
from review_assist.status import Status
from review_assist.text.regions import RegionKind
from tests.readers.documents import children, labelled, read, source_of, texts
from tests.readers.pdf_builders import image_object, lines, pdf, picture_of, stream

WHOLE_PAGE = "q 360 0 0 200 0 0 cm /Picture Do Q "
STAMP = lines("Case 1:19-cv-00001 Document 7 Filed 03/12/19 Page 1 of 1", top=192)
SCAN = image_object(picture_of("The parties hereby stipulate", "to dismiss this action"))
BODY = lines("This page has its own text, and more of it than a caption has.")


def test_pages_keep_their_numbers_and_properties_are_read():
    info = "<</Title(Deal)/Author(Ann)/ModDate(D:20190312090500-05'00')>>"
    reading = read(b"junk\n" + pdf([lines("one", "two"), "", lines("three")], info, trailer="/Info 4 0 R"))
    assert labelled(reading, RegionKind.PAGE) == [("1", "one\ntwo"), ("3", "three")]
    assert (reading.status, reading.fields) == (Status.OK, {"title": "Deal", "author": "Ann"})
    assert reading.date.isoformat() == "2019-03-12T09:05:00-05:00"


def test_a_word_broken_across_lines_is_whole():
    assert read(pdf([lines("the signed agree-", "ment stands")])).text == "the signed agreement stands"


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("a ﬁnal set\ufffetle\ufffement", "a final settlement"),
        ("Sarbanes\ufffeOxley 10\ufffeK third\ufffeparty", "Sarbanes-Oxley 10-K third-party"),
        ("co-op or co\ufffeop", "co-op or co-op"),
        ("long term long\ufffeterm", "long term long-term"),
        ("with hold withhold with\ufffehold", "with hold withhold withhold"),
    ],
)
def test_a_hyphen_that_belongs_to_the_word_is_kept(text, mended):
    assert Mender().mend(text).replace("\ufffe", "") == mended


def test_annotations_form_values_and_attachments():
    content = pdf(
        [lines("Body")],
        "<</Subtype/Text/Rect[0 0 9 9]/Contents(Why?)/T(Bo)>>",
        "<</Subtype/Widget/Rect[0 0 9 9]/FT/Tx/T(sum)/V(600)>>",
        "<</Subtype/FileAttachment/Rect[0 0 9 9]/FS<</F(pinned.txt)/EF<</F 7 0 R>>>>>>",
        stream(b"net 30"),
        stream(
            b"<xfa:datasets><xfa:data><f><sum>600</sum><firm>A &amp; B</firm></f></xfa:data></xfa:datasets>"
        ),
        page="/Annots[4 0 R 5 0 R 6 0 R]",
        catalogue="/AcroForm<</Fields[5 0 R]/XFA[(datasets) 8 0 R]>>"
        "/Names<</EmbeddedFiles<</Names[(a)<</F(terms.txt)/EF<</F 7 0 R>>>>]>>>>",
    )
    reading = read(content)
    assert labelled(reading, RegionKind.COMMENT) == [("Bo", "Why?")]
    assert labelled(reading, RegionKind.FORM_FIELD) == [("sum", "600"), ("firm", "A & B")]
    assert children(reading) == {"pinned.txt": b"net 30", "terms.txt": b"net 30"}


def test_passwords():
    padding, owner = PDFStandardSecurityHandler.PASSWORD_PADDING, bytes(32)
    key = md5((b"right" + padding)[:32] + owner + struct.pack("<i", -4) + b"id").digest()[:5]
    user = Cipher(ARC4(key), None).encryptor().update(padding)
    lock = f"<</Filter/Standard/V 1/R 2/P -4/O<{owner.hex()}>/U<{user.hex()}>>>"
    content = pdf([""], lock, trailer="/Encrypt 4 0 R/ID[(id)(id)]")
    assert read(content, passwords=("wrong",)).status is Status.ENCRYPTED
    assert read(content, passwords=("wrong", "right")).status is Status.OK


def test_damage_is_reported_with_the_text_that_remains():
    content = pdf([lines("first"), lines("second")])
    for damaged in (content.replace(b"6 0 R]", b"9 0 R]"), content.replace(b"/Pages 2 0 R", b"/Pages 9 0 R")):
        reading = read(damaged)
        assert (reading.status, reading.text[:5]) == (Status.CORRUPT, "first")


def test_a_stamp_on_a_scan_is_not_text_enough():
    reading = read(pdf([BODY, WHOLE_PAGE + STAMP], SCAN))
    assert (reading.status, reading.reason) == (
        Status.NEEDS_OCR,
        "OCR is needed for page 2, but it was switched off.",
    )
    assert "own text" in reading.text
    assert "Document 7" in reading.text


@pytest.mark.parametrize(
    "page",
    [WHOLE_PAGE + "3 Tr " + BODY, "q 36 0 0 20 0 0 cm /Picture Do Q " + BODY, ""],
    ids=["layer", "logo", "blank"],
)
def test_pages_that_need_no_ocr(page):
    assert read(pdf([page], SCAN)).status is Status.OK


def test_a_colour_plate_is_noted_in_a_long_text_but_needs_ocr_alone():
    plate, page = image_object(Image.new("RGB", (9, 9), "green")), "q 300 0 0 160 30 20 cm /Picture Do Q"
    reading = read(pdf([BODY] * 10 + [page], plate))
    assert (reading.status, reading.reason) == (
        Status.OK,
        "The illustrations on page 11 were not read by OCR.",
    )
    assert read(pdf([page], plate)).status is Status.NEEDS_OCR
    assert read(pdf([BODY] * 10 + [page], SCAN)).status is Status.NEEDS_OCR


@pytest.mark.skipif(not ocr.is_available(), reason="needs Tesseract")
def test_only_the_scanned_page_is_recognised():
    source, calls = source_of(pdf([BODY, WHOLE_PAGE + STAMP], SCAN), ocr=True), []
    source.keep_alive = lambda: calls.append(1)
    reading = reader.read(source)
    [recognised] = texts(reading, RegionKind.OCR)
    assert "The parties hereby stipulate" in recognised
    assert recognised in texts(reading, RegionKind.PAGE)[1]
    assert reading.status is Status.OK
    assert len(calls) >= 2


def test_a_raised_number_is_parted_from_its_word():
    page = "BT /F 12 Tf 40 170 Td (see mp3 and the price) Tj /F 7 Tf 4 Ts (12) Tj ET"
    assert read(pdf([page])).text.split() == ["see", "mp3", "and", "the", "price", "12"]


def test_lam_alef_is_not_turned_round():
    glyphs = "3 beginbfchar <61> <0645> <62> <06440627> <63> <0633> endbfchar"
    content = pdf([lines("abc")], stream(f"begincmap {glyphs} endcmap".encode()))
    assert read(content.replace(b"/Helvetica", b"/Helvetica/ToUnicode 4 0 R")).text == "سلام"


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("he wrote DC 12 BA to us all", "he wrote אב 12 גד to us all"),
        ("DC BA acme holdings DC BA", "אב גד acme holdings אב גד"),
    ],
)
def test_words_against_the_direction_of_their_line_keep_their_order(drawn, text):
    hebrew = stream(b"begincmap 1 beginbfrange <41> <44> <05D0> endbfrange endcmap")
    content = pdf([lines(drawn)], hebrew).replace(b"/Helvetica", b"/Helvetica/ToUnicode 4 0 R")
    assert read(content).text == text
