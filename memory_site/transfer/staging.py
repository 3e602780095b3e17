"""The hidden project that a restore fills, and removing one whose restore was killed."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from filelock import FileLock, Timeout

from memory_site.lib.wal import purge_after_commit
from projects.models import Project
from projects.models.project import RESTORING

# Only the machine that runs a restore can see its lock. The others wait this long.
GIVEN_UP_AFTER = timedelta(days=1)


@contextmanager
def hidden_slug() -> Iterator[str]:
    """Yield a slug that no address can hold. Any project that still has it at the end is removed."""
    slug = f"{_started_at(timedelta())}{secrets.token_hex(4)}"
    with FileLock(_lock_file(slug)):
        try:
            yield slug
        finally:
            _remove(slug)


def remove_abandoned_restores() -> None:
    for slug in Project.objects.filter(slug__startswith=RESTORING).values_list("slug", flat=True):
        if _lock_file(slug).exists() or slug < _started_at(GIVEN_UP_AFTER):
            # The system frees the lock when its process dies, however that happens.
            with suppress(Timeout), FileLock(_lock_file(slug), blocking=False):
                _remove(slug)


def _remove(slug: str) -> None:
    if Project.objects.filter(slug=slug).delete()[0]:
        purge_after_commit()
    with suppress(OSError):  # Windows refuses while it is locked, and removes it on release
        _lock_file(slug).unlink()


def _started_at(ago: timedelta) -> str:
    return f"{RESTORING}{timezone.now() - ago:%Y%m%d%H%M}"


def _lock_file(slug: str) -> Path:
    return settings.HOME / f"{slug}.lock"
