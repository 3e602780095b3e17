"""The real settings, in a home of their own."""

import atexit
import os
import shutil
import tempfile

os.environ["MEMORY_SITE_HOME"] = tempfile.mkdtemp(prefix="memory-site-tests-")
atexit.register(shutil.rmtree, os.environ["MEMORY_SITE_HOME"], ignore_errors=True)
for name in ["MEMORY_SITE_URL", "MEMORY_SITE_KEY", "MEMORY_SITE_PROJECT", "MEMORY_SITE_EMBEDDING_MODEL"]:
    os.environ.pop(name, None)
# Playwright's event loop runs in the test's thread, which Django would otherwise refuse.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from memory_site.settings import *  # noqa: E402, F403
from memory_site.settings import DATABASES, HOME  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that a real server can share it.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
