"""The sample project: an invented bike-share report, with work at every stage of review."""

import tomllib
from importlib.resources import files

from django.db import transaction
from django.utils import timezone

from memory_site.lib.types import Values
from memory_site.server.sample.learners import add_class
from memory_site.server.sample.reviews import HISTORY, Task, add_reviews, recent_work, routine_work
from projects.actions.history import add_builds, add_turns
from projects.actions.projects import create_project
from projects.actions.workflows import store_nodes
from projects.actor import AGENT, Actor
from projects.models import Project

SLUG = "sample"


@transaction.atomic
def create_sample_project() -> None:
    if Project.objects.filter(slug=SLUG).exists():
        return
    now, routine = timezone.now(), _read("routine.toml")
    project = create_project(slug=SLUG, name="Bike share (sample)", created_at=now - HISTORY)
    earlier = routine_work([Task(**task) for task in routine["task"]], routine["stations"], routine["models"], now)
    add_reviews(project, [*earlier, *recent_work(_read("review.toml")["step"], now)])
    agent, history = Actor(project, "agent:coder", AGENT), _read("history.toml")
    add_turns(actor=agent, items=history["turn"])
    add_builds(actor=agent, items=history["build"])
    store_nodes(actor=agent, items=history["node"])
    add_class(Actor(project, "agent:tutor", AGENT), _read("learners.toml"))


def _read(name: str) -> Values:
    return tomllib.loads(files(__name__).joinpath(name).read_text(encoding="utf-8"))
