import sqlite3
from contextlib import closing

from review_assist.matter.backups import backups_of
from review_assist_ui.widgets import Table


def test_an_open_matter_is_backed_up_and_the_backup_restored(sit_down, trained_matter):
    reviewer = sit_down(trained_matter)
    window, document = reviewer.window, reviewer.document
    window.workspace.safekeeping.timer.timeout.emit()
    reviewer.wait()
    assert [each.reason for each in backups_of(trained_matter.path)] == ["automatic"]
    reviewer.press("R")

    window.workspace.safekeeping.ask_to_restore(window.open_matter)
    reviewer.agree()
    reviewer.wait_for_jobs()
    reviewer.agree()
    restored = window.context.matter
    assert restored.path != trained_matter.path
    assert restored.coding.of(document.control_number).decisions == {}
    assert trained_matter.coding.of(document.control_number).decisions == {"Pricing": "responsive"}


def test_a_check_says_that_the_matter_is_sound_or_lists_its_faults(sit_down, trained_matter):
    reviewer = sit_down(trained_matter)

    def check():
        reviewer.window.workspace.safekeeping.check()
        reviewer.wait_for_jobs()
        return reviewer.dialog

    assert check().windowTitle() == "The check found no fault"
    reviewer.agree()
    with closing(sqlite3.connect(trained_matter.path / "matter.sqlite")) as database, database:
        database.execute("UPDATE natives SET content = x'00'")
    assert len(check().findChild(Table).rows) == 80
