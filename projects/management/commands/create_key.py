from argparse import ArgumentParser
from typing import Any

from memory_site.lib.api.serializers import validated
from projects.actions.keys import create_key
from projects.inputs import NewKeySerializer
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Create an API key and print it. It is not shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        holder = parser.add_mutually_exclusive_group(required=True)
        holder.add_argument("--user", help="the member whom the key acts as")
        holder.add_argument("--agent", help="the agent's name")
        parser.add_argument("--learner", help="limit an agent's key to this learner")
        parser.add_argument("--expires", metavar="TIME", help="an ISO 8601 date or time")

    def handle(self, *, slug: str, user: str | None, agent: str | None, **options: Any) -> None:
        given = validated(
            NewKeySerializer, {"agent": agent, "learner": options["learner"], "expires_at": options["expires"]}
        )
        _, secret = create_key(actor=operator_of(slug), username=user, **given)
        self.stdout.write(secret)
