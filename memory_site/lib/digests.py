"""Canonical text and its hashes. Stored digests depend on every byte of this."""

import hashlib
import json
import secrets
from datetime import UTC, datetime

_encoder = json.JSONEncoder(sort_keys=True, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def canonical(value: object) -> str:
    return _encoder.encode(value)


def canonical_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def new_salt() -> str:
    """Return a random salt. Without one, short erased text could be guessed from its digest."""
    return secrets.token_hex(16)
