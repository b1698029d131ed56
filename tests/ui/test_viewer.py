import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QFont
from PySide6.QtWidgets import QLabel

from review_assist import Matter
from review_assist.demo.files import make_pdf
from review_assist_ui.offsets import Offsets
from review_assist_ui.pages.review.viewer import natives
from review_assist_ui.pages.review.viewer.highlights import Highlights
from review_assist_ui.pages.review.viewer.text_view import TextView
from tests.matters import EVIDENCE, FILLER, mail, matter_of, write_files
from tests.readers import office_builders, pdf_builders
from tests.ui.reviewer import is_on_screen, marked

OPENINGS = {
    "crlf": "One line.\r\n\r\nAnother line.\r\n" * 5,
    "emoji": "Well done 🎉👩‍👩‍👧 🇫🇷 all. " * 5,
    "chinese": "我们明天开会。𠮷野家的午饭。" * 5,
    "long": f"会议 {'🎉 - ' * 200}\r\n" * 60,
}
FILLING = ". ".join(FILLER) + ".\r\n\r\n"


def is_washed(form):
    return form.background().style() != Qt.BrushStyle.NoBrush


def is_bold(form):
    return form.fontWeight() == QFont.Weight.DemiBold


def open_added(sit_down, matter, tmp_path, text):
    """Supplied text is stored unchanged, with its line ends."""
    write_files(tmp_path, {"added.txt": text, "added.csv": "Control Number,Text Path\nNEW-1,added.txt\n"})
    matter.import_load_file(matter.open_load_file(tmp_path / "added.csv"))
    reviewer = sit_down(matter)
    reviewer.search("control:NEW-1")
    assert reviewer.document.text == text
    return reviewer


@given(st.text(st.sampled_from("a\r\n价🎉𠮷")))
def test_offsets_are_those_of_utf_16(text):
    offsets = Offsets(text)
    for offset in range(len(text) + 1):
        assert offsets.to_qt(offset) == len(text[:offset].encode("utf-16-le")) // 2
        assert offsets.from_qt(offsets.to_qt(offset)) == offset


@pytest.mark.parametrize("opening", OPENINGS)
def test_highlights_and_marks_fall_on_the_right_words(sit_down, trained_matter, tmp_path, opening):
    text = f"{OPENINGS[opening]}\r\n\r\n{FILLING}{EVIDENCE}.\r\n\r\n{FILLING}The 价格 is a zebra."
    reviewer = open_added(sit_down, trained_matter, tmp_path, text)
    view, document = reviewer.page.viewer.text, reviewer.document
    top = trained_matter.explain("NEW-1", "Pricing").rationales[0]
    assert EVIDENCE in top.text
    assert is_on_screen(view, top.start, top.end)
    assert f"{EVIDENCE}." in marked(view, is_washed)
    assert top.driving_words
    assert {text[start:end] for start, end in top.driving_words} <= set(
        marked(view, lambda f: f.fontUnderline())
    )

    reviewer.search("zebra")
    assert marked(view, is_bold) == ["zebra"]
    reviewer.page.navigator.search("zebra AND 价格")
    reviewer.wait()
    assert marked(view, is_bold) == ["价格", "zebra"]

    view.setTextCursor(view.document().find("is a zebra"))
    reviewer.press("M")
    (mark,) = trained_matter.coding.marks(document.text_id, "Pricing")
    assert text[mark.start : mark.end] == "is a zebra"


def test_a_text_that_was_out_of_sight_when_set_appears_at_its_passage(qtbot):
    view, text = TextView(), f"{FILLING * 100}{EVIDENCE}{FILLING * 100}"
    qtbot.addWidget(view)
    span = text.index(EVIDENCE), text.index(EVIDENCE) + len(EVIDENCE)
    view.show_text(text, (), Highlights(), span)
    with qtbot.waitExposed(view):
        view.show()
    assert is_on_screen(view, *span)


def test_the_rationale_stays_in_view_when_the_window_shrinks(sit_down, trained_matter, tmp_path):
    text = f"{FILLING * 2}{EVIDENCE}.\r\n\r\n{FILLING * 5}"
    reviewer = open_added(sit_down, trained_matter, tmp_path, text)
    reviewer.window.resize(1100, 600)
    reviewer.wait()
    start = text.index(EVIDENCE)
    assert is_on_screen(reviewer.page.viewer.text, start, start + len(EVIDENCE))


