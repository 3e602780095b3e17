"""Finding one learner's episodes."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from learners.models import Episode, Learner
from learners.models.records import EPISODE_TYPES, MONTH, faded
from memory_site.lib.search.cache import open_index
from memory_site.lib.search.corpus import Corpus, Entry, best
from memory_site.lib.search.keywords import Scores
from memory_site.lib.search.words import words_of
from projects.models import Project
from projects.search.indexes import ProjectIndex
from projects.search.query import Hit, Question, reread, top_hits
from projects.search.relevance import relevance
from projects.search.vectors import usable

IMPORTANCE, RECENCY = 0.5, 0.15


@dataclass(frozen=True)
class EpisodeIndex(ProjectIndex):
    learner: int
    traits = {"type": "i1", "importance": "f4", "time": "f8"}

    def rows(self) -> QuerySet[Episode]:
        return Episode.objects.filter(learner=self.learner)

    def changes(self, since: int) -> Iterator[Entry]:
        rows = self.rows().filter(version__gt=since)
        columns = ["id", "content", "context", "vector", "vector_model", "type", "importance", "timestamp"]
        for pk, content, context, vector, model, kind, importance, moment in rows.values_list(*columns).iterator():
            traits = (EPISODE_TYPES.index(kind), importance, moment.timestamp())
            yield Entry(pk, words_of(f"{content}\n{context}"), usable(vector, model), traits)


def search_episodes(project: Project, learner: Learner, question: Question, limit: int, kind: str = "") -> list[Hit]:
    """Return the learner's episodes, ranked by relevance alone."""
    with open_index(EpisodeIndex(project, learner.pk)) as corpus:
        allowed = corpus["alive"] & (corpus["type"] == EPISODE_TYPES.index(kind)) if kind else corpus["alive"]
        slots, parts, related = relevance(corpus, question, allowed, limit)
        hits = top_hits(corpus["id"][slots], parts, related, limit)
    return _reread(hits, learner)


def worth_recalling(project: Project, learner: Learner, question: Question | None, limit: int) -> list[Hit]:
    """Return the learner's episodes, ranked by relevance, importance and recency together."""
    with open_index(EpisodeIndex(project, learner.pk)) as corpus:
        age = np.maximum(time.time() - corpus["time"], 0).astype(np.float32)
        parts = {"importance": IMPORTANCE * faded(corpus["importance"], age), "recency": RECENCY * 0.5 ** (age / MONTH)}
        if question:
            parts["relevance"] = _relevance_of_all(corpus, question, limit)
        slots = best(np.where(corpus["alive"], sum(parts.values()), -np.inf), limit, floor=-np.inf)
        hits = top_hits(corpus["id"][slots], {name: part[slots] for name, part in parts.items()}, True, limit)
    return _reread(hits, learner)


def _relevance_of_all(corpus: Corpus, question: Question, limit: int) -> Scores:
    scores = np.zeros(len(corpus), np.float32)
    slots, parts, related = relevance(corpus, question, corpus["alive"], limit)
    scores[slots] = sum(parts.values()) * related
    return scores


def _reread(hits: list[Hit], learner: Learner) -> list[Hit]:
    return reread(hits, Episode, lambda episode: episode.learner_id == learner.pk)
