"""A row of some other program's store, and the account kept of what became of each."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Any, TypeVar

from django.db.models import Model

from memory_site.lib.types import Values
from projects.actor import Actor

T = TypeVar("T")

OUTCOMES = ["new", "changed", "unchanged", "skipped"]
MAX_REMARKS = 200


@dataclass
class Row:
    name: str  # how the report refers to it
    identity: object  # the same in every later state of the source
    source: dict[str, Any]
    values: Values = field(default_factory=dict)  # converted and checked
    remarks: list[str] = field(default_factory=list)
    target: int | None = None  # the id of what an earlier import made of it
    is_changed: bool = False

    def time(self, column: str, zone: tzinfo | None = UTC) -> datetime | None:
        """Parse ISO text or epoch seconds. Text with no offset is in `zone`; None is this machine's."""
        value: Any = self.source.get(column)
        try:
            moment = (
                datetime.fromtimestamp(value, UTC) if isinstance(value, int | float) else datetime.fromisoformat(value)
            )
            return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC) if value else None
        except (TypeError, ValueError, OverflowError, OSError):
            if value:
                self.remarks.append(f"{column} {value!r} is not a time, so the time of import stands in")
            return None

    def json(self, column: str) -> Any:
        """Parse the column as JSON. Text that is not JSON is kept as text."""
        text = self.source.get(column)
        try:
            return json.loads(text, parse_constant=str) if isinstance(text, str) and text else text or None
        except (ValueError, RecursionError):
            self.remarks.append(f"{column} is not JSON, and is kept as text")
            return text

    def choice(self, column: str, choices: Iterable[str], default: str | None = None) -> str | None:
        value = str(self.source.get(column) or "").strip().lower()
        if value and value not in choices:
            self.remarks.append(f"{column} {value!r} is not known here, so it is {default or 'left empty'}")
        return value if value in choices else default


@dataclass
class Table:
    name: str
    count: int
    rows: Iterable[Row]
    convert: Callable[[Row], Values]  # raises Invalid for a row that cannot be kept
    write: Callable[[Actor, list[Row]], None]  # sets each row's `target`, where a later change needs it
    model: type[Model] | None = None  # of the targets


@dataclass
class Store:
    description: str
    tables: list[Table]
    remarks: list[str] = field(default_factory=list)


@dataclass
class Tally:
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    remarks: list[str] = field(default_factory=list)

    def add(self, table: Table, row: Row, outcome: str) -> None:
        self.counts[table.name][outcome] += 1
        self.counts[table.name]["remarks"] += bool(row.remarks)
        if row.remarks and len(self.remarks) < MAX_REMARKS:
            self.remarks.append(f"{table.name} {row.name} ({outcome}): {'; '.join(row.remarks)}")


def numbered(identities: Iterable[T]) -> list[tuple[T, int]]:
    """Number each occurrence of an identity, to tell apart rows that have no id and are alike."""
    seen: Counter[T] = Counter()
    return [(each, seen.update([each]) or seen[each]) for each in identities]