def test_find_steps_through_a_long_document_and_saved_terms_are_marked(sit_down, tmp_path):
    text = f"{FILLING * 100}First Zebra.\n{FILLING * 100}Second zebra, and a yak."
    with matter_of(tmp_path, {"long.txt": text}) as matter:
        matter.search.set_highlight_terms(["yak*"])
        reviewer = sit_down(matter)
    viewer, stored = reviewer.page.viewer, reviewer.document.text
    reviewer.press("Ctrl+F")
    reviewer.type("zebra")
    reviewer.wait()
    for number, word in enumerate(("Zebra", "zebra"), 1):
        assert viewer.find_bar.count.text() == f"{number} of 2 hits"
        assert is_on_screen(viewer.text, stored.index(word), stored.index(word) + 5)
        reviewer.press("Return")
    reviewer.press("Escape", "End")
    assert marked(viewer.text, lambda form: form.fontUnderline() or form.underlineStyle().value) == ["yak"]


def test_markup_in_a_document_stays_text(sit_down, tmp_path):
    markup = '<img src="x.png"><b>Bold</b> &amp;'
    with matter_of(tmp_path, {"1.eml": mail(markup, f"See {markup}")}) as matter:
        reviewer = sit_down(matter)
    assert f"See {markup}" in reviewer.page.viewer.text.toPlainText()
    showing = [each for each in reviewer.window.findChildren(QLabel) if markup in each.text()]
    assert {each.textFormat() for each in showing} == {Qt.TextFormat.PlainText}


def test_pages_of_a_tiff_and_a_pdf_and_a_workbook_as_a_table(sit_down, tmp_path):
    pictures = [pdf_builders.picture_of(word) for word in ("One", "Two")]
    files = {
        "1.tiff": pdf_builders.saved("TIFF", *pictures),
        "2.pdf": pdf_builders.saved("PDF", *pictures),
        "3.xlsx": office_builders.xlsx([["Item", "Price"], ["Valve", 12]]),
    }
    with matter_of(tmp_path, files, ocr=False) as matter:
        reviewer = sit_down(matter)
    viewer = reviewer.page.viewer
    for _ in range(2):
        assert viewer.pages.place.text() == "Page 1 of 2"
        first = viewer.pages.picture.pixmap().toImage()
        reviewer.press("Right")
        assert viewer.pages.place.text() == "Page 2 of 2"
        assert viewer.pages.picture.pixmap().toImage() != first
        reviewer.press("J")
    cells = viewer.sheets.table.model()
    assert viewer.sheets.isVisible()
    assert [cells.index(cells.rowCount() - 1, column).data() for column in range(2)] == ["Valve", "12"]


def test_a_productions_images_are_its_pages(sit_down, tmp_path):
    files = {f"{n}.tif": pdf_builders.saved("TIFF", pdf_builders.picture_of(f"Page {n}")) for n in (1, 2)}
    write_files(tmp_path, files | {"v.opt": "P1,V,1.tif,Y,,,2\nP2,V,2.tif,,,,"})
    with Matter(tmp_path / "New.matter", create=True) as matter:
        matter.import_load_file(matter.open_load_file(tmp_path / "v.opt"), ocr=False)
        reviewer = sit_down(matter)
    pages = reviewer.page.viewer.pages
    first = pages.picture.pixmap().toImage()
    reviewer.press("Right")
    assert pages.place.text() == "Page 2 of 2"
    assert pages.picture.pixmap().toImage() != first


def test_an_encrypted_pdf_says_what_to_do(sit_down, tmp_path):
    with matter_of(tmp_path, {"1.pdf": make_pdf(["Secret"], password="x")}) as matter:
        reviewer = sit_down(matter)
    assert reviewer.page.viewer.empty.isVisible()
    assert "Retry it from the Data page" in reviewer.page.viewer.empty.text.text()


def test_a_native_is_saved_unchanged(sit_down, tmp_path, monkeypatch):
    with matter_of(tmp_path, {"1.eml": mail()}) as matter:
        reviewer = sit_down(matter)
    monkeypatch.setattr(natives, "choose_save_path", lambda *asked: asked[-1](tmp_path / "saved.eml"))
    natives.Natives(reviewer.page.context, reviewer.page).save(reviewer.document)
    reviewer.wait()
    assert (tmp_path / "saved.eml").read_bytes() == mail()
    assert sys.platform == "win32" or (tmp_path / "saved.eml").stat().st_mode & 0o077 == 0


def test_an_opened_native_is_a_fresh_copy_inside_the_matter_until_that_closes(
    sit_down, tmp_path, monkeypatch
):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(Path(url.toLocalFile())))
    with matter_of(tmp_path, {"1.eml": mail()}) as matter:
        reviewer = sit_down(matter)
    for _ in range(2):
        reviewer.page.viewer._natives.open(reviewer.document)
        reviewer.agree()
        assert opened[-1].read_bytes() == mail()
        opened[-1].write_text("Changed in the other program")
    assert opened[0].is_relative_to(matter.path)
    reviewer.window.show_start()
    assert not any(each.exists() for each in opened)
