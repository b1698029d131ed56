import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from review_assist import Matter, ReviewAssistError
from review_assist.cli.app import app
from review_assist.errors import ServerAwayError
from review_assist.matter.coding import How
from review_assist.matter.team import leases
from review_assist.matter.training import gather_examples
from review_assist.matter.validation import Group, Terms
from tests.matters import copy_of, write_files

ONE, TWO = "RA-0000001", "RA-0000002"
YES, NO = "responsive", "not_responsive"


def upcoming(matter, count=99, **options):
    return matter.queue.upcoming("Pricing", count, **options)


def standing(matter, number=ONE):
    return matter.coding.of(number).decisions.get("Pricing")


def test_reviewers_who_ask_together_get_different_documents(join):
    reviewers = [join(name) for name in ("ann", "bob", "cy", "di")]
    with ThreadPoolExecutor(4) as pool:
        lots = list(pool.map(lambda matter: upcoming(matter, 10), reviewers))
    assert sorted(each for lot in lots for each in lot) == list(range(1, 36))


def test_a_lease_lasts_while_it_is_renewed(ann, bob, monkeypatch):
    held = upcoming(ann, 5)
    assert bob.team.holder("Pricing", held[0]) == "ann"
    ann.team.pulse()
    assert not set(held) & set(upcoming(bob))
    bob.team.leave()
    assert len(upcoming(ann)) == 35
    assert upcoming(bob) == []
    monkeypatch.setattr(leases, "TERM", timedelta(0))  # the last word of a workstation that then dies
    ann.team.pulse()
    assert len(upcoming(bob)) == 35


def test_what_is_on_the_screen_stays_leased(ann, bob, monkeypatch):
    monkeypatch.setattr(leases, "GRACE", timedelta(0))
    first, second = upcoming(ann, 2)
    assert upcoming(ann, 1, within=[30], keeping=[first]) == [30]
    assert {first, second, 30} & set(upcoming(bob)) == {second}


def test_a_sample_is_shared_out_whoever_else_holds_its_documents(manager, ann, bob, monkeypatch):
    monkeypatch.setattr(leases, "GRACE", timedelta(0))
    manager.coding.decide(ONE, "Pricing", YES)
    waiting = manager.validation.start("Pricing", Terms(size=4), seed=1).waiting
    assert len(upcoming(manager)) == 34
    with ThreadPoolExecutor(2) as pool:
        lots = list(pool.map(lambda matter: matter.validation.take("Pricing", 2), (ann, bob)))
    assert sorted(lots) == sorted([waiting[:2], waiting[2:]])
    assert (upcoming(ann), manager.validation.take("Pricing")) == ([], [])
    decided = next(ann.documents.by_ids(lots[0]))
    ann.validation.decide(decided.control_number, "Pricing", NO)
    ann.validation.take("Pricing", 0)
    assert manager.validation.take("Pricing", 9, among=waiting) == lots[0][1:]


def test_two_managers_at_once_make_one_load_and_one_draw(manager, join, tmp_path):
    maria, files = join("maria", "manager"), write_files(tmp_path, {"late.txt": "A late arrival"})

    def meanwhile(stage, done, total):
        if stage == "Reading":
            with pytest.raises(ReviewAssistError, match="Another load"):
                maria.ingest(files)

    manager.ingest(files, progress=meanwhile)
    assert (maria.documents["RA-0000036"].name, len(list(maria.documents))) == ("late.txt", 36)
    manager.coding.decide(ONE, "Pricing", YES)
    with ThreadPoolExecutor(2) as pool:
        draws = [pool.submit(each.validation.start, "Pricing") for each in (manager, maria)]
    assert sorted("under way" in str(each.exception()) for each in draws) == [False, True]
    assert len(maria.validation.attempts("Pricing")) == 1


