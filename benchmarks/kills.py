"""Kill the program at random moments, and see that nothing confirmed is lost and that the matter is sound.

python -m benchmarks.kills --kills 200
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from email.message import EmailMessage
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.rehearsal import next_format
from review_assist import Matter
from review_assist.matter.backups import backups_of, restore

_ISSUE = "Pricing"
_WORDS = [f"{onset}{rhyme}" for onset in "bcdfglmnprst" for rhyme in ("ab", "ek", "ilt", "om", "und")]
_MAILS_IN_A_LOAD = 40
_RECORDS_IN_A_LOAD = 1 + 2 * _MAILS_IN_A_LOAD  # a zip of mails, each with an attachment


class Job(ABC):
    """Steps that the victim takes until it is killed. Each has a name, which it prints once confirmed."""

    longest_life: float
    """In seconds from when the work begins."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.matter = folder, Matter(folder / "Killed.matter")

    @abstractmethod
    def step(self, name: str) -> str: ...

    @abstractmethod
    def faults(self, confirmed: list[str]) -> Iterator[str]: ...


class Ingest(Job):
    longest_life = 1.5

    def step(self, name: str) -> str:
        self.matter.ingest(_write_load(self.folder / "loads", name))
        return name

    def faults(self, confirmed: list[str]) -> Iterator[str]:
        read = self._records()
        yield from (f"lost {name}" for name in confirmed if read[name] != _RECORDS_IN_A_LOAD)
        yield from (f"split a family of {name}" for name, records in read.items() if records % 2 == 0)
        self.matter.ingest(self.folder / "loads")
        read = self._records()
        for path in (self.folder / "loads").iterdir():
            if read[path.stem] != _RECORDS_IN_A_LOAD:
                yield f"did not resume {path.stem}"

    def _records(self) -> Counter[str]:
        return Counter(Path(each.source).stem for each in self.matter.documents)


class Code(Job):
    """Each step is a decision, and then a note that says which."""

    longest_life = 0.2

    def step(self, name: str) -> str:
        self.matter.coding.decide("RA-0000002", _ISSUE, self._decision(name))
        self.matter.coding.set_note("RA-0000002", name)
        return name

    def faults(self, confirmed: list[str]) -> Iterator[str]:
        values = [entry.new_value for entry in self.matter.coding.history("RA-0000002")]
        kept = dict(zip(values[1:], values, strict=False))
        yield from (f"lost {name}" for name in confirmed if kept.get(name) != self._decision(name))

    @staticmethod
    def _decision(name: str) -> str:
        return random.Random(name).choice(["responsive", "not_responsive", "unsure"])


class Train(Job):
    longest_life = 2.5

    def step(self, name: str) -> str:
        return str(self.matter.train(_ISSUE).id)

    def faults(self, confirmed: list[str]) -> Iterator[str]:
        kept = {str(each.id) for each in self.matter.models.history(_ISSUE)}
        yield from (f"lost model {name}" for name in confirmed if name not in kept)
        if self.matter.explain("RA-0000002", _ISSUE) is None:
            yield "left no model that explains"


class Export(Job):
    longest_life = 1.0

    def step(self, name: str) -> str:
        self.matter.export(self.folder / f"{name}.jsonl", _ISSUE, everything=True)
        return name

    def faults(self, confirmed: list[str]) -> Iterator[str]:
        whole = len(self.matter.models.ranking(_ISSUE))
        written = {path.stem: len(path.read_bytes().splitlines()) for path in self.folder.glob("*.jsonl")}
        for name in {*confirmed, *written}:
            if written.get(name) != whole:
                yield f"left {name} incomplete"
            (self.folder / f"{name}.jsonl").unlink(missing_ok=True)


class BackUp(Job):
    longest_life = 0.2

    def step(self, name: str) -> str:
        return self.matter.back_up().name

    def faults(self, confirmed: list[str]) -> Iterator[str]:
        kept = {each.name for each in backups_of(self.matter.path)}
        yield from (f"lost {name}" for name in confirmed if name not in kept)
        if kept:
            yield from _faults_of_backup(self.matter.store.folder, _contents(self.matter))
        shutil.rmtree(self.matter.store.folder / "backups", ignore_errors=True)


