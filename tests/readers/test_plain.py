import pytest
from hypothesis import given
from hypothesis import strategies as st

from review_assist.readers import limits
from review_assist.status import Status
from review_assist.text.decoding import decode
from tests.readers.documents import read

LETTER = "Dear José,\nWe don’t accept the “final” price of £500 in § 5 of the agreement.\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, line_end):
    assert read(LETTER.replace("\n", line_end).encode(encoding)).text == LETTER


@given(st.text(st.characters(exclude_categories=("Cc", "Cs", "Cf")), max_size=40))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


def test_utf8_that_starts_with_a_long_stretch_of_ascii():
    text = "plain words " * 30_000 + "café"
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("content", "declared", "text"),
    [
        ("Привет".encode("koi8-r"), "KOI8-R", "Привет"),
        ("5 €".encode("iso8859-15"), "iso8859-15", "5 €"),
        (b"don\x92t", "ISO-8859-1", "don’t"),
        ("café".encode(), "iso-8859-1", "café"),
        ("hello".encode("utf-16"), "us-ascii", "hello"),
        (b"hello", "no-such-charset", "hello"),
        ("café".encode(), "utf-8 format=flowed", "café"),
    ],
)
def test_a_declared_character_set_is_believed_within_reason(content, declared, text):
    assert decode(content, declared) == text


@pytest.mark.parametrize("text", [LETTER, "Цена остаётся прежней.", "価格を維持する。"])
@pytest.mark.parametrize(
    ("encoding", "declared"),
    [("utf-8", "UTF-8"), ("utf-8-sig", None), ("utf-16", "us-ascii"), ("utf-16-le", "utf-16le")],
)
def test_one_stray_byte_does_not_garble_text_that_says_it_is_unicode(text, encoding, declared):
    assert decode(text.encode(encoding) + b"\xa9", declared) == text + "\ufffd"


@pytest.mark.parametrize(("encoding", "hint"), [("cp1252", "utf-8"), ("utf-8", "koi8-r"), ("utf-7", "utf-7")])
def test_a_hint_counts_only_where_it_fits(encoding, hint):
    assert decode(LETTER.encode(encoding), hint=hint) == LETTER


def test_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_CHARACTERS", 10)
    assert read(b"a dozen words").status is Status.TOO_LARGE


def test_an_invitation_neither_splits_nor_glues_words():
    invitation = b"BEGIN:VCALENDAR\r\nDESCRIPTION:Caf\xc3\r\n \xa9 pric\r\n\ting\\nwith Ann\\, Bob\r\n"
    assert read(invitation).text == "BEGIN:VCALENDAR\nDESCRIPTION:Café pricing\nwith Ann, Bob\n"