def test_batches_keep_families_together_and_come_first(manager, ann, bob):
    assigned = manager.batches.assign("Pricing", "Annexes", ["Ann", "bob"], "annex")
    assert assigned.shares == {"ann": 9, "bob": 6}
    assert not set(upcoming(manager)) & set(range(21, 36))
    assert (upcoming(ann), upcoming(bob)) == ([21, 22, 23, 27, 28, 29, 33, 34, 35], [24, 25, 26, 30, 31, 32])
    ann.coding.decide("RA-0000021", "Pricing", YES)
    assert [(b.reviewer, b.documents, b.coded) for b in bob.batches.all("Pricing")] == [
        ("ann", 9, 1),
        ("bob", 6, 0),
    ]
    for arguments, message in (
        (("annexes", ["ann"]), "already"),
        (("More", ["eve"]), "not on the team"),
        (("More", ["ann"]), "free to assign"),
    ):
        with pytest.raises(ReviewAssistError, match=message):
            manager.batches.assign("Pricing", *arguments)
    manager.batches.release("Pricing", "annexes")
    assert len(upcoming(bob)) == 14


def test_batches_serve_a_folder_too(team_template, tmp_path):
    with copy_of(team_template, tmp_path) as matter:
        words = [
            "batch",
            str(matter.path),
            "One",
            "--issue",
            "Pricing",
            "--query",
            '"annex 4"',
            "--to",
            "Tester",
        ]
        assert "Assigned 3 to Tester." in CliRunner().invoke(app, words).stdout
        assert upcoming(matter, 3) == [33, 34, 35]


def test_a_conflict_keeps_both_until_a_manager_decides(manager, ann, bob):
    ann.coding.decide(ONE, "Pricing", YES)
    bob.coding.decide(ONE, "Pricing", NO)
    ann.coding.set_privileged(ONE, True)
    bob.coding.set_privileged(ONE, False)
    assert [(each.summary, each.standing) for each in manager.conflicts("Pricing")] == [
        ("ann: Responsive; bob: Not responsive", NO),
        ("ann: Privileged; bob: Not privileged", "no"),
    ]
    manager.coding.decide(ONE, "Pricing", YES)
    manager.coding.set_privileged(ONE, True)
    assert (manager.conflicts("Pricing"), manager.quality.check_coding("Pricing").conflicts) == ([], [])
    assert [entry.reviewer for entry in ann.coding.history(ONE)] == ["ann", "bob"] * 2 + ["Tester"] * 2


def test_text_is_withheld_while_reviewers_differ_on_privilege(manager, ann, bob, tmp_path):
    def is_exported():
        out = tmp_path / f"{len(list(tmp_path.iterdir()))}.jsonl"
        bob.export(out, "Pricing")
        return any(
            each["rationales"] for each in map(json.loads, out.open()) if each["control_number"] == ONE
        )

    ann.coding.decide([ONE, "RA-0000005"], "Pricing", YES)
    ann.coding.decide([TWO, "RA-0000003"], "Pricing", NO)
    ann.train("Pricing")
    ann.coding.set_privileged(ONE, True)
    bob.coding.set_privileged(ONE, False)
    assert not is_exported()
    manager.coding.set_privileged(ONE, False)
    ann.coding.set_privileged(ONE, True)
    assert is_exported()


@pytest.mark.parametrize("first", [None, "unsure"])
def test_an_undo_does_not_bring_back_what_a_colleague_has_undone(ann, bob, first):
    if first:
        bob.coding.decide(ONE, "Pricing", first)
    ann.coding.decide(ONE, "Pricing", YES)
    bob.coding.decide(ONE, "Pricing", NO)
    ann.coding.undo()
    assert standing(ann) == NO
    bob.coding.undo()
    assert (standing(ann), ann.check()) == (first, [])


