import pytest
from PySide6.QtWidgets import QDialog, QFileDialog

from review_assist.matter.search import Criteria
from tests.matters import EVIDENCE, coded_matter
from tests.reports.cases import CHINESE, ISSUE, SECRETS, build_matter, named, rows_of, text_of


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return build_matter(tmp_path_factory.mktemp("reports"))


@pytest.fixture
def show(show_page):
    return lambda matter: show_page(matter, "Reports")


@pytest.fixture
def save(qtbot, monkeypatch, tmp_path):
    """`save(card, name)` answers the file dialog, and waits for any file that is then written."""

    def save(card, name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        card.save.click()
        qtbot.waitUntil(lambda: not card.progress.is_running, timeout=60_000)
        return tmp_path / name

    return save


def choose(choice, value):
    choice.choose(value)
    assert choice.value == value
    choice.chosen.emit(value)


def test_privileged_text_goes_into_one_file_only_and_on_request(show, matter, save):
    page = show(matter)
    card = page.rationales
    assert not page.no_counsel.isVisible()
    assert "is withheld for privilege" in card.summary.text()
    choose(card.format, ".html")
    page.include_privileged.click()
    page.wait()
    assert "will be quoted" in card.summary.text()
    assert SECRETS[0] in text_of(save(card, "first.html"))
    assert not page.include_privileged.isChecked()
    page.wait()
    text = text_of(save(card, "second.html"))
    assert EVIDENCE in text and not any(secret in text for secret in SECRETS)
    assert "is left out" in card.result.label.text()
    page.include_privileged.click()
    page.window().show_page("Data")
    assert not page.include_privileged.isChecked()


def test_a_selection_made_since_and_a_saved_search_are_on_offer(show, matter, save):
    matter.search.save("Chinese", Criteria(CHINESE))
    page = show(matter)
    card = page.rationales
    choose(card.documents, "Saved: Chinese")
    page.wait()
    assert card.summary.text().startswith("1 document")
    page.window().show_page("Data")
    chosen = [named(matter, name) for name in ("0044.txt", "0045.txt")]
    page.context.selection = [each.id for each in chosen]
    page.window().show_page("Reports")
    page.wait()
    choose(card.documents, "Selected in Review")
    choose(card.format, ".csv")
    page.wait()
    rows = rows_of(save(card, "chosen.csv"))
    assert {row["Control Number"] for row in rows} == {each.control_number for each in chosen}


def test_a_file_that_the_dialog_did_not_ask_about_is_not_replaced_unasked(
    show, matter, save, tmp_path, qtbot
):
    page, path = show(matter), tmp_path / "process.html"
    path.write_text("Earlier")
    choose(page.process.format, ".html")
    save(page.process, "process")
    assert path.read_text() == "Earlier"
    page.window().findChild(QDialog).default.click()
    qtbot.waitUntil(page.process.result.isVisible, timeout=60_000)
    assert "No validation has been attempted" in text_of(path)


def test_the_overlay_the_volume_and_the_audit_trail(show, matter, save, tmp_path):
    page = show(matter)
    assert f"RA {ISSUE} Score" in rows_of(save(page.overlay, "overlay.dat"))[0]
    assert "overlay-dat-fields.xlsx" in page.overlay.result.label.text()
    assert len(rows_of(save(page.volume, "VOL001") / "VOL001.dat")) == 10
    assert "10 delivered + 0 withheld" in page.volume.result.label.text()
    choose(page.logs.content, "reports.audit_trail")
    choose(page.logs.format, ".csv")
    assert len(rows_of(save(page.logs, "audit.csv"))) == 41


def test_without_a_model_only_what_needs_one_is_refused(show, tmp_path):
    with coded_matter(tmp_path, 8, 8) as matter:
        page = show(matter)
        assert page.no_counsel.isVisible()
        assert "no model yet" in page.rationales.summary.text()
        cards = page.rationales, page.overlay, page.process, page.logs, page.volume
        assert [card.save.isEnabled() for card in cards] == [False, False, True, True, True]
