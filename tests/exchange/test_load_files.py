from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from review_assist.errors import ReviewAssistError
from review_assist.exchange.load_files import LoadFile, Role
from tests.exchange.builders import write, write_table

SAMPLES = Path(__file__).parents[3] / "shared" / "formats" / "loadfile"


@pytest.fixture
def load(tmp_path):
    return lambda text, *args, **options: LoadFile(write(tmp_path / "load.csv", text), *args, **options)


def test_a_production_comes_with_everything_it_lists(tmp_path):
    text, native = write(tmp_path / "TEXT/A1.txt"), write(tmp_path / "NATIVES/A1.msg")
    pages = [write(tmp_path / f"IMAGES/A{n}.tif") for n in (1, 2)]
    write(tmp_path / "vol.OPT", "A1,VOL1,.\\IMAGES\\A1.tif,Y,,,2\r\nA2,VOL1,.\\IMAGES\\A2.tif,,,,\r\n")
    row = {
        "BEGBATES": "A1 ",
        "All Custodians": "Lee, Ann; Roy, Bob",
        "Email From": "ann@acme.example",
        "Subject": "Prices",
        "DATESENT": "03/14/2019",
        "TIMESENT": "3:48 PM",
        "TEXTPATH": "VOL1\\text\\a1.TXT",
        "NATIVELINK": "NATIVES\\A1.msg",
        "File Path": "Inbox\\old.msg",
        "Pricing": "Non-Responsive",
        "Redacted": "Y",
        "Privileged": "No",
        "CC": "",
    }
    path = write_table(tmp_path / "VOL.dat", [list(row), list(row.values())], "\x14", "þ")
    (record,) = LoadFile(path).records()
    assert (record.row, record.control_number, record.custodian, record.name) == (
        2,
        "A1",
        "Lee, Ann",
        "Prices",
    )
    assert (record.text, record.text_file, record.native_file, record.images) == (None, text, native, pages)
    assert (record.problem, record.coding, record.privileged) == ("", {"Pricing": "not_responsive"}, False)
    assert record.fields == {name: value.strip() for name, value in row.items() if value} | {
        "from": "ann@acme.example",
        "subject": "Prices",
        "date": "2019-03-14T15:48:00+00:00",
    }


def test_inline_text_is_unchanged_and_is_no_field(load):
    (record,) = load('DocID,Extracted Text\nA1," Please see the file called notes.txt\r\n"\n').records()
    assert (record.text, record.fields) == (" Please see the file called notes.txt\r\n", {"DocID": "A1"})


def test_a_text_column_that_holds_paths_is_followed(load):
    (record,) = load("DocID,Extracted Text\nA1,TEXT\\A1.txt\n").records()
    assert (record.text, record.problem) == (None, "The text file TEXT\\A1.txt is missing.")


def test_a_file_without_a_header_is_mapped_by_its_values(load):
    file = load("A01|Ann|TEXT\\1.txt|N\\1.doc\nA02|Bob|TEXT\\2.txt|N\\2.xls\n", {"Column 2": "custodian"})
    assert list(file.mapping.values()) == [
        Role.CONTROL_NUMBER,
        Role.CUSTODIAN,
        Role.TEXT_PATH,
        Role.NATIVE_PATH,
    ]
    assert [record.custodian for record in file.records()] == ["Ann", "Bob"]


def test_the_mapping_can_be_corrected(load):
    corrections = {"ref": "Control Number", "Hot": "coding", "Secret": "ignore"}
    file = load("DocID,Ref,Hot,Secret\nA1,X9,Y,s\nA2,X8,perhaps,s\n", corrections)
    first, second = file.records()
    assert (first.control_number, first.coding, second.coding) == ("X9", {"Hot": "responsive"}, {})
    assert first.fields == {"DocID": "A1", "Ref": "X9", "Hot": "Y"}
    assert file.warnings == ['Hot was not understood in 1 row, first "perhaps" in row 3.']


def test_sparse_coding_is_found(load):
    file = load("DocID,Pricing\n" + "".join(f"A{n},\n" for n in range(5000)) + "B1,Responsive\n")
    assert file.mapping["Pricing"] == Role.CODING


def test_a_file_that_would_be_refused_can_still_be_previewed(load):
    file = load("Ref,Owner\nx,Ann\ny,Bob\nz\n")
    assert (file.mapping, file.preview(1)) == ({"Ref": "field", "Owner": "field"}, [["x", "Ann"]])


@pytest.mark.parametrize(
    "text",
    [
        "DocID,ParentID\nA1,\nA2,A1\nA3,a1\nA4,A4\n",
        "DocID,BegAttach\nA1,A1\nA2,A1\nA3,A1\nA4,\n",
        "DocID,BegAttach\nA1,A2\nA2,A2\nA3,A2\nA4,\n",
        "DocID,Attach Range\nA1,A1 - A3\nA2,A1 - A3\nA3,A1 - A3\nA4,A4 - A4\n",
        "DocID,Group Identifier\nA3,A1\nA2,A1\nA1,A1\nA4,A4\n",
        "DocID,Family ID\nA1,F7\nA2,F7\nA3,F7\nA4,F8\n",
        "DocID,AttachIDs\nA1,A2; A3\nA2,\nA3,\nA4,\n",
        "Control Number,BegBates,Parent Bates\nA1,P10,\nA2,P14,P10\nA3,P15,P10\nA4,P16,0\n",
    ],
)
def test_every_family_convention_gives_the_same_parents(load, text):
    parents = {record.control_number: record.parent for record in load(text).records()}
    assert parents == {"A1": None, "A2": "A1", "A3": "A1", "A4": None}


