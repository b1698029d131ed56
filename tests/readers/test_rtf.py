from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from review_assist.readers.rtf import rtf_to_text
from review_assist.status import Status
from review_assist.text.regions import RegionKind
from tests.readers.documents import children, labelled, read, sentences
from tests.readers.legacy_builders import integers, packaged


def rtf(body):
    return rb"{\rtf1\ansi" + body + b"}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (rb" con{\b fiden}tial\par next\line last", "confidential\nnext\nlast"),
        (b" wrap\r\nped con\\-tract a\\~b \\{c\\}", "wrapped contract a b {c}"),
        (rb"\ansicpg1251 \'c4\'e0", "Да"),
        (rb"{\fonttbl{\f1\fcharset128 Mincho;}}\f1\'93\'fa\'96{}", "日�"),
        (rb"{\fonttbl{\f1\fcharset128 Mincho;}}\f1\'83e\plain\'e9", "テé"),
        (rb"\uc2\u8364\'80\'80x{\uc0\u-10179\u-8704}", "€x😀"),
        (rb" a\cell\cell c\cell\row d\cell\row", "a\t\tc\nd"),
        (rb"{\field{\*\fldinst HYPERLINK x}{\fldrslt shown}}{\*\unknown lost}", "shown"),
        (rb"{\pict\bin3 }}{}kept", "kept"),
        (rb"{\upr{?}{\*\ud{\u1046?}}}", "Ж"),
    ],
)
def test_text(body, text):
    assert rtf_to_text(rtf(body)) == text


def test_everything_beside_the_body_is_marked():
    reading = read(
        rtf(
            rb"{\info{\title Deal}{\author Ann}{\revtim\yr2019\mo3\dy12\hr9\min5}}{\header Top}{\footer End}"
            rb"agree{\deleted d}{\revised ment}{\footnote See}"
            rb"{\*\atnauthor Bo}{\*\annotation Why?} is {\v not }"
            rb"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box}}{\shprslt Box}}made\par"
        )
    )
    assert reading.text == "Top\nagreed agreement is not made\nBox\nSee\nWhy?\nEnd"
    kinds = ["header", "deleted", "hidden", "text_box", "footnote", "comment", "footer"]
    assert [region.kind for region in reading.regions] == kinds
    assert labelled(reading, RegionKind.COMMENT) == [("Bo", "Why?")]
    assert reading.fields == {"title": "Deal", "author": "Ann"}
    assert reading.date == datetime(2019, 3, 12, 9, 5, tzinfo=UTC)


def test_encapsulated_html_is_read_as_html():
    body = (
        rb"\fromhtml1{\*\htmltag1 <style>p\{\}</style><p>}\htmlrtf{\b only RTF\htmlrtf0 Q{\*\htmltag84 &amp;}"
        rb"\htmlrtf &\htmlrtf0 A\htmlrtf\par}\htmlrtf0{\*\htmltag1 </p><p>}caf\'e9{\*\mhtmltag1 <b>x}"
    )
    assert rtf_to_text(rtf(body)) == "Q&A\ncafé"


def test_an_embedded_file_is_a_child():
    native = packaged("terms.txt", b"net 30")
    data = integers(0x501, 2, 8) + b"Package\0" + integers(0, 0, len(native)) + native
    reading = read(rtf(rb"{\object{\*\objdata " + data.hex("\n", 16).encode() + rb"}{\result icon}}"))
    assert children(reading) == {"terms.txt": b"net 30"}


def test_a_document_of_pictures_alone_hands_them_on():
    assert children(read(rtf(rb"{\*\shppict{\pict\pngblip 89504e47}}"))) == {"picture1": b"\x89PNG"}


def test_endless_nesting_is_refused():
    assert read(rtf(b"{" * 20_000)).status is Status.TOO_LARGE


@given(st.lists(sentences, max_size=5))
def test_any_text_survives_being_escaped(paragraphs):
    escaped = ("".join(c if c.isascii() else f"\\u{ord(c)}?" for c in text) for text in paragraphs)
    assert rtf_to_text(rtf(b" " + "\\par ".join(escaped).encode())) == "\n".join(paragraphs)


TOKENS = [
    *("{", "}", "a", r"\*", r"\u-1", r"\uc9", r"\'e", r"\bin2", r"\upr", r"\ud", r"\pict", r"\objdata"),
    *(r"\shptxt", r"\footnote", r"\sv", r"\cell", r"\v", r"\ansicpg0", "\\"),
]


@given(st.lists(st.sampled_from(TOKENS), max_size=30))
def test_any_jumble_of_controls_is_read(tokens):
    reading = read(rtf(b" start\\par " + "".join(tokens).encode()))
    assert "start" in reading.text
    children(reading)


def test_an_emoji_survives_beside_hidden_text():
    assert read(rb"{\rtf1 {\v secret }\u55357?\u56832?}").text == "secret 😀"
