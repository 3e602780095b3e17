"""Fitting text into a budget of tokens or characters."""

import math
import re
from dataclasses import dataclass
from typing import Self

# A syllable-sized run of letters with the space before it, or any other single character.
_PIECE = re.compile(r"(?: [A-Za-z]|[a-z])(?:[a-z]?[aeiouy][a-z]{0,2}|[a-z])?|.", re.DOTALL)
MAX_PIECE_LENGTH = 6


def count_tokens(text: str) -> int:
    """Estimate tokens, erring high: one for each piece, and outside ASCII one for each byte."""
    return _PIECE.subn("", text)[1] + len(text.encode()) - len(text)


@dataclass
class Budget:
    """What is left of one or both limits. Costs add up when pieces end at line ends."""

    tokens: float = math.inf
    chars: float = math.inf

    @classmethod
    def of(cls, max_tokens: int | None, max_chars: int | None, *, default_tokens: int) -> Self:
        if max_tokens is None and max_chars is None:
            return cls(default_tokens)
        return cls(math.inf if max_tokens is None else max_tokens, math.inf if max_chars is None else max_chars)

    def spend(self, text: str) -> bool:
        """Pay for the text if all of it fits."""
        if len(text) > min(self.chars, self.tokens * MAX_PIECE_LENGTH):  # too long to be worth counting
            return False
        tokens = count_tokens(text)
        if tokens > self.tokens:
            return False
        self.tokens -= tokens
        self.chars -= len(text)
        return True
