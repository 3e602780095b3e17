from contextlib import contextmanager

from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from memory_site.lib.search import cache

TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=40)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def made_of(*pieces):
    """Text built from the pieces that a parser cares about."""
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


@contextmanager
def undone():
    """Each example starts from the same rows, and from indexes that no earlier one has filled."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    cache._loaded.clear()
