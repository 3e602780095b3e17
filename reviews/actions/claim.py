"""Handing out the next chunk, so that two reviewers do not read the same one."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from projects.actor import Actor
from reviews.loading import first_with_latest
from reviews.models import Chunk, Status
from reviews.ordering import Order, without_endorsed

CLAIM_LASTS = timedelta(minutes=10)


def claim_next(*, actor: Actor, after: int = 0, order: str = "") -> Chunk | None:
    """Claim the first pending chunk that nobody else holds. A claim lapses, and never blocks a decision."""
    actor.must_review()
    with actor.project.writing():
        now = timezone.now()
        free = Q(claimed_until=None) | Q(claimed_until__lte=now) | Q(claimed_by=actor.identity)
        pending = without_endorsed(Chunk.objects.filter(free, project=actor.project, status=Status.PENDING), [actor])
        if after:
            pending = pending.filter(Order(order).beyond(after))
        chunk = first_with_latest(pending.order_by(*Order(order).fields))
        if chunk:
            chunk.claimed_by, chunk.claimed_until = actor.identity, now + CLAIM_LASTS
            chunk.save(update_fields=["claimed_by", "claimed_until"])
    return chunk
