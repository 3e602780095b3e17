"""The sample project: an invented bike-share report, with work at every stage of review."""

import tomllib
from importlib.resources import files
from typing import Any

from django.db import transaction

from memory_site.server.sample.learners import add_class
from projects.actions.history import add_builds, add_turns
from projects.actions.memory import add_memories
from projects.actions.projects import create_project
from projects.actions.workflows import store_nodes
from projects.actor import AGENT, Actor
from projects.gate import gate
from projects.models import Project, Role
from reviews.actions.decide import decide
from reviews.actions.submit import submit_chunks

SLUG = "sample"


@transaction.atomic
def create_sample_project() -> None:
    if Project.objects.filter(slug=SLUG).exists():
        return
    project = create_project(slug=SLUG, name="Bike share (sample)")
    _add_reviews(project)
    agent, history = Actor(project, "agent:coder", AGENT), _read("history.toml")
    add_turns(actor=agent, items=history["turn"])
    add_builds(actor=agent, items=history["build"])
    store_nodes(actor=agent, items=history["node"])
    add_class(Actor(project, "agent:tutor", AGENT), _read("learners.toml"))


def _add_reviews(project: Project) -> None:
    reviewer = Actor(project, "system:sample-reviewer", Role.REVIEWER)
    for step in _read("review.toml")["step"]:
        agent = Actor(project, f"agent:{step.pop('by')}", AGENT)
        decision, comment = step.pop("then", None), step.pop("comment", "")
        if kind := step.pop("kind", None):
            [outcome] = add_memories(actor=agent, kind=kind, items=[step])
            chunk_id, revision = gate().reviews(agent, [outcome.memory])[outcome.memory.pk].chunk, 1
        else:
            [(chunk, _)] = submit_chunks(actor=agent, items=[step])
            chunk_id, revision = chunk.pk, chunk.latest.number
        if decision:
            decide(actor=reviewer, chunk_id=chunk_id, decision=decision, revision=revision, comment=comment)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(name).read_text(encoding="utf-8"))
