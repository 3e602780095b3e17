"""A chunk found in a document, and the comments that say where saved text came from."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from memory_site.lib.answers import as_prompt
from memory_site.lib.errors import Invalid
from memory_site.lib.types import JSON

MARKDOWN = "markdown"
LANGUAGES = {"r", "python", "julia", "bash", "sh", "ruby", "perl"}  # those in which # starts a comment
PROSE_START, PROSE_END = "<!-- memory-site: ", "<!-- /memory-site -->"
_PROMPT = "# prompt:"
_STAMP = re.compile(r"# memory-site: revision (\d{1,9}), digest (\w+), seal (\w+-\w+)\s*")
# What could run code, load something or open a block that swallows the text after it.
_ACTIVE = re.compile(r"[`<{\[\\$&@]|-(?=--)|:(?=::)|~(?=~~)")


@dataclass(frozen=True)
class Saved:
    language: str
    body: str
    revision: int
    digest: str
    seal: str


@dataclass
class Found:
    line: int
    span: tuple[int, int]  # in the document's text
    label: str
    prompt: str
    saved: Saved | None = None
    layout: dict[str, Any] = field(default_factory=dict)  # what its format needs to write it again

    @property
    def is_edited(self) -> bool:
        return self.saved is not None and self.saved.seal.split("-")[0] != self._seal()[0]

    @property
    def has_new_prompt(self) -> bool:
        return self.saved is not None and self.saved.seal.split("-")[-1] != self._seal()[1]

    def _seal(self) -> list[str]:
        assert self.saved
        return seal_of(self.saved.language, self.saved.body, self.prompt).split("-")


def seal_of(language: str, body: str, prompt: str) -> str:
    """Return a plain digest, so that a file can be checked by itself. The site's digest is salted."""
    return "-".join(hashlib.sha256(text.encode()).hexdigest()[:16] for text in (f"{language}\n{body}", prompt))


def inert(prose: str) -> str:
    return _ACTIVE.sub(lambda found: f"&#{ord(found[0])};", prose)


def code_lines(prompt: str, saved: Saved) -> list[str]:
    lines = saved.body.split("\n")
    magic = [lines.pop(0)] if lines[0].startswith("%%") else []  # Jupyter reads one only on the first line
    stamp = f"# memory-site: revision {saved.revision}, digest {saved.digest}, seal {saved.seal}"
    return [*magic, *(f"{_PROMPT} {line}".rstrip() for line in prompt.split("\n")), stamp, *lines]


def read_code(language: str, lines: list[str]) -> tuple[str, Saved] | None:
    for position, line in enumerate(lines):
        if stamp := _STAMP.fullmatch(line):
            asked = [line.removeprefix(_PROMPT).removeprefix(" ") for line in lines[:position] if _is_prompt(line)]
            body = [line for line in lines[:position] if not _is_prompt(line)] + lines[position + 1 :]
            saved = Saved(language, "\n".join(body).strip("\n"), int(stamp[1]), stamp[2], stamp[3])
            return as_prompt("\n".join(asked)), saved
    return None


def prose_lines(prompt: str, saved: Saved, **kept: JSON) -> list[str]:
    facts = {"prompt": prompt, **kept, "revision": saved.revision, "digest": saved.digest, "seal": saved.seal}
    # knitr runs inline code inside comments too.
    text = re.sub(r"[`<>]|-(?=-)", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(facts, ensure_ascii=False))
    return [f"{PROSE_START}{text} -->", "", *saved.body.split("\n"), "", PROSE_END]


def read_prose(lines: list[str], line: int) -> tuple[dict[str, Any], Saved]:
    try:
        facts = json.loads(lines[0].strip().removeprefix(PROSE_START).removesuffix("-->"))
        facts["prompt"] = as_prompt(facts["prompt"])
        facts["pipe"] = [*map(str, facts["pipe"])]
        body = "\n".join(each for each in lines[1:] if each.strip() != PROSE_END).strip("\n")
        return facts, Saved(MARKDOWN, body, int(facts["revision"]), str(facts["digest"]), str(facts["seal"]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Invalid(f"The memory-site comment on line {line} is damaged.") from None


def _is_prompt(line: str) -> bool:
    return line.startswith(_PROMPT)
