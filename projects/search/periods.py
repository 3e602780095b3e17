"""The day or month that a question asks about."""

import calendar
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

_MONTHS = {
    name.lower(): number
    for names in (calendar.month_abbr, calendar.month_name)
    for number, name in enumerate(names)
    if name
}
_DAY = r"[0-3]?\d"
_WRITTEN = re.compile(
    rf"\b(?:(?P<before>{_DAY})(?:st|nd|rd|th)? (?:of )?)?(?P<month>{'|'.join(_MONTHS)})\b\.?"
    rf"(?: (?P<after>{_DAY})(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>\d{{4}})\b)?",
    re.IGNORECASE | re.ASCII,
)
_ISO = re.compile(r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b")
_EPOCH = date(1970, 1, 1)


def periods_in(text: str, years: Iterable[int]) -> list[tuple[int, int]]:
    """Return each period's first and last day, counted from 1970. A month with no year counts in each of `years`."""
    named = [(int(year), int(month), int(day or 0)) for year, month, day in _ISO.findall(text)]
    for found in _WRITTEN.finditer(text):
        day = int(found["before"] or found["after"] or 0)
        # Alone, `may`, `march` and `Jan` are as likely to be something else.
        if day or found["year"] or text[: found.start()].lower().endswith(("in ", "during ", "of ", "last ")):
            month = _MONTHS[found["month"].lower()]
            named += [(year, month, day) for year in ([int(found["year"])] if found["year"] else years)]
    periods = []
    for year, month, day in named[:50]:
        with suppress(ValueError):
            first = (date(year, month, day or 1) - _EPOCH).days
            periods.append((first, first if day else first + calendar.monthrange(year, month)[1] - 1))
    return periods
