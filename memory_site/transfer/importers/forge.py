"""Nova Forge's .forge folder and its cli_state.json."""

import re
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import Any

from memory_site.lib.api.parsers import load_json
from memory_site.lib.errors import Invalid
from memory_site.lib.types import Values
from memory_site.transfer.importers.instructions import plainly_spaced, read_markdown
from memory_site.transfer.importers.memory import appending, checked, memory_table
from memory_site.transfer.importers.rows import Row, Store, Table, numbered
from projects.actions.history import add_turns
from projects.actions.state import store_state
from projects.actor import Actor
from projects.inputs import StateInputSerializer, TurnInputSerializer
from projects.models import Category, Kind

FILES = ["memory.json", "chat_history.json", "FORGE_MEMORY.md"]
CONVERSATION = "forge"
STATE_HOLDER = "agent:forge"
_HEADING = re.compile(
    r"^## (?:\[(\w+)\] (\d{4}-\d\d-\d\d \d\d:\d\d)|(Pattern|Preference|Solution|Convention)s) *$", re.MULTILINE
)


def read_forge(folder: Path, zone: tzinfo | None, only: str | None = None) -> Store:
    """Read the folder's files, or the one named."""
    present = [name for name in FILES if (folder / name).exists()]
    store, chosen = Store(f"{folder / (only or '')}: Nova Forge's memory", []), [only] if only else present
    entries = _records(folder / "memory.json", "entries") if "memory.json" in present else []
    if "memory.json" in chosen:
        # Forge updates a note in place when its first 50 characters match, so those are its identity.
        identities = numbered(str(entry.get("note"))[:50].lower() for entry in entries)
        rows = [Row(str(number), *pair) for number, pair in enumerate(zip(identities, entries, strict=True), 1)]
        store.tables.append(memory_table("memory.json", Kind.NOTE, len(rows), rows, lambda row: _note(row, zone)))
    if "FORGE_MEMORY.md" in chosen:
        notes = _markdown_notes(read_markdown(folder / "FORGE_MEMORY.md"), entries)
        rows = [Row(str(number), note["note"], note) for number, note in enumerate(notes, 1)]
        store.tables.append(memory_table("FORGE_MEMORY.md", Kind.NOTE, len(rows), rows, lambda row: _note(row, zone)))
        zone_name = zone or "this machine’s zone"
        store.remarks.append(
            f"FORGE_MEMORY.md's rows are the notes that memory.json lacks; its times are in {zone_name}."
        )
    if "chat_history.json" in chosen:
        turns = _records(folder / "chat_history.json", "turns")
        identities = numbered(ascii([turn.get("timestamp"), turn.get("user")]) for turn in turns)
        rows = [Row(str(number), *pair) for number, pair in enumerate(zip(identities, turns, strict=True), 1)]
        store.tables.append(Table("chat_history.json", len(rows), rows, _turn, appending(add_turns)))
    return store


def read_cli_state(path: Path) -> Store:
    def write(actor: Actor, rows: list[Row]) -> None:
        store_state(actor=replace(actor, identity=STATE_HOLDER), items=[row.values for row in rows])

    rows = [Row(key, key, {"key": key, "value": value}) for key, value in _object(path).items()]
    table = Table("cli_state.json", len(rows), rows, lambda row: checked(StateInputSerializer, row.source), write)
    return Store(f"{path}: Nova Forge's command-line state", [table], ["It belongs to keys of the agent named forge."])


def _object(path: Path) -> dict[str, Any]:
    try:
        value = load_json(path.read_bytes(), check=False)
    except Invalid as error:
        raise Invalid(f"{path}: {error}") from None
    if not isinstance(value, dict):
        raise Invalid(f"{path} has an unknown schema: expected a JSON object.")
    return value


def _records(path: Path, name: str) -> list[dict[str, Any]]:
    records = _object(path).get(name)
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise Invalid(f"{path} has an unknown schema: expected a list of objects under {name!r}.")
    return records


def _note(row: Row, zone: tzinfo | None) -> Values:
    category = row.choice("category", Category.values, Category.PATTERN)
    return {"text": row.source.get("note") or "", "category": category, "created_at": row.time("timestamp", zone)}


def _turn(row: Row) -> Values:
    fields = {name: row.source.get(name) for name in ("assistant", "build_result")}
    fields |= {"conversation": CONVERSATION, "user": row.source.get("user") or ""}
    return checked(TurnInputSerializer, fields, created_at=row.time("timestamp"))


def _markdown_notes(text: str, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Read the notes that are only in the Markdown: those from Forge's `remember` tool, and edits by hand."""
    known = sorted(
        (plainly_spaced(str(entry.get("note") or "")).removesuffix("\n") for entry in entries), key=len, reverse=True
    )
    for note in known:  # whole, as a note's own lines can look like items or headings
        text = text.replace(f"\n- {note}\n", "\n", 1)
    preamble, *parts = _HEADING.split(text)
    notes = [{"note": item} for item in _items(re.sub(r"(?m)^(# Project Memory|\*\d+ entries.*\*)$", "", preamble))]
    for category, moment, listed, body in zip(*[iter(parts)] * 4, strict=True):
        if listed:
            notes += [{"note": item, "category": listed} for item in _items(body)]
        else:
            notes.append({"note": body.strip(), "category": category, "timestamp": moment})
    return list({note["note"]: note for note in notes if note["note"] not in known}.values())


def _items(body: str) -> list[str]:
    return [item.strip() for item in re.split(r"(?m)^- ", body) if item.strip()]
