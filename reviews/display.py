"""Everything that a decision on a revision vouches for, as plain text for lists and the admin."""

import json
from datetime import datetime
from typing import Any

from memory_site.lib.timezones import format_exact
from projects.actor import Actor
from projects.models import Memory
from projects.models.memory import MEMORY_MODELS
from reviews.changes import Changes, memory_of
from reviews.models import OUTPUT, Chunk, Revision
from reviews.models.revisions import OUTPUT_FIELDS


def fields_of(chunk: Chunk, revision: Revision) -> list[tuple[str, str]]:
    """Return the name and text of each field that is set. A 0 or a no is set, unless it is the default."""
    content, fields = revision.content, []
    for name in OUTPUT_FIELDS if chunk.kind == OUTPUT else MEMORY_MODELS[chunk.kind].content_fields:
        if name == "supersedes" and content[name]:
            fields += [(f"replaces {each}", each.full_text) for each in replaced_by(chunk, content[name])[-1:]]
        elif name == "expires_at" and content[name]:
            fields.append((name, format_exact(datetime.fromisoformat(content[name]))))
        elif content[name] or (chunk.kind != OUTPUT and content[name] not in ("", Memory.field(name).get_default())):
            fields.append((name, as_plain_text(content[name])))
    return fields


def replaced_by(chunk: Chunk, uid: str | None) -> list[Memory]:
    """Return the memory that a chunk names, and its replacements in turn. Approving the chunk supersedes the last."""
    line = Changes(Actor.operator(chunk.project)).line_from(uid, until=chunk) if uid else []
    return [memory_of(each) for each in line]


def as_plain_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
