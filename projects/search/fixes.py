"""Finds the fix for an error, or none: a wrong fix costs more than no fix."""

from collections.abc import Sequence

from memory_site.lib.search.cache import open_index
from memory_site.lib.search.corpus import best
from projects.error_matching.compare import Error, confidence
from projects.models import Memory, MemoryStatus, Project
from projects.models.memory import track_record
from projects.search.indexes import STATUSES, PendingErrorIndex, ServedErrorIndex, eligible, sources
from projects.search.query import Hit, reread, served

CANDIDATES = 25
TRACK_RECORD = 0.1


def match_fix(project: Project, error: Error) -> Hit | None:
    """Find the fix for an error, scored by the confidence in a shared cause. What has worked wins a close call."""
    found = [
        hit for source, statuses in sources(project) for hit in _candidates(ServedErrorIndex(source), error, statuses)
    ]
    hits = _same_cause(served(found, project), error)
    return max(hits, key=_preference, default=None)


def count_fixes_awaiting_review(project: Project, error: Error) -> int:
    found = _candidates(PendingErrorIndex(project), error, STATUSES)
    return len(_same_cause(reread(found, Memory, lambda fix: fix.status == MemoryStatus.PENDING), error))


def _candidates(index: ServedErrorIndex, error: Error, statuses: Sequence[str]) -> list[Hit]:
    with open_index(index) as corpus:
        scores = corpus.match(list(dict.fromkeys(error.words))).totals() * (1 + TRACK_RECORD * corpus["record"])
        slots = best(scores * eligible(corpus, statuses=statuses), CANDIDATES)
        return [Hit(pk, 0) for pk in corpus["id"][slots].tolist()]


def _same_cause(hits: list[Hit], error: Error) -> list[Hit]:
    for hit in hits:
        hit.score = round(confidence(error, Error(hit.row.error)), 3)
    return [hit for hit in hits if hit.score]


def _preference(hit: Hit) -> tuple[float, bool, int]:
    return hit.score + TRACK_RECORD * track_record(hit.row.worked, hit.row.failed), hit.row.reviewed, hit.id
