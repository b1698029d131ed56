import json
from functools import partial

import pytest
from typer.testing import CliRunner

from review_assist import ReviewAssistError
from review_assist.cli.app import app
from review_assist.matter.coding import How
from review_assist.matter.validation import Group, Outcome, Terms
from review_assist.quality.recall import recall_from_elusion
from review_assist.quality.sampling import draw
from tests.matters import copy_of, planted_texts, write_files
from tests.validation.reviews import ISSUE, read_blind, reviewed_matter, truth

COPY, EMPTY, DAMAGED, CUT_OFF_MEMBER = "RA-0000121", "RA-0000122", "RA-0000123", "RA-0000124"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    extra = {"copy.txt": planted_texts()["0000.txt"], "empty.txt": " ", "torn.zip": b"PK\x03\x04\x14\x00"}
    with reviewed_matter(tmp_path_factory.mktemp("review"), extra=extra) as matter:
        return matter.path


@pytest.fixture
def matter(template, tmp_path):
    with copy_of(template, tmp_path) as matter:
        yield matter


def number(position):
    return f"RA-{position:07d}"


def sizes(matter, **terms):
    return {
        group: each.size
        for group, each in matter.validation.plan(ISSUE, Terms(**terms)).strata.items()
        if each.size
    }


def validated(matter, **terms):
    matter.validation.start(ISSUE, Terms(**terms), seed=1)
    read_blind(matter)
    return matter.validation.finish(ISSUE)


def test_a_validation_gives_the_exact_figures_and_the_missed_documents(matter):
    attempt = validated(matter, size=20, target=0.4)
    drawn = [matter.documents[each] for each in draw(map(number, range(81, 121)), 20, 1)]
    missed = {each.id for each in drawn if truth(each) == "responsive"}
    assert set(attempt.conclusion.missed) == missed != set()
    assert attempt.figures.recall == recall_from_elusion(20, 40, 20, len(missed))
    assert attempt.figures.elusion.value == len(missed) / 20
    assert attempt.figures.precision is None
    assert attempt.outcome is Outcome.MET
    assert attempt.stale_because == []


def test_the_target_is_judged_by_the_lower_bound(matter):
    attempt = validated(matter, size=20, target=0.55)
    assert attempt.figures.recall.low < 0.55 < attempt.figures.recall.value
    assert attempt.outcome is Outcome.NOT_MET


def test_duplicates_count_once_and_unreadable_documents_apart(matter):
    matter.coding.decide(COPY, ISSUE, "responsive")
    matter.coding.decide(EMPTY, ISSUE, "not_responsive")
    assert sizes(matter) == {Group.RESPONSIVE: 20, Group.NOT_RESPONSIVE: 60, Group.UNREVIEWED: 40}
    unreadable = [EMPTY, DAMAGED, CUT_OFF_MEMBER]
    assert matter.validation.without_text(ISSUE) == matter.documents.ids_of(unreadable)
    attempt = matter.validation.start(ISSUE)
    assert (attempt.without_text, attempt.unread_without_text) == (3, 2)
    matter.coding.decide(COPY, ISSUE, "not_responsive")  # the latest decision on any copy stands
    assert sizes(matter)[Group.RESPONSIVE] == 19


def test_coding_the_rest_in_bulk_proves_nothing(matter):
    matter.coding.decide(map(number, range(81, 117)), ISSUE, "not_responsive")
    matter.coding.decide(number(117), ISSUE, "unsure")
    matter.coding.decide(number(118), ISSUE, "responsive", how=How.FAMILY)
    assert sizes(matter) == {
        Group.RESPONSIVE: 20,
        Group.PRESUMED: 1,
        Group.NOT_RESPONSIVE: 60,
        Group.UNREVIEWED: 39,
    }
    assert validated(matter).figures.recall == pytest.approx((20 / 30,) * 3)


