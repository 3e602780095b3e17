from argparse import ArgumentParser
from typing import Any

from learners.context import build_learner_context
from learners.management.base import LearnerCommand
from learners.models import Learner
from projects.actor import Actor


class Command(LearnerCommand):
    help = "Print what a tutor would be told about a learner."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--query", default="")
        parser.add_argument("--max-tokens", type=int)

    def act(self, actor: Actor, learner: Learner, /, **options: Any) -> None:
        context = build_learner_context(actor, learner, query=options["query"], max_tokens=options["max_tokens"])
        self.stdout.write(context.prompt.text, ending="")
