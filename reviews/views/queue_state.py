"""A reviewer's place in a queue: its projects, filters and visible rows. All of it lives in the URL."""

from urllib.parse import urlencode

from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import cached_property

from memory_site.lib.api.serializers import AnyCaseChoiceField, CountField, IdField
from memory_site.lib.forms import page_query
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.models import Member
from projects.tallies import counts_of
from projects.views.access import user_of
from reviews.changes import title_of
from reviews.filters import ChunkFilter, filter_chunks
from reviews.models import Chunk, Revision, Status
from reviews.ordering import RANKS, Order, awaiting_others, count_waiting, without_endorsed

ROWS = 50
ALL = "all"
AWAITING_OTHERS = "awaiting_others"  # approved by this reviewer, and still short of the quorum
TABS = [Status.PENDING, AWAITING_OTHERS, *Status.values[1:], ALL]


class QueueQuery(ChunkFilter):
    status = AnyCaseChoiceField(list(map(str, TABS)), default=Status.PENDING)
    scope = AnyCaseChoiceField([ALL])  # on a decision's address: go back to the queue of every project
    order = AnyCaseChoiceField(list(RANKS))
    start = IdField()
    chunk = IdField()
    arrived_after = CountField()
    edit = AnyCaseChoiceField(["1"])


class QueueState:
    def __init__(self, request: HttpRequest, actor: Actor | None) -> None:
        self.filters = page_query(request, QueueQuery)
        self.start, self.chunk_id = self.filters.pop("start", None), self.filters.pop("chunk", None)
        self.arrived_after = self.filters.pop("arrived_after", None)
        self.editing = bool(self.filters.pop("edit", None))
        self.across = self.filters.pop("scope", None) == ALL or actor is None
        if actor is None or self.across:
            members = Member.objects.filter(user=user_of(request)).select_related("project", "user")
            self.actors = {member.project_id: Actor.of_member(member) for member in members}
            self.path = reverse("all-queues")
        else:
            self.actors = {actor.project.pk: actor}
            self.path = reverse("queue", args=[actor.project.slug])
        self.identity = f"user:{user_of(request).username}"
        self.status = self.filters["status"]
        # Work waits in order of arrival; history reads from the newest.
        self.order = Order(
            self.filters.get("order", ""), newest_first=self.status not in (Status.PENDING, Status.DRAFT)
        )

    def query(self, **changes: object) -> str:
        values = self.filters | {"start": self.start} | changes
        return urlencode(
            {name: value for name, value in values.items() if value and (name, value) != ("status", "pending")}
        )

    def url(self, **changes: object) -> str:
        return f"{self.path}?{self.query(**changes)}".removesuffix("?")

    @property
    def action_query(self) -> str:
        return self.query(scope=ALL if self.across else None)

    @property
    def is_filtered(self) -> bool:
        return bool(self.narrowing)

    @property
    def narrowing(self) -> Values:
        return {name: value for name, value in self.filters.items() if name not in ("status", "order")}

    @property
    def everything(self) -> QuerySet[Chunk]:
        return Chunk.objects.filter(project__in=self.actors)

    @cached_property
    def of_any_status(self) -> QuerySet[Chunk]:
        return filter_chunks(self.everything, self.actors, **self.narrowing)

    @cached_property
    def matching(self) -> QuerySet[Chunk]:
        chunks = self.of_any_status.order_by(*self.order.fields)
        if self.status == Status.PENDING:
            return self._waiting(chunks)
        if self.status == AWAITING_OTHERS:
            return self._awaiting_others(chunks)
        if self.status == Status.APPROVED:  # a change to it may be pending or rejected meanwhile
            return chunks.filter(approved__isnull=False)
        return chunks if self.status == ALL else chunks.filter(status=self.status)

    def newest(self) -> int:
        return self.everything.aggregate(newest=Max("id"))["newest"] or 0

    def arrivals(self, after: int) -> int:
        return self._waiting(self.of_any_status).filter(id__gt=after).count()

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many chunks each tab lists."""
        chunks = self.of_any_status
        if self.is_filtered:
            counts = dict(chunks.values_list("status").annotate(Count("id")))
        else:
            counts = counts_of(Chunk, self.actors)
        counts[ALL] = sum(counts.values())
        changing = chunks.filter(approved__isnull=False, status__in=set(Status.values) - {Status.APPROVED})
        counts[Status.APPROVED] = counts.get(Status.APPROVED, 0) + changing.count()
        if awaiting := self._awaiting_others(chunks).count():
            counts[AWAITING_OTHERS], counts[Status.PENDING] = awaiting, counts[Status.PENDING] - awaiting
        return counts

    @cached_property
    def waiting_count(self) -> int:
        """How many chunks wait for this reviewer, whatever the filters."""
        return count_waiting(self.actors.values()) if self.is_filtered else self.counts.get(Status.PENDING, 0)

    def tabs(self) -> list[Values]:
        always = (Status.PENDING, Status.APPROVED, ALL, self.status)
        return [
            {"status": status, "count": self.counts.get(status, 0), "url": self.url(status=status, start=None)}
            for status in TABS
            if status in always or status in self.counts
        ]

    @property
    def awaiting_others_url(self) -> str:
        return self.url(status=AWAITING_OTHERS, start=None)

    def window(self) -> list[Chunk]:
        """Return the rows to list and one more. They stay put until the open chunk moves out of them."""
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
        """Return the next chunk, going round to those that were skipped."""
        ids = self.matching.values_list("id", flat=True)
        return ids.filter(self.order.beyond(pk)).first() or ids.exclude(pk=pk).first()

    def before(self, pk: int) -> int | None:
        return self.matching.filter(self.order.beyond(pk, backwards=True)).values_list("id", flat=True).last()

    def _rows_from(self, start: int | None) -> list[Chunk]:
        rows = self.matching.filter(self.order.beyond(start, inclusive=True)) if start else self.matching
        listed = list(rows.defer("comment")[: ROWS + 1])
        if self.status == Status.APPROVED:
            changing = [row for row in listed if row.approved_id != row.latest_id]
            revisions = Revision.objects.in_bulk([row.approved_id for row in changing])
            for row in changing:
                row.title = title_of(row.kind, revisions[row.approved_id].content)
        return listed

    def _awaiting_others(self, chunks: QuerySet[Chunk]) -> QuerySet[Chunk]:
        either = [Q(pk__in=endorsed) for endorsed in awaiting_others(self.actors.values())]
        return chunks.filter(Q(*either, _connector=Q.OR)) if either else chunks.none()

    def _waiting(self, chunks: QuerySet[Chunk]) -> QuerySet[Chunk]:
        return without_endorsed(chunks.filter(status=Status.PENDING), self.actors.values())
