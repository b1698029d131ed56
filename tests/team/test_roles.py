"""The rules hold at the server, so they are tried with plain SQL as well."""

import pytest

from review_assist import Matter, ReviewAssistError
from tests.matters import write_files

ONE, TWO = "RA-0000001", "RA-0000002"
OPERATION = "INSERT INTO operations VALUES (4, '{}', '2001-01-01', '{}', '', NULL, {})"
OWN = OPERATION.format("ann", "review", "NULL")
ENTRY = "INSERT INTO codings VALUES (4, {}, {}, 1, {}, 'unsure', 1, {}, {})"
FORBIDDEN = {
    "UPDATE documents SET title = ''": "Only a manager",
    "DELETE FROM natives": "Only a manager",
    "INSERT INTO texts VALUES (99, 1, '[]', 'forged')": "Only a manager",
    "UPDATE issues SET cutoff = 1": "Only a manager",
    "UPDATE codings SET new_value = 'x'": "Only a manager",
    "DELETE FROM operations": "Only a manager",
    "TRUNCATE current_codings": "Only a manager",
    "ALTER TABLE codings DISABLE TRIGGER checked": "Only a manager",
    "CREATE TEMPORARY TABLE operations ()": "Only a manager",
    "SELECT set_member('eve', 'manager', NULL)": "Only a manager",
    OPERATION.format("bob", "review", "NULL"): "your own login",
    OPERATION.format("ann", "undo", "1"): "your own login",
    OPERATION.format("ann", "final", "NULL"): "Only a manager can make",
    ENTRY.format(1, 4, "NULL", "NULL", "NULL"): "grows at its end",
    f"{OWN}; {ENTRY.format(4, 1, 'NULL', 'NULL', 'NULL')}": "say what it replaces",
    f"{OWN}; {ENTRY.format(4, 4, 'NULL', 2, 'NULL')}": "Only an undo",
    "UPDATE current_codings SET value = 'unsure' WHERE document_id = 1": "only through the log",
    "DELETE FROM current_codings WHERE document_id = 1": "only through the log",
    "INSERT INTO current_codings VALUES (1, 9, 'responsive', 1)": "only through the log",
    "DELETE FROM current_codings WHERE document_id = 2": "decision is final",
    "INSERT INTO marks VALUES (1, 1, 1, 0, 5, true, 'bob', now(), NULL)": "your own login",
    "DELETE FROM assignments": "take them from a colleague",
    "INSERT INTO assignments VALUES (1, 1, false, 'ann', 'Mine', NULL)": "Only a manager can assign",
}


def test_the_server_holds_a_reviewer_to_reviewing(manager, ann, bob):
    bob.coding.decide(ONE, "Pricing", "responsive")
    manager.coding.decide(TWO, "Pricing", "responsive")
    ann.coding.decide("RA-0000003", "Pricing", "responsive")
    bob.queue.upcoming("Pricing", 2)
    for statement, message in FORBIDDEN.items():
        with pytest.raises(ReviewAssistError, match=message), ann.store.writing() as connection:
            connection.exec_driver_sql(statement)
    with ann.store.writing() as connection:
        assert connection.exec_driver_sql(f"{OWN} RETURNING made_at").scalar().year > 2001


def test_nobody_codes_under_another_name(manager, ann):
    for matter in (manager, ann):
        matter.reviewer = "bob"
        with pytest.raises(ReviewAssistError, match="your own login"):
            matter.coding.decide(ONE, "Pricing", "responsive")


def test_a_reviewer_can_do_all_that_reviewing_takes(ann):
    ann.coding.decide([ONE, "RA-0000005"], "Pricing", "responsive")
    ann.coding.decide([TWO, "RA-0000003"], "Pricing", "not_responsive")
    ann.coding.decide(TWO, "Pricing", None)
    ann.coding.undo()
    ann.coding.set_note(ONE, "See the annex")
    ann.coding.set_privileged(ONE, True)
    ann.coding.mark(ONE, "Pricing", 0, 20)
    assert ann.queue.learn("Pricing").trained_by == "ann"
    ann.coding.withdraw_mark(1)
    assert ann.queue.learn("Pricing").id == 2
    assert ann.queue.learn("Pricing") is None
    assert ann.explain(ONE, "Pricing").rationales
    ann.search.save("Mine", "offer")
    ann.search.save("mine", "annex")
    assert ann.search.saved_as("Mine").query == "annex"
    ann.search.forget("Mine")
    ann.search.prepare()
    ann.related.prepare()
    assert ann.related.of("RA-0000021").family == [22, 23]


def test_a_reviewer_can_measure_a_model(ann):
    for number in range(1, 21):
        ann.coding.decide(
            f"RA-{number:07d}", "Pricing", "responsive" if number % 4 == 1 else "not_responsive"
        )
    for _ in range(2):
        ann.quality.find_disagreements("Pricing")
    ann.quality.diagnose("Pricing", ["document"])
    assert ann.quality.last_diagnosis("Pricing") and ann.quality.last_disagreements("Pricing")


def test_only_a_manager_loads_and_leads(manager, ann, join, tmp_path):
    files = write_files(tmp_path, {"new.txt": "A late arrival"})
    for attempt in (
        lambda m: m.ingest(files),
        lambda m: m.issues.ensure("Bids"),
        lambda m: m.put_setting("counsel", []),
        lambda m: m.team.add("eve"),
    ):
        with pytest.raises(ReviewAssistError, match="Only a manager"):
            attempt(ann)
        attempt(join("maria", "manager"))
    assert manager.team.members() == {
        "ann": "reviewer",
        "eve": "reviewer",
        "maria": "manager",
        "Tester": "manager",
    }
    for login, message in (
        ("tester", "owns the matter"),
        ("maria", "your own role"),
        ("pg_x", "keeps that name"),
    ):
        with pytest.raises(ReviewAssistError, match=message):
            join("maria", "manager").team.add(login)


def test_removal_takes_effect_at_once(manager, ann):
    manager.batches.assign("Pricing", "Offers", ["ann"], "offer")
    manager.team.remove("Ann")
    assert manager.batches.all("Pricing") == []
    with pytest.raises(ReviewAssistError, match="on its team"):
        ann.documents[ONE]
    with pytest.raises(ReviewAssistError, match="not on the team"):
        Matter(ann.path)
