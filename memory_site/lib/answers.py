"""Which part of an approved answer belongs in a document."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

from memory_site.lib.redaction import MARKER
from memory_site.lib.types import Values

CODE, PROSE, REFUSED = "code", "prose", "refused"
_ALIASES = {"py": "python", "python3": "python", "shell": "bash", "rscript": "r"}
_parser = MarkdownIt("commonmark", {"html": False}).disable("inline")


@dataclass(frozen=True)
class Answer:
    form: str
    text: str
    language: str
    why: str  # where the text comes from, or why there is none


def answer_in(content: Values) -> Answer:
    blocks = _parser.parse(content["response"])
    fences = [token for token in blocks if token.type == "fence"]
    languages = {_ALIASES.get(name, name) for fence in fences if (name := language_of(fence.info))}
    language = languages.pop() if len(languages) == 1 else ""
    if content["final_code"].strip():
        code, why = content["final_code"], "the final code"
    elif len(fences) > 1:
        return Answer(REFUSED, "", "", f"the response has {len(fences)} code blocks and there is no final code")
    elif fences:
        code, why = fences[0].content, "the response's one code block"
    elif any(token.type == "code_block" for token in blocks):
        return Answer(REFUSED, "", "", "the response has indented code with no fence, and there is no final code")
    else:
        return Answer(PROSE, _tidy(content["response"]), "", "the response, as text")
    if not code.strip():
        return Answer(REFUSED, "", "", "its code block is empty")
    if MARKER in code:
        return Answer(REFUSED, "", "", "its code has a redaction marker")
    return Answer(CODE, _tidy(code), language, why)


def as_prompt(text: str) -> str:
    """Normalize a prompt. Editors trim white space, which must not make it another prompt."""
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


def language_of(info: str) -> str:
    return next(iter(info.strip("{} ").replace(",", " ").lower().split()), "")


def fence_for(code: str) -> str:
    """Return a fence that is longer than any run of backticks in the code."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])


def _tidy(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).strip("\n")
