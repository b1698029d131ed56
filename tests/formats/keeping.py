"""A small matter that uses every table, kept for each released format, with what its release saw in it.

python -m tests.formats.keeping FOLDER    keeps the current format; the matter records the folder's path
"""

import hashlib
import io
import json
import sys
import zipfile
from pathlib import Path

import msgspec

from review_assist.matter.loading.records import LARGE_BYTES
from review_assist.matter.search import Criteria, Sort
from review_assist_storage.migrations import CURRENT_FORMAT
from tests.matters import EVIDENCE, mail, write_files
from tests.validation.reviews import ISSUE, read_blind, reviewed_matter

KEPT = Path(__file__).parent
METHODS = "document", "snippet", "iterative", "passage"
THREAD = {
    "x1.eml": mail(
        "Rates 价格", "Café 😀\r\nrates.", attach=[("a.txt", b"A list")], Message_ID="<1@a.example>"
    ),
    "x2.eml": mail("RE: Rates 价格", "Noted.", "jane@law.example", In_Reply_To="<1@a.example>"),
    "y-copy.txt": "The same words twice.",
    "y-first.txt": "The same words twice.",
    "z-large.bin": b"\0\1" * LARGE_BYTES,
}


def build(folder):
    matter = reviewed_matter(folder, count=60, reviewed=36, extra=THREAD)
    write_files(folder, {"theirs.csv": "Control Number,Custodian,Text\nOPP-1,Lee,They sent this."})
    matter.import_load_file(folder / "theirs.csv", party="Opponent")
    matter.issues.update(ISSUE, request="Agreed prices", cutoff=0.4)
    coding, start = matter.coding, matter.documents["RA-0000001"].text.index(EVIDENCE)
    coding.mark("RA-0000001", ISSUE, start, start + len(EVIDENCE))
    coding.set_note("RA-0000001", "Ask about this")
    coding.set_privileged("RA-0000002", True)
    coding.decide("RA-0000003", ISSUE, "unsure")
    coding.undo()
    matter.privilege.set_counsel(["law.example"])
    matter.search.save("Rivals", Criteria("rival w/5 price*", ISSUE, sort=Sort.SCORE, descending=True))
    matter.search.set_highlight_terms(["region"])
    matter.populations.create("Review")
    matter.populations.cull("Review", "twice", "Not business")
    matter.validation.draw_control_set(ISSUE, 4)
    read_blind(matter)
    for method in METHODS:
        matter.train(ISSUE, method)
    matter.validation.start(ISSUE, seed=1)
    read_blind(matter)
    matter.validation.finish(ISSUE)
    matter.populations.create("Theirs", "Opponent")
    matter.batches.assign(ISSUE, "First", ["Tester"], population="Theirs")
    matter.related.prepare()
    return matter


def describe(matter):
    """All that people put in, and the scores that they were shown, as JSON."""

    def record(document):
        with matter.documents.open_native(document.control_number) or io.BytesIO() as native:
            digest = hashlib.sha256(native.read()).hexdigest()
        return document.to_json() | {
            "native": digest,
            "coding": matter.coding.of(document.control_number),
            "history": matter.coding.history(document.control_number),
            "marks": matter.coding.marks(document.text_id or 0, ISSUE),
        }

    attempts = matter.validation.attempts(ISSUE)
    facts = {
        "documents": [record(each) for each in matter.documents],
        "issues": matter.issues.all(),
        "models": matter.models.history(ISSUE),
        "scores": {method: matter.models.ranking(ISSUE, method) for method in METHODS},
        "counsel": matter.privilege.counsel(),
        "withheld": sorted(matter.privilege.withheld()),
        "searches": {name: matter.search.select(each) for name, each in matter.search.saved().items()},
        "highlights": matter.search.highlight_terms(),
        "populations": matter.populations.all(),
        "batches": matter.batches.all(ISSUE),
        "control set": sorted(matter.validation.control_labels(ISSUE).items()),
        "validations": [(each.seed, each.size, each.terms, each.conclusion) for each in attempts],
    }
    return json.loads(msgspec.json.encode(facts))


if __name__ == "__main__":
    with build(Path(sys.argv[1])) as made:
        seen = describe(made)
    with zipfile.ZipFile(KEPT / f"{CURRENT_FORMAT}.zip", "x", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("seen.json", json.dumps(seen, indent=1))
        for path in (made.path / "matter.sqlite", *made.path.glob("natives/*/*")):
            archive.write(path, path.relative_to(made.path.parent))