def test_a_managers_decision_is_final(manager, ann, tmp_path):
    manager.coding.decide(ONE, "Pricing", YES)
    assert ann.coding.decide([ONE, TWO, "RA-0000003"], "Pricing", NO) == [1]
    ann.coding.decide(["RA-0000005", "RA-0000009"], "Pricing", YES)
    assert ann.coding.decide(ONE, "Pricing", None) == [1]
    assert (standing(ann), standing(ann, TWO)) == (YES, NO)
    assert [each.summary for each in ann.conflicts("Pricing")] == ["Tester: Responsive; ann: Not responsive"]
    assert [entry.is_overruled for entry in ann.coding.history(ONE)] == [False, True]
    assert ann.check() == []
    learnt = gather_examples(ann, ann.issues["Pricing"]).documents
    assert (learnt[0].id, learnt[0].value) == (1, YES)
    with pytest.raises(ReviewAssistError, match="Only a manager"):
        ann.coding.decide(TWO, "Pricing", YES, how=How.FINAL)
    with pytest.raises(ReviewAssistError, match="one document at a time"):
        manager.coding.decide([ONE, TWO], "Pricing", NO, how=How.FINAL)
    while ann.coding.undo():
        pass
    assert (standing(ann), standing(ann, TWO), ann.conflicts("Pricing")) == (YES, None, [])


def test_recall_starts_from_final_decisions_but_a_sample_can_fault_them(manager, ann):
    for number, ruling in ((ONE, YES), (TWO, NO)):
        manager.coding.decide(number, "Pricing", ruling)
        ann.coding.decide(number, "Pricing", NO if ruling == YES else YES)
    strata = manager.validation.start("Pricing", Terms("broiler")).strata
    assert (strata[Group.RESPONSIVE].size, strata[Group.NOT_RESPONSIVE].size) == (1, 1)
    for document in ann.documents.by_ids(ann.validation.waiting("Pricing")):
        ann.validation.decide(document.control_number, "Pricing", YES if document.id in (1, 2, 7) else NO)
    attempt = manager.validation.finish("Pricing")
    assert (sorted(attempt.conclusion.missed), attempt.stale_because) == ([2, 7], [])
    assert standing(ann, TWO) == NO
    manager.coding.decide("RA-0000007", "Pricing", NO)
    assert "coded differently" in manager.validation.attempts("Pricing")[0].stale_because[0]


def test_conflicts_are_listed_and_settled_by_command(manager, ann, bob, server):
    ann.coding.decide(ONE, "Pricing", YES)
    bob.coding.decide(ONE, "Pricing", "unsure")
    address = server.address(manager.path.database, "Tester")
    listed = CliRunner().invoke(app, ["conflicts", address, "--issue", "Pricing", "--json"]).stdout
    assert json.loads(listed)["decisions"] == {"ann": YES, "bob": "unsure"}
    CliRunner().invoke(app, ["settle", address, ONE, "--issue", "Pricing", "--not-responsive"])
    assert (standing(ann), ann.conflicts("Pricing")) == (NO, [])


def test_a_crash_of_the_server_loses_nothing_and_stops_a_training(manager, ann, server):
    ann.coding.decide([ONE, "RA-0000005"], "Pricing", YES)
    ann.coding.decide([TWO, "RA-0000003"], "Pricing", NO)

    def crash(stage, done, total):
        if stage.startswith("Gathering"):
            server.crash()
            try:
                with pytest.raises(ServerAwayError, match="not answering"):
                    ann.coding.decide("RA-0000004", "Pricing", NO)
                with pytest.raises(ServerAwayError):
                    Matter(ann.path)
            finally:
                server.start()

    with pytest.raises(ServerAwayError, match="start it again"):  # since a colleague may have begun one
        manager.train("Pricing", progress=crash)
    assert sum(ann.coding.tally("Pricing").values()) == 4
    assert manager.train("Pricing").id == 1


def test_a_frozen_server_is_given_up_on_but_a_slow_query_is_not(ann, server, monkeypatch):
    from review_assist_storage.server import connecting

    monkeypatch.setattr(connecting, "_QUIET_SECONDS", 0.1)
    monkeypatch.setitem(connecting._DEFAULTS, "connect_timeout", "2")
    with ann.store.reading() as connection:
        connection.exec_driver_sql("SELECT pg_sleep(0.5)")
    with pytest.raises(ServerAwayError), ann.store.writing() as connection, server.frozen():
        connection.exec_driver_sql("SELECT 1")
    ann.coding.decide(ONE, "Pricing", YES)
    assert standing(ann) == YES
