"""Print approved memory for a prompt."""

from argparse import ArgumentParser
from typing import Any

from memory_site.client.cli.base import for_a_hook


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="*")
    parser.add_argument("--max-tokens", type=int)
    parser.add_argument("--max-chars", type=int)
    parser.add_argument("--conversation")


def handle(query: list[str], **options: Any) -> None:
    print(for_a_hook().context(" ".join(query), **options)["text"], end="")
