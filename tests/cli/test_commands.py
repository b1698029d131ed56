import json
import subprocess
import sys
from importlib.metadata import version

import pytest
import typer

from review_assist import Matter, cli
from review_assist.cli.app import app
from tests.matters import EVIDENCE, coded_matter, planted_texts, write_files


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs a command line in this process, and gives (exit code or message, output, errors)."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["review-assist", *arguments])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return (stopped.value.code, *capfd.readouterr())

    return command


def test_from_files_to_rationales(run, tmp_path):
    texts = planted_texts(40)
    write_files(tmp_path / "mail", texts | {"zero\x1b[2J" if sys.platform != "win32" else "zero": ""})
    assert run("ingest", "A.matter", "ma*")[1].startswith("41 found = 40 read + 0 duplicates + 1 empty.")
    assert "zero" in (listed := run("exceptions", "A.matter")[1]) and "\x1b" not in listed
    records = [json.loads(line) for line in run("documents", "A.matter", "--json")[1].splitlines()]
    assert [each["text"] for each in records[:40]] == list(texts.values())
    assert {"control_number", "parent", "source", "name", "status", "fields"} <= set(records[0])

    rows = [f"{r['control_number']};{'R' if EVIDENCE in r['text'] else 'NR'}" for r in records[:32]]
    write_files(tmp_path, {"coding.csv": "\n".join(["Control Number;Pricing", *rows, "X1;R"])})
    code, said, errors = run("import-coding", "A.matter", "coding.csv")
    assert (said, code[:13]) == ("32 decisions recorded for Pricing.\n", "1 not applied")
    assert "Row 34" in errors

    assert run("train", "A.matter", "--issue", "pricing")[0] == 0
    assert run("export", "A.matter", "out.jsonl", "--issue", "Pricing")[0] == 0
    exported = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [EVIDENCE in each["rationales"][0]["text"] for each in exported] == [True] * 10
    assert "without these passages" in run("explain", "A.matter", "RA-0000037", "--issue", "Pricing")[1]
    assert "already exists" in run("export", "A.matter", "out.jsonl", "--issue", "Pricing")[0]
    assert "8 of 8 responsive" in run("simulate", "A.matter", "--issue", "Pricing")[1]


def test_a_document_is_read_decided_marked_and_undone(run, tmp_path):
    coded_matter(tmp_path, count=12, coded=8).close()
    document = "Test.matter", "ra-0000009"

    def shown(*keys):
        record = json.loads(run("show", *document, "--json")[1])
        return [record[key] for key in keys]

    assert run("code", *document, "--issue", "pricing", "--as", "Not Responsive", "--note", "Hm")[0] == 0
    assert run("code", *document, "--privileged")[0] == 0
    assert shown("coding", "privileged", "note") == [{"Pricing": "not_responsive"}, True, "Hm"]
    assert all(
        each in run("show", *document)[1] for each in (EVIDENCE, "Pricing: Not responsive", "Reviewer")
    )
    assert run("undo", "Test.matter")[1].startswith("Undid “Privileged”")
    assert run("code", *document, "--issue", "Pricing", "--as", "uncoded")[0] == 0
    assert shown("coding", "privileged") == [{}, None]
    assert "Say what to record" in run("code", *document, "--as", "responsive")[0]
    assert "choose from responsive" in run("code", *document, "--issue", "Pricing", "--as", "hot")[0]

    assert "0 times" in run("mark", *document, "(nowhere", "--issue", "Pricing")[0]
    assert "quote more" in run("mark", *document, "the", "--issue", "Pricing")[0]
    assert run("mark", *document, EVIDENCE.upper().replace(" ", "\n "), "--issue", "Pricing")[0] == 0
    with Matter("Test.matter") as matter:
        read = matter.documents["RA-0000009"]
        assert [read.text[m.start : m.end] for m in matter.coding.marks(read.text_id, "Pricing")] == [
            EVIDENCE
        ]

    assert (
        run("mark", *document, "rival firm", "--issue", "Pricing", "--withdraw")[1] == "1 mark withdrawn.\n"
    )
    run("code", *document, "RA-0000010", "--privileged")
    assert "add --yes" in run("undo", "Test.matter")[0]
    assert "on 2 documents" in run("undo", "Test.matter", "--yes")[1]

    assert "inside the matter" in run("native", *document, "Test.matter/matter.sqlite", "--overwrite")[0]
    assert run("native", *document, "saved.txt")[0] == 0
    assert (tmp_path / "saved.txt").read_bytes() == (tmp_path / "files" / "0008.txt").read_bytes()


def test_searches_and_highlighted_terms_are_kept_and_forgotten(run, tmp_path):
    coded_matter(tmp_path, count=4, coded=0).close()
    run("search", "Test.matter", "rival", "--save", "Rivals")
    assert "Rivals" in (said := run("saved", "Test.matter", "--highlight", "pric*")[1]) and "pric*" in said
    said = run("saved", "Test.matter", "--forget", "rivals", "--highlight", "")[1]
    assert "Rivals" not in said and "Highlighted: nothing" in said


@pytest.mark.parametrize("name", ["Privilege", "privileged", "Note", "Control number"])
def test_an_issue_cannot_take_a_name_that_a_coding_file_would_misread(run, name):
    Matter("A.matter", create=True).close()
    assert "another name" in run("issue", "A.matter", name)[0]


def test_the_version_is_given(run):
    assert run("--version")[:2] == (0, f"Review Assist {version('review-assist')}\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ingest", "A.matter", "nowhere"], "nowhere does not exist"),
        (["import", "A.matter", "nowhere.dat"], "nowhere.dat does not exist"),
        (["documents", "A.matter"], "There is no matter at"),
        (["backup", "A.matter", "--list"], "There is no matter at"),
    ],
)
def test_a_mistake_is_one_sentence_and_leaves_nothing_behind(run, tmp_path, arguments, message):
    assert message in run(*arguments)[0]
    assert list(tmp_path.iterdir()) == []


def test_the_demo_says_what_it_is_and_shows_rationales(run):
    code, said, _ = run("demo", "D.matter", "--no-window")
    assert (code, said.count("without these passages")) == (0, 6)
    assert "synthetic" in said
    assert run("demo", "D.matter", "--no-window")[1] == said


def test_every_command_has_an_example():
    def leaves(command):
        children = getattr(command, "commands", None)
        return [leaf for child in children.values() for leaf in leaves(child)] if children else [command]

    lacking = [each.name for each in leaves(typer.main.get_command(app)) if "review-assist " not in each.help]
    assert lacking == []


def test_help_imports_no_heavy_library():
    script = "import sys, review_assist.cli.app; print({'numpy', 'sqlalchemy', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
