"""What a worker process loads."""

import gc
import logging
import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memory_site.settings")
application = get_wsgi_application()

from projects.search.vectors import keep_vectors_filled  # noqa: E402 (needs Django set up)

keep_vectors_filled()
if settings.LOG_REQUESTS:
    logging.getLogger("memory_site.lib.request_log").setLevel(logging.INFO)

# With the defaults, a batch of 1,000 rows has the collector rescan all of Django several times.
gc.freeze()
gc.set_threshold(50_000, 1, 1)  # rare collections must reach the old objects sooner, or garbage piles up