def test_broiler_counts_the_reviewers_mistakes(matter):
    matter.coding.decide(number(5), ISSUE, "not_responsive")
    matter.coding.decide(number(2), ISSUE, "responsive")
    attempt = validated(matter, convention="Broiler Chicken")
    assert attempt.figures.recall.value == pytest.approx(19 / 30)
    assert attempt.figures.recall_trusting_reviewers.value == pytest.approx(20 / 30)
    assert attempt.figures.precision.value == pytest.approx(19 / 20)
    assert 5 in attempt.conclusion.missed
    assert attempt.stale_because == []  # although the sample's own decisions changed the coding


def test_an_open_sample_gives_nothing_away(matter):
    waiting = matter.validation.start(ISSUE, Terms("broiler", size=10), seed=3).waiting
    places = [waiting.index(each) for each in waiting if each > 80]
    assert min(places) < 30 and max(places) > 60  # the small sample of the unreviewed is spread throughout
    read_blind(matter, 30)
    (attempt,) = matter.validation.attempts(ISSUE)
    assert attempt.figures is None
    assert not any(each.responsive for each in attempt.strata.values())
    assert attempt.waiting == waiting[30:]


def test_only_blind_decisions_that_stand_complete_a_sample(matter):
    first, second, third = (
        each.control_number
        for each in matter.documents.by_ids(matter.validation.start(ISSUE, Terms(size=3)).waiting)
    )
    decide, finish = matter.validation.decide, partial(matter.validation.finish, ISSUE)
    decide(first, ISSUE, "unsure")
    matter.coding.decide(second, ISSUE, "not_responsive")
    decide(third, ISSUE, "responsive")
    matter.coding.undo()
    assert matter.validation.waiting(ISSUE) == matter.documents.ids_of([second, third, first])
    with pytest.raises(ReviewAssistError, match="3 of the sampled documents are unread or unsure"):
        finish()
    for each, decision in (
        (first, "responsive"),
        (second, "responsive"),
        (second, "not_responsive"),
        (third, "not_responsive"),
    ):
        decide(each, ISSUE, decision)
    matter.coding.decide(
        first, ISSUE, "not_responsive"
    )  # overruled in the open, which cannot improve the figure
    attempt = finish()
    assert (attempt.strata[Group.UNREVIEWED].responsive, attempt.conclusion.revised) == (1, 2)  # undone too
    assert attempt.stale_because == ["1 document has been coded differently since the draw."]
    matter.coding.decide(second, ISSUE, "responsive", how=How.BLIND)
    assert matter.validation.attempts(ISSUE)[0].figures == attempt.figures


def test_a_validation_goes_stale(matter, tmp_path):
    matter.populations.create("Core")
    validated(matter, size=5, population="Core")

    def stale():
        return " ".join(matter.validation.attempts(ISSUE)[0].stale_because)

    matter.coding.set_note(number(1), "A note")
    matter.coding.decide(number(1), ISSUE, "responsive")
    matter.ingest(write_files(tmp_path / "theirs", {"a.txt": "Their words"}), party="Rival")
    assert not stale()
    matter.coding.decide(number(1), ISSUE, "not_responsive")
    assert "1 document has been coded differently" in stale()
    matter.coding.undo()
    assert not stale()
    matter.ingest(write_files(tmp_path / "more", {"a.txt": "More words"}))
    matter.populations.cull("Core", 'name:"0003.txt"', "Out of scope")
    assert "1 document has been added" in stale()
    assert "1 document has been taken out" in stale()


def test_a_cutoff_measures_what_would_be_produced_unread(matter):
    matter.train(ISSUE, "document")
    cutoff = matter.models.ranking(ISSUE)[30][1]
    attempt = validated(matter, cutoff=cutoff)
    assert attempt.strata[Group.PRESUMED].size == 10
    assert attempt.figures.recall == attempt.figures.precision == (1, 1, 1)
    matter.train(ISSUE, "document")
    assert "new model" in matter.validation.attempts(ISSUE)[0].stale_because[0]


def test_every_attempt_is_kept(matter):
    matter.validation.start(ISSUE, Terms(size=10))
    with pytest.raises(ReviewAssistError, match="under way"):
        matter.validation.start(ISSUE)
    with pytest.raises(ReviewAssistError, match="give a reason"):
        matter.validation.abandon(ISSUE, " ")
    read_blind(matter, 4)
    assert "4 of 10" in matter.validation.abandon(ISSUE, "Wrong target").verdict
    assert "attempt 2" in validated(matter, size=3).caveats[-1]
    assert [each.outcome for each in matter.validation.attempts(ISSUE)] == [
        Outcome.ABANDONED,
        Outcome.NOT_MET,
    ]


