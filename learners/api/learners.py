"""Learners, concepts, predictions and context."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet, prefetch_related_objects
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from learners import inputs
from learners.actions.concepts import merge_concepts, rename_concept
from learners.actions.erase import erase_learner
from learners.actions.learners import describe_learners
from learners.api import serializers as outputs
from learners.context import SECTIONS, build_learner_context, count_retrievals
from learners.export import export_learner
from learners.models import Concept, Learner
from learners.roster import learner_if_known, visible_learners
from learners.tracker import predict
from memory_site.lib.api.paging import ListQuery
from memory_site.lib.api.serializers import Query, Text, shared
from projects.api.base import Collection, Endpoint, Resource
from projects.api.recall import PromptSerializer


class LearnerQuery(ListQuery):
    learner = Text(source="key")
    group = Text(source="memberships__name")


class Learners(Collection):
    """Posting upserts on `learner`."""

    queryset = Learner.objects.none()
    serializer_class = outputs.LearnerSerializer
    input_class = inputs.LearnerInputSerializer
    query_class = LearnerQuery
    open_to_learner_keys = True

    def rows(self) -> QuerySet[Learner]:
        return visible_learners(self.actor)

    def present(self, rows: Sequence[Any]) -> list[Any]:
        prefetch_related_objects(rows, "memberships")
        return super().present(rows)

    def save(self, items: list[dict[str, Any]]) -> tuple[list[Any], bool]:
        return self.upserted(describe_learners(actor=self.actor, items=items))

    def destroy(self, request: Request, **kwargs: Any) -> Response:
        """Erase everything of theirs, and retrain the shared model without it. Owners only."""
        erase_learner(actor=self.actor, learner=self.get_object())
        return Response(status=204)

    @extend_schema(responses={200: dict})
    @action(["GET"], detail=True, query_class=Query)
    def export(self, request: Request, **kwargs: Any) -> Response:
        """Everything that is held about them."""
        return Response(export_learner(self.get_object()))


class Concepts(Resource):
    """Created on first use, and shared by the project's learners."""

    queryset = Concept.objects.none()
    serializer_class = outputs.ConceptSerializer
    input_class = inputs.ConceptInputSerializer

    def rows(self) -> QuerySet[Concept]:
        return self.actor.project.concepts.filter(merged_into=None).defer("ease")

    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Rename it for every learner."""
        concept = self.get_object()
        rename_concept(actor=self.actor, concept=concept, label=self.given().get("label", concept.label))
        return self.answer(concept)

    @action(["POST"], detail=True, input_class=inputs.MergeSerializer)
    def merge(self, request: Request, **kwargs: Any) -> Response:
        """Move everything about it to another concept. Its key goes on working."""
        return self.answer(merge_concepts(actor=self.actor, concept=self.get_object(), **self.given()))


class PredictionQuery(Query, inputs.PredictionInput):
    pass


class PredictionSerializer(serializers.Serializer[Any]):
    predicted = serializers.FloatField()


class Predictions(Endpoint):
    query_class = PredictionQuery
    serializer_class = PredictionSerializer
    open_to_learner_keys = True

    def show(self, request: Request, **kwargs: Any) -> Response:
        """The chance of a right answer. It changes nothing."""
        query, learner = self.query, learner_if_known(self.actor, self.query["learner"])
        at = query.get("at") or timezone.now()
        return self.answer(
            {"predicted": predict(self.actor.project, learner, query["concept"], query.get("item", ""), at)}
        )


class LearnerContextSerializer(PromptSerializer):
    preferences = outputs.PreferencesSerializer(many=True)
    sessions = outputs.SessionSerializer(many=True)
    due = outputs.ConceptStateSerializer(many=True)
    concepts = outputs.ConceptStateSerializer(many=True)
    threads = outputs.ThreadSerializer(many=True)
    episodes = outputs.EpisodeSerializer(many=True)
    definitions = outputs.DefinitionSerializer(many=True)
    milestones = outputs.MilestoneSerializer(many=True)


class LearnerContext(Endpoint):
    input_class = inputs.LearnerContextInputSerializer
    serializer_class = LearnerContextSerializer
    open_to_learner_keys = True

    def build(self, request: Request, **kwargs: Any) -> Response:
        """Text for a tutor's prompt, within a budget, with the records that are in it."""
        given = self.given()
        context = build_learner_context(self.actor, learner_if_known(self.actor, given.pop("learner")), **given)
        count_retrievals(self.actor, context)
        parts = {part: outputs.present_records(context.parts.get(part, [])) for part in SECTIONS}
        return Response(shared(PromptSerializer).to_representation(context) | parts)
