"""The manual's examples run, its links lead somewhere, and nothing in them touches the network."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from review_assist import Matter
from review_assist.cli.app import app
from tests.matters import EVIDENCE, mail, planted_texts, write_files

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WATCHER = """
import os, socket, sys

def watch(event, arguments):
    if event == "socket.getaddrinfo" or event == "socket.connect" and arguments[0].family != socket.AF_UNIX:
        with open(os.environ["CONNECTIONS"], "a") as log:
            log.write(f"{event} {arguments}")
        raise OSError("no network")

sys.addaudithook(watch)
open(os.environ["CONNECTIONS"], "a").close()
"""
# Types each command, then runs each piece of Python. Like a reviewer, it reads a sample before deciding.
READER = """
import json, sys
from review_assist import Matter
from review_assist.cli.app import app
for words in json.loads(sys.argv[1]):
    if words[:2] == ["validate", "decide"]:
        with Matter("Acme.matter") as matter:
            waiting = matter.documents.by_ids(matter.validation.waiting("Pricing"))
            sample = [each.control_number for each in waiting]
            for number in sample[1:]:
                matter.validation.decide(number, "Pricing", "not_responsive")
        words[3] = sample[0]
    assert not app(words, standalone_mode=False), words
with Matter("Acme.matter") as matter:
    for example in sys.argv[2:]:
        exec(example, {"matter": matter})
"""


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(examples(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("review-assist ")]


NEED_A_SERVER_OR_A_DOWNLOAD = "cluster.md", "installing.md", "ob-hex.md", "team.md"
RUN_HERE = [page for page in PAGES if commands(page) and page.name not in NEED_A_SERVER_OR_A_DOWNLOAD]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_use_commands_and_options_that_exist(page):
    for words in commands(page):
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A trained Acme.matter, and every file that the examples name."""
    folder, texts = tmp_path_factory.mktemp("desk"), list(planted_texts(420).values())
    tracker = ("a.html", b'<html><img src="https://tracker.example/a.png"><p>Rates</p></html>')
    mails = {
        f"mail/{row:03d}.eml": mail(
            body=text, attach=[tracker] * (row == 419), Date=f"4 Mar {2016 + row % 5} 09:00 +0100"
        )
        for row, text in enumerate(texts)
    }
    coding = [
        f"RA-{row + 1:07d},{'Not ' * (EVIDENCE not in text)}Responsive" for row, text in enumerate(texts)
    ]
    others = {f"{name}/a.txt": name for name in ("contracts", "Pat Doe", "Lee Roe", "hot", "rest")} | {
        "coding.csv": "\n".join(["Control Number,Pricing", *coding[:380]]),
        "VOL01/DATA/VOL01.dat": "þControl Numberþ\x14þTextþ\nþOPP-1þ\x14þTheir words.þ\n",
        "passwords.txt": "open sesame",
        "terms.txt": "rival\nprice*",
        "site/sitecustomize.py": WATCHER,
    }
    with Matter(write_files(folder, mails | others) / "Acme.matter", create=True) as matter:
        matter.ingest(folder / "mail")
        matter.import_coding(folder / "coding.csv")
        matter.train("Pricing")
    return folder


@pytest.mark.parametrize("page", RUN_HERE, ids=lambda page: page.name)
def test_the_examples_run_with_no_connection(page, desk, tmp_path):
    folder = shutil.copytree(desk, tmp_path / "desk")
    if commands(page)[0][:3] == ["ingest", "Acme.matter", "mail/"]:  # it starts from nothing
        shutil.rmtree(folder / "Acme.matter")
    environment = os.environ | {
        "PYTHONPATH": str(folder / "site"),
        "CONNECTIONS": str(folder / "connections"),
    }
    line = [sys.executable, "-c", READER, json.dumps(commands(page)), *examples(page, "python")]
    done = subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (folder / "connections").read_text() == ""
    written = [word for words in commands(page) for word in words if re.fullmatch(r"\w+\.\w{3,5}", word)]
    assert all((folder / name).stat().st_size for name in written)


def test_the_watcher_would_notice_a_connection(desk, tmp_path):
    environment = os.environ | {
        "PYTHONPATH": str(desk / "site"),
        "CONNECTIONS": str(tmp_path / "connections"),
    }
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"import socket; socket.socket().connect_ex({server.getsockname()})"
        subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=False)
    assert "socket.connect" in (tmp_path / "connections").read_text()
