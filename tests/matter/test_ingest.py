import io
import os
import subprocess
import sys
import zipfile

import pytest

from review_assist import CancelledError, Matter, ReviewAssistError
from review_assist.matter import index
from review_assist.matter.loading import writer
from review_assist.status import Status
from tests.matters import mail, matter_of, write_files


def zip_of(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def mbox_of(mails):
    return b"".join(b"From a@a.example Mon Mar  4 09:00:00 2019\n" + each + b"\n" for each in mails)


def snapshot(matter):
    return [
        (d.control_number, d.parent, d.duplicate_of, d.family_id, d.status, d.text) for d in matter.documents
    ]


def test_families_come_depth_first_and_a_loose_container_heads_none(tmp_path):
    inner = mail("Inner", attach=[("deep.txt", b"deep words")])
    outer = mail("Outer", attach=[("inner.eml", inner), ("pack.zip", zip_of({"in.txt": "zipped"}))])
    with matter_of(tmp_path, {"box.zip": zip_of({"1": outer, "2.txt": "loose"})}) as matter:
        found = [(d.name, d.parent, d.family_id) for d in matter.documents]
        assert found == [
            ("box.zip", None, 1),
            ("1", "RA-0000001", 2),
            ("inner.eml", "RA-0000002", 2),
            ("deep.txt", "RA-0000003", 2),
            ("pack.zip", "RA-0000002", 2),
            ("in.txt", "RA-0000005", 2),
            ("2.txt", "RA-0000001", 7),
        ]
        assert matter.documents.open_native("ra-0000004").read() == b"deep words"


def test_every_file_is_accounted_for(tmp_path):
    files = {"blank.txt": " \n", "cut.pdf": "%PDF-1.4 and no more", "fine.txt": "fine", "zero": b""}
    files |= {"noise.bin": bytes(range(256)) * 9, "same.txt": "fine"}
    with matter_of(tmp_path, files) as matter:
        assert str(matter.documents.reconcile()) == (
            "6 found = 1 read + 1 duplicate + 2 empty + 1 corrupt + 1 unsupported"
        )
        assert all(each.reason for each in matter.documents.exceptions())


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names of any bytes")
def test_links_pipes_and_odd_names_are_recorded(tmp_path):
    folder = write_files(tmp_path / "files", {os.fsdecode(b"caf\xe9.txt"): "words"})
    (folder / "link").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe")
    with Matter(tmp_path / "m", create=True) as matter:
        matter.ingest(folder)
        assert [d.status for d in matter.documents] == [Status.OK, Status.UNSUPPORTED, Status.UNSUPPORTED]
        assert matter.ingest(folder).already_loaded == 3


def test_a_source_is_added_once_unless_it_changes(tmp_path):
    with matter_of(tmp_path, {"a.txt": "first", "b.txt": "other"}) as matter:
        os.utime(tmp_path / "files/b.txt", (1, 1))
        assert matter.ingest(tmp_path / "files").already_loaded == 2
        (tmp_path / "files/a.txt").write_text("second draft")
        matter.ingest(tmp_path / "files")
        assert [d.text for d in matter.documents] == ["first", "other", "second draft"]


def test_a_matter_inside_its_source_does_not_read_itself(tmp_path):
    with Matter(write_files(tmp_path, {"a.txt": "words"}) / "m", create=True) as matter:
        assert matter.ingest(tmp_path).added.found == 1
        with pytest.raises(ReviewAssistError, match="does not exist"):
            matter.ingest(tmp_path / "typo")


def test_only_whole_families_of_one_party_are_duplicates(tmp_path):
    bid = ("bid.txt", b"the bid")
    files = {
        "1": mail(attach=[bid]),
        "2": mail(attach=[bid], X_Folder="Sent", Date="Mon, 4 Mar 2019 08:00:00 +0000"),
        "3": mail(attach=[("bid.txt", b"another bid")]),
        "4": mail(attach=[bid], Bcc="eve@b.example"),
        "5": b"the bid",
    }
    with matter_of(tmp_path, files) as matter:
        matter.ingest(tmp_path / "files/1", party="Rival")
        copies = {d.control_number: d.duplicate_of for d in matter.documents if d.duplicate_of}
        assert copies == {"RA-0000003": "RA-0000001", "RA-0000004": "RA-0000002"}
        assert len(matter.documents) == 11


def test_threads_follow_references_then_subjects_across_loads(tmp_path):
    def on(day):
        return f"{day} Mar 2019 09:00:00 +0000"

    files = {
        "1": mail("Bid", Message_ID="<1@a>", Date=on(1)),
        "2": mail("Changed", Message_ID="<2@a>", In_Reply_To="<1@a>", Date=on(2)),
        "3": mail("Lunch", Message_ID="<same@a>", Date=on(1)),
        "4": mail("Lunch", Message_ID="<same@a>", Date=on(2)),
        "5": mail("RE: Lunch", sender="stranger@c.example", Date=on(3)),
    }
    with matter_of(tmp_path, files) as matter:
        reply = mail("Re: FW: lunch", sender="Bob <bob@a.example>", to="ann@a.example", Date=on(4))
        matter.ingest(write_files(tmp_path / "later", {"6": reply}))
        assert [d.thread_id for d in matter.documents] == [1, 1, None, 4, None, 4]


def test_a_stopped_load_resumes_to_the_same_matter(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_BATCH_RECORDS", 3)
    mails = [mail(f"Number {n % 25}", attach=[("a.txt", b"words %d" % (n % 25))]) for n in range(30)]
    files = {"a.txt": "first", "box": mbox_of(mails), "z.txt": "last"}
    with matter_of(tmp_path, files) as whole, Matter(tmp_path / "stopped", create=True) as matter:
        for stop, failure in ((8, KeyboardInterrupt), (20, CancelledError)):

            def progress(stage, done, total, stop=stop, failure=failure):
                if done >= stop:
                    raise failure

            before = len(matter.documents)
            with pytest.raises(failure):
                matter.ingest(tmp_path / "files", progress=progress)
            assert before < len(matter.documents) < len(whole.documents)
        matter.ingest(tmp_path / "files")
        assert snapshot(matter) == snapshot(whole)


def test_large_natives_are_kept_as_files(tmp_path):
    big = b"many words " * 150_000
    with matter_of(tmp_path, {"m": mail(attach=[("big.txt", big)])}) as matter:
        assert matter.documents.open_native("RA-0000002").read() == big
        assert len(list((matter.path / "natives").glob("*/*"))) == 2
        assert not (matter.path / "cache/spool").exists()


def test_nesting_past_the_limit_is_too_large(tmp_path):
    nested = b"the middle"
    for _ in range(40):
        nested = zip_of({"again": nested})
    with matter_of(tmp_path, {"deep.zip": nested}) as matter:
        (last,) = matter.documents.exceptions()
        assert (last.status, len(matter.documents)) == (Status.TOO_LARGE, 33)


def test_the_index_finds_each_words_texts(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "_SEGMENT_BYTES", 16)
    with matter_of(tmp_path, {"1": "red fox", "2": "...", "3": "red red hen and more", "4": "Fox"}) as matter:
        ids = matter.collection.vocabulary().ids
        with matter.store.reading() as connection:
            assert index.texts_holding(connection, ids(["fox"])).tolist() == [1, 4]
            assert index.texts_holding(connection, ids(["hen", "red"])).tolist() == [1, 3]


def test_a_script_needs_no_main_guard(tmp_path):
    script = "from review_assist import Matter\nprint(Matter('m', create=True).ingest('a.txt'))\n"
    write_files(tmp_path, {"script.py": script, "a.txt": "words"})
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout == "1 found = 1 read + 0 duplicates.\n"


def test_a_redirected_mail_is_no_copy_of_the_first(tmp_path):
    files = {"a.eml": mail(), "b.eml": mail(Resent_To="cy@c.example"), "c.eml": mail(X_Folder="Sent")}
    with matter_of(tmp_path, files) as matter:
        assert [each.duplicate_of for each in matter.documents] == [None, None, "RA-0000001"]
