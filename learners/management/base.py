"""The base of commands that act on one learner."""

from argparse import ArgumentParser
from typing import Any

from learners.models import Learner
from learners.roster import learner_if_known
from memory_site.lib.errors import NotFound
from projects.actor import Actor
from projects.management.base import ProjectCommand, operator_of


class LearnerCommand(ProjectCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("learner", help="your own id for the person")

    def handle(self, *, slug: str, learner: str, **options: Any) -> None:
        actor = operator_of(slug)
        found = learner_if_known(actor, learner)
        if found is None:
            raise NotFound(f"{slug} has no learner {learner!r}.")
        self.act(actor, found, **options)

    def act(self, actor: Actor, learner: Learner, /, **options: Any) -> None:
        raise NotImplementedError
