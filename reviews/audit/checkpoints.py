"""A checkpoint names the chain's last link. Kept elsewhere, it exposes truncation and rewriting."""

import re
from dataclasses import dataclass
from typing import Self

from memory_site.lib.errors import Invalid
from projects.models import Project

_FORM = re.compile(r"([0-9a-f-]{36}):(\d{1,18}):([0-9a-f]{64})")


@dataclass(frozen=True)
class Checkpoint:
    chain: str
    seq: int
    hash: str

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls(str(project.chain_id), project.event_count, project.event_hash)

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _FORM.fullmatch(text.strip().lower())
        if found is None:
            raise Invalid("Expected CHAIN:NUMBER:HASH, as `audit_checkpoint` prints it.", field="checkpoint")
        return cls(found[1], int(found[2]), found[3])

    def __str__(self) -> str:
        return f"{self.chain}:{self.seq}:{self.hash}"
