import gc


def collect_rarely() -> None:
    """By default, an import or a batch of 1,000 rows has the collector rescan all of Django several times."""
    gc.set_threshold(50_000, 1, 1)  # rare collections must reach old objects sooner, or their garbage piles up
