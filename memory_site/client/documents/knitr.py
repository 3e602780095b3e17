"""R Markdown and Quarto, split into chunks as knitr splits them."""

import re
from dataclasses import replace
from itertools import accumulate

from memory_site.client.documents import record
from memory_site.client.documents.options import read_options, split_options
from memory_site.client.documents.record import Found, Saved
from memory_site.lib.answers import as_prompt, fence_for
from memory_site.lib.errors import Invalid

_BEGIN = re.compile(r"([\t >]*+)(`{3,}+)\s*+\{([a-zA-Z0-9_]++)([ ,].*)?\}")
_END = re.compile(r"[\t >]*+`{3,}+")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+")
_REFERENCE = re.compile(r"^[ \t]*+<<.+>>[ \t]*$", re.MULTILINE)


def find(text: str) -> list[Found]:
    raw = _LINE.findall(text)
    lines, starts = [line.rstrip("\r\n") for line in raw], [0, *accumulate(map(len, raw))]
    found, first = [], 0
    while first < len(lines):
        chunk, last = None, first
        if begin := _BEGIN.fullmatch(lines[first].rstrip()):
            last, closed = _last_line(lines, first, begin[1] + begin[2])
            indent = begin[1]
            chunk = _code_chunk(begin[3].lower(), begin[4] or "", _unindented(lines[first + 1 : last], indent))
            if chunk and not closed:
                raise Invalid(f"The chunk on line {first + 1} has no closing {begin[2]}.")
        elif (rest := lines[first].lstrip("\t >")).startswith(record.PROSE_START):
            indent = lines[first].removesuffix(rest)
            last = next((at for at in range(first, len(lines)) if lines[at].rstrip().endswith(record.PROSE_END)), 0)
            if last <= first:
                raise Invalid(f"The saved text on line {first + 1} has no closing {record.PROSE_END}.")
            chunk = _prose_chunk(_unindented(lines[first : last + 1], indent), first + 1)
        if chunk:
            chunk.layout |= {"indent": indent, "newline": raw[first].removeprefix(lines[first])}
            found.append(replace(chunk, line=first + 1, span=(starts[first], starts[last] + len(lines[last]))))
        first = last + 1
    return found


def language_for(chunk: Found, named: str) -> str:
    return named or "r"


def write(chunk: Found, saved: Saved) -> str:
    header, pipe, indent = (chunk.layout[name] for name in ("header", "pipe", "indent"))
    if saved.language == record.MARKDOWN:
        lines = record.prose_lines(chunk.prompt, saved, header=header, pipe=pipe)
    elif _REFERENCE.search(saved.body):
        raise Invalid("knitr would replace a line of its code, <<…>>, with another chunk")
    else:
        fence = fence_for(saved.body)
        opening = f"{fence}{{{saved.language} {header}".rstrip() + "}"
        lines = [opening, *pipe, *record.code_lines(chunk.prompt, saved), fence]
    return chunk.layout["newline"].join(indent + line if line else indent.rstrip() for line in lines)


def _last_line(lines: list[str], first: int, fence: str) -> tuple[int, bool]:
    """Return where the chunk ends, and whether a fence closes it there."""
    unlike = None  # the first fence of another length or indent; it counts if no matching one follows
    for at in range(first + 1, len(lines)):
        line = lines[at].rstrip()
        if line == fence:
            return at, True
        may_open = line.startswith(fence) and line.removeprefix(fence).lstrip("`").startswith("{")
        if unlike and may_open:
            break
        if line.startswith(fence + "{") and _BEGIN.fullmatch(line):
            return at - 1, False
        if not unlike and _END.fullmatch(line):
            unlike = at
    return (unlike, True) if unlike else (len(lines), False)


def _unindented(lines: list[str], indent: str) -> list[str]:
    return [line.removeprefix(indent).removeprefix(indent.rstrip()) for line in lines]


def _code_chunk(engine: str, header: str, lines: list[str]) -> Found | None:
    pipe, lines = split_options(lines)
    stamped = record.read_code(engine, lines)
    if engine != "ai" and not stamped:
        return None
    options = read_options(header, pipe)
    prompt, saved = stamped or (as_prompt("\n".join(lines)), None)
    if engine == "ai":
        saved = None
    elif saved and options.runs_other_code:
        saved = replace(saved, language="")  # whatever runs, it is not what was sealed
    return Found(0, (0, 0), options.label, prompt, saved, {"header": options.header, "pipe": options.pipe})


def _prose_chunk(lines: list[str], line: int) -> Found:
    facts, saved = record.read_prose(lines, line)
    options = read_options(str(facts.get("header", "")), facts["pipe"])
    return Found(0, (0, 0), options.label, facts["prompt"], saved, {"header": options.header, "pipe": options.pipe})
