import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QTextEdit

from review_assist.matter.coding import Decision, How
from review_assist.matter.search import Criteria
from review_assist_ui.pages.review.listing import search_tools
from review_assist_ui.widgets import Table
from tests.matters import EVIDENCE, mail, matter_of


@pytest.fixture
def reviewer(sit_down, trained_matter):
    return sit_down(trained_matter)


def decision_of(matter, document, issue="Pricing"):
    return matter.coding.of(document.control_number).decisions.get(issue)


def test_a_whole_review_by_keyboard(reviewer, trained_matter):
    read = []
    while document := reviewer.document:
        read.append(document)
        reviewer.press("R" if EVIDENCE in document.text else "N")

    assert [EVIDENCE in each.text for each in read] == [True] * 5 + [False] * 15
    assert trained_matter.coding.tally("Pricing") == {"responsive": 20, "not_responsive": 60, "unsure": 0}
    assert reviewer.page.viewer.empty.title.text() == "The queue is finished"
    (entry,) = trained_matter.coding.history(read[0].control_number)
    model = trained_matter.models.current("Pricing")
    assert (entry.reviewer, entry.how, entry.model_id) == ("Tester", How.REVIEW, model.id)


def test_a_skipped_document_is_offered_again(reviewer):
    skipped = reviewer.document
    reviewer.press("J", *"N" * 19)
    assert reviewer.document.id == skipped.id


def test_privilege_a_note_and_a_second_issue_by_keyboard(sit_down, trained_matter):
    trained_matter.issues.ensure("Safety")
    reviewer = sit_down(trained_matter)
    first = reviewer.document
    reviewer.press("P", "T")
    reviewer.type("run past Jun")  # each of these letters is a shortcut elsewhere
    reviewer.press("Return", "U", "I")
    second = reviewer.document
    reviewer.press("R")

    coding = trained_matter.coding.of(first.control_number)
    assert (coding.privileged, coding.note) == (True, "run past Jun")
    assert coding.decisions["Pricing"] == Decision.UNSURE
    assert decision_of(trained_matter, second, "Safety") == Decision.RESPONSIVE
    assert trained_matter.coding.tally("Pricing")[Decision.RESPONSIVE] == 15


def test_undo_returns_to_the_document_and_is_logged(reviewer, trained_matter):
    first = reviewer.document
    reviewer.press("N", "Ctrl+Z")
    assert reviewer.document.id == first.id
    assert decision_of(trained_matter, first) is None

    reviewer.page.panel.tabs.setCurrentIndex(1)
    history = reviewer.page.panel.history.toPlainText()
    assert history.index("Pricing: cleared") < history.index("Pricing: Not responsive")
    assert history.count("Tester") == 2


def test_bulk_coding_is_confirmed_and_undone_as_one(reviewer, trained_matter):
    before = trained_matter.coding.tally("Pricing")
    reviewer.search("rival")
    reviewer.page.list.view.setFocus()
    reviewer.press("Ctrl+A", "U")
    assert reviewer.dialog.windowTitle() == "Code 20 documents as unsure?"
    assert trained_matter.coding.tally("Pricing") == before
    reviewer.agree()
    assert trained_matter.coding.tally("Pricing") == {"responsive": 0, "not_responsive": 45, "unsure": 20}

    reviewer.press("Ctrl+Z")
    reviewer.agree()
    assert trained_matter.coding.tally("Pricing") == before


def test_learning_reorders_the_queue_but_never_moves_the_open_document(sit_down, trained_matter):
    reviewer = sit_down(trained_matter, learns=True)
    page, learnt = reviewer.page, []
    page.learner.learnt.connect(lambda: learnt.append(None))
    reviewer.press("R", "End")

    def state():
        text = page.viewer.text
        return reviewer.document.id, page.navigator.position, text.visible_span(), text.highlights

    before, order = state(), list(reviewer.listed)
    coded = list(trained_matter.documents)[:60]
    for decision, has_evidence in (("not_responsive", True), ("responsive", False)):  # a colleague disagrees
        numbers = [each.control_number for each in coded if (EVIDENCE in each.text) == has_evidence]
        trained_matter.coding.decide(numbers, "Pricing", decision)
    page.learner.request()
    reviewer.wait(lambda: learnt and not page.learner.is_busy and not page.navigator.is_busy)

    assert state() == before
    assert reviewer.listed[:2] == order[:2]
    assert EVIDENCE in next(trained_matter.documents.by_ids(order[2:3])).text
    assert EVIDENCE not in next(trained_matter.documents.by_ids(reviewer.listed[2:3])).text


def test_rationales_are_accepted_rejected_and_marked(reviewer, trained_matter):
    document, view = reviewer.document, reviewer.page.viewer.text

    def marks():
        found = trained_matter.coding.marks(document.text_id, "Pricing")
        return [(document.text[each.start : each.end], each.is_evidence) for each in found]

    card = reviewer.page.panel.why.cards[0]
    assert EVIDENCE in card.quote.text()
    assert card.words.text().startswith("Driven by")
    assert card.remark.text().startswith("Without it 0.")
    for key, verdicts in (("A", [True]), ("X", [False]), ("X", [])):
        reviewer.press(key)
        assert [verdict for text, verdict in marks() if EVIDENCE in text] == verdicts
    view.setTextCursor(view.cursor_over(0, 9))
    reviewer.press("M")
    assert marks() == [(document.text[:9], True)]


