import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import Server

from memory_site.lib.home import remember_address
from memory_site.server import first_account, sample
from memory_site.server.housekeeping import GRACE_SECONDS

THREADS = 8


class Command(BaseCommand):
    help = "Migrate the database, then run the production server."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: loopback)")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="processes; each keeps its own index")
        parser.add_argument("--demo", action="store_true", help="add a sample project to a new site")

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        if settings.DEBUG:
            raise CommandError("MEMORY_SITE_DEBUG shows stored text on error pages. Unset it, or use `runserver`.")
        address = _free_address(host, port)
        call_command("migrate", verbosity=0, interactive=False)
        if options["demo"] and first_account.is_needed():
            sample.create_sample_project()
        remember_address(settings.HOME, _local_url(host, port))
        url = settings.SITE_URL if os.environ.get("MEMORY_SITE_URL") else _local_url(host, port)
        # Workers are spawned, and read their settings afresh.
        os.environ["MEMORY_SITE_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, _bracketed(host)])
        self.stdout.write(f"Memory Site is at {url}/ with its data in {settings.HOME}")
        if first_account.is_needed():
            self.stdout.write(f"\nCreate the first account with this one-time link:\n  {first_account.link(url)}\n")
        self.stdout.flush()
        connections.close_all()
        Server(
            "memory_site.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=THREADS,
            blocking_threads_idle_timeout=600,
            respawn_failed_workers=True,
            workers_kill_timeout=GRACE_SECONDS,
            log_level=LogLevels.error,
        ).serve()


def _free_address(host: str, port: int) -> str:
    """Granian shares a port with whoever holds it, which would split requests between two sites."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from error


def _local_url(host: str, port: int) -> str:
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{_bracketed(name)}:{port}"


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
