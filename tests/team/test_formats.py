"""A shared matter, and workstations that are upgraded at different times."""

from dataclasses import replace

import pytest

from benchmarks.rehearsal import next_format
from review_assist import Matter, ReviewAssistError

ONE = "RA-0000001"


def databases(matter):
    with matter.store.reading() as connection:
        return set(connection.exec_driver_sql("SELECT datname FROM pg_database").scalars())


def test_only_the_owner_upgrades_and_only_after_a_backup(manager, ann):
    ann.coding.decide(ONE, "Pricing", "responsive")
    before = databases(manager)
    with next_format():
        with pytest.raises(ReviewAssistError, match=r"older Review Assist.*login that made it"):
            Matter(ann.path)
        with pytest.raises(ReviewAssistError, match="have everyone close it"):
            Matter(manager.path)
        for matter in (manager, ann):
            matter.store.close()  # as if their computers were asleep
        with Matter(manager.path) as upgraded, Matter(ann.path) as anns:
            assert (anns.check(), anns.coding.of(ONE).decisions) == ([], {"Pricing": "responsive"})
            with pytest.raises(ReviewAssistError, match="your own login"):
                anns.reviewer = "bob"
                anns.coding.decide(ONE, "Pricing", "unsure")
            (backup,) = databases(upgraded) - before

    for attempt in (lambda: Matter(manager.path), lambda: ann.coding.decide(ONE, "Pricing", "unsure")):
        with pytest.raises(ReviewAssistError, match="newer Review Assist"):
            attempt()
    with next_format(), Matter(manager.path) as upgraded:
        assert (upgraded.check(), len(upgraded.coding.history(ONE))) == ([], 1)
    with Matter(replace(manager.path, database=backup)) as old:
        assert (old.check(), old.coding.of(ONE).decisions) == ([], {"Pricing": "responsive"})
    with pytest.raises(ReviewAssistError, match="not on the team"):
        Matter(replace(ann.path, database=backup))
