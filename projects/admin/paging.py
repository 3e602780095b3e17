"""The admin's lists count only a little past the page that they show."""

from typing import Any

from django.core.paginator import Paginator
from django.utils.functional import cached_property

COUNTED_AHEAD = 2_000


class AtLeast(int):
    def __str__(self) -> str:
        return f"{self:,}+"


class Lookahead(Paginator):
    def __init__(self, *args: Any, shown: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        before = int(shown) - 1 if shown.isdecimal() and len(shown) < 10 else 0
        self.most = before * self.per_page + COUNTED_AHEAD

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        count = rows.order_by().values("pk")[: self.most + 1].count()
        return count if count <= self.most else AtLeast(self.most)
