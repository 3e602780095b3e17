"""The Python client. It imports without Django.

from memory_site.client import Memory

memory = Memory()  # from MEMORY_SITE_URL, MEMORY_SITE_KEY and MEMORY_SITE_PROJECT
"""

from memory_site.client.errors import (
    Conflict,
    Forbidden,
    Invalid,
    MemorySiteError,
    NotConfigured,
    NotFound,
    Unreachable,
)
from memory_site.client.memory import Memory

__all__ = ["Conflict", "Forbidden", "Invalid", "Memory", "MemorySiteError", "NotConfigured", "NotFound", "Unreachable"]
