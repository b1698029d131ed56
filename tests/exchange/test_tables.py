import pytest
from hypothesis import given
from hypothesis import strategies as st

from review_assist.errors import ReviewAssistError
from review_assist.exchange.columns import is_identifier
from review_assist.exchange.tables import SAMPLE_SIZE, Table
from tests.exchange.builders import DIALECTS, write, write_table, write_workbook

HEADER = ["Control Number", "Custodian", "Text"]
BODY = [["A01", "José Müller", 'He said "café, thé; both"\nand left | early'], ["A02", "Renée Lefèvre", ""]]


def cells(path):
    table = Table(path, is_identifier)
    return [table.columns, *(row for _, row in table.rows())]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_same_table(tmp_path, dialect):
    assert cells(write_table(tmp_path / "t.dat", [HEADER, *BODY], **DIALECTS[dialect])) == [HEADER, *BODY]


@given(
    body=st.lists(st.lists(st.text(' ab,;|\t"^þ\x14¶\n\ré😀'), min_size=2, max_size=2), max_size=6),
    marks=st.sampled_from([(",", '"'), (";", '"'), ("\t", '"'), ("|", "^"), ("\x14", "þ")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    end=st.sampled_from(["\r\n", "\n", "\r"]),
)
def test_any_text_survives_a_round_trip(tmp_path_factory, body, marks, encoding, end):
    rows = [HEADER, *([f"A{n:03}", *row] for n, row in enumerate(body))]
    path = tmp_path_factory.getbasetemp() / "round-trip.dat"
    assert cells(write_table(path, rows, *marks, encoding, end, quote_all=True)) == rows


def test_rows_are_numbered_as_in_a_spreadsheet(tmp_path):
    path = write(tmp_path / "t.csv", 'Title\n\nDocID,Text\nA1,"two\nlines"\n\nA2,x\n')
    assert [number for number, _ in Table(path, is_identifier).rows()] == [4, 6]


def test_a_field_may_be_longer_than_the_sample(tmp_path):
    rows = [HEADER, ["A01", "Ann", "word,\n" * SAMPLE_SIZE], ["A02", "Bob", "short"]]
    assert cells(write_table(tmp_path / "t.csv", rows)) == rows


def test_the_encoding_is_judged_from_the_whole_file(tmp_path):
    rows = [HEADER, ["A01", "Ann", "a" * 2 * SAMPLE_SIZE], ["A02", "Zoë", "£5"]]
    assert cells(write_table(tmp_path / "t.csv", rows, encoding="cp1252")) == rows


@pytest.mark.parametrize("name", ["Søren", "Zoë", "£5", "Åsa", "Straße", "§", "João"])
def test_a_single_accent_from_excel_is_not_taken_for_a_rare_code_page(tmp_path, name):
    rows = [HEADER, ["A01", name, "x"], ["A02", "Lee", "y"]]
    assert cells(write_table(tmp_path / "t.csv", rows, encoding="cp1252")) == rows


@pytest.mark.parametrize("dialect", [(",", '"', "utf-8-sig"), ("\x14", "þ", "utf-8")])
def test_one_stray_byte_does_not_garble_a_file_that_shows_its_encoding(tmp_path, dialect):
    path = write_table(tmp_path / "t.csv", [HEADER, *BODY, ["A03", "Ann", "#"]], *dialect)
    path.write_bytes(path.read_bytes().replace(b"#", b"\xa9"))
    assert cells(path)[1:-1] == BODY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('DocID|From\nA1|"Lee, Ann" <a@b.example>\nA2|x\n', ['"Lee, Ann" <a@b.example>', "x"]),
        ("þDocIDþ\x14þFromþ\nþA1þ\x14þEyþór®Ólafssonþ\nþA2þ\x14þxþ\n", ["Eyþór\nÓlafsson", "x"]),
        ('DocID, From\nA1, "Lee, Ann"\nA2, x\n', ["Lee, Ann", "x"]),
        ("DocID,From\nA1,^\nA2,Acme®\n", ["^", "Acme®"]),
        ("DocID,From\nA1,a\nDocID,From\nA2,b,,\n\x1a", ["a", "b"]),
        ("```csv\nDocID,From\nA1,a\nA2,b\n```\n", ["a", "b"]),
        ('DocID,Pages\nA1,1\nA2,999\nTotal,"1,000"\n', ["1", "999"]),
        ("Note,Firm\nx,Acme\n,Total\n", ["Acme", "Total"]),
        ("DocID,Pricing\nTOTAL-01,1\nTOTAL-02,0\n", ["1", "0"]),
    ],
)
def test_untidy_rows(tmp_path, text, expected):
    assert [row[1] for row in cells(write(tmp_path / "t.dat", text))[1:]] == expected


def test_a_value_that_could_head_a_column_is_not_taken_for_the_header(tmp_path):
    path = write(tmp_path / "t.csv", "Ref,Owner\nA01,Bates\nA02,Lee\n")
    assert cells(path) == [["Ref", "Owner"], ["A01", "Bates"], ["A02", "Lee"]]


def test_unnamed_and_repeated_columns_get_names(tmp_path):
    path = write(tmp_path / "t.csv", "DocID,,Note,note\nA1,a,b,c\n")
    assert cells(path)[0] == ["DocID", "Column 2", "Note", "note (4)"]


def test_a_workbook_is_read_from_the_sheet_that_has_identifiers(tmp_path):
    path = write_workbook(
        tmp_path / "t.xlsx", Cover=[["Read me"]], Data=[[], ["Title"], ["DocID", "N"], [7, 1.5]]
    )
    assert list(Table(path, is_identifier).rows()) == [(4, ["7", "1.5"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("DocID,A,B\nA1,x,y\nA2,x\n", "Row 3 .* 2 fields where 3"),
        ("DocID,A\nA1,x,y\n", "Row 2 .* 3 fields where 2"),
        ('DocID,A\nA1,"never closed\nA2,y\n', "Row 2 .* not closed"),
        ("PK\x03\x04 and no more", "not a workbook"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(ReviewAssistError, match=message):
        cells(write(tmp_path / "t.csv", text))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ReviewAssistError, match=r"Cannot read .*nothing\.csv"):
        cells(tmp_path / "nothing.csv")
