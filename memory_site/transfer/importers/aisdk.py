"""aisdk's project memory, current or legacy."""

from datetime import tzinfo
from functools import lru_cache

from memory_site.lib.types import Values
from memory_site.transfer.importers.aisdk_reviews import review_tables
from memory_site.transfer.importers.memory import appending, checked, memory_table
from memory_site.transfer.importers.rows import Row, Store, Table
from memory_site.transfer.importers.sqlite import Database
from projects.actions.history import add_messages
from projects.actions.workflows import store_nodes
from projects.inputs import MessageInputSerializer, NodeInputSerializer
from projects.models import Kind, NodeStatus


def is_aisdk(database: Database) -> bool:
    return bool(database.tables & {"human_reviews", "workflow_nodes"})


def read_aisdk(database: Database, zone: tzinfo | None) -> Store:
    store = Store(f"{database.path}: an aisdk database", [])
    if database.has("snippets", "id", "code", "created_at"):
        store.tables.append(
            memory_table("snippets", Kind.SNIPPET, *database.read("snippets", "id", "created_at"), _snippet)
        )
    if database.has("fixes", "id", "error_message", "fixed_code", "created_at"):
        store.tables.append(memory_table("fixes", Kind.FIX, *database.read("fixes", "id", "created_at"), _fix))
    if database.has("conversations", "id", "session_id", "role", "content", "created_at"):
        rows = database.read("conversations", "id", "session_id", "created_at")
        store.tables.append(Table("conversations", *rows, _message, appending(add_messages)))
    if database.has("workflow_nodes", "workflow_id", "node_id"):
        store.tables.append(_nodes(database))
    if database.has(
        "human_reviews", "chunk_id", "file_path", "prompt", "response", "status", "reviewed_at", "created_at"
    ):
        store.tables += review_tables(database, zone, store.remarks)
    return store


def _snippet(row: Row) -> Values:
    source = row.source
    tags = [tag.strip() for tag in str(source.get("tags") or "").split(",") if tag.strip()]
    texts = {name: source.get(name) or "" for name in ("code", "description", "context")}
    return texts | {"tags": tags, "language": "r", "created_at": row.time("created_at")}


def _fix(row: Row) -> Values:
    names = {
        "error": "error_message",
        "original_code": "original_code",
        "fixed_code": "fixed_code",
        "description": "fix_description",
    }
    return {name: row.source.get(column) or "" for name, column in names.items()} | {
        "language": "r",
        "created_at": row.time("created_at"),
    }


def _message(row: Row) -> Values:
    fields = {
        "conversation": row.source["session_id"],
        "role": row.source["role"],
        "content": row.source["content"] or "",
    }
    return checked(
        MessageInputSerializer, fields | {"metadata": row.json("metadata")}, created_at=row.time("created_at")
    )


def _nodes(database: Database) -> Table:
    @lru_cache(64)
    def names_in(workflow: str) -> set[str]:
        query = "SELECT node_id FROM workflow_nodes WHERE workflow_id = ?"
        return {found[0] for found in database.connection.execute(query, [workflow])}

    def convert(row: Row) -> Values:
        source, known = row.source, names_in(row.source["workflow_id"])
        dependencies = _split(str(source.get("dependencies") or ""), known)
        row.remarks += [
            f"it depends on {name!r}, which is not in the store" for name in dependencies if name not in known
        ]
        fields = {"workflow": source["workflow_id"], "node": source["node_id"], "dependencies": dependencies}
        fields |= {"type": source.get("node_type"), "code": source.get("code")}
        fields["status"] = row.choice("status", NodeStatus.values, NodeStatus.PENDING)
        result = source.get("result")  # serialized by R, and kept as it is
        kept = {"result_bytes" if isinstance(result, bytes) else "result": result}
        return checked(NodeInputSerializer, fields, updated_at=row.time("updated_at")) | kept

    return Table(
        "workflow_nodes", *database.read("workflow_nodes", "node_id", "workflow_id"), convert, appending(store_nodes)
    )


def _split(joined: str, known: set[str]) -> list[str]:
    """Split names that were joined by commas with no escaping, taking the longest run that names a node."""
    parts, names = joined.split(",") if joined else [], []
    while parts:
        length = next((n for n in range(min(len(parts), 20), 1, -1) if ",".join(parts[:n]) in known), 1)
        names.append(",".join(parts[:length]))
        del parts[:length]
    return list(filter(None, names))
