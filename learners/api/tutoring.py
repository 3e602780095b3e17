"""What a tutor asks before it teaches: predictions and context."""

from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from learners import inputs
from learners.api import serializers as outputs
from learners.context import SECTIONS, build_learner_context, count_retrievals
from learners.roster import learner_if_known
from learners.tracker import predict
from memory_site.lib.api.serializers import QuerySerializer, cached_serializer
from projects.api.base import Endpoint
from projects.api.permissions import IsProjectKey
from projects.api.recall import PromptSerializer


class PredictionQuery(QuerySerializer, inputs.PredictionInput):
    pass


class PredictionSerializer(serializers.Serializer[object]):
    predicted = serializers.FloatField()


class Predictions(Endpoint):
    query_class = PredictionQuery
    serializer_class = PredictionSerializer
    permission_classes = [IsProjectKey]

    def show(self, request: Request, **kwargs: object) -> Response:
        """The chance of a right answer. It changes nothing."""
        query, learner = self.query, learner_if_known(self.actor, self.query["learner"])
        at = query.get("at") or timezone.now()
        return self.respond(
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
    only_reads = True
    permission_classes = [IsProjectKey]

    def build(self, request: Request, **kwargs: object) -> Response:
        """Text for a tutor's prompt, within a budget, with the records that are in it."""
        given = self.get_validated_data()
        context = build_learner_context(self.actor, learner_if_known(self.actor, given.pop("learner")), **given)
        count_retrievals(self.actor, context)
        parts = {part: outputs.present_records(context.parts.get(part, [])) for part in SECTIONS}
        return Response(cached_serializer(PromptSerializer).to_representation(context) | parts)
