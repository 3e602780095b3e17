"""An invented class, whose answers are drawn at random from a fixed seed."""

import math
import random
from datetime import timedelta

from django.utils import timezone

from learners.actions.attempts import record_attempts
from learners.actions.learners import describe_learners
from learners.actions.records import store_records
from learners.kinds import RECORD_KINDS
from memory_site.lib.types import Values
from projects.actor import Actor


def add_class(tutor: Actor, sample: Values) -> None:
    skills = {learner["learner"]: learner.pop("skill") for learner in sample["learner"]}
    describe_learners(actor=tutor, items=sample["learner"])
    chance, now, attempts = random.Random(7), timezone.now(), []
    for learner, skill in skills.items():
        for week, concept in enumerate(sample["concepts"]):
            for practice in range(chance.randint(5, 10) if week < 4 or skill > 0 else 0):
                at = now - timedelta(days=20 - 4 * week - practice // 3, minutes=60 - practice)
                right = chance.random() < 1 / (1 + math.exp(0.3 * week - skill - 0.1 * practice))
                attempts.append({"learner": learner, "concept": concept, "correct": right, "at": at})
    record_attempts(actor=tutor, items=attempts)
    for name, kind in RECORD_KINDS.items():
        for item in sample.get(name, []):
            when = {"created_at": now - timedelta(days=item.pop("days_ago"))} if "days_ago" in item else {}
            store_records(actor=tutor, kind=kind, items=[item | when])
