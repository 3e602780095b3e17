"""Reads the one chunk that a reviewer takes or decides on. docs/benchmarks.md has what this gains over the ORM."""

from django.db.models import QuerySet

from memory_site.lib.raw_select import raw_select
from reviews.models import Chunk, Revision, Run

_WITH_LATEST = """
    FROM reviews_chunk
    JOIN reviews_revision ON reviews_revision.id = reviews_chunk.latest_id
    LEFT JOIN reviews_run ON reviews_run.revision_id = reviews_revision.id
    WHERE reviews_chunk.id = ({})
"""


def first_with_latest(chunks: QuerySet[Chunk]) -> Chunk | None:
    """Return what `chunks.select_related("latest__run").first()` would. Order the chunks if there may be several."""
    query = chunks.values("pk").query
    query.set_limits(high=1)
    sql, values = query.sql_with_params()
    for chunk, revision, run in raw_select([Chunk, Revision, Run], _WITH_LATEST.format(sql), values):
        chunk.latest = revision
        Revision.run.related.set_cached_value(revision, run)
        return chunk
    return None
