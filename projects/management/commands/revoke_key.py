from argparse import ArgumentParser

from memory_site.lib.errors import NotFound
from projects.actions.keys import PREFIX_LENGTH, revoke_key
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Revoke a key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("prefix", help="the key, or its prefix as list_keys shows it")

    def handle(self, *, slug: str, prefix: str, **options: object) -> None:
        actor = operator_of(slug)
        key = actor.project.keys.filter(prefix=prefix[:PREFIX_LENGTH]).first()
        if key is None:
            raise NotFound(f"{slug} has no key that starts {prefix[:PREFIX_LENGTH]}.")
        revoke_key(actor=actor, key=key)
        self.stdout.write(f"Revoked the key of {key.holder}.")
