"""Whether a load file puts the day or the month first, settled from all of its dates."""

from review_assist.errors import ReviewAssistError
from review_assist.text.dates import YEAR_LAST


class DayOrder:
    """Watches a file's dates, to learn whether the day or the month comes first."""

    def __init__(self) -> None:
        self._examples: dict[bool | None, str] = {}  # by day_first; None could be either

    def observe(self, row: int, value: str, *, is_used: bool) -> None:
        if match := YEAR_LAST.match(value):
            first, second = int(match[1]), int(match[2])
            if 0 < min(first, second) <= 12 and first != second and max(first, second) <= 31:
                day_first = first > 12 if max(first, second) > 12 else None
                if day_first not in self._examples and (is_used or day_first is not None):
                    self._examples[day_first] = f'"{value}" in row {row}'

    def is_day_first(self, file_name: str) -> bool:
        remedy = "say which with --day-first or --month-first"
        if True in self._examples and False in self._examples and None in self._examples:
            raise ReviewAssistError(
                f"In {file_name}, {self._examples[True]} has the day first and {self._examples[False]} "
                f"the month, so {self._examples[None]} could have either: {remedy}."
            )
        if list(self._examples) == [None]:
            raise ReviewAssistError(
                f"In {file_name}, {self._examples[None]} could have the day or the month first: {remedy}."
            )
        return True in self._examples
