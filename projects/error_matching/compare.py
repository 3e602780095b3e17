"""Decides whether two errors have the same cause, and how sure that is."""

import re
from dataclasses import dataclass
from keyword import iskeyword

from django.utils.functional import cached_property

from memory_site.lib.digests import sha256
from projects.error_matching.extract import Failure, extract
from projects.error_matching.tokens import Role, Token, tokens_of

IDENTICAL = 1.0
SAME_MESSAGE = 0.95
SAME_WORDING = 0.7  # rising towards SAME_MESSAGE with the share of equal values
SAME_START = 0.6
FEWEST_WORDS = 3  # before anything short of the same wording counts


@dataclass(frozen=True)
class Error:
    output: str

    @cached_property
    def failure(self) -> Failure:
        return extract(self.output)

    @cached_property
    def lines(self) -> list[list[Token]]:
        return [tokens_of(line, self.failure.source) for line in self.failure.message]

    @property
    def words(self) -> list[str]:
        """Return the words that the index finds the error by. The two digests put identical errors first."""
        texts = [token.text for line in self.lines for token in line]
        return [*texts, self.failure.kind, sha256(self.failure.message[0])[:12], sha256(self.output.strip())[:12]]

    @property
    def says_little(self) -> bool:
        """Return whether the error is as bare as `AssertionError`, which matches only if the same code raised it."""
        vague = self.failure.kind in ("", "AssertionError", "RuntimeError", "ValueError")
        return vague and all(token.role is Role.VALUE or token.text == "assert" for token in self.lines[0])


def confidence(asked: Error, known: Error) -> float:
    """Return the confidence that the errors share a cause, or 0 when the known fix should not be offered."""
    if asked.output.split() == known.output.split():
        return IDENTICAL
    one, other = asked.failure, known.failure
    if one.kind and other.kind and one.kind != other.kind:
        return 0
    if asked.says_little or known.says_little:
        same_place = one.source and one.source == other.source
        same_values = asked.lines[0] and one.message == other.message
        return SAME_START if (same_place or same_values) and one.kind == other.kind else 0
    if one.message[0].startswith("invalid syntax") and one.source and other.source and _shape(one) != _shape(other):
        return 0  # here the code is all that tells one mistake from another
    if one.kind != other.kind and _count_words(asked.lines[0]) < 2:
        return 0  # too few words to go on without the class
    if len(one.message) == 1 and not one.kind:
        # Perhaps only the last line of the output was sent.
        return max(_alike(asked.lines[0], line) * (0.9 if number else 1) for number, line in enumerate(known.lines))
    first = _alike(asked.lines[0], known.lines[0])
    # A short first line, such as `Command failed`, leaves the cause to the next.
    if _count_words(asked.lines[0]) <= 4 and asked.lines[1:] and known.lines[1:]:
        return first if _overlap(asked.lines[1], known.lines[1]) else 0
    return first


def _alike(one: list[Token], other: list[Token]) -> float:
    shared = min(len(one), len(other))
    pairs = list(zip(one, other, strict=False))
    if not all(_fits(left, right) for left, right in pairs):
        return 0
    words = sum(left.text == right.text and left.role is not Role.VALUE for left, right in pairs)
    varied = [(left, right) for left, right in pairs if left.text != right.text]
    if words < FEWEST_WORDS - 1 and any(
        left.role is not Role.VALUE or right.role is not Role.VALUE for left, right in varied
    ):
        return 0
    if len(one) != len(other):
        # Versions of a library differ in the advice that they add after the message.
        rest = one[shared:] + other[shared:]
        whole = words >= FEWEST_WORDS and one[shared - 1].ends_sentence and other[shared - 1].ends_sentence
        return SAME_START if whole and all(token.role is not Role.CODE for token in rest) else 0
    if not varied:
        return SAME_MESSAGE
    return SAME_WORDING + (SAME_MESSAGE - SAME_WORDING) * (1 - len(varied) / (shared - words))


def _fits(left: Token, right: Token) -> bool:
    roles = {left.role, right.role}
    if left.text.lower() == right.text.lower():
        return True
    return Role.CODE not in roles and (Role.WORD not in roles or Role.EITHER in roles)


def _overlap(one: list[Token], other: list[Token]) -> bool:
    """Return whether at most one word in five differs. Trailing detail is looser than the message."""
    left, right = ({token.text for token in line if token.role is not Role.VALUE} for line in (one, other))
    return len(left ^ right) <= len(left | right) / 5


def _shape(failure: Failure) -> str:
    return re.sub(r"'[^']*'|\w+", lambda found: found[0] if iskeyword(found[0]) else "_", failure.source)


def _count_words(line: list[Token]) -> int:
    return sum(token.role is not Role.VALUE for token in line)
