"""Numbers and dates as people read them."""

import re
from datetime import datetime

from review_assist.plurals import counted


def day(moment: datetime | None) -> str:
    """A document's date is in UTC, as it is for searching."""
    return f"{moment.day} {moment:%b %Y}" if moment else ""


def local_time(moment: datetime) -> str:
    return f"{day(moment.astimezone())}, {moment.astimezone():%H:%M}"


def ago(moment: datetime) -> str:
    seconds = max(0, int((datetime.now(moment.tzinfo) - moment).total_seconds()))
    if seconds < 60:
        return f"{seconds} s ago"
    if seconds < 3600:
        return f"{seconds // 60} min ago"
    return f"{seconds // 3600} h ago" if seconds < 86_400 else f"on {day(moment.astimezone())}"


def file_size(size: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("KB", 1e3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return counted(size, "byte")


def file_name(text: str) -> str:
    """Without the characters that some system forbids in one."""
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]+', "-", text)


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
