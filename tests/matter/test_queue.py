import random

import pytest

from review_assist import ReviewAssistError
from review_assist.matter.training import gather_examples
from tests.matters import EVIDENCE, FILLER, coded_matter, matter_of, planted_texts


def are_responsive(matter, ids):
    return [EVIDENCE in document.text for document in matter.documents.by_ids(ids)]


@pytest.fixture
def uncoded(tmp_path):
    texts = planted_texts(40)
    with matter_of(tmp_path, texts | {"copy": texts["0000.txt"], "empty": ""}) as matter:
        matter.issues.ensure("Pricing")
        yield matter


def test_a_review_from_nothing_learns_as_it_goes(uncoded):
    assert sorted(uncoded.queue.upcoming("Pricing", 99)) == list(range(1, 41))
    read = []
    while sum(read) < 10:
        (document,) = uncoded.documents.by_ids(uncoded.queue.upcoming("Pricing", 1))
        read.append(EVIDENCE in document.text)
        uncoded.coding.decide(
            document.control_number, "Pricing", "responsive" if read[-1] else "not_responsive"
        )
        uncoded.queue.learn("Pricing")
    assert all(read[read.index(True) :])


def test_the_request_or_a_search_is_a_start(uncoded):
    uncoded.issues.update("Pricing", request="All documents about prices agreed with a rival")
    assert all(are_responsive(uncoded, uncoded.queue.upcoming("Pricing", 10)))
    assert uncoded.queue.upcoming("Pricing", 10, within=[2, 5, 41]) == [5, 2]


def test_it_retrains_only_when_something_changed_and_as_it_last_did(tmp_path):
    with coded_matter(tmp_path) as matter:
        matter.train("Pricing", "snippet", {"snippet_words": 30})
        matter.coding.set_note("RA-0000001", "unrelated")
        assert matter.queue.learn("Pricing") is None
        matter.coding.decide("RA-0000061", "Pricing", "responsive")
        model = matter.queue.learn("Pricing")
        assert (model.method, model.settings["snippet_words"]) == ("snippet", 30)
        assert are_responsive(matter, matter.queue.upcoming("Pricing", 5)) == [True] * 4 + [False]


def test_a_replay_is_repeatable_and_never_sees_an_unread_label(tmp_path):
    start = ["RA-0000005", "RA-0000001", "RA-0000002", "RA-0000003"]
    with coded_matter(tmp_path, 60, 60) as matter:
        replay = matter.queue.simulate("Pricing", start=start)
        assert (replay.order[:4], len(replay.order), replay.found[-1]) == (start, 17, 15)
        assert matter.queue.simulate("Pricing", start=start) == replay
        assert matter.models.history("Pricing") == []
        matter.coding.decide(replay.order[9:], "Pricing", "not_responsive")
        matter.coding.decide("RA-0000060", "Pricing", "responsive")
        assert matter.queue.simulate("Pricing", start=start).order[:14] == replay.order[:14]
        with pytest.raises(ReviewAssistError, match=r"such as 0\.9"):
            matter.queue.simulate("Pricing", recall=90)


@pytest.fixture
def near_misses(tmp_path):
    """Every coded document is about the rival, as when the queue chose them. The other 400 are not."""
    chance = random.Random(0)
    hits = [f"{EVIDENCE}. {chance.choice(FILLER)}. Order {n}." for n in range(24)]
    misses = [f"We agreed with the rival firm to hold a golf day in the region. Item {n}." for n in range(3)]
    ordinary = [f"Reference {n} concerns {chance.choice(['paper', 'parking', 'tea'])}." for n in range(400)]
    texts = {f"{n:03d}.txt": text for n, text in enumerate(hits + misses + ordinary)}
    with matter_of(tmp_path, texts) as matter:
        matter.issues.ensure("Pricing")
        yield matter


def code_near_misses(matter, how):
    for number in (*range(1, 21), 25, 26, 27):
        decision = "responsive" if number < 25 else "not_responsive"
        matter.coding.decide(f"RA-{number:07d}", "Pricing", decision, how=how)


def test_coding_from_the_queue_does_not_make_everything_responsive(near_misses):
    code_near_misses(near_misses, "review")
    model = near_misses.train("Pricing")
    assert (model.responsive, model.not_responsive, model.presumed) == (20, 3, 20)
    predicted = {number for number, score in near_misses.models.ranking("Pricing") if score >= 0.5}
    assert {f"RA-{n:07d}" for n in range(1, 25)} <= predicted <= {f"RA-{n:07d}" for n in range(1, 28)}


def test_nothing_is_presumed_of_imported_coding_or_by_the_paper_s_methods(near_misses):
    code_near_misses(near_misses, "import")
    assert near_misses.train("Pricing").presumed == 0
    code_near_misses(near_misses, "review")
    assert near_misses.train("Pricing", "snippet").presumed == 0


def test_the_control_set_is_never_presumed(near_misses):
    code_near_misses(near_misses, "review")
    near_misses.validation.draw_control_set("Pricing", 200)
    presumed = {row.id for row in gather_examples(near_misses, near_misses.issues["Pricing"]).presumed}
    assert presumed and presumed.isdisjoint(near_misses.validation.waiting("Pricing"))


def test_a_collection_that_is_nearly_all_responsive_stays_so(tmp_path):
    chance = random.Random(0)
    texts = [
        f"{'Lunch is at noon' if n % 10 == 0 else EVIDENCE}. {chance.choice(FILLER)} {n}." for n in range(400)
    ]
    with matter_of(tmp_path, {f"{n:03d}.txt": text for n, text in enumerate(texts)}) as matter:
        matter.issues.ensure("Pricing")
        for each in list(matter.documents)[:30]:
            decision = "responsive" if EVIDENCE in each.text else "not_responsive"
            matter.coding.decide(each.control_number, "Pricing", decision)
        matter.train("Pricing")
        assert sum(score >= 0.5 for _, score in matter.models.ranking("Pricing")) == 360
