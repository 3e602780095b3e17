"""An endpoint for each kind of learner record."""

from collections.abc import Sequence
from typing import Any, ClassVar

from django.db.models import Q, QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from learners.actions.attempts import record_attempts
from learners.actions.records import change_record, delete_record, store_records
from learners.api.serializers import SERIALIZERS, present_records
from learners.costs import DEFAULT_DAYS, cost_totals
from learners.kinds import RECORD_KINDS, RecordKind
from learners.models import Episode, Record
from learners.models.lists import LISTS
from learners.models.records import EPISODE_TYPES, MILESTONE_TYPES, THREAD_STATUSES
from learners.recall import search_episodes
from learners.roster import known_concepts, visible_learners, visible_records
from memory_site.lib import limits
from memory_site.lib.api.paging import DEFAULT_SIZE, ListQuery, page_response
from memory_site.lib.api.serializers import (
    AnyCaseChoiceField,
    CountField,
    NumberField,
    QuerySerializer,
    TextField,
    UTCDateTimeField,
)
from memory_site.lib.types import Values
from projects.api.base import BatchCreateEndpoint, ReadEndpoint
from projects.api.permissions import IsProjectKey
from projects.search.query import Question


class RecordQuery(ListQuery):
    learner = TextField()


class ConceptQuery(RecordQuery):
    concept = TextField()


class TimedQuery(RecordQuery):
    session_id = TextField()
    since = UTCDateTimeField(source="timestamp__gte")
    until = UTCDateTimeField(source="timestamp__lt")


class Corrections(ReadEndpoint):
    kind: ClassVar[RecordKind]
    orderings: ClassVar[dict[str, list[str]]] = {}  # for `sort`, which answers with one page
    permission_classes = [IsProjectKey]
    query_class: type[QuerySerializer] = RecordQuery

    def __init_subclass__(cls, kind: str = "", **options: Any) -> None:
        super().__init_subclass__(**options)
        if kind:
            cls.kind = RECORD_KINDS[kind]
            cls.queryset, cls.input_class = cls.kind.model.objects.none(), cls.kind.input_class
            cls.serializer_class = SERIALIZERS[cls.kind.model]

    def get_queryset(self) -> QuerySet[Any]:
        return visible_records(self.actor, self.kind.model)

    def apply_filters(self, rows: QuerySet[Any], sort: str = "", **filters: Any) -> QuerySet[Any]:
        if "learner" in filters:
            # Without the project in the query, the planner starts from the learner.
            learner = visible_learners(self.actor).filter(key=filters.pop("learner")).first()
            rows = self.kind.model.objects.filter(learner=learner or 0)
        if "concept" in filters:
            filters["concept"] = known_concepts(self.actor.project, [filters["concept"]]).get(filters["concept"], 0)
        return rows.filter(**filters)

    def get_page_response(self, rows: QuerySet[Record]) -> Response:
        if "sort" not in self.query:
            return super().get_page_response(rows)
        first = rows.order_by(*self.orderings[self.query["sort"]], "-id")[: self.query.get("limit", DEFAULT_SIZE)]
        return page_response(self.request, self.serialize(list(first)), None)

    def serialize(self, rows: Sequence[Record]) -> list[Values]:
        return present_records(rows)

    def partial_update(self, request: Request, pk: int, **kwargs: object) -> Response:
        """Change the fields that you send."""
        row = change_record(
            actor=self.actor, kind=self.kind, pk=self.get_object().pk, changes=self.get_validated_data()
        )
        return Response(self.with_redactions(self.serialize([row])[0], request.data))

    def destroy(self, request: Request, pk: int, **kwargs: object) -> Response:
        """Delete it for good. Reviewers only."""
        delete_record(actor=self.actor, kind=self.kind, pk=pk)
        return Response(status=204)


class Records(BatchCreateEndpoint, Corrections):
    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.upserted(store_records(actor=self.actor, kind=self.kind, items=items))


def _sort(*choices: str) -> AnyCaseChoiceField:
    return AnyCaseChoiceField(choices, help_text="Answer with one page in this order.")


class StateQuery(ConceptQuery):
    due = serializers.BooleanField(required=False)
    sort = _sort("due", "recent")


