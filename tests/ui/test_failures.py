import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from PySide6.QtWidgets import QLabel
from sqlalchemy import event

from review_assist import plugins
from review_assist_ui.shell.about import show_about
from review_assist_ui.shell.issues import edit_issue

CODE_THEN_HANG = """
import sys, time
from pathlib import Path
from benchmarks.driving import Driver

driver = Driver(Path(sys.argv[1]), 1366, 768)
desk = driver.review().desk
for _ in range(3):
    driver.until(lambda: desk.document)
    document = desk.document
    driver.press("u")
    driver.until(lambda: desk.document not in (None, document))
    print(document.control_number, flush=True)
time.sleep(600)
"""


def set_pragma(matter, pragma):
    """SQLite then fails with the codes that it gives for the real thing."""
    engine = matter.store._engine
    event.listen(engine, "connect", lambda connection, _: connection.execute(f"PRAGMA {pragma}"))
    engine.dispose()


def test_killing_the_window_loses_no_decision_that_it_moved_on_from(trained_matter, pytestconfig):
    command = [sys.executable, "-c", CODE_THEN_HANG, trained_matter.path]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=pytestconfig.rootpath, env=environment
    ) as window:
        numbers = [window.stdout.readline().strip() for _ in range(3)]
        window.kill()
    assert [trained_matter.coding.of(each).decisions for each in numbers] == [{"Pricing": "unsure"}] * 3


def test_a_read_only_matter_says_so_and_the_document_stays(sit_down, trained_matter):
    reviewer = sit_down(trained_matter)
    document = reviewer.document
    set_pragma(reviewer.page.matter, "query_only=ON")
    reviewer.press("R")
    assert reviewer.error.startswith("That was not saved.")
    assert "read-only" in reviewer.error
    assert reviewer.document is document
    assert not any(each.isChecked() for each in reviewer.page.panel.coding.decisions.buttons.values())


def test_a_full_disk_says_so_and_the_note_is_not_lost(sit_down, trained_matter):
    reviewer, note = sit_down(trained_matter), "Long. " * 5000
    document, box = reviewer.document, reviewer.page.panel.coding.note
    set_pragma(reviewer.page.matter, "max_page_count=1")
    reviewer.press("T")
    box.insert(note)
    reviewer.press("Return")
    assert "is full; free some space" in reviewer.error
    assert (box.text(), trained_matter.coding.of(document.control_number).note) == (note, "")

    set_pragma(reviewer.page.matter, "max_page_count=1000000")
    reviewer.press("R")
    assert trained_matter.coding.of(document.control_number).note == note.strip()
    assert reviewer.error == ""


def test_closing_asks_before_it_drops_a_note_that_cannot_be_saved(sit_down, trained_matter):
    reviewer = sit_down(trained_matter)
    set_pragma(reviewer.page.matter, "query_only=ON")
    reviewer.press("T")
    reviewer.type("unfinished")
    reviewer.window.close()
    reviewer.wait(lambda: reviewer.dialog)
    assert reviewer.dialog.windowTitle() == "Leave without saving?"
    reviewer.dialog.default.click()
    assert not reviewer.window.isVisible()


def test_a_dialog_keeps_what_was_typed_until_it_is_saved(sit_down, trained_matter):
    reviewer = sit_down(trained_matter)
    edit_issue(reviewer.page, reviewer.page.context)
    reviewer.wait()
    reviewer.type("Safety\tA long request")
    set_pragma(reviewer.page.matter, "query_only=ON")
    reviewer.agree()
    assert "read-only" in reviewer.dialog.problem.label.text()
    set_pragma(reviewer.page.matter, "query_only=OFF")
    reviewer.agree()
    assert (reviewer.dialog, trained_matter.issues["Safety"].request) == (None, "A long request")


def test_a_broken_plugin_is_mentioned_and_named_in_the_about_box(open_window, qtbot, monkeypatch):
    monkeypatch.setattr(plugins, "_reported", ["The plugin odd:reader could not be loaded."])
    window = open_window()
    window.mention_broken_plugins()
    qtbot.waitUntil(window.toast.isVisible)
    about = show_about(window)
    assert about.windowTitle() == f"Review Assist {version('review-assist')}"
    assert any("odd:reader" in each.text() for each in about.findChildren(QLabel))


@pytest.mark.skipif(sys.platform == "win32", reason="An open matter cannot be moved there")
def test_a_vanished_matter_says_so_and_works_again_once_back(sit_down, trained_matter, tmp_path):
    reviewer = sit_down(trained_matter)
    document = reviewer.document
    trained_matter.path.rename(tmp_path / "Moved")
    reviewer.press("R")
    assert "That was not saved" in reviewer.error
    assert str(trained_matter.path) in reviewer.error
    assert reviewer.document is document
    assert not trained_matter.path.exists()

    (tmp_path / "Moved").rename(trained_matter.path)
    reviewer.press("R")
    assert trained_matter.coding.of(document.control_number).decisions == {"Pricing": "responsive"}


def test_a_failed_training_says_why_and_the_last_model_stays(sit_down, trained_matter):
    model = trained_matter.models.current("Pricing")
    trained_matter.coding.decide(
        [each.control_number for each in trained_matter.search.documents("rival")][:15], "Pricing", None
    )
    reviewer = sit_down(trained_matter)
    reviewer.page.ask_to_train()
    reviewer.agree()
    reviewer.wait_for_jobs()
    assert reviewer.error.startswith("Training failed. Pricing has 0 responsive")
    assert trained_matter.models.current("Pricing") == model
    assert reviewer.page.desk.evidence


def test_learning_goes_on_after_its_process_dies(sit_down, trained_matter):
    model, reviewer = trained_matter.models.current("Pricing"), sit_down(trained_matter, learns=True)
    learner = reviewer.page.learner
    reviewer.press("R")
    reviewer.wait(lambda: learner._worker._process)
    learner._worker.kill()
    reviewer.wait(lambda: reviewer.error)
    assert reviewer.error.startswith("The model could not be updated, so the last one stays.")

    reviewer.press("R")
    reviewer.wait(lambda: trained_matter.models.current("Pricing").responsive == model.responsive + 2)
