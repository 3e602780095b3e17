"""Search approved memory."""

import json
from argparse import ArgumentParser

from memory_site.client.cli.base import for_a_hook


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+")
    parser.add_argument("--kind", action="append", choices=["note", "snippet", "fix", "message"])
    parser.add_argument("--limit", type=int, default=5)
    parser.add_argument("--json", action="store_true", dest="as_json")


def handle(query: list[str], kind: list[str] | None, limit: int, as_json: bool) -> None:
    results = for_a_hook().recall(" ".join(query), kind=kind, limit=limit)
    if as_json:
        print(json.dumps(results))
        return
    for result in results:
        label = f"[{result['kind']} {result['id']}{'' if result['reviewed'] else ', not reviewed'}]"
        print(label, *result["text"].splitlines(), sep="\n> ")
