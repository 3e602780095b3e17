"""The export format: a header line, a line for each row, and a last line that seals the rest."""

import base64
import hashlib
import json
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Field

from memory_site.lib.digests import canonical_time
from memory_site.lib.errors import Invalid

FORMAT, VERSION = "memory-site", 1
MAX_LINE_LENGTH = 256 * 2**20
PROJECT_FIELDS = [
    "slug",
    "name",
    "review_policy",
    "quorum",
    "redact",
    "created_at",
    "chain_id",
    "event_count",
    "event_hash",
    "version",
]

# Every table that holds a project's rows, each after those it refers to, with its path to the project.
TABLES = {
    "projects.memory": "project",
    "projects.report": "memory__project",
    "projects.conversation": "project",
    "projects.message": "project",
    "projects.build": "project",
    "projects.workflownode": "project",
    "projects.clientstate": "project",
    "reviews.chunk": "project",
    **dict.fromkeys(
        ["reviews.revision", "reviews.submission", "reviews.decision", "reviews.endorsement"], "chunk__project"
    ),
    "reviews.run": "revision__chunk__project",
    "reviews.keptmemory": "memory__project",
    "reviews.event": "project",
    "reviews.eventdetail": "chunk__project",
    "reviews.feedback": "project",
    **{
        f"learners.{name}": "project"
        for name in [
            "learner",
            "groupmembership",
            "concept",
            "item",
            "answermodel",
            "conceptstate",
            "attempt",
            "episode",
            "session",
            "thread",
            "definition",
            "connection",
            "preferences",
            "milestone",
            "cost",
            "entry",
        ]
    },
    "projects.importedrow": "project",
}


def fields_of(table: str) -> list[Field]:
    return [field for field in apps.get_model(table)._meta.concrete_fields if field.name != "project"]


def _plain(value: date | UUID | bytes) -> str:
    if isinstance(value, datetime):
        return canonical_time(value)
    return str(value) if isinstance(value, UUID | date) else base64.b64encode(value).decode()


_encoder = json.JSONEncoder(default=_plain, separators=(",", ":"))


def sealed(records: Iterator[dict[str, Any]]) -> Iterator[str]:
    """Yield the records as lines of ASCII, so that no shell or editor can change them by re-encoding."""
    digest = hashlib.sha256()
    for record in records:
        line = _encoder.encode(record)
        digest.update(line.encode() + b"\n")
        yield line
    yield _encoder.encode({"sha256": digest.hexdigest()})


def unsealed(path: Path) -> Iterator[dict[str, Any]]:
    """Yield each record, and raise at the first sign of damage, which may be the very end."""
    digest, is_sealed, number = hashlib.sha256(), False, 0
    with path.open("rb") as start:
        encoding = json.detect_encoding(start.read(4))
    with path.open(encoding=encoding, errors="replace") as file:
        while raw := file.readline(MAX_LINE_LENGTH):
            number += 1
            if not (line := raw.strip()):
                continue
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if number == 1:
                _check_header(path, record)
            if not isinstance(record, dict) or is_sealed:
                raise Invalid(f"{path} is damaged or cut short at line {number}.")
            if is_sealed := "sha256" in record:
                if record["sha256"] != digest.hexdigest():
                    raise Invalid(f"{path} is damaged: it does not match its checksum.")
            else:
                digest.update(line.encode(errors="replace") + b"\n")
                yield record
    if not is_sealed:
        raise Invalid(f"{path} is cut short: its last line is missing.")


def _check_header(path: Path, header: object) -> None:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise Invalid(f"{path} is not an export of a Memory Site project.")
    if header.get("version") != VERSION:
        raise Invalid(f"{path} is in format version {header.get('version')}; this release reads version {VERSION}.")
