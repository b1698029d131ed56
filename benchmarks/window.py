"""How quickly the real window answers on a large matter of generated mail.

    python -m benchmarks.window [--documents N] [--matter PATH]

The matter is built once, and each run works on a copy. It exits non-zero if a target is missed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from review_assist.demo import Mail
    from review_assist_ui.pages.data import DataPage
    from review_assist_ui.pages.model import ModelPage
    from review_assist_ui.widgets import Dialog

CODED, RERANKS, DECISIONS, ADDED_MAILS = 2000, 5, 200, 5000
READING_SECONDS = 0.3  # between decisions; a person takes far longer
LONG_NAME, LONG_BYTES = "long report.txt", 10_000_000
QUERIES = (
    "price",
    "price w/5 (increase* OR agree*)",
    '"this message"',
    "from:voskuil AND NOT lunch",
    "crack*",
)
TARGETS = {
    "usable after launch": 2.0,
    "next document, 95th percentile": 0.05,
    "search, slowest": 0.3,
    "sort, slowest": 0.3,
    "10 MB document open": 0.5,
    "longest stall during ingest": 0.1,
    "longest stall during training": 0.1,
    "re-ranked queue, slowest": 5.0,
}


def write_mailbox(path: Path, mails: Iterable["Mail"]) -> list["Mail"]:
    """Returns the mails, without their contents."""
    from dataclasses import replace

    written = []
    with path.open("wb") as mailbox:
        for mail in mails:
            content = mail.content.replace(b"\nFrom ", b"\n>From ")
            mailbox.write(b"From benchmark Mon Jan  3 09:00:00 2022\n" + content + b"\n")
            written.append(replace(mail, content=b""))
    return written


def build(path: Path, count: int) -> None:
    """A trained matter, as it stands on the second day of a review."""
    from review_assist import Matter
    from review_assist.demo import generate_mails

    with Matter(path, create=True) as matter, tempfile.TemporaryDirectory() as folder:
        if (built := matter.setting("benchmark")) and built["mails"] == count:
            return
        if len(matter.documents):
            sys.exit(f"{path} is not a finished benchmark of {count:,} mails; delete it, or name another.")
        print(f"Building {path}", file=sys.stderr)
        mails = write_mailbox(Path(folder, "mail.mbox"), generate_mails(0, count))
        matter.ingest(Path(folder, "mail.mbox"))
        heads = [d for d in matter.documents if d.family_id == d.id and not d.is_container]
        issue = matter.issues.ensure(next(iter(mails[0].truth))).name
        truth = {head.control_number: mail.truth[issue] for head, mail in zip(heads, mails, strict=True)}
        prose = "\n".join(head.text for head in heads[:2000]).encode()
        Path(folder, LONG_NAME).write_bytes(
            (b"A long report\n\n" + prose * (LONG_BYTES // len(prose) + 1))[:LONG_BYTES]
        )
        matter.ingest(Path(folder, LONG_NAME))
        coded = Random(0).sample(list(truth), min(CODED, count // 2))
        matter.coding.decide([number for number in coded if truth[number]], issue, "responsive")
        matter.coding.decide([number for number in coded if not truth[number]], issue, "not_responsive")
        long = next(matter.search.documents(f'name:"{LONG_NAME}"'))
        matter.coding.decide(long.control_number, issue, "unsure")  # keeps it out of the queue
        matter.train(issue)
        matter.related.prepare()
        responsive = [number for number, is_so in truth.items() if is_so]
        matter.put_setting("benchmark", {"mails": count, "responsive": responsive, "long": long.id})


class Session:
    """A reviewer's work. Each time runs from the input until the result has been painted."""

    def __init__(self, path: Path) -> None:
        import review_assist.cli.app  # noqa: F401  (a real launch pays for it)
        from benchmarks.driving import Driver

        self.driver = Driver(path, 1920, 1080)
        self.context, self.page = self.driver.window.context, self.driver.review()
        self.figures: dict[str, float] = {}

    def run(self, launched: float, added: Path) -> None:
        self._begin(launched)
        # Before a search can open it, and so have its rationales kept.
        self._open_long(self.context.matter.setting("benchmark")["long"])
        self._search_and_sort()
        self._open_pages_and_dialogs()
        data = cast("DataPage", self.driver.window.show_page("Data"))
        self._read_during("ingest", data.add_paths([added]))
        self._read_during("training", self.page.ask_to_train())

    def run_briefly(self, launched: float) -> None:
        self._begin(launched)
        self._search_and_sort()

    def _begin(self, launched: float) -> None:
        self.driver.until(lambda: self.page.desk.document and self._has_rows())
        self.figures["usable after launch"] = time.time() - launched
        self.driver.until(self._is_analysed)
        self.figures["first rationales after launch"] = time.time() - launched
        self._responsive = set(self.context.matter.setting("benchmark")["responsive"])
        self.driver.pause(2)
        self._rest()
        self._rerank()
        self._review()

    def _rerank(self) -> None:
        from review_assist_ui.context import Change

        learnt: list[None] = []
        self.context.changed.connect(lambda change: learnt.append(None) if change & Change.MODEL else None)
        waits = []
        for _ in range(RERANKS):
            learnt.clear()
            waits.append(self._timed(self._decide, lambda: learnt and self._has_rows()))
            self._rest()
        self.figures["re-ranked queue, median"] = statistics.median(waits)
        self.figures["re-ranked queue, slowest"] = max(waits)

    def _review(self) -> None:
        """The model is being retrained all the while."""
        waits = []
        for _ in range(DECISIONS):
            waits.append(self._decide())
            self.driver.pause(READING_SECONDS)
        self.figures["next document, median"] = statistics.median(waits)
        self.figures["next document, 95th percentile"] = statistics.quantiles(waits, n=20)[-1]
        self._rest()

    def _search_and_sort(self) -> None:
        navigator, order, searches, sorts = self.page.navigator, self.page.list.order, [], []
        for query in QUERIES:
            searches.append(self._timed(partial(navigator.search, query), self._has_rows))
            self._rest()
        navigator.clear_criteria()
        self._rest()
        navigator.choose(queue=False)
        for place in range(order.count()):
            self._rest()
            order.setCurrentIndex(place)
            sorts.append(self._timed(partial(order.activated.emit, place), self._has_rows))
        self.figures |= {"search, slowest": max(searches), "sort, slowest": max(sorts)}
        self._rest()

    def _open_pages_and_dialogs(self) -> None:
        """Each for the first time, and until all that it reads has been shown."""
        from PySide6.QtWidgets import QDialog

        from review_assist_ui.shell.issues import edit_issue

        window, pages, waits = self.driver.window, {}, []
        for name in ("Data", "Model", "Validate", "Reports"):
            self.figures[f"{name} page open"] = self._timed(partial(window.show_page, name), self._is_idle)
            pages[name] = window.show_page(name)
        data = cast("DataPage", pages["Data"])
        for ask in (
            self.page.list.ask_for_filters,
            self.page.ask_to_train,
            cast("ModelPage", pages["Model"]).ask_to_train,
            partial(edit_issue, window, self.context),
            partial(data.add_paths, [Path.home()]),
            data.counsel.edit,
            data.populations.ask_for_new,
        ):
            waits.append(self._timed(ask, self._is_idle))
            for dialog in window.findChildren(QDialog):
                dialog.reject()
        self.figures["dialog open, slowest"] = max(waits)

    def _open_long(self, document_id: int) -> None:
        opening = self._timed(
            lambda: self.context.show_documents([document_id], "Long"),
            lambda: len(self.page.viewer.text.text) > LONG_BYTES * 0.9,
        )
        self.figures["10 MB document open"] = opening
        self.figures["10 MB document's rationales"] = opening + self._timed(lambda: None, self._is_analysed)
        self.page.navigator.choose(queue=True)
        self._rest()

    def _read_during(self, name: str, dialog: "Dialog") -> None:
        """Start the dialog's job, and page through the queue until it and all that follows it are done."""
        from PySide6.QtCore import QTimer

        self.driver.review()
        self._rest()
        beats, heart, reader = [time.time()], QTimer(interval=5), QTimer(interval=int(1000 * READING_SECONDS))
        heart.timeout.connect(lambda: beats.append(time.time()))
        reader.timeout.connect(lambda: self.page.navigator.step(1))
        heart.start()
        reader.start()
        dialog.default.click()
        self.driver.until(lambda: not self.context.running)
        reader.stop()
        self._rest()
        heart.stop()
        self.figures[f"longest stall during {name}"] = max(
            later - sooner for sooner, later in pairwise(beats)
        )

    def _decide(self) -> float:
        desk, before = self.page.desk, self.page.desk.document
        assert before
        key = "r" if before.control_number in self._responsive else "n"
        return self._timed(lambda: self.driver.press(key), lambda: desk.document not in (None, before))

    def _timed(self, act: Callable[[], object], is_done: Callable[[], object]) -> float:
        since = time.time()
        act()
        self.driver.until(is_done)
        return time.time() - since

    def _rest(self) -> None:
        self.driver.pause(0.3)
        parts = self.context, self.page.learner, self.page.preparer, self.page.navigator
        self.driver.until(lambda: not any(part.is_busy for part in parts))

    def _is_idle(self) -> bool:
        return not self.context.is_busy

    def _has_rows(self) -> bool:
        navigator = self.page.navigator
        is_listed = navigator.is_loaded and not navigator.is_busy
        return is_listed and (not navigator.rows.ids or bool(navigator.rows.row(navigator.position or 0)))

    def _is_analysed(self) -> bool:
        reading = self.page.desk.loader.reading
        return bool(reading and reading.is_analysed)