class ConceptStates(Records, kind="concept-states"):
    """A learner's standing on a concept. Posting upserts on `learner` and `concept`."""

    query_class = StateQuery
    orderings = {"due": ["due_at"], "recent": ["-updated_at"]}

    def apply_filters(
        self, rows: QuerySet[Any], sort: str = "", due: bool | None = None, **filters: Any
    ) -> QuerySet[Any]:
        rows, is_due = super().apply_filters(rows, **filters), Q(due_at__lte=timezone.now())
        rows = rows.exclude(due_at=None) if sort == "due" else rows
        return rows if due is None else rows.filter(is_due if due else ~is_due)


class EpisodeQuery(TimedQuery):
    type = AnyCaseChoiceField(EPISODE_TYPES)
    min_importance = NumberField(source="importance__gte")
    sort = _sort("recent", "important")


class EpisodeSearchQuery(QuerySerializer):
    learner = TextField(required=True)
    q = TextField(limits.MAX_QUERY_LENGTH, required=True)
    type = AnyCaseChoiceField(EPISODE_TYPES, default="")
    limit = CountField(1, limits.MAX_PAGE_SIZE, default=10)


class Episodes(Records, kind="episodes"):
    """Moments worth remembering."""

    query_class = EpisodeQuery
    orderings = {"recent": ["-timestamp"], "important": ["-importance", "-timestamp"]}

    @extend_schema(responses=SERIALIZERS[Episode](many=True))
    @action(["GET"], detail=False, query_class=EpisodeSearchQuery)
    def search(self, request: Request, **kwargs: object) -> Response:
        """One learner's episodes, by meaning and by words."""
        query, project = self.query, self.actor.project
        learner = visible_learners(self.actor).filter(key=query["learner"]).first()
        hits = search_episodes(project, learner, Question(query["q"]), query["limit"], query["type"]) if learner else []
        for hit in hits:
            hit.row.score = hit.score
        return page_response(request, self.serialize([hit.row for hit in hits]), None)


class SessionQuery(TimedQuery):
    sort = _sort("recent")


class Sessions(Records, kind="sessions"):
    """Session summaries. Posting upserts on `learner` and `session_id`."""

    query_class = SessionQuery
    orderings = {"recent": ["-timestamp"]}


class ThreadQuery(RecordQuery):
    status = AnyCaseChoiceField(THREAD_STATUSES)
    sort = _sort("recent")


class Threads(Records, kind="threads"):
    """Open questions."""

    query_class = ThreadQuery
    orderings = {"recent": ["-last_touched"]}


class Definitions(Records, kind="definitions"):
    """Terms in the learner's words. Posting upserts on `term`, and keeps the earlier wording."""


class Connections(Records, kind="connections"):
    """Links between concepts. Posting upserts on the pair, in its order."""


class Preferences(Records, kind="preferences"):
    """One record for each learner. Posting sets the fields that you send."""


class MilestoneQuery(RecordQuery):
    type = AnyCaseChoiceField(MILESTONE_TYPES)
    acknowledged = serializers.BooleanField(required=False)


class Milestones(Records, kind="milestones"):
    """Achievements. Change `acknowledged` once the learner has been told."""

    query_class = MilestoneQuery


class TotalsQuery(QuerySerializer):
    learner = TextField()
    days = CountField(1, 36_500, default=DEFAULT_DAYS)


class CostSumsSerializer(serializers.Serializer[object]):
    architecture = serializers.CharField(required=False)
    calls = serializers.IntegerField()
    total_input_tokens = serializers.IntegerField()
    total_output_tokens = serializers.IntegerField()
    average_latency_ms = serializers.FloatField(allow_null=True)


class CostTotalsSerializer(CostSumsSerializer):
    days = serializers.IntegerField()
    sessions = serializers.IntegerField()
    by_architecture = CostSumsSerializer(many=True)


class Costs(Records, kind="costs"):
    """Calls that agents made for a learner."""

    query_class = TimedQuery

    @action(["GET"], detail=False, query_class=TotalsQuery, serializer_class=CostTotalsSerializer)
    def totals(self, request: Request, **kwargs: object) -> Response:
        """Totals over a period, for one learner or for all."""
        days = self.query.pop("days")
        return Response(cost_totals(self.apply_filters(self.get_queryset(), **self.query), days))


class EntryQuery(RecordQuery):
    list = AnyCaseChoiceField([*LISTS])


class Entries(Corrections, kind="entries"):
    """The items of records' lists, for correcting or deleting one."""

    query_class = EntryQuery


class Attempts(Records, kind="attempts"):
    """Answers. One with the same `key`, or the same facts and `at`, is not counted again."""

    query_class = ConceptQuery

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.upserted(record_attempts(actor=self.actor, items=items))
