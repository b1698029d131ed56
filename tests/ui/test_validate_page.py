import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QSpinBox

from review_assist.matter.validation import Convention, Outcome, Terms
from review_assist.quality.intervals import percent
from review_assist_ui.widgets import StatTile
from tests.matters import matter_of
from tests.validation.reviews import ISSUE, read_blind, reviewed_matter, truth


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    with reviewed_matter(tmp_path_factory.mktemp("validate"), extra={"empty.txt": " "}) as matter:
        return matter.path


@pytest.fixture
def show(show_page):
    return lambda matter: show_page(matter, "Validate")


def dialog_of(button):
    button.click()
    return next(each for each in button.window().findChildren(QDialog) if each.isVisible())


def code_blind(page, count):
    blind = page.window().workspace.blind
    for _ in range(count):
        page.wait()
        blind.decisions.buttons[truth(blind.viewer.document)].click()
    page.wait()
    return blind


def test_a_whole_validation_is_drawn_read_blind_and_finished(show, matter):
    page = show(matter)
    page.plan.sample_size.setValue(12)
    page.wait()
    assert page.plan.strata.rows[-1] == ("Discarded without review", 40, 12)
    dialog = dialog_of(page.plan.draw)
    dialog.findChild(QLineEdit).setText("one")
    dialog.default.click()
    assert "whole number" in dialog.problem.label.text()
    dialog.findChild(QLineEdit).setText("1")
    dialog.default.click()
    page.wait()
    assert not page.plan.isVisible() and not page.attempt.finish.isVisible()

    page.attempt.review.click()
    code_blind(page, 5).leave.click()
    page.wait()
    assert page.attempt.verdict.text().startswith("5 of 12")
    assert not page.attempt.findChildren(StatTile)
    page.attempt.review.click()
    code_blind(page, 7)
    page.attempt.finish.click()
    page.wait()

    (attempt,) = matter.validation.attempts(ISSUE)
    assert (attempt.seed, attempt.conclusion.reviewers) == (1, ["Tester"])
    assert page.attempt.findChild(StatTile).value.text() == percent(attempt.figures.recall.value)
    assert "no usable text" in page.attempt.caveats.text()
    page.attempt.missed.click()
    assert page.opened == [attempt.conclusion.missed] != [[]]
    assert not page.window().error.isVisible()


def test_the_plan_follows_the_convention_and_says_what_cannot_be_done(show, matter):
    page = show(matter)
    assert page.plan.strata.rows[0] == ("Coded responsive", 20, "Trusted")
    page.plan.convention.buttons[Convention.BROILER.label].click()
    page.wait()
    assert page.plan.strata.rows[0] == ("Coded responsive", 20, 20)
    page.plan.uses_cutoff.click()
    page.wait()
    assert "no model yet" in page.plan.verdict.label.text()
    assert not page.plan.draw.isEnabled()


def test_an_abandoned_attempt_needs_a_reason_and_stays_on_record(show, matter, qtbot):
    matter.validation.start(ISSUE, Terms(size=10))
    read_blind(matter)
    matter.validation.finish(ISSUE)
    matter.validation.start(ISSUE, Terms(size=10))
    page = show(matter)
    dialog = dialog_of(page.attempt.abandon)
    dialog.default.click()
    assert dialog.problem.isVisible()
    dialog.findChild(QLineEdit).setText("A new custodian")
    dialog.default.click()
    page.wait()
    assert matter.validation.attempts(ISSUE)[-1].outcome is Outcome.ABANDONED
    assert "A new custodian" in page.attempt.caveats.text()
    table = page.history.table
    second_row = table.visualRect(table.model().index(1, 1)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=second_row)
    assert page.attempt.title.text() == "Validation 1"


def test_a_stale_validation_says_why(show, matter):
    matter.validation.start(ISSUE, Terms(size=10))
    read_blind(matter)
    matter.validation.finish(ISSUE)
    matter.coding.decide("RA-0000001", ISSUE, "not_responsive")
    page = show(matter)
    assert "1 document has been coded differently" in page.attempt.stale.label.text()
    assert page.attempt.badge.text().endswith("(stale)")


def test_a_control_set_gives_richness(show, matter):
    page = show(matter)
    dialog = dialog_of(page.control.draw)
    dialog.findChild(QSpinBox).setValue(40)
    dialog.default.click()
    page.wait()
    waiting = len(matter.validation.waiting(ISSUE))
    page.control.review.click()
    code_blind(page, waiting)
    richness = matter.validation.control_set(ISSUE).richness
    assert page.control.richness.text() == f"{richness.value:.1%} responsive"
    assert not page.control.review.isVisible()


def test_advice_needs_review_here_and_unreadable_documents_can_be_opened(show, matter):
    page = show(matter)
    assert page.advice.no_advice.isVisible()
    page.no_text.open.click()
    assert page.opened == [matter.validation.without_text(ISSUE)] != [[]]
    for document in sorted(list(matter.documents)[80:120], key=truth, reverse=True)[:35]:
        matter.coding.decide(document.control_number, ISSUE, truth(document))
    page.refresh()
    page.wait()
    assert page.advice.headline.label.text() == "It looks like time to validate."
    assert not page.advice.no_advice.isVisible()


def test_with_no_issue_it_says_what_to_do(show, tmp_path):
    with matter_of(tmp_path, {"a.txt": "Words"}) as matter:
        assert show(matter).empty.title.text() == "Nothing to validate yet"
