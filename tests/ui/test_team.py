import pytest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from review_assist.matter.validation import Terms
from review_assist_ui.shell import link

YES, NO = "responsive", "not_responsive"


@pytest.fixture(autouse=True)
def quick_pulse(monkeypatch):
    monkeypatch.setattr(link, "_PULSE_MS", 300)
    monkeypatch.setattr(link, "_RETRY_MS", 100)


def fill_in(dialog, **texts):
    for edit in dialog.findChildren(QLineEdit):
        edit.setText(texts.get(edit.accessibleName(), edit.text()))


def test_a_manager_adds_a_reviewer_who_joins(sit_down, manager, tmp_path):
    reviewer = sit_down(manager)
    page = reviewer.window.show_page("Team")
    fill_in(page.ask_to_add(), Login="Ida")
    reviewer.agree()
    address, password = (edit.text() for edit in reviewer.dialog.findChildren(QLineEdit))
    reviewer.agree()
    assert page.people.rows == [("Ida", "Reviewer"), ("Tester", "Manager")]
    reviewer.window.show_start()
    reviewer.window.start.join.click()
    fill_in(reviewer.dialog, Address=address, Password="a guess")
    reviewer.agree()
    assert "refused" in reviewer.dialog.problem.label.text()
    fill_in(reviewer.dialog, Password=password)
    reviewer.agree()
    reviewer.press("R")
    assert (
        manager.coding.history(next(manager.documents.by_ids(reviewer.listed)).control_number)[0].reviewer
        == "Ida"
    )
    reviewer.window.show_start()
    assert len(manager.queue.upcoming("Pricing", 99)) == 34  # the leases came back
    reviewer.window.preferences._settings.sync()
    remembered = (tmp_path / "config/window.ini").read_text()
    assert "Ida@" in remembered
    assert password not in remembered
    reviewer.window.open_matter(next(iter(reviewer.window.preferences.recent_matters())))
    assert reviewer.dialog.windowTitle() == "Join a shared matter"


def test_colleagues_work_arrives(sit_down, manager, ann):
    reviewer = sit_down(ann)
    reviewer.wait(lambda: reviewer.document)
    document = reviewer.document
    assert not set(reviewer.listed) & set(manager.queue.upcoming("Pricing", 99))
    manager.coding.decide(document.control_number, "Pricing", YES)
    reviewer.press("N")
    reviewer.wait(lambda: reviewer.page.panel.colleagues.isVisible())
    assert reviewer.page.panel.colleagues.label.text() == "Conflict. Tester: Responsive; ann: Not responsive."
    others = [each.control_number for each in manager.documents if each.id != document.id]
    manager.coding.decide(others[:2], "Pricing", YES)
    manager.coding.decide(others[2:5], "Pricing", NO)
    manager.train("Pricing")
    reviewer.wait(lambda: reviewer.page.desk.loader.reading.explanation)
    assert (reviewer.document.id, reviewer.error) == (document.id, "")


def test_the_server_goes_away_and_comes_back(sit_down, ann, server, monkeypatch):
    reviewer = sit_down(ann)
    reviewer.wait(lambda: reviewer.document)
    first = reviewer.document
    reviewer.press("R")
    reviewer.wait(lambda: reviewer.document and reviewer.document.id != first.id)
    second, banner = reviewer.document, reviewer.window.workspace.link
    server.crash()
    try:
        reviewer.press("N")
        reviewer.wait(banner.isVisible)
        assert "not answering" in banner.label.text()
        assert "not confirmed" in reviewer.error
        assert not any(each.isChecked() for each in reviewer.page.panel.coding.findChildren(QAbstractButton))
    finally:
        server.start()
    reviewer.wait(lambda: not banner.isVisible() and reviewer.document)
    assert reviewer.document.id == second.id
    assert [ann.coding.of(each.control_number).decisions for each in (first, second)] == [
        {"Pricing": YES},
        {},
    ]
    reviewer.press("N")
    assert (ann.coding.of(second.control_number).decisions, reviewer.error) == ({"Pricing": NO}, "")


def test_a_frozen_server_is_told_of_and_the_window_goes_on(sit_down, ann, server, qtbot, monkeypatch):
    monkeypatch.setattr(link, "_PATIENCE_MS", 1500)
    reviewer = sit_down(ann)
    reviewer.wait(lambda: reviewer.document)
    document, banner = reviewer.document, reviewer.window.workspace.link
    with server.frozen():
        reviewer.type("r")
        qtbot.waitUntil(banner.isVisible, timeout=30_000)
        assert "taking a long time" in banner.label.text()
        reviewer.window.close()
        assert reviewer.dialog.windowTitle() == "Leave without saving?"
        reviewer.dialog.reject()
    reviewer.wait(lambda: not banner.isVisible())
    assert ann.coding.of(document.control_number).decisions == {"Pricing": YES}


def test_two_reviewers_share_a_blind_sample(sit_down, manager, ann, bob):
    manager.coding.decide("RA-0000001", "Pricing", YES)
    first, second, third = manager.validation.start("Pricing", Terms(size=3)).waiting
    reviewer = sit_down(ann)
    reviewer.window.context.review_blind("Pricing", [first, second, third])
    reviewer.wait()
    blind = reviewer.window.workspace.blind
    assert (blind.viewer.document.id, bob.validation.take("Pricing")) == (first, [second])
    reviewer.press("N")
    assert blind.viewer.document.id == third
    reviewer.press("N")
    assert (reviewer.window.workspace.blind, manager.validation.waiting("Pricing")) == (None, [second])
