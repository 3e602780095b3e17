"""Turns a gradebook into attempts. Nothing is written unless every row can be read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from functools import cache

from learners.actions.attempts import record_attempts
from learners.actions.learners import describe_learners
from learners.gradebook.table import Table, read_table
from learners.gradebook.values import Dates, is_blank, is_correct, number
from learners.roster import visible_learners
from memory_site.lib import limits
from memory_site.lib.digests import sha256
from memory_site.lib.errors import Invalid
from memory_site.lib.types import Values
from projects.actor import Actor

_SUMMARY_ROWS = {"total", "totals", "average", "class average", "mean", "points possible"}


@dataclass(frozen=True)
class Options:
    pass_mark: float | None = None  # in per cent
    out_of: float | None = None
    day_first: bool | None = None
    zone: tzinfo = UTC
    encoding: str | None = None


class Names:
    """Matches typed names to those the project has, ignoring case, and remembers the new ones."""

    def __init__(self, known: Iterable[tuple[str, str]]) -> None:
        self.keys: set[str] = set()
        self.loosely: dict[str, set[str]] = {}
        self.new: list[str] = []
        for key, name in known:
            self.keys.add(key)
            for spelling in filter(None, (key, name)):
                self.loosely.setdefault(spelling.casefold(), set()).add(key)

    def key_for(self, typed: str, what: str) -> str:
        if not typed or len(typed) > limits.MAX_NAME_LENGTH:
            raise Invalid(f"The {what} is {'too long' if typed else 'missing'}.")
        if typed in self.keys:
            return typed
        if typed.casefold() not in self.loosely:
            self.new.append(typed)
        matches = self.loosely.setdefault(typed.casefold(), {typed})
        if len(matches) > 1:
            raise Invalid(f"{typed!r} could be {' or '.join(sorted(matches))}. Use the {what}'s id.")
        return next(iter(matches))


@dataclass
class Gradebook:
    learners: Names
    concepts: Names
    attempts: list[Values] = field(default_factory=list)
    groups: dict[str, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    blank: int = 0  # cells with no answer


def read_gradebook(actor: Actor, raw: bytes, options: Options) -> Gradebook:
    table = read_table(raw, options.encoding)
    learners = Names(visible_learners(actor).values_list("key", "name"))
    book = Gradebook(learners, Names(actor.project.concepts.values_list("key", "label")))
    named = [(line, _by_role(table, cells), cells) for line, cells in table.rows]
    read_date = cache(Dates((row["date"] for _, row, _ in named), options.day_first, options.zone).read)
    for line, row, cells in named:
        try:
            attempts = list(_attempts(book, table, row, cells, options))
            at = read_date(f"{row['date']} {row['time']}".strip()) if attempts else None
            book.attempts += [actor.project.scrub(attempt | ({"at": at} if at else {})) for attempt in attempts]
        except Invalid as error:
            book.errors.append(f"Row {line}: {error}")
    _give_keys(book.attempts)
    return book


def import_gradebook(*, actor: Actor, book: Gradebook) -> int:
    """Import the attempts in batches, and return how many were new. A second run adds only what is missing."""
    if book.errors:
        raise Invalid(f"Nothing was imported: {len(book.errors)} rows cannot be read.")
    grouped = [{"learner": key, "groups": [book.groups[key]]} for key in book.learners.new if key in book.groups]
    describe_learners(actor=actor, items=grouped)
    in_order = sorted(book.attempts, key=lambda attempt: (0, attempt["at"]) if "at" in attempt else (1, 0))
    batches = (
        in_order[start : start + limits.MAX_BATCH_SIZE] for start in range(0, len(in_order), limits.MAX_BATCH_SIZE)
    )
    return sum(is_new for batch in batches for _, is_new in record_attempts(actor=actor, items=batch))


def _by_role(table: Table, cells: list[str]) -> dict[str, str]:
    found = {role: cells[position] for role, position in table.columns.items() if position < len(cells)}
    roles = ["learner", "first", "last", "concept", "item", "correct", "out_of", "rating", "date", "time", "group"]
    return dict.fromkeys(roles, "") | found


def _attempts(
    book: Gradebook, table: Table, row: dict[str, str], cells: list[str], options: Options
) -> Iterator[Values]:
    name = row["learner"] or f"{row['first']} {row['last']}".strip()
    if name.lower() in _SUMMARY_ROWS:
        return
    if len(row["item"]) > limits.MAX_NAME_LENGTH or len(row["group"]) > limits.MAX_NAME_LENGTH:
        raise Invalid("The item or group is too long.")
    marks = [(concept, cells[position]) for position, concept in table.concepts.items() if position < len(cells)]
    out_of = number(row["out_of"]) if row["out_of"] else options.out_of
    for concept, mark in marks if table.concepts else [(row["concept"], row["correct"])]:
        rating = None if is_blank(row["rating"]) else number(row["rating"])
        if rating not in (None, 1, 2, 3, 4):
            raise Invalid(f"The rating {row['rating']!r} is not 1, 2, 3 or 4.")
        if is_blank(mark) and rating is None:
            book.blank += 1
            continue
        correct = rating != 1 if is_blank(mark) else is_correct(mark, out_of, options.pass_mark)
        attempt = {
            "learner": book.learners.key_for(name, "learner"),
            "concept": book.concepts.key_for(concept, "concept"),
        }
        if row["group"]:
            book.groups[attempt["learner"]] = row["group"]
        yield attempt | {"item": row["item"], "correct": correct, "rating": rating and int(rating)}


def _give_keys(attempts: list[Values]) -> None:
    """Give attempts keys. A dated answer is known again in any file, an undated one only in the same sheet."""
    facts = [repr([each["concept"].casefold(), each["item"], each["correct"], each.get("at")]) for each in attempts]
    sheet = sha256("".join(sorted(each["learner"] + fact for each, fact in zip(attempts, facts, strict=True))))
    seen: Counter[tuple[str, str]] = Counter()
    for attempt, fact in zip(attempts, facts, strict=True):
        seen[attempt["learner"], fact] += 1
        attempt["key"] = sha256(f"{fact} {seen[attempt['learner'], fact]} {'at' in attempt or sheet}")[:32]
