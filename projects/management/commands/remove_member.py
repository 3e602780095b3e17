from argparse import ArgumentParser

from memory_site.lib.errors import NotFound
from projects.actions.grants import grants_of
from projects.actions.members import remove_member
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Remove someone from a project, with their keys."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("username")

    def handle(self, *, slug: str, username: str, **options: object) -> None:
        actor = operator_of(slug)
        member = actor.project.members.filter(user__username__iexact=username).first()
        if member is None:
            raise NotFound(f"{username} is not a member of {slug}.")
        ended = grants_of(member)
        remove_member(actor=actor, member=member)
        self.stdout.write(f"Removed {username} from {slug}." + (f" That ended {ended}." if ended else ""))
