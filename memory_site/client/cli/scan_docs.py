"""Register the AI chunks of R Markdown, Quarto and Jupyter files for review."""

from argparse import ArgumentParser
from pathlib import Path

from memory_site.client.documents.checks import add_paths, check_chunks, each_document
from memory_site.client.documents.files import Document
from memory_site.client.local import remote_or_local


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)


def handle(paths: list[Path]) -> int:
    memory = remote_or_local()

    def scan(document: Document) -> int:
        for check in check_chunks(document, memory, register=True):
            check.say(check.state)
        return 0

    return each_document(paths, scan)
