"""Standard error is what gets logged, so no word of a document may reach it."""

import subprocess
import sys

from review_assist.failures import explain_failure
from tests.matters import mail, planted_texts, write_files

SECRET = "zanzibar"
DAMAGED = {
    "a.pdf": f"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages {SECRET} R>>endobj\ntrailer<</Root 1 0 R>>",
    "b.rtf": f"{{\\rtf1\\ansicpg{SECRET} {SECRET}",
    "c.html": f'<html><meta charset="{SECRET}"><p>{SECRET}',
    "d.eml": mail(SECRET, SECRET, attach=[("e.docx", f"PK\3\4{SECRET}".encode())], X_Date=SECRET),
    "f.txt": f"https://{SECRET}.example/",
    "g.xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + SECRET.encode() * 200,
    "h.png": b"\x89PNG\r\n\x1a\n" + SECRET.encode(),
}


def test_no_command_logs_a_document_s_words_or_keeps_a_log(tmp_path):
    texts = {name: f"{SECRET} {text}" for name, text in planted_texts(12).items()}
    rows = [f"RA-{row + 1:07d},{'N' * (row % 4 > 0)}R" for row in range(12)]
    write_files(tmp_path / "files", texts | DAMAGED)
    write_files(tmp_path, {"coding.csv": "\n".join(["Control Number,Pricing", *rows])})
    script = """
from review_assist import Matter
import logging, warnings
logging.basicConfig(level=logging.DEBUG)
warnings.simplefilter("always")
with Matter("A.matter", create=True) as matter:
    matter.ingest("files")
    matter.import_coding("coding.csv")
    matter.train("Pricing")
    for kind in ("jsonl", "pdf", "docx", "xlsx", "html", "dat"):
        matter.export(f"out.{kind}", "Pricing", everything=True)
    print(len(matter.search.select("ZANZIBAR")))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert int(done.stdout) >= 12
    assert SECRET.encode() not in done.stderr
    assert not list(tmp_path.rglob("*.log"))


def test_an_unexpected_failure_gives_its_place_and_not_its_message(monkeypatch):
    monkeypatch.delenv("REVIEW_ASSIST_DEBUG", raising=False)
    try:
        {}[SECRET]
    except KeyError as error:
        said = explain_failure(error)
    assert "KeyError in test_logs.py" in said
    assert SECRET not in said