def measure(path: Path) -> dict[str, float]:
    from review_assist.demo import generate_mails

    with tempfile.TemporaryDirectory() as folder:
        copy, added = Path(shutil.copytree(path, Path(folder, path.name))), Path(folder, "added.mbox")
        write_mailbox(added, generate_mails(1, ADDED_MAILS))
        if sys.platform != "win32":
            os.sync()  # or the first decisions would wait for the copy to reach the disk
        environment = os.environ | {"REVIEW_ASSIST_CONFIG": folder, "OPENBLAS_NUM_THREADS": "1"}
        command = [
            sys.executable,
            "-m",
            "benchmarks.window",
            "--drive",
            str(copy),
            str(added),
            str(time.time()),
        ]
        driven = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    if driven.returncode:
        sys.exit("The window failed.")
    return cast("dict[str, float]", json.loads(driven.stdout))


def report(figures: dict[str, float], targets: dict[str, float]) -> bool:
    """Print the figures, and say whether the targets are met."""
    for name, seconds in figures.items():
        verdict = (
            f"{seconds / targets[name]:5.2f} of the target, {targets[name]:g} s" if name in targets else ""
        )
        print(f"{name:45}{seconds:8.3f} s  {verdict}")
    return all(figures[name] <= target for name, target in targets.items())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--documents", type=int, default=100_000, help="generated mails; attachments are extra"
    )
    parser.add_argument("--matter", type=Path, help="where the matter is kept between runs")
    parser.add_argument("--drive", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.drive:
        session = Session(Path(arguments.drive[0]))
        try:
            session.run(float(arguments.drive[2]), Path(arguments.drive[1]))
        finally:
            session.driver.window.close_matter()
        print(json.dumps(session.figures))
        return
    path = arguments.matter or Path(tempfile.gettempdir(), f"review-assist-{arguments.documents}.matter")
    build(path, arguments.documents)
    figures = measure(path)
    print(f"{arguments.documents:,} mails, {os.cpu_count()} cores")
    sys.exit(not report(figures, TARGETS))


if __name__ == "__main__":
    main()