def test_the_method_whose_rationales_are_shown_can_be_chosen(sit_down, trained_matter):
    trained_matter.train("Pricing", "document")
    reviewer = sit_down(trained_matter)
    choice = reviewer.page.panel.why.method
    assert choice.value == "document"
    choice.setFocus()
    reviewer.press("Down")
    wanted = trained_matter.explain(reviewer.document.control_number, "Pricing", "passage")
    assert reviewer.page.desk.loader.reading.explanation == wanted


def test_after_a_search_the_keys_code_and_clearing_it_returns_to_the_queue(reviewer, trained_matter):
    reviewer.search("rival w/5 price*")
    assert len(reviewer.listed) == 20
    document = reviewer.document
    reviewer.press("U")
    assert decision_of(trained_matter, document) == Decision.UNSURE

    reviewer.press("Q")
    assert set(reviewer.listed) == set(trained_matter.search.select(Criteria("rival", decisions=(None,))))
    reviewer.search("")
    assert reviewer.page.navigator.is_queue
    assert len(reviewer.listed) >= 19


def test_a_bad_query_is_explained_where_it_goes_wrong(reviewer):
    listed, box = list(reviewer.listed), reviewer.window.workspace.top_bar.search
    reviewer.search("price AND (fix OR")
    assert box.selectedText() == "OR"
    assert "needs a term after it" in box.problem.label.text()
    assert reviewer.listed == listed


def test_the_examples_of_searches_all_run(reviewer, trained_matter):
    examples = reviewer.window.workspace.top_bar.search.show_examples().findChild(Table).rows
    assert examples
    for query, _ in examples:
        trained_matter.search.check(query)


def test_filters_and_saved_searches(reviewer, trained_matter):
    page = reviewer.page
    reviewer.press("Q")
    page.list.ask_for_filters()
    reviewer.wait()
    reviewer.dialog.choices["decisions"].choose((Decision.RESPONSIVE,))
    reviewer.dialog.first.setText("3/4/2019")
    reviewer.agree()
    assert "year first" in reviewer.dialog.problem.label.text()
    reviewer.dialog.first.clear()
    reviewer.agree()
    assert len(reviewer.listed) == 15

    search_tools.ask_to_save(page, page.context, page.navigator.criteria)
    reviewer.wait()
    reviewer.type("Found")
    reviewer.press("Return")
    assert trained_matter.search.saved_as("found").decisions == (Decision.RESPONSIVE,)


def test_a_hit_report_is_counted_and_saved(reviewer, tmp_path):
    dialog = search_tools.HitReportDialog(reviewer.page, reviewer.page.context, Criteria(), print)
    dialog.terms.setPlainText("rival\nzebra")
    dialog.count()
    reviewer.wait()
    assert dialog.table.rows == [("rival", 20, 20, 20), ("zebra", 0, 0, 0)]
    dialog.save(tmp_path / "hits.csv")
    reviewer.wait()
    assert "rival" in (tmp_path / "hits.csv").read_text("utf-8")


def test_relatives_are_a_key_away_with_a_way_back_and_share_a_privilege_flag(sit_down, tmp_path):
    files = {
        "1.eml": mail(
            "Advice", "Please see.", "jo@law.example", attach=[("memo.txt", b"A memo")], Message_ID="<1@x>"
        ),
        "2.eml": mail("RE: Advice", "Seen it.", Message_ID="<2@x>", In_Reply_To="<1@x>"),
    }
    with matter_of(tmp_path, files) as matter:
        matter.privilege.set_counsel(["law.example"])
        reviewer = sit_down(matter)
    for key, title in (("F", "memo.txt"), ("E", "RE: Advice")):
        reviewer.press(key)
        assert reviewer.document.title == title
        assert reviewer.page.panel.privilege.label.text().startswith("Possibly privileged. In the")
        reviewer.press("B")
        assert (reviewer.document.title, len(reviewer.listed)) == ("Advice", 3)
    reviewer.page.panel.deny.click()
    reviewer.wait()
    assert reviewer.page.panel.privilege.label.text().startswith("Coded not privileged.")


def test_the_theme_the_text_size_and_the_list_are_remembered(reviewer, sit_down, trained_matter):
    reviewer.press("Q", "Ctrl+=")
    reviewer.window.set_theme("dark")
    size = reviewer.page.viewer.text.pixels
    reviewer.window.close()

    again = sit_down(trained_matter)
    assert not again.page.navigator.is_queue
    assert again.page.viewer.text.pixels == size == 15
    assert again.window.palette().window().color().lightness() < 64


@pytest.mark.parametrize("name", ["Data", "Review"])
def test_every_control_has_an_accessible_name(reviewer, name):
    reviewer.window.show_page(name)
    reviewer.wait()
    kinds = QAbstractButton, QLineEdit, QComboBox, QTextEdit, QAbstractItemView
    controls = [each for kind in kinds for each in reviewer.window.findChildren(kind) if each.isVisible()]
    ours = [each for each in controls if each.focusPolicy().value]
    assert len(ours) > 15
    assert [each for each in ours if not each.accessibleName()] == []
