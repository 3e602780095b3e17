"""What is waiting for one reviewer, and what comes first."""

from collections.abc import Iterable, Iterator

from django.db.models import Q, QuerySet

from projects.actor import Actor
from reviews.models import Chunk

RANKS = {"asked": "Most asked for first", "risk": "Riskiest first"}


def awaiting_others(actors: Iterable[Actor]) -> Iterator[QuerySet[Chunk]]:
    """Return, for each actor under a quorum, the chunks that they have approved and that wait only for others."""
    for actor in actors:
        if actor.project.quorum > 1:
            endorsed = Chunk.objects.filter(project=actor.project, endorsements__reviewer=actor.identity)
            yield endorsed.filter(endorsement_count__lt=actor.project.quorum)


def without_endorsed(chunks: QuerySet[Chunk], actors: Iterable[Actor]) -> QuerySet[Chunk]:
    for endorsed in awaiting_others(actors):
        chunks = chunks.exclude(pk__in=endorsed)
    return chunks


class Order:
    """By a rank if there is one, highest first, and then by id."""

    def __init__(self, rank: str = "", *, newest_first: bool = False) -> None:
        self.rank, self.newest_first = rank, newest_first
        by_id = "-id" if newest_first else "id"
        self.fields = [f"-{rank}", by_id] if rank else [by_id]

    def beyond(self, pk: int, *, backwards: bool = False, inclusive: bool = False) -> Q:
        """Return the condition for the chunks that come after this one or, going backwards, before it."""
        if self.newest_first != backwards:
            by_id = Q(id__lte=pk) if inclusive else Q(id__lt=pk)
        else:
            by_id = Q(id__gte=pk) if inclusive else Q(id__gt=pk)
        if not self.rank:
            return by_id
        rank = Chunk.objects.filter(pk=pk).values_list(self.rank, flat=True).first() or 0
        return Q(**{f"{self.rank}__{'gt' if backwards else 'lt'}": rank}) | (Q(**{self.rank: rank}) & by_id)
