"""Finds the table in a CSV or TSV file, however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass

from charset_normalizer import from_bytes

from memory_site.lib.errors import Invalid
from memory_site.lib.text import fold

MAX_BYTES = 64 * 2**20
MAX_TITLE_ROWS = 30
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

# What a column is called, in order of preference, once case, spaces and punctuation are gone.
_HEADINGS = {
    "learner": "learner learnerid studentid userid student pupil user username"
    " studentname learnername pupilname fullname name id",
    "first": "firstname givenname forename",
    "last": "lastname surname familyname",
    "concept": "concept conceptid skill skillid skillname topic standard objective kc card cardid",
    "item": "item itemid question questionid problem problemid exercise assignment task quiz",
    "correct": "correct iscorrect result outcome score mark points grade right",
    "out_of": "outof max maxscore maxpoints pointspossible possible",
    "rating": "rating reviewrating",
    "date": "at date datetime timestamp reviewtime when answeredat submitted submittedat day",
    "time": "time",
    "group": "group class section period",
}
_ABOUT_THE_ROW = re.compile(r"(?:email\w*|total\w*|average|avg|mean|overall|final\w*|notes?|comments?|no|number|)")


@dataclass(frozen=True)
class Table:
    columns: dict[str, int]  # the position of each column that was recognised
    concepts: dict[int, str]  # in a sheet with a column for each concept
    rows: list[tuple[int, list[str]]]  # with their line numbers


def read_table(raw: bytes, encoding: str | None = None) -> Table:
    if len(raw) > MAX_BYTES:
        raise Invalid(f"The file is over the limit of {MAX_BYTES // 2**20} MiB.")
    decoded = from_bytes(raw, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise Invalid("This is not a text file. Save the sheet as CSV, or name its encoding.")
    text = unicodedata.normalize("NFC", str(decoded).removeprefix("\ufeff"))
    # The right separator is the one that gives a header.
    candidates = [found for separator in ",;\t|" if (found := _header(text, separator))]
    if not candidates:
        raise Invalid("No header row was found. It needs a column such as Student or Learner, and others beside it.")
    _, start, separator = max(candidates, key=lambda found: (found[0], -found[1]))
    (_, header), *rows = [row for row in _rows(text, separator) if row[0] >= start]
    columns = _recognise(header)
    body = [(line, cells) for line, cells in rows if [*map(fold, cells)] != [*map(fold, header)]]
    for line, cells in body:
        if any(cells[len(header) :]):
            raise Invalid(
                f"Row {line} has more cells than the header. Put quotes around a value with {separator!r} in it."
            )
    return Table(columns, _concept_columns(header, columns), body)


def _rows(text: str, separator: str, limit: int | None = None) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=limit is None)
    rows: list[tuple[int, list[str]]] = []
    try:
        for cells in reader:
            if any(cells := [" ".join(cell.split()) for cell in cells]):
                rows.append((reader.line_num, cells))
            if len(rows) == limit:
                break
    except csv.Error as error:
        if limit is None:
            raise Invalid(f"Row {reader.line_num} cannot be read: {error}.") from None
    return rows


def _header(text: str, separator: str) -> tuple[tuple[int, int], int, str] | None:
    """Return how convincing the best header is, its line and the separator."""
    best = None
    for line, cells in _rows(text, separator, MAX_TITLE_ROWS):
        columns, filled = _recognise(cells), sum(map(bool, cells))
        if filled > 1 and ("learner" in columns or {"first", "last"} <= columns.keys()):
            best = max(best or ((0, 0), 0), ((len(columns), filled), -line))
    return best and (best[0], -best[1], separator)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))


def _recognise(header: list[str]) -> dict[str, int]:
    positions = {_plain(heading): position for position, heading in reversed(list(enumerate(header)))}
    found = {
        role: next((positions[name] for name in names.split() if name in positions), None)
        for role, names in _HEADINGS.items()
    }
    columns = {role: position for role, position in found.items() if position is not None}
    if {"first", "last"} <= columns.keys() and _plain(header[columns.get("learner", columns["first"])]) == "id":
        del columns["learner"]  # beside names, a bare id is only a row number
    if "time" in columns and "date" not in columns:
        columns["date"] = columns.pop("time")
    return columns


def _concept_columns(header: list[str], columns: dict[str, int]) -> dict[int, str]:
    has_outcome = "correct" in columns or "rating" in columns
    if "concept" in columns and has_outcome:
        repeated = [name for name in map(_plain, header) if name and [*map(_plain, header)].count(name) > 1]
        if repeated:
            raise Invalid(f"Two columns are called {repeated[0]!r}. Rename one.")
        return {}
    if "concept" in columns or has_outcome:
        missing = "Correct, Score or Rating" if "concept" in columns else "Concept, Skill or Topic"
        raise Invalid(f"The header needs a column called {missing}.")
    known = {name for names in _HEADINGS.values() for name in names.split()}
    concepts = {
        position: heading
        for position, heading in enumerate(header)
        if _plain(heading) not in known and not _ABOUT_THE_ROW.fullmatch(_plain(heading))
    }
    if not concepts:
        raise Invalid("The header needs Concept and Correct columns, or a column for each concept.")
    return concepts
