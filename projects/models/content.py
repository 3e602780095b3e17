"""The content of each kind of memory: what a revision holds, and how it reads."""

import uuid
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from django.db import models

from memory_site.lib.digests import canonical, canonical_time, sha256
from memory_site.lib.text import headline
from memory_site.lib.types import Values

Content = Values


class Kind(models.TextChoices):
    NOTE = "note"
    SNIPPET = "snippet"
    FIX = "fix"


# Two proposals are the same memory when these fields are equal. Revisions store their hash, so never change them.
IDENTITY: dict[str, list[str]] = {
    Kind.NOTE: ["text"],
    Kind.SNIPPET: ["description", "code", "tags", "context", "language"],
    Kind.FIX: ["error", "description", "original_code", "fixed_code", "language"],
}


def fingerprint(kind: str, content: Content) -> str:
    identity = [content[name] for name in IDENTITY[kind]]
    return sha256(canonical([kind, *(part.strip() if isinstance(part, str) else part for part in identity)]))


def as_content(values: Mapping[str, object]) -> Content:
    """Return field values as the JSON that a revision holds."""
    return {name: _plain(value) for name, value in values.items()}


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return canonical_time(value)
    return (
        str(value) if isinstance(value, uuid.UUID | models.TextChoices | date | time | timedelta | Decimal) else value
    )


def as_text(kind: str, values: Values) -> str:
    """Return a memory as an agent reads it."""
    if kind == Kind.NOTE:
        return values["text"]
    if kind == Kind.SNIPPET:
        tags = ", ".join(values["tags"])
        parts = [values["description"], values["code"], values["context"], tags and f"Tags: {tags}"]
    else:
        before = values["original_code"] and f"Before:\n{values['original_code']}"
        parts = [values["error"], values["description"], before, f"After:\n{values['fixed_code']}"]
    return "\n".join(filter(None, parts))


def summary_of(kind: str, values: Values) -> str:
    """Return what a list shows of a memory."""
    if kind == Kind.FIX:
        return headline(values["description"] or values["error"].strip().rpartition("\n")[2])
    return headline(values["text"] if kind == Kind.NOTE else values["description"] or values["code"])
