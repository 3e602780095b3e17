import json

from learners.export import export_learner
from learners.management.base import LearnerCommand
from learners.models import Learner
from projects.actor import Actor


class Command(LearnerCommand):
    help = "Print everything that is held about a learner, as JSON."

    def act(self, actor: Actor, learner: Learner, /, **options: object) -> None:
        self.stdout.write(json.dumps(export_learner(learner), indent=2))