class Migrate(Job):
    """Each step opens a copy of the matter as a later release would."""

    longest_life = 1.0

    def step(self, name: str) -> str:
        copy = shutil.copytree(self.matter.store.folder, self.folder / "copying", dirs_exist_ok=True)
        with next_format():
            Matter(Path(copy).rename(self.folder / f"{name}.copy")).close()
        return name

    def faults(self, confirmed: list[str]) -> Iterator[str]:
        shutil.rmtree(self.folder / "copying", ignore_errors=True)
        copies, expected = sorted(self.folder.glob("*.copy"), key=lambda path: path.stat().st_mtime), None
        for copy in copies[-2:]:  # the one that was cut short, and the last that was not
            expected = expected or _contents(self.matter)
            with next_format(), Matter(copy) as migrated:
                yield from map(str, migrated.check())
                if _contents(migrated) != expected:
                    yield f"changed {copy.name}"
            yield from _faults_of_backup(copy, expected)
        for copy in copies:
            shutil.rmtree(copy)


_JOBS: dict[str, type[Job]] = {job.__name__: job for job in (Ingest, Code, Train, Migrate, Export, BackUp)}


def _write_load(folder: Path, name: str) -> Path:
    luck, partial = random.Random(name), folder.with_suffix(".partial")
    with zipfile.ZipFile(partial, "w") as archive:
        for number in range(_MAILS_IN_A_LOAD):
            mail = EmailMessage()
            mail["From"], mail["Subject"] = "ann@a.example", f"{name} {number}"
            mail.set_content(" ".join(luck.choices(_WORDS, k=150)) + " rebate" * (number % 2))
            mail.add_attachment(" ".join(luck.choices(_WORDS, k=50)), filename="notes.txt")
            archive.writestr(f"{number}.eml", mail.as_bytes())
    folder.mkdir(exist_ok=True)
    return partial.replace(folder / f"{name}.zip")


def _contents(matter: Matter) -> list[object]:
    documents = list(matter.documents)
    return [documents, matter.coding.by_ids([each.id for each in documents]), matter.models.ranking(_ISSUE)]


def _faults_of_backup(folder: Path, expected: list[object]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        restore(folder, Path(scratch, "Restored.matter"))
        with Matter(Path(scratch, "Restored.matter")) as restored:
            if _contents(restored) != expected:
                yield f"left a backup of {folder.name} that is not whole"


def run(folder: Path, kills: int, seed: int) -> tuple[Counter[str], list[str]]:
    """The number of steps that each job confirmed, and all that went wrong."""
    luck, confirmations, wrong = random.Random(seed), Counter[str](), []
    with Matter(folder / "Killed.matter", create=True) as matter:
        matter.ingest(_write_load(folder / "loads", "first"))
        matter.issues.ensure(_ISSUE)
        for each in list(matter.documents)[1:]:
            decision = "responsive" if "rebate" in each.text else "not_responsive"
            matter.coding.decide(each.control_number, _ISSUE, decision)
        matter.train(_ISSUE)
    for turn, name in enumerate(islice(cycle(_JOBS), kills)):
        command = [sys.executable, "-m", "benchmarks.kills", "--be-killed", str(folder), name, str(turn)]
        root = Path(__file__).parents[1]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as victim:
            assert victim.stdout
            victim.stdout.readline()
            time.sleep(luck.uniform(0, _JOBS[name].longest_life))
            faults = [] if victim.poll() is None else ["failed before it was killed"]
            victim.kill()
            confirmed = victim.stdout.read().split()
        confirmations[name] += len(confirmed)
        job = _JOBS[name](folder)
        with job.matter as matter:
            faults += map(str, matter.check())
            if len(matter.search.select("rebate")) != sum("rebate" in each.text for each in matter.documents):
                faults.append("left documents that search misses")
            wrong += [f"Kill {turn}, {name}: {fault}" for fault in (*faults, *job.faults(confirmed))]
    return confirmations, wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--be-killed", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.be_killed:
        folder, name, turn = options.be_killed
        job = _JOBS[name](Path(folder))
        print("ready", flush=True)
        for step in count():
            print(job.step(f"{turn}-{step}"), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        confirmations, wrong = run(Path(scratch), options.kills, options.seed)
    print(*wrong, f"{options.kills} kills, {len(wrong)} faults; confirmed: {dict(confirmations)}", sep="\n")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
