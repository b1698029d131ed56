import random

import pytest

from review_assist import CancelledError, Matter, ReviewAssistError
from review_assist.matter.search import Criteria
from review_assist_storage import copying
from tests.matters import coded_matter, write_files

LARGE = b"\x00" + random.Random(0).randbytes(2 << 20)
CHILD_FIRST = (
    "Control Number,Parent ID,Extracted Text\nB-2,B-3,the annex\nB-3,,the letter\nB\0-4,,a stray NUL\n"
)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with coded_matter(folder, 24, 20) as matter:
        write_files(folder, {"large.bin": LARGE, "load.csv": CHILD_FIRST})
        matter.ingest(folder / "large.bin")
        matter.import_load_file(Matter.open_load_file(folder / "load.csv"))
        matter.coding.set_note("RA-0000001", "Pasted with a \0 in it")
        matter.coding.mark("RA-0000001", "Pricing", 0, 20)
        matter.validation.draw_control_set("Pricing", 3)
        matter.train("Pricing")
        yield matter


def observed(matter):
    with matter.documents.open_native("RA-0000025") as native, matter.store.reading() as connection:
        stored = native.read(), connection.exec_driver_sql("SELECT result IS NULL FROM samples").scalar()
    queries = "rival w/5 prices", "laptop NOT toner", "agree*", '"the annex"'
    found = [matter.search.select(Criteria(query)) for query in queries]
    history = matter.coding.history("RA-0000001"), matter.models.history("Pricing")
    return stored, found, history, list(matter.documents), matter.models.ranking("Pricing")


def test_there_and_back_changes_nothing(original, new_address, tmp_path):
    assert original.documents["B-2"].parent == "B-3"
    with Matter(original.copy_to(new_address()).location) as shared:
        copied = shared.copy_to(tmp_path / "Back.matter")
        with Matter(copied.location) as back:
            assert shared.check() == back.check() == []
            assert observed(original) == observed(shared) == observed(back)
        assert (copied.documents, copied.large_natives) == (28, 1)
        with pytest.raises(ReviewAssistError, match="a matter there already"):
            original.copy_to(shared.path)
        shared.coding.decide("B-2", "Pricing", "responsive")
        assert shared.train("Pricing").id == 2


def stop(stage, done, total):
    if done > 30:
        raise CancelledError


def test_a_folder_appears_only_when_it_is_complete(original, tmp_path):
    folder = tmp_path / "Copy.matter"
    with pytest.raises(CancelledError):
        original.copy_to(folder, progress=stop)
    assert list(tmp_path.iterdir()) == []
    seen = set()
    original.copy_to(folder, progress=lambda *_: seen.add(folder.exists()))
    assert (seen, list(tmp_path.iterdir())) == ({False}, [folder])
    with pytest.raises(ReviewAssistError, match="exists already"):
        original.copy_to(folder)


def test_a_copy_takes_neither_leases_nor_what_a_failed_one_left(original, manager, new_address):
    address = new_address()
    with pytest.raises(CancelledError):
        original.copy_to(address, progress=stop)
    manager.queue.upcoming("Pricing", 5)
    with Matter(manager.copy_to(address).location) as copy, copy.store.reading() as connection:
        for table in ("assignments", "native_parts"):
            assert connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar() == 0


def test_a_copy_that_stops_or_differs_is_not_kept(original, new_address, monkeypatch):
    address = new_address()
    with pytest.raises(CancelledError):
        original.copy_to(address, progress=stop)
    with monkeypatch.context() as patch:
        patch.setattr(copying, "update_many", lambda *_: None)  # as if links to later rows were dropped
        with pytest.raises(ReviewAssistError, match="documents differ"):
            original.copy_to(address)
    assert original.copy_to(address).documents == 28


def test_check_notices_damage_on_a_server(original, new_address, server):
    with Matter(original.copy_to(new_address()).location) as matter:
        for statement in (
            "DELETE FROM native_parts",
            "DELETE FROM postings WHERE bucket = 1",
            "SET session_replication_role = replica; DELETE FROM current_codings WHERE document_id = 1",
        ):
            server.administer(statement, matter.path.database)
        assert {fault.part for fault in matter.check()} == {"Natives", "Index", "Audit trail"}


def test_a_damaged_native_is_noticed(original, tmp_path):
    with Matter(original.copy_to(tmp_path / "First").location) as matter:
        (native,) = (matter.path / "natives").glob("*/*")
        native.write_bytes(LARGE[:-1])
        with pytest.raises(ReviewAssistError, match="is damaged"):
            matter.copy_to(tmp_path / "Second")
