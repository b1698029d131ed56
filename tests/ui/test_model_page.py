from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from review_assist.matter.quality import tables
from review_assist.models import paper
from review_assist_ui.pages.model.rationales import OWN_SCORE
from tests.quality.builders import ISSUE, numbers, planted_matter

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    with planted_matter(tmp_path_factory.mktemp("model"), 75, coded=60) as matter:
        matter.coding.decide(numbers(matter)["030.txt"], ISSUE, "not_responsive")
        matter.train(ISSUE)
        matter.quality.diagnose(ISSUE, ["passage"])
        matter.quality.find_disagreements(ISSUE, confidence=0.6)
    return matter.path


@pytest.fixture
def show(show_page):
    def show(matter, tab="Overview"):
        page = show_page(matter, "Model")
        page.tab = tab and show_tab(page, tab)
        page.wait()
        return page

    return show


def show_tab(page, name):
    page.tab_bar.setCurrentIndex([page.tab_bar.tabText(n) for n in range(page.tab_bar.count())].index(name))
    return page._tabs[name]


def point_of(chart, x, y):
    return chart.plot.mapFromScene(chart.plot.getViewBox().mapViewToScene(QPointF(x, y)))


def drag(qtbot, chart, to):
    viewport = chart.plot.viewport()
    start, end = (point_of(chart, x, 0.5) for x in (chart.handle.value(), to))
    qtbot.mouseMove(viewport, start + QPoint(0, 1))
    qtbot.wait(20)
    qtbot.mousePress(viewport, LEFT, pos=start)
    for point in ((start + end) / 2, end):
        qtbot.wait(20)  # pyqtgraph drops moves that come faster
        qtbot.mouseMove(viewport, point)
    qtbot.mouseRelease(viewport, LEFT, pos=end)


def click(qtbot, chart, x, y):
    qtbot.mouseClick(chart.plot.viewport(), LEFT, pos=point_of(chart, x, y))


def click_row(qtbot, table, number):
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(number, 1)).center())


def test_it_opens_on_the_last_verdict_and_says_when_that_is_stale(show, matter):
    page = show(matter)
    assert page.tab.headline.text() == matter.quality.last_diagnosis(ISSUE).verdict.headline
    assert not page.stale.isVisible()
    assert not page.synthetic.isVisible()
    matter.coding.decide(numbers(matter)["070.txt"], ISSUE, "not_responsive")
    matter.put_setting("synthetic", True)
    page.refresh()
    page.wait()
    assert "the coding changed" in page.stale.label.text()
    assert page.synthetic.isVisible()


def test_dragging_either_line_saves_the_cutoff(show, matter, qtbot):
    page = show(matter)
    card = page.tab.cutoff
    drag(qtbot, card.histogram, 0.2)
    page.wait()
    cutoff = matter.issues[ISSUE].cutoff
    assert cutoff == pytest.approx(0.2, abs=0.011)
    assert card.above.value.text() == str(sum(score >= cutoff for _, score in matter.models.ranking(ISSUE)))
    drag(qtbot, card.curves, 0.5)
    page.wait()
    at = matter.quality.last_diagnosis(ISSUE).methods["passage"].at_cutoff
    assert at.cutoff > 0.5
    assert 0.5 <= at.recall.value < 0.9
    assert card.recall.value.text() == f"{at.recall.value:.0%}"
    assert page.opened == []


def test_typing_sets_the_cutoff_and_scrolling_past_does_not(show, matter, qtbot):
    page = show(matter)
    card = page.tab.cutoff
    card.spin.selectAll()
    qtbot.keyClicks(card.spin, "0")
    qtbot.keyClick(card.spin, Qt.Key.Key_Return)
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(
        card.spin, QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, 120), *keys)
    )
    page.wait()
    assert matter.issues[ISSUE].cutoff == 0
    assert card.above.remark.text().startswith("15 to review: 0.3 h")