def test_a_plan_says_what_it_can_prove(matter):
    small, large = (matter.validation.plan(ISSUE, Terms(size=size)) for size in (5, 39))
    assert small.best_bound == recall_from_elusion(20, 40, 5, 0).low
    assert "at best, short of 75" in str(small)
    assert large.tolerated == max(k for k in range(9) if recall_from_elusion(20, 40, 39, k).low >= 0.75)
    for terms, cause in (
        ({"target": 1}, "between 0 and 1"),
        ({"size": 0}, "1 or more"),
        ({"convention": "x"}, "choose"),
    ):
        with pytest.raises(ReviewAssistError, match=cause):
            Terms(**terms)


def test_a_control_set_counts_only_its_unbroken_start_and_is_never_learnt_from(matter):
    assert matter.validation.control_set(ISSUE) is None
    assert matter.validation.control_labels(ISSUE) == {}
    matter.coding.decide(map(number, range(1, 81)), ISSUE, None)
    order = matter.validation.draw_control_set(ISSUE, 20).waiting
    documents = list(matter.documents.by_ids(order))
    for each in documents[:8] + documents[9:]:
        matter.validation.decide(each.control_number, ISSUE, truth(each))
    labels = {each.id: truth(each) == "responsive" for each in documents[:8]}
    assert matter.validation.control_labels(ISSUE) == labels
    assert matter.validation.control_set(ISSUE).richness.value == sum(labels.values()) / 8
    larger = matter.validation.draw_control_set(ISSUE, 30)
    assert (larger.labels, len(larger.waiting), larger.is_stale) == (labels, 11, False)
    for decision in ("responsive", "not_responsive"):
        everything = [
            each.control_number for each in matter.documents if each.id <= 120 and truth(each) == decision
        ]
        matter.coding.decide(everything, ISSUE, decision, how=How.IMPORT)
    model = matter.train(ISSUE, "document")
    assert model.responsive + model.not_responsive == 90


def test_advice_follows_the_order_of_review(matter):
    assert "No advice yet" in matter.validation.advice(ISSUE).headline
    rest = sorted(list(matter.documents)[80:120], key=truth, reverse=True)
    for each in rest[:12]:
        matter.coding.decide(each.control_number, ISSUE, truth(each))
    advice = matter.validation.advice(ISSUE, 0.9)
    assert (advice.gain_curve(), advice.found, advice.unreviewed) == ([*range(11), 10, 10], 30, 28)
    assert not advice.is_time
    for each in rest[12:32]:
        matter.coding.decide(each.control_number, ISSUE, truth(each))
    assert matter.validation.advice(ISSUE, 0.9).is_time


def test_a_whole_validation_from_the_command_line(matter):
    def run(command, *arguments):
        words = [*command.split(), str(matter.path), *arguments, "--issue", ISSUE]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    assert "No advice yet" in run("validate advice")
    assert "of 10 control documents" in run("control-set", "--draw", "10")
    assert EMPTY in run("validate no-text")
    assert "recall of 80% " in run("validate start", "--target", "80%", "--dry-run")
    run("validate start", "--size", "4")
    for line in map(json.loads, run("validate next", "--count", "9", "--json").splitlines()):
        assert set(line) == {"control_number", "text"}
        run("validate decide", line["control_number"], "Not Responsive")
    assert "Recall: 100% (95% interval" in run("validate finish")
    status = json.loads(run("validate status", "--json"))
    assert (status["outcome"], status["missed"]) == ("target_not_met", [])
    assert status["figures"]["recall"]["low"] == recall_from_elusion(20, 40, 4, 0).low


def test_only_a_sampled_document_can_be_decided_blind(matter):
    matter.validation.start(ISSUE, Terms(size=5))
    with pytest.raises(ReviewAssistError, match="neither an open validation nor the control set"):
        matter.validation.decide(number(1), ISSUE, "responsive")
