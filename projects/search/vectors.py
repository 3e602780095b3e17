"""Gives searchable rows their vectors: before a write when it can, afterwards when it could not."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from functools import cache

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.models import QuerySet

from memory_site.lib.search.embedding import RETRY_SECONDS, Loader, Model
from memory_site.lib.transactions import outside_the_lock
from projects.models import Project, Searchable

logger = logging.getLogger(__name__)

BATCH_SIZE = 200
_wanted = threading.Event()
_loader = cache(Loader)


def model(*, patient: bool = False) -> Model | None:
    return _loader(settings.EMBEDDING_MODEL).get(patient=patient)


def search_mode() -> str:
    return "hybrid" if model() else "keyword"


def embed_query(text: str) -> bytes | None:
    embedder = model()
    return embedder.embed(text) if embedder else None


def usable(vector: bytes | None, vector_model: str) -> bytes | None:
    """Return a stored vector, unless another model made it. Vectors of two models never meet."""
    if vector_model == settings.EMBEDDING_MODEL:
        return vector
    _wanted.set()
    return None


def embed_rows(rows: Sequence[Searchable]) -> None:
    """Set vectors in memory. It is slow, so call it outside any transaction."""
    if embedder := model():
        for row, vector in zip(rows, embedder.embed_all([row.text_to_embed() for row in rows]), strict=True):
            row.vector, row.vector_model = vector, embedder.name


def fill_vectors(project: Project, rows: Sequence[Searchable]) -> None:
    """Embed and save those of one model's stored rows that lack a vector."""
    lacking = [row.pk for row in rows if row.vector_model != settings.EMBEDDING_MODEL]
    if lacking:
        outside_the_lock(lambda: _fill(project, type(rows[0])._base_manager.filter(pk__in=lacking)))


def _fill(project: Project, stored: QuerySet[Searchable]) -> None:
    if model() is None:
        return
    fresh = list(stored.all())
    embed_rows(fresh)
    with project.writing():
        versions = dict(stored.values_list("pk", "version"))
        for row in fresh:
            # A row that changed meanwhile is embedded by whoever changed it.
            if versions.get(row.pk) == row.version:
                changes = {"vector": row.vector, "vector_model": row.vector_model, "version": project.version}
                type(row)._base_manager.filter(pk=row.pk).update(**changes)


def rows_lacking_vectors() -> list[QuerySet[Searchable]]:
    tables = [table for table in apps.get_models() if issubclass(table, Searchable) and not table._meta.proxy]
    return [table._base_manager.exclude(vector_model=settings.EMBEDDING_MODEL) for table in tables]


def fill_all_vectors() -> Iterator[int]:
    """Work through every row that lacks a vector, yielding the size of each batch."""
    for lacking in rows_lacking_vectors():
        last = 0
        while rows := list(lacking.filter(pk__gt=last).only("project", "vector_model").order_by("pk")[:BATCH_SIZE]):
            for project in Project.objects.filter(pk__in={row.project_id for row in rows}):
                fill_vectors(project, [row for row in rows if row.project_id == project.pk])
            last = rows[-1].pk
            yield len(rows)


def keep_vectors_filled() -> None:
    """Load the model now, and fill in vectors whenever a search finds some missing. Only a server calls this."""

    def work() -> None:
        while _wanted.wait():
            if model(patient=True):
                _wanted.clear()
                try:
                    sum(fill_all_vectors())
                except Exception:
                    logger.exception("Could not fill in vectors")
                    _wanted.set()
                finally:
                    connection.close()
            time.sleep(RETRY_SECONDS if _wanted.is_set() else 1)

    _wanted.set()
    threading.Thread(target=work, daemon=True, name="vectors").start()
