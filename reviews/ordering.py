"""What is waiting for one reviewer, and what comes first."""

from collections.abc import Collection, Iterable, Iterator

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Length, Replace, StrIndex

from projects.actor import Actor
from projects.tallies import counts_of
from reviews.models import Chunk, Status

RANKS = {"asked": "Most asked for first", "risk": "Riskiest first"}


def awaiting_others(actors: Iterable[Actor]) -> Iterator[QuerySet[Chunk]]:
    """For each actor under a quorum, the chunks that they have approved and that wait only for other people."""
    for actor in actors:
        if actor.project.quorum > 1:
            endorsed = Chunk.objects.filter(project=actor.project, endorsers__gt="").alias(
                mine=StrIndex("endorsers", Value(f"\n{actor.identity}\n")),
                breaks=Length("endorsers") - Length(Replace(F("endorsers"), Value("\n"))),
            )
            yield endorsed.filter(mine__gt=0, breaks__lte=actor.project.quorum)


def count_waiting(actors: Collection[Actor]) -> int:
    """Return the number on the unfiltered Pending tab, for one person in each of these projects."""
    tallies = counts_of(Chunk, [actor.project for actor in actors], part=Status.PENDING)
    return sum(tallies.values()) - sum(endorsed.count() for endorsed in awaiting_others(actors))


def without_endorsed(chunks: QuerySet[Chunk], actors: Iterable[Actor]) -> QuerySet[Chunk]:
    for endorsed in awaiting_others(actors):
        chunks = chunks.exclude(pk__in=endorsed)
    return chunks


class Order:
    """By a rank if there is one, highest first, and then by id."""

    def __init__(self, rank: str = "", *, newest_first: bool = False) -> None:
        self.rank, self.newest_first = rank, newest_first
        self.fields = [f"-{rank}"] * bool(rank) + ["-id" if newest_first else "id"]

    def beyond(self, pk: int, *, backwards: bool = False, inclusive: bool = False) -> Q:
        by_id = Q(**{f"id__{'lt' if self.newest_first != backwards else 'gt'}{'e' * inclusive}": pk})
        if not self.rank:
            return by_id
        rank = Chunk.objects.filter(pk=pk).values_list(self.rank, flat=True).first() or 0
        return Q(**{f"{self.rank}__{'gt' if backwards else 'lt'}": rank}) | (Q(**{self.rank: rank}) & by_id)
