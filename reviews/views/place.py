"""A reviewer's place in a queue: its projects, filters and visible rows. All of it lives in the URL."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count as Total
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from memory_site.lib.api.serializers import Choice, Count, Id
from memory_site.lib.forms import page_query
from projects.actor import Actor
from projects.models import Member
from projects.tallies import counts_of
from reviews.filters import ChunkFilter, filter_chunks
from reviews.models import Chunk, Decision, Status, Verdict
from reviews.ordering import RANKS, Order, awaiting_others, without_endorsed

ROWS = 50
ALL = "all"
UNDO_OFFERED_FOR = timedelta(minutes=30)


class PlaceQuery(ChunkFilter):
    status = Choice([*Status.values, ALL], default=Status.PENDING)
    scope = Choice([ALL])  # on a decision's address: go back to the queue of every project
    order = Choice(list(RANKS))
    start = Id()
    chunk = Id()
    arrived_after = Count()
    edit = Choice(["1"])


class Place:
    def __init__(self, request: Any, actor: Actor | None) -> None:
        self.filters = page_query(request, PlaceQuery)
        self.start, self.chunk_id = self.filters.pop("start", None), self.filters.pop("chunk", None)
        self.arrived_after = self.filters.pop("arrived_after", None)
        self.editing = bool(self.filters.pop("edit", None))
        self.across = self.filters.pop("scope", None) == ALL or actor is None
        if actor is None or self.across:
            members = Member.objects.filter(user=request.user).select_related("project", "user")
            self.actors = {member.project_id: Actor.of_member(member) for member in members}
            self.path = reverse("all-queues")
        else:
            self.actors = {actor.project.pk: actor}
            self.path = reverse("queue", args=[actor.project.slug])
        self.identity = f"user:{request.user.username}"
        self.status = self.filters["status"]
        # Work waits in order of arrival; history reads from the newest.
        self.order = Order(
            self.filters.get("order", ""), newest_first=self.status not in (Status.PENDING, Status.DRAFT)
        )

    def query(self, **changes: Any) -> str:
        values = self.filters | {"start": self.start} | changes
        return urlencode(
            {name: value for name, value in values.items() if value and (name, value) != ("status", "pending")}
        )

    def url(self, **changes: Any) -> str:
        return f"{self.path}?{self.query(**changes)}".removesuffix("?")

    @property
    def action_query(self) -> str:
        return self.query(scope=ALL if self.across else None)

    @property
    def is_filtered(self) -> bool:
        return bool(self.narrowing)

    @property
    def narrowing(self) -> dict[str, Any]:
        return {name: value for name, value in self.filters.items() if name not in ("status", "order")}

    @property
    def everything(self) -> QuerySet[Chunk]:
        return Chunk.objects.filter(project__in=self.actors)

    @cached_property
    def of_any_status(self) -> QuerySet[Chunk]:
        return filter_chunks(self.everything, **self.narrowing)

    @cached_property
    def matching(self) -> QuerySet[Chunk]:
        chunks = self.of_any_status.order_by(*self.order.fields)
        if self.status == Status.PENDING:
            return self._waiting(chunks)
        return chunks if self.status == ALL else chunks.filter(status=self.status)

    def newest(self) -> int:
        return self.everything.aggregate(newest=Max("id"))["newest"] or 0

    def arrivals(self, after: int) -> int:
        return self._waiting(self.of_any_status).filter(id__gt=after).count()

    def tabs(self) -> list[dict[str, Any]]:
        if self.is_filtered:
            counts = dict(self.of_any_status.values_list("status").annotate(Total("id")))
        else:
            counts = counts_of(Chunk, self.actors)
        counts[ALL] = sum(counts.values())
        for endorsed in awaiting_others(self.actors.values()):
            counts[Status.PENDING] = counts.get(Status.PENDING, 0) - filter_chunks(endorsed, **self.narrowing).count()
        always = (Status.PENDING, Status.APPROVED, ALL, self.status)
        return [
            {"status": status, "count": counts.get(status, 0), "url": self.url(status=status, start=None)}
            for status in [*Status.values, ALL]
            if status in always or status in counts
        ]

    def window(self) -> list[Chunk]:
        """The rows to list and one more. They stay put until the open chunk moves out of them."""
        rows = self._rows_from(self.start)
        unlisted = self.chunk_id and all(row.pk != self.chunk_id for row in rows[:ROWS])
        if unlisted and self.matching.filter(pk=self.chunk_id).exists():
            self.start = self.chunk_id
            return self._rows_from(self.start)
        if self.start and not rows:
            self.start = None
            return self.window()
        return rows

    def after(self, pk: int) -> int | None:
        """The next chunk, going round to those that were skipped."""
        ids = self.matching.values_list("id", flat=True)
        return ids.filter(self.order.beyond(pk)).first() or ids.exclude(pk=pk).first()

    def before(self, pk: int) -> int | None:
        return self.matching.filter(self.order.beyond(pk, backwards=True)).values_list("id", flat=True).last()

    def last_decision(self) -> Decision | None:
        mine = Decision.objects.filter(reviewer=self.identity, undone=False, chunk__project__in=self.actors)
        later = Decision.objects.filter(chunk=OuterRef("chunk"), undone=False, seq__gt=OuterRef("seq"))
        mine = mine.filter(~Exists(later), chunk__memory__superseded_by=None).exclude(verdict=Verdict.FLAG)
        recent = mine.filter(created_at__gt=timezone.now() - UNDO_OFFERED_FOR)
        return recent.select_related("chunk__project").order_by("created_at", "id").last()

    def _rows_from(self, start: int | None) -> list[Chunk]:
        rows = self.matching.filter(self.order.beyond(start, inclusive=True)) if start else self.matching
        return list(rows.defer("comment")[: ROWS + 1])

    def _waiting(self, chunks: QuerySet[Chunk]) -> QuerySet[Chunk]:
        return without_endorsed(chunks.filter(status=Status.PENDING), self.actors.values())
