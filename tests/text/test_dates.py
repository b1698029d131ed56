from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from review_assist.text.dates import parse_date

SPELLINGS = [
    ("%m/%d/%Y %I:%M:%S %p", False),
    ("%d.%m.%y, %H:%M:%S", True),
    ("%Y-%m-%dT%H:%M:%S.%fZ", True),
    ("%Y%m%d%H%M%S", False),
    ("%d-%b-%Y %H:%M:%S", False),
    ("%A, %B %d, %Y %I:%M:%S %p", True),
]


@given(st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1)), st.sampled_from(SPELLINGS))
def test_dates_survive_a_round_trip(moment, spelling):
    layout, day_first = spelling
    assert parse_date(moment.strftime(layout), day_first=day_first) == moment.replace(
        microsecond=0, tzinfo=UTC
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2019-03-14T15:48:00-05:00"], "2019-03-14T15:48:00-05:00"),
        (["3/14/2019 3:48 PM EST"], "2019-03-14T15:48:00-05:00"),
        (["Thu, 14 Mar 2019 15:48:00 GMT+0100"], "2019-03-14T15:48:00+01:00"),
        (["20190314", "15:48", "UTC+05:30"], "2019-03-14T15:48:00+05:30"),
        (["7/4/2019 12:00 AM", "12:30 pm", "(UTC-05:00) Eastern Time"], "2019-07-04T12:30:00-04:00"),
        (["7/4/2019", "", "Europe/Paris"], "2019-07-04T00:00:00+02:00"),
        (["7/4/2019", "", "(UTC+10:00) AUS Eastern Standard Time"], "2019-07-04T00:00:00+10:00"),
        (["7/4/2019", "", "US Eastern Time"], "2019-07-04T00:00:00-04:00"),
        (["July 4, 2019 3:48 PM Pacific Daylight Time"], "2019-07-04T15:48:00-07:00"),
        (["43538.5"], "2019-03-14T12:00:00+00:00"),
    ],
)
def test_times_and_zones(cells, expected):
    assert parse_date(*cells, day_first=False).isoformat() == expected


@pytest.mark.parametrize("value", ["13/21/2001", "2/30/2020", "March 2019", "unknown", "0001-01-01", "2019"])
def test_nothing_is_invented_for_what_is_not_a_whole_date(value):
    assert parse_date(value, day_first=False) is None
