"""Every released format opens, whole, and can be worked on. A kept matter is never made again."""

import json
import zipfile

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from review_assist import Matter
from review_assist_storage.migrations import SCRIPTS
from review_assist_storage.tables import metadata
from tests.formats.keeping import ISSUE, KEPT, METHODS, THREAD, describe
from tests.matters import EVIDENCE, write_files

FORMATS = sorted(path.name[:4] for path in SCRIPTS.glob("versions/[0-9]*.py"))


@pytest.fixture(params=FORMATS)
def matter(request, tmp_path):
    with zipfile.ZipFile(KEPT / f"{request.param}.zip") as archive:
        archive.extractall(tmp_path)
    with Matter(tmp_path / "Test.matter") as opened:
        yield opened


def as_then(now, then):
    """Without whatever later releases have added."""
    if isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then}
    return [as_then(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


def test_it_holds_all_that_its_release_saw(matter, tmp_path):
    seen = json.loads((tmp_path / "seen.json").read_bytes())
    assert as_then(describe(matter), seen) == seen
    assert matter.check() == []


def test_its_tables_are_those_of_today(matter):
    """This fails if a released migration is edited, where a new one was needed."""
    with matter.store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_its_models_score_as_they_did_and_still_explain(matter):
    for method in METHODS:
        explanation = matter.explain("RA-0000041", ISSUE, method)
        assert explanation.score == pytest.approx(dict(matter.models.ranking(ISSUE, method))["RA-0000041"])
        assert "rival" in explanation.rationales[0].text


def test_work_goes_on(matter, tmp_path):
    matter.ingest(write_files(tmp_path / "new", {"new.txt": f"{EVIDENCE}, said the newcomer."}))
    assert matter.ingest(write_files(tmp_path / "again", THREAD)).added.read == 0  # all are known as copies
    (added,) = matter.search.documents("newcomer")
    matter.coding.decide(added.control_number, ISSUE, "responsive")
    matter.train(ISSUE)
    matter.export(tmp_path / "out.csv", ISSUE)
    matter.reports.process(tmp_path / "process.html", ISSUE)
    assert added.control_number in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert matter.check() == []
