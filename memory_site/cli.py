"""The `memory-site` command."""

import os
import sys


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "memory_site.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(["memory-site", *sys.argv[1:]])
