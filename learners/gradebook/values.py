"""Reads marks and dates as people type them, and refuses to guess."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import parser

from memory_site.lib.errors import Invalid

_RIGHT = {"yes", "y", "true", "t", "correct", "right", "pass", "passed", "ok", "✓", "✔"}
_WRONG = {"no", "n", "false", "f", "incorrect", "wrong", "fail", "failed", "✗", "✘"}
_NO_ANSWER = {"", "-", "–", "—", "na", "n/a", "#n/a", "absent", "abs", "excused", "ex", "null", "none"}
_NUMBER = r"((?:\d{1,9}(?:[.,]\d{1,18})?|[.,]\d{1,18})(?:[eE][+-]?\d\d?)?)"
_MARK = re.compile(rf"{_NUMBER} ?(?:(%)|(?:/|of|out of) ?{_NUMBER})?")
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}\b")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def is_blank(cell: str) -> bool:
    return cell.lower() in _NO_ANSWER


def number(text: str) -> float:
    if not re.fullmatch(_NUMBER, text):
        raise Invalid(f"{text!r} is not a number.")
    return float(text.replace(",", "."))


def is_correct(cell: str, out_of: float | None, pass_mark: float | None) -> bool:
    word = cell.lower()
    if word in _RIGHT or word in _WRONG:
        return word in _RIGHT
    found = _MARK.fullmatch(word)
    if found is None:
        raise Invalid(f"{cell!r} is not a mark. Use 1 or 0, yes or no, a percentage, or a score such as 3/5.")
    full = 100 if found[2] else number(found[3]) if found[3] else 1 if out_of is None else out_of
    if not full or number(found[1]) > full:
        raise Invalid(f"{cell!r} is more than full marks ({full:g}). Add an “Out of” column, or say what it is out of.")
    share = number(found[1]) / full
    if pass_mark is None and share not in (0, 1):
        raise Invalid(f"{cell!r} is a partial mark. Give a pass mark, such as 60 (per cent).")
    return share == 1 if pass_mark is None else round(share * 100, 6) >= pass_mark


class Dates:
    """All of a file's dates are read one way round."""

    def __init__(self, cells: Iterable[str], day_first: bool | None, zone: tzinfo) -> None:
        pairs = [found for cell in cells if (found := _NUMERIC_DATE.match(cell))]
        day_leads = any(int(found[1]) > 12 or found[2] == "." for found in pairs)
        month_leads = any(int(found[3]) > 12 for found in pairs)
        self.day_first = day_leads if day_first is None and day_leads != month_leads else day_first
        self.zone = zone

    def read(self, cell: str) -> datetime | None:
        if is_blank(cell) or cell == "0":
            return None
        try:
            moment = self._parse(cell)
            moment = (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(UTC)
        except (ValueError, OverflowError):
            raise Invalid(f"{cell!r} is not a full date. Write it as 2026-03-31.") from None
        if not 1970 <= moment.year < 3000:
            raise Invalid(f"{cell!r} is not a likely date.")
        return moment

    def _parse(self, cell: str) -> datetime:
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?", cell):
            return (_SPREADSHEET_EPOCH + timedelta(seconds=round(number(cell) * 86_400))).replace(tzinfo=None)
        if re.fullmatch(r"\d{10}(?:\d{3})?", cell):
            return datetime.fromtimestamp(int(cell) / 10 ** (len(cell) - 10), UTC)
        if numeric := _NUMERIC_DATE.match(cell):
            first, second = int(numeric[1]), int(numeric[3])
            if self.day_first is None and first != second:
                raise Invalid(f"{cell!r} could have the day or the month first. Say which.")
            if (second if self.day_first else first) > 12:
                raise Invalid(f"{cell!r} has the day and month the other way round from the rest.")
        # dateutil fills in what is missing from a default, so two defaults expose a partial date.
        defaults = (datetime(year, month, month) for year, month in [(2001, 1), (2002, 2)])  # noqa: DTZ001
        one, other = (
            parser.parse(cell, default=default, dayfirst=bool(numeric and self.day_first)) for default in defaults
        )
        if one != other:
            raise ValueError(cell)
        return one
