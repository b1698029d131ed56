from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QPushButton

from review_assist import Matter
from review_assist.matter.coding import Decision
from review_assist_ui.widgets.dialogs import FolderField
from tests.matters import EVIDENCE, mail, matter_of, planted_texts, write_files
from tests.ui.reviewer import marked


def drop(reviewer, path):
    page, data = reviewer.window.show_page("Data"), QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(page, event := kind(QPointF(9, 9), *how, Qt.KeyboardModifier.ShiftModifier))
    assert event.dropAction() == Qt.DropAction.CopyAction
    reviewer.wait()
    return page


def choose(reviewer, choice, value):
    choice.choose(value)
    choice.activated.emit(choice.currentIndex())
    reviewer.wait()


def click(reviewer, name):
    (button,) = (b for b in reviewer.window.findChildren(QPushButton) if b.accessibleName() == name)
    assert button.isVisible()
    button.click()
    reviewer.wait()


def test_from_a_folder_of_mail_to_highlighted_rationales(sit_down, tmp_path):
    mails = {f"{name}.eml": mail(f"Note {name}", text) for name, text in planted_texts(32).items()}
    folder = write_files(tmp_path / "Mail", mails | {"empty.txt": ""})
    reviewer = sit_down(learns=True)
    click(reviewer, "New matter")
    reviewer.type("Acme v. Zenith")
    reviewer.dialog.findChild(FolderField).edit.setText("Matters")
    reviewer.press("Return")
    assert "whole path" in reviewer.dialog.problem.label.text()
    reviewer.dialog.findChild(FolderField).edit.setText(str(tmp_path))
    reviewer.press("Return")

    data = drop(reviewer, folder)
    reviewer.type("Ann Lee")
    reviewer.agree()
    reviewer.wait_for_jobs()
    assert data.subtitle.text() == "33 found = 32 read + 0 duplicates + 1 empty."
    assert [row[1:3] for row in data.exceptions.rows] == [("empty.txt", "Empty")]

    click(reviewer, "Go to review")
    click(reviewer, "Add an issue…")
    reviewer.type("Pricing\tAgreements with a rival on prices")
    reviewer.agree()
    assert reviewer.document.custodian == "Ann Lee"
    assert EVIDENCE in reviewer.document.text  # the request alone has ranked them
    for _ in range(12):
        reviewer.press("R" if EVIDENCE in reviewer.document.text else "N")
    reviewer.wait(lambda: reviewer.page.desk.loader.reading.explanation and not reviewer.page.learner.is_busy)
    reviewer.search("rival")
    washed = marked(
        reviewer.page.viewer.text, lambda form: form.background().style() != Qt.BrushStyle.NoBrush
    )
    assert "hold prices" in " ".join(washed)
    assert reviewer.error == ""


def test_a_load_file_is_previewed_corrected_and_imported(sit_down, tmp_path):
    rows = [
        ["BegBates", "Whose", "Date Sent", "Text", "Pricing"],
        ["A-1", "Ann", "03/04/2019", "Hi", "Responsive"],
    ]
    write_files(tmp_path, {"volume.dat": "".join("þ" + "þ\x14þ".join(row) + "þ\r\n" for row in rows)})
    with Matter(tmp_path / "New.matter", create=True) as matter:
        reviewer = sit_down(matter)
        drop(reviewer, tmp_path / "volume.dat")
        dialog = reviewer.dialog
        assert (dialog.roles["BegBates"].value, dialog.roles["Whose"].value) == ("control_number", "field")
        assert "under Dates" in dialog.problem.label.text()
        assert not dialog.default.isEnabled()

        choose(reviewer, dialog.roles["Whose"], "custodian")
        choose(reviewer, dialog.dates, True)
        assert dialog.status.text() == "1 record, ready to import"
        reviewer.agree()
        reviewer.wait_for_jobs()
        document = matter.documents["A-1"]
        assert (document.custodian, document.date.month, document.text) == ("Ann", 4, "Hi")
        assert matter.coding.of("A-1").decisions == {"Pricing": Decision.RESPONSIVE}
    assert reviewer.window.context.issue == "Pricing"


def test_a_load_can_be_cancelled_and_finished_later(sit_down, tmp_path):
    folder = write_files(tmp_path / "Files", planted_texts(20))
    with Matter(tmp_path / "New.matter", create=True) as matter:
        reviewer = sit_down(matter)
    data = drop(reviewer, folder)
    reviewer.dialog.default.click()
    data.progress.cancel.click()
    reviewer.wait_for_jobs()
    assert data.outcome.label.text().startswith("Stopped.")

    drop(reviewer, folder)
    reviewer.agree()
    reviewer.wait_for_jobs()
    assert data.tiles["Found"].value.text() == "20"


def test_the_folders_in_a_folder_can_name_their_custodians(sit_down, tmp_path):
    folder = write_files(
        tmp_path / "All", {"Ann/1.txt": "One.", "Bob/in/2.txt": "Two.", "loose.txt": "Three."}
    )
    with Matter(tmp_path / "New.matter", create=True) as matter:
        reviewer = sit_down(matter)
        drop(reviewer, folder)
        next(each for each in reviewer.dialog.findChildren(QCheckBox) if "custodian" in each.text()).click()
        reviewer.agree()
        assert reviewer.dialog.problem.label.text().startswith("loose.txt is in no custodian's folder")
        (folder / "loose.txt").unlink()
        reviewer.agree()
        reviewer.wait_for_jobs()
        assert [each.custodian for each in matter.documents] == ["Ann", "Bob"]


def test_counsel_and_a_culled_population(sit_down, trained_matter):
    reviewer = sit_down(trained_matter)
    data = reviewer.window.show_page("Data")
    reviewer.wait()
    for ask, typed in (
        (data.counsel.edit, "law.example"),
        (data.populations.ask_for_new, "First"),
        (lambda: data.populations.ask_to_cull("First"), "rival\tOut of scope"),
    ):
        ask()
        reviewer.wait()
        reviewer.type(typed)
        reviewer.agree()
    assert trained_matter.privilege.counsel() == ["law.example"]
    assert [(each.name, each.size) for each in trained_matter.populations.all()] == [("First", 60)]


def test_a_recent_matter_opens_or_says_that_it_is_gone(sit_down, tmp_path):
    with matter_of(tmp_path, {"1.txt": "Some words."}) as matter:
        reviewer = sit_down(matter)
    reviewer.window.show_start()
    reviewer.wait()
    matter.path.rename(tmp_path / "Moved")
    click(reviewer, "Test")
    assert "There is no matter at" in reviewer.error
    (tmp_path / "Moved").rename(matter.path)
    click(reviewer, "Test")
    assert (reviewer.error, reviewer.document.text) == ("", "Some words.")
