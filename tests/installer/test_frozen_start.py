import os
import sys

import pytest

from review_assist.__main__ import adapt_to_bundle


@pytest.fixture
def start(monkeypatch, tmp_path):
    def start(program, *arguments, **environment):
        monkeypatch.setattr(sys, "executable", str(tmp_path / program))
        monkeypatch.setattr(sys, "argv", [sys.executable, *arguments])
        monkeypatch.setattr(sys, "path", ["bundled"])
        monkeypatch.setattr(os, "environ", environment)
        adapt_to_bundle()
        return sys.argv[1:]

    return start


def test_only_a_menu_launch_opens_the_window(start):
    assert start("Review Assist.exe") == start("Review Assist") == ["open"]
    assert start("Review Assist.exe", "--multiprocessing-fork") == ["--multiprocessing-fork"]
    assert start("review-assist.exe") == []


def test_a_program_without_a_console_can_print(start, monkeypatch):
    for stream in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, stream, None)
    start("Review Assist.exe")
    with sys.stdout:
        assert sys.stderr.write("Ω") == 1
        assert not sys.stdin.isatty()


def test_other_programs_get_the_users_library_path(start):
    start("review-assist", LD_LIBRARY_PATH="/opt/ours:/theirs", LD_LIBRARY_PATH_ORIG="/theirs")
    assert os.environ["LD_LIBRARY_PATH"] == "/theirs"
    start("review-assist", LD_LIBRARY_PATH="/opt/ours", QT_PLUGIN_PATH="/opt/ours")
    assert not {"LD_LIBRARY_PATH", "QT_PLUGIN_PATH"} & set(os.environ)


def test_plugins_come_after_what_is_bundled(start):
    start("review-assist", REVIEW_ASSIST_PLUGINS="mine")
    assert sys.path == ["bundled", "mine"]
