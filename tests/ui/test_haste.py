"""A reviewer who is quicker than the matter: nothing falls on the wrong document or issue, or is lost."""

import threading
from contextlib import contextmanager

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sqlalchemy import event

from review_assist.matter.coding import Decision
from review_assist_ui.context import Change
from tests.matters import write_files


@pytest.fixture
def reviewer(sit_down, trained_matter):
    trained_matter.issues.ensure("Safety")
    return sit_down(trained_matter)


@contextmanager
def slow(monkeypatch, owner, name):
    """Until the block ends, a call of this method does not return."""
    method, released = getattr(owner, name), threading.Event()
    monkeypatch.setattr(owner, name, lambda *given, **named: released.wait(60) and method(*given, **named))
    try:
        yield
    finally:
        released.set()


def coding_of(reviewer, document):
    return reviewer.page.matter.coding.of(document.control_number)


def test_a_decision_right_after_a_flag_counts_but_one_for_an_unseen_document_does_not(reviewer, monkeypatch):
    first = reviewer.document
    with slow(monkeypatch, reviewer.page.matter.coding, "set_privileged"):
        reviewer.type("prnp")
    reviewer.wait()
    coding = coding_of(reviewer, first)
    assert (coding.privileged, coding.decisions) == (True, {"Pricing": Decision.RESPONSIVE})
    assert reviewer.page.matter.coding.history(reviewer.document.control_number) == []


def test_a_double_click_codes_one_document(reviewer):
    first, button = reviewer.document, reviewer.page.panel.coding.decisions.buttons[Decision.RESPONSIVE]
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    reviewer.wait()
    second = reviewer.document
    QTest.mouseDClick(button, Qt.MouseButton.LeftButton)  # to a widget, this sends only the second press
    QTest.mouseRelease(button, Qt.MouseButton.LeftButton)
    reviewer.wait()
    assert [bool(coding_of(reviewer, each).decisions) for each in (first, second)] == [True, False]


def test_keys_do_nothing_until_another_issues_queue_and_rationales_have_come(reviewer, monkeypatch):
    document, matter = reviewer.document, reviewer.page.matter
    with slow(monkeypatch, matter.queue, "upcoming"):
        reviewer.type("iar")
    reviewer.wait()
    assert coding_of(reviewer, document).decisions == {}
    assert matter.coding.marks(document.text_id, "Safety") == []


def test_a_late_search_does_not_turn_the_next_one_into_coding_keys(reviewer, monkeypatch):
    box, before = reviewer.window.workspace.top_bar.search, reviewer.page.matter.coding.tally("Pricing")
    with slow(monkeypatch, reviewer.page.matter.search, "select"):
        reviewer.type("/rival\r/to")
    reviewer.wait()
    reviewer.type("ner")
    reviewer.wait()
    assert (box.text(), reviewer.page.matter.coding.tally("Pricing")) == ("toner", before)


def test_a_page_does_not_show_one_issue_under_the_name_of_another(reviewer, monkeypatch):
    page = reviewer.window.show_page("Validate")
    reviewer.wait()
    with slow(monkeypatch, page.matter.validation, "advice"):
        page.context.choose_issue("Safety")
        assert not page.plan.draw.isVisible()
    reviewer.wait()
    assert page.plan.draw.isVisible()


def test_a_load_leaves_the_open_document_and_a_half_typed_note_alone(reviewer, trained_matter, tmp_path):
    document = reviewer.document
    reviewer.press("T")
    reviewer.type("ask ")
    trained_matter.ingest(write_files(tmp_path / "more", {"new.txt": "More words."}))
    reviewer.page.context.announce(Change.DOCUMENTS | Change.ISSUE, in_background=True)
    reviewer.wait()
    reviewer.type("Jun")
    assert reviewer.document is document
    reviewer.press("Return")
    assert coding_of(reviewer, document).note == "ask Jun"


def test_closing_saves_a_half_typed_note(reviewer, trained_matter, qtbot):
    document = reviewer.document
    reviewer.press("T")
    reviewer.type("unfinished")
    reviewer.window.close()
    qtbot.waitUntil(lambda: not reviewer.window.isVisible())
    assert trained_matter.coding.of(document.control_number).note == "unfinished"


def test_the_windows_own_thread_never_waits_for_the_matter_during_review(reviewer):
    threads = set()
    engine = reviewer.page.matter.store._engine
    event.listen(engine, "engine_connect", lambda _: threads.add(threading.current_thread()))
    reviewer.page.panel.tabs.setCurrentIndex(1)
    reviewer.press(*"RJKPANC", "Ctrl+Z", *"QIQ")
    reviewer.search("rival")
    for name in ("Data", "Model", "Validate", "Reports"):
        reviewer.window.show_page(name)
        reviewer.wait()
    assert threads and threading.main_thread() not in threads
