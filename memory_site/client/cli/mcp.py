"""Serve MCP on standard input and output."""

from argparse import ArgumentParser

from memory_site.client.local import remote_or_local
from memory_site.client.mcp import build_server


def add_arguments(parser: ArgumentParser) -> None:
    pass


def handle() -> None:
    memory = remote_or_local(as_agent=True)
    build_server(lambda context: memory).run("stdio")
