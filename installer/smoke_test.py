"""Try an installed Review Assist from outside, as its user would. Needs only the standard library.

python installer/smoke_test.py review-assist
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
DEMO = "Démo matter"  # as awkward as a real path
PRICING = ("--issue", "Price fixing")
EXPORTS = {
    "pdf": b"%PDF",
    "docx": b"PK",
    "xlsx": b"PK",
    "html": b"<!",
    "jsonl": b"{",
    "csv": b"\xef\xbb\xbf",
    "dat": b"\xef\xbb\xbf",
}
WINDOW_SECONDS = 120


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {otherwise}")


class Trial:
    def __init__(self, command: str, folder: Path) -> None:
        self.command, self.folder = command, folder
        # Paths are relative, so that the command may be a script that enters a container.
        homes = {f"REVIEW_ASSIST_{name.upper()}": name for name in ("config", "cache", "encoders", "plugins")}
        self.environment = os.environ | homes | {"REVIEW_ASSIST_DEBUG": "1", "PYTHONUTF8": "1"}

    def run(self, *arguments: str, status: int = 0) -> str:
        done = subprocess.run(
            [self.command, *arguments],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=1800,
        )
        is_sound = done.returncode == status and "Traceback" not in done.stderr
        expect(is_sound, f"{' '.join(arguments)} ended with {done.returncode}\n{done.stdout}{done.stderr}")
        return done.stderr if status else done.stdout

    def records(self, *arguments: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.run(*arguments, "--json").split("\n") if line]

    def demo(self) -> None:
        expect("the likeliest documents" in self.run("demo", DEMO, "--no-window"), "the demo ranks nothing")
        expect(self.records("search", DEMO, "price*"), "a search finds nothing")

    def train(self) -> None:
        for method in ("snippet", "passage"):
            self.run("train", DEMO, *PRICING, "--method", method)
        self.run("diagnose", DEMO, *PRICING, "--method", "passage")

    def export(self) -> None:
        (self.folder / "files").mkdir()
        for suffix, start in EXPORTS.items():
            path = f"files/pricing.{suffix}"
            self.run("export", DEMO, path, *PRICING)
            expect((self.folder / path).read_bytes().startswith(start), f"{path} is not what its name says")
        self.run("process-report", DEMO, "files/process.pdf", *PRICING)
        self.run("volume", DEMO, "VOL001", *PRICING)

    def ingest(self) -> None:
        """What was exported, an archive and a scan, read by worker processes."""
        with zipfile.ZipFile(self.folder / "files" / "scans.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(HERE / "scan.png", "scan.png")
        self.run("ingest", "New.matter", "files")
        found = {each["name"]: each for each in self.records("documents", "New.matter")}
        for name in ("scan.png", *(f"pricing.{suffix}" for suffix in EXPORTS)):
            expect(found[name]["text"], f"{name} was not read: {found[name]['status']}")
        expect("marmalade" in found["scan.png"]["text"], "the scan was misread")

    def load_file(self) -> None:
        """Its time zone needs a database that the system may lack."""
        header, row = (
            "Control Number,Doc Date,Doc Time,Time Zone,Extracted Text",
            "A1,2020-07-01,21:00,America/Chicago,Hi",
        )
        (self.folder / "load.csv").write_text(f"{header}\n{row}\n", "utf-8")
        self.run("import", "Loaded.matter", "load.csv")
        expect(self.records("search", "Loaded.matter", "date:2020-07-02"), "the time zone was ignored")

    def safekeeping(self) -> None:
        self.run("backup", DEMO)
        self.run("restore", DEMO, "Restored.matter")
        for matter in (DEMO, "New.matter"):
            self.run("check", matter)

    def server(self) -> None:
        """PostgreSQL's client loads, and gets as far as a port of our own where nothing listens."""
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            said = self.run(
                "documents", f"postgresql://ann@127.0.0.1:{unused.getsockname()[1]}/acme", status=1
            )
        expect("is not answering" in said, said)

    def plugin(self) -> None:
        source = shutil.copytree(HERE.parent / "docs" / "example-plugin", self.folder / "example")
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", "plugins"]
        subprocess.run([*install, source], cwd=self.folder, check=True)
        (self.folder / "call.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:04.000\nHold the price.\n", "utf-8")
        self.run("ingest", "Calls.matter", "call.vtt")
        (call,) = self.records("documents", "Calls.matter")
        expect(call["text"].strip() == "Hold the price.", "the plugin's reader was not used")
        self.run("train", DEMO, *PRICING, "--method", "short-snippets")
        self.run("export", DEMO, "numbers.txt", *PRICING)
        expect((self.folder / "numbers.txt").read_text("utf-8").strip(), "the plugin exported nothing")

    def ob_hex(self) -> None:
        """It downloads the default encoder."""
        for folder, subject in (
            ("hot", "We agreed with our rival to raise prices"),
            ("cold", "Lunch is served"),
        ):
            (self.folder / folder).mkdir()
            for day in range(1, 21):
                text = f"Here are the notes for May {day}. {subject} on the day. Please keep a copy of them."
                (self.folder / folder / f"{day}.txt").write_text(text, "utf-8")
        self.run("code-folders", "Small.matter", "hot", "cold", *PRICING)
        self.run("train", "Small.matter", *PRICING, "--method", "ob-hex")
        number = self.records("search", "Small.matter", "rival")[0]["control_number"]
        explanation = self.run("explain", "Small.matter", number, *PRICING)
        expect("our rival" in explanation, f"Ob-HEx missed the evidence:\n{explanation}")

    def window(self, launcher: str) -> None:
        """It lists a matter as recent only once it is showing it."""
        preferences = self.folder / "config" / "window.ini"
        deadline = time.monotonic() + WINDOW_SECONDS
        with subprocess.Popen([launcher, "open", DEMO], cwd=self.folder, env=self.environment) as window:
            try:
                while not (preferences.exists() and b"recent=" in preferences.read_bytes()):
                    expect(window.poll() is None and time.monotonic() < deadline, "the window did not open")
                    time.sleep(0.2)
                time.sleep(3)
                expect(window.poll() is None, "the window closed by itself")
            finally:
                window.kill()


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Try an installed Review Assist. It needs Tesseract and a screen."
    )
    parser.add_argument("command", help="review-assist, or its full path")
    parser.add_argument("--launcher", help="the program without a console, on Windows and macOS")
    parser.add_argument("--variant", choices=["standard", "full"], help="the kind of bundle, if it is one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trial = Trial(options.command, Path(folder))
        steps: list[Callable[[], None]] = [trial.demo, trial.train, trial.export, trial.ingest]
        steps += [trial.load_file, trial.safekeeping]
        steps += [trial.server, trial.plugin] if options.variant else []
        steps += [trial.ob_hex] if options.variant == "full" else []
        for step in steps:
            step()
            print(f"ok  {step.__name__}", flush=True)
        trial.window(options.launcher or options.command)
        print("ok  window")


if __name__ == "__main__":
    main()
