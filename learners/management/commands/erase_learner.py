from argparse import ArgumentParser
from typing import Any

from learners.actions.erase import erase_learner
from learners.management.base import LearnerCommand
from learners.models import Learner
from memory_site.lib.errors import Invalid
from projects.actor import Actor


class Command(LearnerCommand):
    help = "Erase everything of a learner's for good, and retrain the shared model without it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--confirm", metavar="LEARNER", help="the learner's id again")

    def act(self, actor: Actor, learner: Learner, /, **options: Any) -> None:
        if options["confirm"] != learner.key:
            raise Invalid("To go ahead, give the learner's id again with --confirm.")
        erase_learner(actor=actor, learner=learner)
        self.stdout.write("Erased.")
