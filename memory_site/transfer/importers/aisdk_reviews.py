"""aisdk's reviews and their events."""

from bisect import bisect_left
from datetime import timedelta, timezone, tzinfo

from memory_site.lib.api.serializers import validated
from memory_site.lib.errors import Invalid
from memory_site.lib.types import Values
from memory_site.transfer.importers.rows import Row, Table
from memory_site.transfer.importers.sqlite import Database
from projects.actor import Actor
from reviews.actions.imports import import_events, import_reviews
from reviews.inputs import ChunkInputSerializer
from reviews.models import ReviewMode, RuntimeMode, Uncertainty

_TEXTS = {
    "key": "chunk_id",
    "file_path": "file_path",
    "label": "chunk_label",
    "agent": "ai_agent",
    "error": "error_message",
}
_TEXTS |= {"output": "execution_output"} | {
    name: name for name in ("prompt", "response", "final_code", "session_id", "execution_status")
}
_CHOICES = {"uncertainty": Uncertainty.values, "review_mode": ReviewMode.values, "runtime_mode": RuntimeMode.values}

# Reviews hold unmarked local time and events hold UTC, so a decision that is in both gives the offset.
_OFFSETS = """
    SELECT reviewed_at, round((julianday(reviewed_at) - julianday(decided)) * 96) * 15 AS minutes
    FROM human_reviews JOIN (
        SELECT chunk_id, max(created_at) AS decided FROM review_events
        WHERE event_type LIKE 'status:%' GROUP BY chunk_id
    ) USING (chunk_id)
    WHERE abs(minutes) <= 14 * 60 ORDER BY reviewed_at
"""


class Clock:
    """The offset in force at a local time, from the next decision that gives one."""

    def __init__(self, database: Database, has_events: bool, zone: tzinfo | None) -> None:
        self.zone = zone
        self.spans: list[tuple[str, int]] = []  # the last local time known to have each offset
        for local, minutes in database.connection.execute(_OFFSETS) if has_events else []:
            self.spans[-1:] = [span for span in self.spans[-1:] if span[1] != minutes] + [(str(local), minutes)]

    def zone_at(self, local: object) -> tzinfo | None:
        if not self.spans:
            return self.zone
        position = min(bisect_left(self.spans, (str(local),)), len(self.spans) - 1)
        return timezone(timedelta(minutes=self.spans[position][1]))

    def __str__(self) -> str:
        if self.spans:
            zones = dict.fromkeys(str(self.zone_at(local)) for local, _ in self.spans)
            return f"Review times are read as {' and '.join(zones)}, worked out from the store's own events."
        zone = self.zone or "this machine’s"
        return f"No event gives the reviews' time zone, so it is taken as {zone} (see --timezone)."


def review_tables(database: Database, zone: tzinfo | None, remarks: list[str]) -> list[Table]:
    has_events = database.has("review_events", "id", "chunk_id", "event_type", "created_at")
    clock = Clock(database, has_events, zone)
    remarks.append(str(clock))

    def review(row: Row) -> Values:
        source = row.source
        fields: Values = {name: source.get(column) or "" for name, column in _TEXTS.items()}
        fields |= {name: row.choice(name, choices) for name, choices in _CHOICES.items()}
        times = {
            name: row.time(name, clock.zone_at(source.get(name)))
            for name in ("created_at", "updated_at", "reviewed_at")
        }
        return times | {
            "chunk": validated(ChunkInputSerializer, fields | {"artifact": row.json("artifact_json")}),
            "status": row.choice("status", ["pending", "approved", "rejected"], "pending"),
            "as_stored": {name: source.get(name) for name in ("status", "reviewed_at", *_CHOICES)},
        }

    def event(row: Row) -> Values:
        query, key = "SELECT file_path FROM human_reviews WHERE chunk_id = ?", row.source["chunk_id"]
        if (found := database.connection.execute(query, [key]).fetchone()) is None:
            raise Invalid(f"{row.source['event_type']} is about the chunk {key!r}, which is not in the store")
        address = {"file_path": found[0] or "", "key": key}
        return address | {
            "type": str(row.source["event_type"]),
            "payload": row.json("payload"),
            "at": row.time("created_at"),
        }

    def write_reviews(actor: Actor, rows: list[Row]) -> None:
        import_reviews(actor=actor, items=[row.values | {"is_changed": row.is_changed} for row in rows])

    def write_events(actor: Actor, rows: list[Row]) -> None:
        import_events(actor=actor, items=[row.values for row in rows])

    tables = [Table("human_reviews", *database.read("human_reviews", "chunk_id", "created_at"), review, write_reviews)]
    if has_events:
        tables.append(
            Table("review_events", *database.read("review_events", "id", "chunk_id", "created_at"), event, write_events)
        )
    return tables
