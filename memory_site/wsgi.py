"""What a worker process loads."""

import gc
import logging
import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from memory_site.lib.garbage import collect_rarely

collect_rarely()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memory_site.settings")
application = get_wsgi_application()

from projects.search.vectors import keep_vectors_filled  # noqa: E402 (needs Django set up)

keep_vectors_filled()
if settings.LOG_REQUESTS:
    logging.getLogger("memory_site.lib.request_log").setLevel(logging.INFO)

gc.freeze()  # what is loaded stays, so collections can skip it
