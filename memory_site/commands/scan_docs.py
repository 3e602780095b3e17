"""Register the AI chunks of R Markdown, Quarto and Jupyter files for review."""

from argparse import ArgumentParser
from pathlib import Path

from memory_site.client.local import remote_or_local
from memory_site.documents.files import Document
from memory_site.documents.standing import add_paths, each_document, standings


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)


def handle(paths: list[Path]) -> int:
    memory = remote_or_local()

    def scan(document: Document) -> int:
        for standing in standings(document, memory, register=True):
            standing.say(standing.state)
        return 0

    return each_document(paths, scan)
