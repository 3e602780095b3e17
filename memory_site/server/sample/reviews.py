"""The sample's reviews: four weeks of routine work drawn from a fixed seed, and the last few days step by step."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from memory_site.lib.types import JSON
from projects.actions.memory import add_memories
from projects.actor import AGENT, Actor
from projects.gate import gate
from projects.models import Project, Role
from reviews.actions.decide import decide
from reviews.actions.submit import submit_chunks

HISTORY = timedelta(days=28)
BETWEEN_STEPS = timedelta(hours=5)


@dataclass
class Work:
    """A submission, and what the reviewer made of it."""

    agent: str
    item: dict[str, JSON]
    submitted_at: datetime
    wait: timedelta
    kind: str = ""  # of memory; empty for generated output
    decision: str = ""
    comment: str = ""
    edits: dict[str, str] = field(default_factory=dict)
    chunk_id: int = 0
    revision: int = 1


@dataclass(frozen=True)
class Task:
    """A question that an agent is asked again and again, each time about another station."""

    by: str
    key: str
    prompt: str
    right: str
    wrong: str
    objection: str


def routine_work(tasks: list[Task], stations: list[str], models: dict[str, float], now: datetime) -> Iterator[Work]:
    """Yield work that has all been decided by now. `models` has each one's chance of being right."""
    chance = random.Random(4)
    questions = [(task, station) for task in tasks for station in stations]
    chance.shuffle(questions)
    for number, (task, station) in enumerate(questions):
        model = chance.choice(list(models))
        is_right = chance.random() < models[model]
        age = HISTORY * (1 - (number + chance.random()) / (len(questions) + 2))
        wait = timedelta(hours=chance.uniform(2, 20) + 2.5 * age.days * chance.random())  # the team gets quicker
        key = f"{task.key}-{station.lower().replace(' ', '-')}"
        item: dict[str, JSON] = {
            "key": key,
            "label": key,
            "prompt": task.prompt.format(station=station),
            "response": (task.right if is_right else task.wrong).format(station=station),
            "artifact": {"model": model},
        }
        work = Work(task.by, item, now - age, min(wait, age / 2), decision="approve")
        if not is_right and chance.random() < 0.5:
            work.edits = {"response": task.right.format(station=station)}
        elif not is_right:
            work.decision, work.comment = "reject", task.objection
        yield work


def recent_work(steps: list[dict[str, JSON]], now: datetime) -> Iterator[Work]:
    for number, step in enumerate(steps):
        agent, kind, decision, comment = (str(step.pop(name, "")) for name in ("by", "kind", "then", "comment"))
        at = now - BETWEEN_STEPS * (len(steps) - number)
        yield Work(agent, step, at, BETWEEN_STEPS * 0.6, kind, decision, comment)


def add_reviews(project: Project, works: list[Work]) -> None:
    """Submit and decide in order of time, so that times rise along the audit log."""
    submissions = [(work.submitted_at, _submit, work) for work in works]
    decisions = [(work.submitted_at + work.wait, _decide, work) for work in works if work.decision]
    reviewer = Actor(project, "system:sample-reviewer", Role.REVIEWER)
    for at, act, work in sorted([*submissions, *decisions], key=lambda entry: entry[0]):
        actor = reviewer if act is _decide else Actor(project, f"agent:{work.agent}", AGENT)
        act(replace(actor, backdated_to=at), work)


def _submit(agent: Actor, work: Work) -> None:
    if work.kind:
        [outcome] = add_memories(actor=agent, kind=work.kind, items=[work.item])
        work.chunk_id = gate().reviews(agent, [outcome.memory])[outcome.memory.pk].chunk
    else:
        [(chunk, _)] = submit_chunks(actor=agent, items=[work.item])
        work.chunk_id, work.revision = chunk.pk, chunk.latest.number


def _decide(reviewer: Actor, work: Work) -> None:
    decide(
        actor=reviewer,
        chunk_id=work.chunk_id,
        decision=work.decision,
        revision=work.revision,
        comment=work.comment,
        edits=work.edits,
    )
