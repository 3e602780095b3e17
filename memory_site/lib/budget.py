"""Fitting text into a budget of tokens or characters."""

import math
from dataclasses import dataclass
from typing import Self

import regex

_PIECE = regex.compile(r"(?P<word>[A-Z]?[a-z]+)|(?P<space> +)|[\x00-\x7f]|(?P<other>[^\x00-\x7f]+)")


def count_tokens(text: str) -> int:
    """An estimate meant to be no lower than a real tokenizer's count.

    A word costs a token per four letters, any other ASCII character a token, and everything
    else a token per UTF-8 byte. One space is free before a word.
    """
    total = 0
    for piece in _PIECE.finditer(text):
        if piece.lastgroup == "word":
            total += math.ceil(len(piece[0]) / 4)
        elif piece.lastgroup == "space":
            joins_word = text[piece.end() : piece.end() + 1].isalpha()
            total += math.ceil((len(piece[0]) - joins_word) / 4)
        else:
            total += len(piece[0].encode())
    return total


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
        # No token covers more than five characters, so long text is refused without counting it.
        if len(text) > min(self.chars, self.tokens * 5):
            return False
        tokens = count_tokens(text)
        if tokens > self.tokens:
            return False
        self.tokens -= tokens
        self.chars -= len(text)
        return True