def test_bars_and_terms_open_their_documents(show, matter, qtbot):
    page = show(matter)
    scores = matter.quality.score_distribution(ISSUE)
    fullest = max(scores.bins(), key=lambda each: each.documents)
    click(qtbot, page.tab.cutoff.histogram, fullest.low + 0.025, 1)
    click(qtbot, page.tab.in_favour, 0.1, 0)
    page.wait()
    assert page.opened[0] == scores.ids_between(fullest.low, fullest.high)
    assert len(page.opened[1]) == 25


def test_score_reduction_by_either_judge_opens_its_documents(show, matter, qtbot):
    page, diagnosis = show(matter, "Rationales"), matter.quality.last_diagnosis(ISSUE)
    page.tab.judge.buttons[OWN_SCORE].click()
    assert page.tab.tables[tables.totals].table.table == tables.totals(diagnosis, True)
    page.wait()
    click(qtbot, page.tab.by_budget, 1.2, 0.1)
    click_row(qtbot, page.tab.paper_tables["passage"], 5)
    own = diagnosis.methods["passage"].by_own_score
    assert page.opened == [own.at_budget(50).document_ids, own.total.document_ids]


def test_quality_control_lists_open_their_documents(show, matter, qtbot):
    page = show(matter, "Quality control")
    miscoded = matter.documents.ids_of([numbers(matter)["030.txt"]])
    assert "rival firm" in page.tab.disagreements.table.rows[0][-1]
    click_row(qtbot, page.tab.disagreements.table, 0)
    assert page.opened == [miscoded]
    assert page.tab.conflicts.note.text() == "No two reviewers disagree."


def test_training_checks_the_settings_then_runs_and_measures(show, tmp_path, qtbot):
    with planted_matter(tmp_path, 18) as matter:
        page = show(matter)
        assert page.tab.untrained.isVisible()
        dialog = page.ask_to_train()
        dialog.method.choose("snippet")
        dialog.method.chosen.emit("snippet")
        dialog.inputs["snippet_words"].setText("many")
        dialog.default.click()
        assert "whole number" in dialog.problem.label.text()
        dialog.inputs["snippet_words"].setText("20")
        dialog.request.setPlainText("Prices agreed with rivals")
        dialog.default.click()
        qtbot.waitUntil(page.tab.unmeasured.isVisible, timeout=60_000)
        assert matter.models.current(ISSUE).settings["snippet_words"] == 20
        assert matter.issues[ISSUE].request == "Prices agreed with rivals"
        page.tab.unmeasured.button.click()
        assert not page.train.isEnabled()
        qtbot.waitUntil(page.tab.verdict.isVisible, timeout=60_000)
        assert page.tab.headline.text().startswith("The snippet model")
        assert "snippet_words=20" in show_tab(page, "History").models.table.rows[0]


def test_measuring_can_be_cancelled(show, matter, qtbot):
    page, before = show(matter), matter.quality.last_diagnosis(ISSUE)
    page.measure.click()
    page.progress.cancel.click()
    qtbot.waitUntil(page.train.isEnabled, timeout=60_000)
    assert matter.quality.last_diagnosis(ISSUE) == before
    assert not page.window().error.isVisible()


def test_with_no_coding_it_says_what_to_do(show, tmp_path):
    with planted_matter(tmp_path, 3, coded=0) as matter:
        assert show(matter, None).empty.title.text() == "Nothing to learn from yet"


def test_a_slow_method_is_not_measured_unasked_and_shows_its_caution(show, matter, monkeypatch):
    slow = replace(paper.SNIPPET, name="slow", estimate=lambda *_: 1e6, caution="It is unproven.")
    monkeypatch.setattr("review_assist.models.registry.load_plugins", lambda _: {"slow": slow})
    matter.train(ISSUE, "slow")
    page, asked = show(matter), []
    assert page.caution.label.text() == slow.caution
    assert page.tab.slow.isVisible() and not page.tab.unmeasured.isVisible()
    page.tab.job_wanted.disconnect()
    page.tab.job_wanted.connect(lambda _title, _work, arguments: asked.extend(*arguments))
    page.tab.slow.button.click()
    assert asked[-1] == "slow"
