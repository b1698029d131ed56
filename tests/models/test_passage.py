"""The passage method: what it quotes, what it ignores, and the help that it takes."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from review_assist.models.contract import RATIONALE_THRESHOLD, Mark, TrainingSet
from review_assist.models.passage import PASSAGE, PassageSettings
from review_assist.models.passage.cutting import cut
from review_assist.models.passage.splits import folds
from review_assist.progress import silent
from review_assist.text.layout import BOILERPLATE, layout
from review_assist.text.vocabulary import Vocabulary
from review_assist.text.words import split_words

FILLER = [f"{onset}{rhyme}" for onset in "bcdfglmnprt" for rhyme in ("ab", "ek", "ilt", "om", "und", "arp")]
CLAUSE = "The buyer may audit the ledgers of the seller once in each year upon notice."


def sentence(luck):
    return " ".join(luck.choices(FILLER, k=16)).capitalize() + "."


def document(luck, *extra, sentences=6):
    parts = [sentence(luck) for _ in range(sentences)]
    for each in extra:
        parts.insert(luck.randrange(len(parts) + 1), each)
    return " ".join(parts)


class Trained:
    def __init__(self, responsive, other, settings=None, **help_given):
        self.vocabulary = Vocabulary()
        labels = np.arange(len(responsive + other)) < len(responsive)
        training = TrainingSet(
            self.encode(responsive + other), labels, self.vocabulary, np.arange(len(labels)), **help_given
        )
        self.model = PASSAGE.fit(training, settings or PassageSettings(), silent)

    def encode(self, texts):
        return replace(self.vocabulary.encode(texts), layout=layout(texts))

    def quotations(self, text, least=RATIONALE_THRESHOLD):
        found = self.model.rationales(self.encode([text]), 10)
        found = found[found.scores >= least]
        return [split_words(text)[start:end] for start, end in zip(found.starts, found.ends, strict=True)]


@pytest.fixture
def luck():
    return random.Random(0)


@pytest.mark.parametrize(("responsive", "other"), [(5, 5), (8, 400), (160, 40)])
def test_quotes_the_whole_sentence_that_responsive_documents_share(luck, responsive, other):
    trained = Trained(
        [document(luck, CLAUSE) for _ in range(responsive)], [document(luck) for _ in range(other)]
    )
    assert trained.quotations(document(luck, CLAUSE)) == [split_words(CLAUSE)]
    assert trained.quotations(document(luck, CLAUSE, sentences=300), least=0)[0] == split_words(CLAUSE)
    assert trained.quotations(document(luck)) == []


def test_the_words_that_drive_a_rationale_weigh_most(luck):
    def line(word):
        return f"{sentence(luck)[:-1]} {word}."

    trained = Trained(
        [document(luck, line("kickback")) for _ in range(30)], [document(luck) for _ in range(30)]
    )
    text = document(luck, line("kickback"))
    assert split_words(text)[trained.model.word_weights(trained.encode([text])).argmax()] == "kickback"


def test_forms_of_one_word_pool_their_evidence_and_are_listed_as_words(luck):
    forms = ["disparage", "disparaged", "disparages", "disparaging", "disparagement"]
    trained = Trained(
        [document(luck, f"{sentence(luck)[:-1]} {form}.") for form in forms],
        [document(luck) for _ in range(40)],
    )
    for form in forms:
        assert form in trained.quotations(document(luck, f"{sentence(luck)[:-1]} {form}."), least=0)[0]
    terms = trained.model.terms()
    assert max(terms, key=terms.get) == "disparage"


def test_routing_lines_and_signatures_teach_nothing_but_a_subject_does(luck):
    def mail(sender, subject):
        return (
            f"From: {sender} Ray <{sender}@acme.example>\nTo: bo@acme.example\nSubject: {subject}\n\n"
            f"{document(luck)}\n\nRegards,\n{sender} Ray\nTel: 555-010-0199"
        )

    trained = Trained(
        [mail("Zelda", "Rebate scheme") for _ in range(20)], [mail("Otto", "Lunch") for _ in range(20)]
    )
    assert "zelda" not in trained.model.terms()
    assert trained.quotations(mail("Otto", "Rebate scheme"))[0] == ["rebate", "scheme"]
    assert trained.model.score(trained.encode([mail("Zelda", "Lunch")]))[0] < 0.5


def test_a_footer_that_no_rule_knows_is_found_by_its_recurrence(luck):
    footer = "\n\nWombat Holdings plants a tree for every thousand messages that it sends"
    trained = Trained(
        [document(luck, CLAUSE) + footer * (row % 2) for row in range(20)],
        [document(luck) + footer * (row % 2) for row in range(40)],
    )
    assert trained.model.record.closings == [" ".join(split_words(footer))]
    assert "wombat" not in trained.model.terms()


def test_scores_are_calibrated_where_the_evidence_is_noisy(luck):
    def sample(size):
        has_clause = np.array([luck.random() < 0.3 for _ in range(size)])
        labels = np.array([luck.random() < (0.7 if each else 0.05) for each in has_clause])
        texts = [document(luck, CLAUSE if each else sentence(luck), sentences=2) for each in has_clause]
        return np.array(texts), labels, has_clause

    texts, labels, _ = sample(1000)
    trained = Trained(texts[labels].tolist(), texts[~labels].tolist())
    texts, _, has_clause = sample(400)
    scores = trained.model.score(trained.encode(texts.tolist()))
    assert scores[has_clause].mean() == pytest.approx(0.7, abs=0.08)
    assert scores[~has_clause].mean() == pytest.approx(0.05, abs=0.04)


def test_the_request_names_evidence_that_no_coded_document_holds(luck):
    coded = [document(luck, CLAUSE) for _ in range(5)], [document(luck) for _ in range(5)]
    unseen = document(luck, "They asked us for a secret rebate on every order that we ship to them.")
    helped = Trained(*coded, request="All documents concerning any secret rebate")
    assert Trained(*coded).quotations(unseen) == []
    assert helped.model.terms()["secret rebate"] > 0
    assert "documents" not in helped.model.terms()
    assert any("request" in note for note in helped.model.notes)


def test_reviewers_marks_decide_between_passages_that_the_labels_cannot_tell_apart(luck):
    rival = "Our firm will keep this whole matter quiet until both boards have met in June."
    coded = [f"{CLAUSE} {rival} {document(luck)}" for _ in range(10)], [document(luck) for _ in range(10)]
    first, second, whole = (len(split_words(text)) for text in (CLAUSE, f"{CLAUSE} {rival}", coded[0][0]))
    for wanted in (CLAUSE, rival):
        marks = [
            Mark(row, row * whole + start, row * whole + end, text == wanted)
            for row in range(4)
            for text, start, end in ((CLAUSE, 0, first), (rival, first, second))
        ]
        trained = Trained(*coded, marks=tuple(marks))
        assert trained.quotations(document(luck, CLAUSE, rival))[0] == split_words(wanted)
        assert trained.model.record.marks == len(marks)


def test_a_very_large_training_set_is_sampled_and_says_so(luck):
    coded = [document(luck, CLAUSE) for _ in range(20)], [document(luck) for _ in range(200)]
    trained = Trained(*coded, PassageSettings(most_words=5000))
    assert "of the 220 documents" in trained.model.notes[0]
    assert trained.quotations(document(luck, CLAUSE))[0] == split_words(CLAUSE)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 12)), min_size=1, max_size=40))
def test_folds_never_part_a_group(rows):
    labels, groups = map(np.array, zip(*rows, strict=True))
    for fold in folds(labels, groups, 0):
        assert not set(groups[fold]) & set(groups[~fold])


PIECES = [
    "word ",
    "word " * 40,
    "End. ",
    "so; ",
    "and, ",
    "\n\n",
    "\nFrom: a@b.example\nTo: c@d.example\n",
    "价格。",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=1, max_size=4))
def test_passages_hold_each_word_of_content_once_and_stay_in_their_document(texts):
    corpus = replace(Vocabulary().encode(texts), layout=layout(texts))
    passages = cut(corpus)
    assert passages.positions().tolist() == np.flatnonzero(corpus.layout & BOILERPLATE == 0).tolist()
    assert (passages.ends <= corpus.bounds[passages.documents + 1]).all()
    assert (passages.sizes > 0).all()
