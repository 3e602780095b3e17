from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from projects.actions.invitations import invitation_path
from projects.actions.members import add_member
from projects.management.base import ProjectCommand, operator_of
from projects.models import Role


class Command(ProjectCommand):
    help = "Add someone to a project or change their role, and print a link to send them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("username")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--group", action="append", help="limit them to this group of learners; repeatable")

    def handle(self, *, slug: str, username: str, role: str, **options: Any) -> None:
        actor = operator_of(slug)
        member, _ = add_member(actor=actor, username=username, role=role, groups=options["group"])
        path = invitation_path(actor=actor, member=member)
        step = "choose a password (once, within 7 days)" if path else "sign in with their password"
        self.stdout.write(f"{member.user} is {role} of {slug}. On this link they {step}:")
        self.stdout.write(settings.SITE_URL + (path or reverse("queue", args=[slug])))
