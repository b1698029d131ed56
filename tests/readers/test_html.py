import pytest
from hypothesis import given
from hypothesis import strategies as st

from review_assist.readers import html
from review_assist.readers.html import html_to_text
from review_assist.status import Status
from review_assist.text.regions import RegionKind
from tests.readers.documents import labelled, read, texts, words


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>one</p><p>two</p>three<div>four</div>", "one\ntwo\nthree\nfour"),
        ("con<b>fiden</b><span>tial</span> <i>memo</i>", "confidential memo"),
        ("hard\n   wrapped<br>next<br><br>apart", "hard wrapped\nnext\n\napart"),
        ("<p>one</p><p>&nbsp;</p><p>two</p>", "one\n\ntwo"),
        ("<table><tr><td><p>a</p><td><td>c<tr><td><td>e</table>after", "a\t\tc\n\te\nafter"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ("left<img src=x>right con&shy;tract", "left right contract"),
        ("<style>p{}</style>a<script>b()</script><!-- c -->d", "ad"),
        ("<div>" * 3000 + "deep", "deep"),
    ],
    ids=range(9),
)
def test_text_is_laid_out_as_a_browser_would(markup, text):
    assert html_to_text(markup) == text


def test_hidden_and_deleted_text_and_properties():
    reading = read(
        b'<html><title>The\n deal</title><meta name="Author" content="Ann">'
        b"<p>Pay <del>ten</del><ins>six</ins>"
        b'<div style="DISPLAY: none">unseen</div><input name="sum" value="600">'
    )
    assert reading.text == "Pay ten six\nunseen\n600"
    assert texts(reading, RegionKind.DELETED) + texts(reading, RegionKind.HIDDEN) == ["ten", "unseen"]
    assert labelled(reading, RegionKind.FORM_FIELD) == [("sum", "600")]
    assert reading.fields == {"title": "The deal", "author": "Ann"}


@pytest.mark.parametrize(
    ("label", "encoding"), [("utf-16", "utf-8"), ("iso-8859-1", "utf-8"), ("iso-8859-1", "cp1252")]
)
def test_a_wrong_meta_tag_is_seen_through(label, encoding):
    for padding in ("", " "):
        assert read(f'<meta charset="{label}"><p>José’s café{padding}'.encode(encoding)).text == "José’s café"


@given(st.lists(st.tuples(words, words, st.sampled_from(["p", "li", "h1", "div"]))))
def test_inline_tags_never_split_and_blocks_never_glue(blocks):
    markup = "".join(f"<{tag}>{start}<em>{end}</em></{tag}>" for start, end, tag in blocks)
    assert html_to_text(markup).split() == [start + end for start, end, _ in blocks]


def test_too_many_tags_are_refused(monkeypatch):
    monkeypatch.setattr(html, "MAX_TAGS", 3)
    assert read(b"<p>a<p>b<p>c<p>d").status is Status.TOO_LARGE


def test_a_raised_number_is_parted_from_its_word():
    page = b"<p>the 1<sup>st</sup> price<sup><a href='#n'>2</a></sup></p>"
    assert read(page).text == "the 1st price 2"


def test_a_self_closed_tag_does_not_hide_the_rest():
    assert html_to_text('<head><title/><script src="a.js" /></head><p>one<xml id="a"/>, two') == "one, two"
