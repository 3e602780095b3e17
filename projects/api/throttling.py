import time

from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from memory_site.lib import limits
from projects.api.authentication import actor_of
from projects.models import Key


def is_within_rate(key: Key) -> bool:
    """Count a request, and return whether the key may make it."""
    name = f"requests:{key.digest}:{time.time() // 60:.0f}"
    cache.add(name, 0, 120)
    return cache.incr(name) <= limits.MAX_REQUESTS_A_MINUTE


class KeyRateThrottle(BaseThrottle):
    """Counts by the minute. DRF's own throttles keep every request's time, which at this rate is 30,000 numbers."""

    def allow_request(self, request: Request, view: APIView) -> bool:
        key = actor_of(request).key
        return key is None or is_within_rate(key)
