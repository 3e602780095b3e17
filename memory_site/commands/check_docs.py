"""Exit 1 unless every AI chunk holds approved code. It changes nothing."""

from argparse import ArgumentParser
from pathlib import Path

from memory_site.client.local import remote_or_local
from memory_site.documents.files import Document
from memory_site.documents.standing import PASSING, SAVED, add_paths, each_document, standings


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument("--offline", action="store_true", help="check saved digests alone, without the site")


def handle(paths: list[Path], offline: bool) -> int:
    memory = None if offline else remote_or_local()
    if offline:
        print("Offline: this cannot see a revocation, or a digest that was forged along with its code.")

    def check(document: Document) -> int:
        listed = [standing for standing in standings(document, memory) if standing.state != SAVED]
        for standing in listed:
            standing.say(standing.state)
        return sum(standing.state not in PASSING for standing in listed)

    return each_document(paths, check)
