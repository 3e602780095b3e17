"""What a worker process loads."""

import gc
import logging
import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from memory_site.server.stalls import dropping_stalled

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memory_site.settings")
application = dropping_stalled(get_wsgi_application())

# These need Django set up.
from memory_site.server import housekeeping  # noqa: E402
from projects.search.vectors import keep_vectors_filled  # noqa: E402

keep_vectors_filled()
housekeeping.start()
housekeeping.stop_with_parent()
if settings.LOG_REQUESTS:
    logging.getLogger("memory_site.lib.request_log").setLevel(logging.INFO)

gc.freeze()  # what is loaded stays, so collections can skip it
