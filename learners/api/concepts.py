from django.db.models import QuerySet
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from learners import inputs
from learners.actions.concepts import merge_concepts, rename_concept
from learners.api import serializers as outputs
from learners.models import Concept
from projects.api.base import ReadEndpoint


class Concepts(ReadEndpoint):
    """Created on first use, and shared by the project's learners."""

    queryset = Concept.objects.none()
    serializer_class = outputs.ConceptSerializer
    input_class = inputs.ConceptInputSerializer

    def get_queryset(self) -> QuerySet[Concept]:
        return self.actor.project.concepts.filter(merged_into=None).defer("ease")

    def partial_update(self, request: Request, **kwargs: object) -> Response:
        """Rename it for every learner."""
        concept = self.get_object()
        rename_concept(actor=self.actor, concept=concept, label=self.get_validated_data().get("label", concept.label))
        return self.respond(concept)

    @action(["POST"], detail=True, input_class=inputs.MergeSerializer)
    def merge(self, request: Request, **kwargs: object) -> Response:
        """Move everything about it to another concept. Its key goes on working."""
        return self.respond(merge_concepts(actor=self.actor, concept=self.get_object(), **self.get_validated_data()))
