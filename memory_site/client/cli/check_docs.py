"""Exit 1 unless every AI chunk holds approved code. It changes nothing."""

from argparse import ArgumentParser
from pathlib import Path

from memory_site.client.documents.checks import PASSING, SAVED, add_paths, check_chunks, each_document
from memory_site.client.documents.files import Document
from memory_site.client.local import remote_or_local


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument("--offline", action="store_true", help="check saved digests alone, without the site")


def handle(paths: list[Path], offline: bool) -> int:
    memory = None if offline else remote_or_local()
    if offline:
        print("Offline: this cannot see a revocation, or a digest that was forged along with its code.")

    def count_problems(document: Document) -> int:
        listed = [check for check in check_chunks(document, memory) if check.state != SAVED]
        for check in listed:
            check.say(check.state)
        return sum(check.state not in PASSING for check in listed)

    return each_document(paths, count_problems)
