import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from benchmarks import kills
from benchmarks.rehearsal import next_format
from review_assist import Matter, ReviewAssistError
from review_assist.matter import backups
from review_assist.matter.backups import Backup, backups_of, restore, superfluous
from review_assist.matter.coding import How
from review_assist_storage import migrations
from tests.matters import coded_matter, write_files

LARGE = b"\0\1" * 600_000


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("safe")
    with coded_matter(folder, count=12, coded=8) as matter:
        matter.ingest(write_files(folder / "more", {"large.bin": LARGE}))
        matter.coding.decide("RA-0000001", "Pricing", "unsure")
        matter.coding.undo()
    return matter.path


@pytest.fixture
def matter(original, tmp_path):
    with Matter(shutil.copytree(original, tmp_path / "Copy.matter"), reviewer="Tester") as matter:
        yield matter


def tamper(matter, *statements):
    with closing(sqlite3.connect(matter.path / "matter.sqlite")) as database, database:
        for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            database.execute(f"DROP TRIGGER {name}")
        for statement in statements:
            database.execute(statement)


def test_a_sound_matter_has_no_faults(matter):
    assert matter.check() == []


@pytest.mark.parametrize(
    ("part", "statement"),
    [
        ("Database", "DELETE FROM operations WHERE id = 1"),
        ("Natives", "UPDATE natives SET content = x'00' WHERE content IS NOT NULL"),
        ("Natives", "DELETE FROM natives WHERE content IS NULL"),
        ("Words", "UPDATE texts SET content = 'nothing to see' WHERE id = 1"),
        ("Index", "DELETE FROM postings WHERE bucket = 3"),
        ("Audit trail", "UPDATE current_codings SET value = 'unsure' WHERE document_id = 2"),
        ("Audit trail", "DELETE FROM current_codings WHERE document_id = 2"),
        ("Audit trail", "UPDATE codings SET old_value = 'unsure' WHERE new_value = 'unsure'"),
    ],
)
def test_damage_is_found_and_named(matter, part, statement):
    tamper(matter, statement)
    assert {fault.part for fault in matter.check()} == {part}


def test_a_large_native_that_is_changed_or_gone_names_its_document(matter):
    (file,) = (matter.path / "natives").glob("*/*")
    file.write_bytes(LARGE[::-1])
    assert [str(fault) for fault in matter.check()] == ["Natives: the file of RA-0000013 has changed."]
    with pytest.raises(ReviewAssistError, match="native of RA-0000013 has changed"):
        matter.documents.open_native("RA-0000013")
    file.unlink()
    assert [str(fault) for fault in matter.check()] == ["Natives: the file of RA-0000013 is missing."]
    with pytest.raises(ReviewAssistError, match="native of RA-0000013 is missing"):
        matter.documents.open_native("RA-0000013")


def test_a_damaged_database_is_not_backed_up(matter):
    matter.close()
    with closing(sqlite3.connect(matter.path / "matter.sqlite")) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'postings'").fetchone()
        (size,) = database.execute("PRAGMA page_size").fetchone()
    with (matter.path / "matter.sqlite").open("rb+") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    with Matter(matter.path) as damaged, pytest.raises(ReviewAssistError, match="could not be backed up"):
        damaged.back_up()
    assert backups_of(matter.path) == []


def test_an_import_leaves_a_final_decision_standing(matter, tmp_path):
    matter.coding.set_privileged("RA-0000002", True, how=How.FINAL)
    (tmp_path / "coding.csv").write_text("Control Number,Pricing,Privileged\nRA-0000002,,No\n")
    assert "decision stands" in matter.import_coding(tmp_path / "coding.csv").problems[0]
    assert matter.coding.of("RA-0000002").privileged
    assert matter.check() == []


def test_a_backup_restores_whole_when_the_matter_no_longer_opens(matter, tmp_path):
    matter.coding.set_note("RA-0000002", "Kept")
    made = matter.back_up()
    matter.coding.set_note("RA-0000002", "Too late")
    matter.close()
    (matter.path / "matter.sqlite").write_bytes(b"ruined" * 1000)

    assert restore(matter.path, tmp_path / "New.matter") == made
    with Matter(tmp_path / "New.matter") as restored, restored.documents.open_native("RA-0000013") as native:
        assert (restored.coding.of("RA-0000002").note, native.read(), restored.check()) == ("Kept", LARGE, [])
    if os.name == "posix":
        assert (made.path.stat().st_mode | restored.path.stat().st_mode) & 0o077 == 0


def test_a_restore_replaces_nothing_and_names_a_missing_backup(matter, tmp_path):
    matter.back_up()
    with pytest.raises(ReviewAssistError, match="exists already"):
        restore(matter.path, matter.path)
    with pytest.raises(ReviewAssistError, match="no backup whose name starts with 1999"):
        restore(matter.path, tmp_path / "New.matter", "1999")
    matter.back_up().path.write_bytes(b"ruined" * 1000)
    with pytest.raises(ReviewAssistError, match="is damaged; choose an earlier one"):
        restore(matter.path, tmp_path / "New.matter")
    assert not (tmp_path / "New.matter").exists()


def test_an_automatic_backup_waits_for_new_coding_and_for_time_to_pass(matter, monkeypatch):
    assert matter.back_up_if_due()
    matter.coding.set_note("RA-0000002", "New")
    assert not matter.back_up_if_due()
    monkeypatch.setattr(backups, "_INTERVAL", timedelta(0))
    assert matter.back_up_if_due()
    assert not matter.back_up_if_due()


def test_thinning_keeps_few_backups_and_some_old_ones():
    start, kept = datetime(2026, 1, 1, tzinfo=UTC), []
    for hours in range(0, 24 * 100, 4):
        kept.append(Backup(start + timedelta(hours=hours), "automatic", Path()))
        kept = [each for each in kept if each not in superfluous(kept)]
        assert len(kept) <= 9
    days = [f"{each.made_at:%m-%d}" for each in kept]
    assert days == ["03-01", "03-30", "04-01", "04-06", "04-08", "04-09", "04-10", "04-10", "04-10"]


def test_a_backup_precedes_a_migration_and_serves_the_older_release(matter, tmp_path):
    with next_format():
        for _ in range(2):
            with Matter(matter.path) as migrated:
                assert migrated.check() == []
    assert [each.reason for each in backups_of(matter.path)] == [f"format-{migrations.CURRENT_FORMAT}"]
    with pytest.raises(ReviewAssistError, match="newer"):
        Matter(matter.path)
    with pytest.raises(ReviewAssistError, match="newer"):  # it was open all along
        matter.coding.set_note("RA-0000002", "Too late")
    restore(matter.path, tmp_path / "Old.matter")
    with Matter(tmp_path / "Old.matter") as old:
        assert sum(old.coding.tally("Pricing").values()) == 8


@pytest.mark.skipif(os.name != "posix", reason="Windows has access lists, not modes")
def test_a_matter_and_what_is_exported_are_private_whatever_the_umask(tmp_path):
    (tmp_path / "Test.matter").mkdir(0o777)
    umask = os.umask(0)
    try:
        with coded_matter(tmp_path, count=12, coded=12) as matter:
            matter.train("Pricing")
            made = [matter.path, matter.export(tmp_path / "out.csv", "Pricing").path, matter.back_up().path]
            made += matter.path.glob("matter.sqlite*")
            assert {path.stat().st_mode & 0o077 for path in made} == {0}
    finally:
        os.umask(umask)


def test_kills_lose_nothing_that_was_confirmed(tmp_path):
    assert kills.run(tmp_path, kills=6, seed=1)[1] == []
