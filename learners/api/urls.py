from django.urls import path

from learners.api import concepts, learners, records, tutoring
from projects.api.base import routes

urlpatterns = [
    path("predictions/", tutoring.Predictions.as_view({"get": "show"}), name="predictions"),
    path("learner-context/", tutoring.LearnerContext.as_view({"post": "build"}), name="learner-context"),
    *routes(
        learners=learners.Learners,
        concepts=concepts.Concepts,
        concept_states=records.ConceptStates,
        attempts=records.Attempts,
        episodes=records.Episodes,
        sessions=records.Sessions,
        threads=records.Threads,
        definitions=records.Definitions,
        connections=records.Connections,
        preferences=records.Preferences,
        milestones=records.Milestones,
        costs=records.Costs,
        entries=records.Entries,
    ),
]
