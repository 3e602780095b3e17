"""What a worker process loads."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memory_site.settings")
application = get_wsgi_application()

from projects.search.vectors import keep_vectors_filled  # noqa: E402 (needs Django set up)

keep_vectors_filled()
