"""What a worker does between requests."""

import logging
import multiprocessing
import os
import signal
import threading
import time

from django.db import InterfaceError, OperationalError, connection

from memory_site.lib.counters import save_counts
from memory_site.lib.wal import finish_purge
from memory_site.transfer.staging import remove_abandoned_restores
from projects.search.forgetting import forget_erased

logger = logging.getLogger(__name__)

CHORES = [save_counts, finish_purge, forget_erased, remove_abandoned_restores]
PAUSE_SECONDS = 2
GRACE_SECONDS = 30  # for requests in progress when the server stops


def start() -> None:
    threading.Thread(target=_do_chores, daemon=True, name="housekeeping").start()


def _do_chores() -> None:
    while True:
        time.sleep(PAUSE_SECONDS)
        for chore in CHORES:
            try:
                chore()
            except (OperationalError, InterfaceError):  # requests report that the database is down
                connection.close()
            except Exception:
                logger.exception("%s failed", chore.__name__)


def stop_with_parent() -> None:
    """Stop this worker when `serve` is killed, or it would keep the port and go on running old code."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True, name="parent").start()
