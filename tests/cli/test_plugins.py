"""The example plugin, built and installed as its page says, beside others that are broken in every way."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from review_assist import Matter, ReviewAssistError
from tests.matters import EVIDENCE, coded_matter, write_files

EXAMPLE = Path(__file__).parents[2] / "docs" / "example-plugin"
FAULTY = """
import os
from dataclasses import replace
from review_assist.exchange.writers.contract import Exporter
from review_assist.models.paper import SNIPPET
from review_assist.readers.contract import Format, Reading

def fail(*arguments):
    raise ValueError("a quoted secret")

def detect(source):
    readers = {"fails.note": fail, "junk.note": lambda _: Reading(b"bytes"), "exits.note": lambda _: exit(3)}
    return Format("note", readers[source.name]) if source.name in readers else fail()

NEVER_FITS = replace(SNIPPET, name="never-fits", fit=fail)
NEVER_LOADS = replace(SNIPPET, name="never-loads", load=fail)
EXPORTER = Exporter(".fails", "Fails", fail)
QUITTER = Exporter(".quits", "Quits", lambda *_: exit())
"""
ENTRY_POINTS = """
[review_assist.readers]
absent = no_such_module:THING
faulty = faulty:detect
[review_assist.methods]
quits = quitter:THING
wrong = faulty:EXPORTER
fits = faulty:NEVER_FITS
loads = faulty:NEVER_LOADS
[review_assist.exporters]
absent = no_such_module:THING
faulty = faulty:EXPORTER
quits = faulty:QUITTER
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {
        "faulty.py": FAULTY,
        "quitter.py": "raise SystemExit(2)",
        "faulty-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: faulty\nVersion: 1\n",
        "faulty-1.dist-info/entry_points.txt": ENTRY_POINTS,
    }
    site = write_files(tmp_path_factory.mktemp("site"), files)
    options = "--quiet", "--no-index", "--no-build-isolation", "--target", site
    subprocess.run([sys.executable, "-m", "pip", "install", *options, EXAMPLE], check=True)
    return site


@pytest.fixture
def run(site, tmp_path):
    coded_matter(tmp_path).close()

    def run(command, *arguments, matter=("Test.matter",), status=0):
        line = [sys.executable, "-m", "review_assist", command, *matter, *arguments]
        environment = os.environ | {"PYTHONPATH": str(site), "REVIEW_ASSIST_DEBUG": ""}
        done = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert (done.returncode, "secret" in done.stdout + done.stderr) == (status, False), done.stderr
        return done

    return run


def test_the_example_reads_trains_and_exports_whatever_else_is_broken(run, tmp_path):
    files = {"call.vtt": f"WEBVTT\n\n00:01.000 --> 00:04.000\n{EVIDENCE}\n", "plain.txt": "Read as ever"}
    write_files(tmp_path / "more", files | dict.fromkeys(["fails.note", "junk.note", "exits.note"], "Words"))
    warnings = run("ingest", "more").stderr
    assert (warnings.count("no_such_module:THING"), warnings.count("faulty:detect")) == (1, 1)
    records = {each["name"]: each for each in map(json.loads, run("documents", "--json").stdout.splitlines())}
    assert [records[name]["text"] for name in files] == [EVIDENCE, "Read as ever"]
    assert {records[f"{name}.note"]["status"] for name in ("fails", "junk", "exits")} == {"corrupt"}
    assert all(
        "The plugin faulty" in records[f"{name}.note"]["reason"] for name in ("fails", "junk", "exits")
    )

    warnings = run("train", "--issue", "Pricing", "--method", "short-snippets").stderr
    assert "quitter:THING" in warnings
    assert "it is no Method" in warnings
    assert "example_plugin:NUMBERS" in run("plugins", matter=(), status=1).stdout
    run("export", "found.txt", "--issue", "Pricing")
    assert "RA-0000081" in (tmp_path / "found.txt").read_text().split()

    with Matter(tmp_path / "Test.matter") as matter:  # here, no plugin is installed
        assert (matter.retry(), list(matter.documents.exceptions())) == (3, [])
        matter.reports.process(tmp_path / "process.html", "Pricing")


def test_a_method_or_exporter_that_fails_is_named_and_harms_nothing(run, tmp_path):
    blame = "The plugin faulty failed (ValueError in faulty.py"
    run("train", "--issue", "Pricing", "--method", "snippet")
    assert blame in run("train", "--issue", "Pricing", "--method", "never-fits", status=1).stderr
    assert blame in run("export", "out.fails", "--issue", "Pricing", status=1).stderr
    assert "The plugin faulty failed" in run("export", "out.quits", "--issue", "Pricing", status=1).stderr
    assert not list(tmp_path.glob("out.*"))

    run("train", "--issue", "Pricing", "--method", "never-loads")
    assert blame in run("ingest", write_files(tmp_path / "more", {"a.txt": "New"})).stderr

    with Matter(tmp_path / "Test.matter") as matter:  # here, the plugin is not installed at all
        assert matter.ingest(write_files(tmp_path / "later", {"b.txt": "Newer"})).added.read == 1
        assert matter.queue.learn("Pricing") is None
        assert len(matter.queue.upcoming("Pricing", 5)) == 5
        with pytest.raises(ReviewAssistError, match="install its plugin"):
            matter.explain("RA-0000001", "Pricing")
        assert matter.train("Pricing").method == "passage"
        assert matter.check() == []
