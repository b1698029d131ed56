"""Dates, times and zones as load files and mailers spell them."""

import re
import warnings
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?![\d:])[,T ]*(.*)")
YEAR_FIRST = re.compile(r"(\d{4})([-/.]|(?=\d{4}(?:\D|$|\d{6}$)))(\d\d?)\2(\d\d?)[,T ]*(.*)")
CLOCK = re.compile(
    r"(\d\d?)(?:[:.]?(\d\d)(?:[:.]?(\d\d)(?:[.,]\d+)?)?)?\s*(?:([AP])\.?M\b\.?)?\s*(.*)", re.IGNORECASE
)
SERIAL = re.compile(r"[2-6]\d{4}(\.\d+)?")  # a spreadsheet's count of days, from 1954 to 2091
SERIAL_START = datetime(1899, 12, 30)
OFFSET = re.compile(r"(?:^|UTC|GMT)\s*([-+])([01]?\d):?([0-5]\d)?(?!\d)")
ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4}
ZONE_HOURS |= {"CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
ZONE_PLACES = {"eastern": "New_York", "central": "Chicago", "mountain": "Denver", "pacific": "Los_Angeles"}
# Not after another word, as in Australian Eastern Time.
AMERICAN_ZONE = re.compile(
    rf"(?:\bUS |(?<![a-z] )\b)({'|'.join(ZONE_PLACES)})( standard| daylight)?( time|$)", re.IGNORECASE
)
UNIVERSAL_ZONE = re.compile(r"\((?:UTC|GMT)\)|universal time|greenwich", re.IGNORECASE)
ZONE_IN_WORDS = re.compile(r"(?<=[\dM] )(?![AP]M )\(?(?:[A-Za-z]+ )+Time\)?$")
LAST_SHORT_YEAR = 68  # as in POSIX: 68 is 2068, and 69 is 1969


def parse_date(value: str, clock: str = "", zone: str = "", *, day_first: bool) -> datetime | None:
    """Read a date, with its time and zone if they have columns of their own. With no zone it is UTC."""
    try:
        if match := YEAR_LAST.fullmatch(value):
            day, rest = _day_with_year_last(match[1], match[2], match[3], day_first), match[4]
        elif match := YEAR_FIRST.fullmatch(value):
            day, rest = date(int(match[1]), int(match[3]), int(match[4])), match[5]
        elif SERIAL.fullmatch(value):
            counted = SERIAL_START + timedelta(seconds=round(float(value) * 86400))
            day, rest = counted.date(), counted.time().isoformat()
        else:
            day, rest = _day_in_words(value)
        moment = _parse_clock(rest)
        if clock and (moment is None or moment.replace(tzinfo=None) == time()):
            moment = _parse_clock(clock) or moment
        moment = moment or time()
        if not 1000 < day.year < 9999:  # placeholders for "no date"
            return None
        return datetime.combine(day, moment, moment.tzinfo or parse_zone(zone) or UTC)
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=1 << 14)
def _day_with_year_last(first: str, second: str, year: str, day_first: bool) -> date:
    day, month = (int(first), int(second)) if day_first else (int(second), int(first))
    if month > 12:
        day, month = month, day
    century = 0 if len(year) == 4 else 2000 if int(year) <= LAST_SHORT_YEAR else 1900
    return date(century + int(year), month, day)


def _day_in_words(value: str) -> tuple[date, str]:
    """The day and the time of a date such as "Tue, 5 March 2019 3:48 PM"."""
    from dateutil import parser

    if len(value) > 80 or not re.search(r"[A-Za-z]{3}", value):
        raise ValueError(value)
    zones = {name: hours * 3600 for name, hours in ZONE_HOURS.items()}
    value = re.sub(r"(?:UTC|GMT)(?=[-+]\d)", "", value)  # dateutil would reverse the sign
    named = ZONE_IN_WORDS.search(value)
    value = value[: named.start()] if named else value
    with warnings.catch_warnings(action="ignore"):
        # dateutil fills gaps from the default, so two defaults show whether the date was whole.
        one, other = (parser.parse(value, default=datetime(n, n, n), tzinfos=zones) for n in (4, 8))
    if one.date() != other.date():
        raise ValueError(value)
    return one.date(), one.strftime("%H:%M:%S%z") + (named[0] if named and not one.tzinfo else "")


@lru_cache(maxsize=1 << 14)
def _parse_clock(value: str) -> time | None:
    if not (match := CLOCK.fullmatch(value)):
        return None
    hour, minute, second = int(match[1]), int(match[2] or 0), int(match[3] or 0)
    if match[4]:
        hour = hour % 12 + 12 * (match[4] in "Pp" or hour > 12)
    return time(hour, minute, second, tzinfo=parse_zone(match[5]))


@lru_cache(maxsize=256)
def parse_zone(value: str) -> tzinfo | None:
    if match := AMERICAN_ZONE.search(value):  # before any offset beside it, which ignores summer time
        value = f"America/{ZONE_PLACES[match[1].casefold()]}"
    elif match := OFFSET.search(value):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    if (hours := ZONE_HOURS.get(value.strip("() ").upper())) is not None:
        return timezone(timedelta(hours=hours))
    if UNIVERSAL_ZONE.search(value):
        return UTC
    try:
        return ZoneInfo(value) if "/" in value else None
    except (KeyError, ValueError, OSError):
        return None