def test_an_exact_parent_outranks_the_family(load):
    file = load("DocID,ParentID,BegAttach\nA1,,A1\nA2,,A1\nA3,A2,A1\nA4,Z9,\n")
    assert [record.parent for record in file.records()] == [None, "A1", "A2", "Z9"]


@pytest.mark.parametrize(
    ("later", "options", "month"),
    [
        ("25/12/2020", {}, 2),
        ("12/25/2020", {}, 1),
        ("", {"day_first": True}, 2),
        ("", {"day_first": False}, 1),
    ],
)
def test_the_order_of_day_and_month_comes_from_the_whole_file(load, later, options, month):
    file = load(f"DocID,Date Sent,Date Created\nA1,01/02/2020,\nA2,,{later}\n", **options)
    assert next(file.records()).date.month == month


def test_an_impossible_date_is_reported_and_a_placeholder_passed_over(load):
    file = load("DocID,Date Sent,Date Created\nA1,13/21/2001,\nA2,00/00/0000,2020-05-06\n")
    assert [record.fields.get("date") for record in file.records()] == [None, "2020-05-06T00:00:00+00:00"]
    assert file.warnings == ['Date Sent was not understood in 1 row, first "13/21/2001" in row 2.']


@pytest.mark.parametrize(
    ("text", "mapping", "message"),
    [
        ("Ref,Owner\nx,Ann\n", {}, 'identifier .* --map "COLUMN=control_number"'),
        ("DocID,To\nA1,x\n,x\n", {}, "Row 3 .* has no DocID"),
        ("DocID,To\nA1,x\nA2,x,y\n", {}, "Row 3 .* 3 fields"),
        ("DocID,Date\nA1,1/1/2020\nA2,1/2/2020\n", {}, '"1/2/2020" in row 3 .* --day-first or --month-first'),
        ("DocID,Date\nA1,1/13/2020\nA2,13/1/2020\nA3,1/2/2020\n", {}, "row 3 has the day first .* row 2"),
        ("DocID,ParentID\nA1,A2\nA2,A1\n", {}, "Row 2 .* its own attachment"),
        ("DocID,To\nA1,x\n", {"Owner": "custodian"}, 'no column "Owner"'),
        ("DocID,To\nA1,x\n", {"To": "owner"}, '"owner" is not a role'),
        ("DocID,To\nA1,x\n", {"To": "control_number", "DocID": "control_number"}, "Only one column"),
    ],
)
def test_an_unusable_file_gives_no_record(load, text, mapping, message):
    with pytest.raises(ReviewAssistError, match=message):
        load(text, mapping).records()


def test_repeats_are_kept_under_numbers_of_their_own(load):
    file = load("DocID,To\nA1,x\nA1,y\n")
    assert file.warnings == ["Row 3 repeats an earlier control number, and is kept as A1_row3."]
    assert [(r.control_number, r.fields["DocID"]) for r in file.records()] == [
        ("A1", "A1"),
        ("A1_row3", "A1"),
    ]


def test_an_opticon_file_alone_gives_a_record_for_each_document(tmp_path):
    page, whole = write(tmp_path / "IMG/1.tif"), write(tmp_path / "IMG/4.pdf")
    lines = [
        "A1,V,IMG\\1.tif,Y,,,3",
        "A2,V,IMG\\2.tif,,,,",
        "A3,V,IMG\\3.tif",
        "A4,V,IMG\\4.pdf,y",
        "A5,V,IMG\\4.pdf",
    ]
    file = LoadFile(write(tmp_path / "v.opt", "\n".join(lines)))
    first, second = file.records()
    assert (file.count(), first.control_number, second.control_number, second.row) == (2, "A1", "A4", 4)
    assert (first.images, second.images) == ([page], [whole])
    assert first.problem == "The image IMG\\2.tif is missing. In all, 2 of 3 images cannot be read."


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the public samples")
def test_public_samples_are_read_without_a_mapping():
    paths = [path for path in SAMPLES.glob("*/*") if path.is_file()]
    assert paths
    for path in paths:
        file = LoadFile(path)
        assert len(list(file.records())) == file.count() > 0


@given(
    st.lists(st.integers(1, 4), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from("Yy"),
)
def test_an_opt_gives_each_document_its_pages(tmp_path_factory, page_counts, end, yes):
    folder = tmp_path_factory.mktemp("volume")
    pages = [[write(folder / f"D{d}-{p}.tif") for p in range(count)] for d, count in enumerate(page_counts)]
    lines = (f"{page.stem},V,{page.name},{yes * (page == own[0])},,,{end}" for own in pages for page in own)
    assert [record.images for record in LoadFile(write(folder / "v.opt", "".join(lines))).records()] == pages


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        ("Privilege", ["Privileged - Withhold", "", "N/A"], [True, None, None]),
        ("Priv", ["Attorney-Client; Work Product", "Not Privileged - Produce"], [True, False]),
        ("Second Look", ["Privileged", "Not Privileged"], [True, False]),
        ("Privilege Status", ["Hold back"], [True]),
    ],
)
def test_privilege_as_platforms_write_it_is_never_lost(load, column, values, expected):
    rows = "".join(f'A{number},"{value}"\n' for number, value in enumerate(values))
    file = load(f"Control Number,{column}\n{rows}")
    assert [record.privileged for record in file.records()] == expected
    assert any("counts as privileged" in warning for warning in file.warnings) == ("Hold back" in values)


def test_a_zone_that_is_not_known_is_reported(load):
    file = load("DocID,Date,Time Zone\nA1,2019-03-14,(UTC) Coordinated Universal Time\nA2,2019-03-14,AEST\n")
    assert all(record.date for record in file.records())
    assert file.warnings == [
        'Time Zone was not understood in 1 row, first "AEST" in row 3. That counts as UTC.'
    ]
