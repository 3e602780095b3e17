"""Jupyter notebooks. Only the JSON of a changed cell is written again."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memory_site.client.documents import record
from memory_site.client.documents.options import read_options, split_options
from memory_site.client.documents.record import Found, Saved
from memory_site.lib.answers import as_prompt
from memory_site.lib.errors import Invalid

_BETWEEN = re.compile(r"[\s,:]*")
_TAKES_COMMENTS = re.compile(r"%%(?:time|timeit|capture|prun|bash|sh|R)\b")
_decoder = json.JSONDecoder()


def find(text: str) -> list[Found]:
    try:
        return list(_tagged_cells(text))
    except json.JSONDecodeError as error:
        raise Invalid(f"It is not JSON: {error}") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise Invalid("It is not a notebook of format 4.") from None


def language_for(chunk: Found, named: str) -> str:
    kernel = chunk.layout["kernel"]
    if named not in ("", kernel):
        raise Invalid(f"its code is {named}, and the notebook runs {kernel}")
    return kernel


def write(chunk: Found, saved: Saved) -> str:
    cell = {name: value for name, value in chunk.layout["cell"].items() if name in ("id", "metadata")}
    if saved.language == record.MARKDOWN:
        lines = record.prose_lines(chunk.prompt, saved, pipe=chunk.layout["pipe"])
        cell |= {"cell_type": "markdown"}
    else:
        if saved.body.startswith("%%") and not _TAKES_COMMENTS.match(saved.body):
            raise Invalid(f"comments would become part of what {saved.body.split()[0]} reads")
        lines = chunk.layout["pipe"] + record.code_lines(chunk.prompt, saved)
        cell |= {"cell_type": "code", "execution_count": None, "outputs": []}
    cell["source"] = [line + "\n" for line in lines[:-1]] + lines[-1:]
    layout = re.search(r"(\r?\n[ \t]*)}$", chunk.layout["json"])
    if layout is None:
        return json.dumps(cell, ensure_ascii=False, sort_keys=True)
    margin = layout[1].lstrip("\r\n")  # a cell is two levels deep
    text = json.dumps(cell, ensure_ascii=False, sort_keys=True, indent=margin[: len(margin) // 2])
    return text.replace("\n", layout[1])


def _tagged_cells(text: str) -> Iterator[Found]:
    notebook = json.loads(text)
    about = notebook.get("metadata", {})
    kernel = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name") or "python"
    if not isinstance(notebook["cells"], list):
        raise TypeError
    top = list(_values(text, text.index("{")))
    cells = {name[0]: value[1] for name, value in zip(top[::2], top[1::2], strict=True)}["cells"]
    line, counted = 1, 0
    for cell, start, end in _values(text, cells):
        if "ai" not in [tag.strip().lower() for tag in cell.get("metadata", {}).get("tags", [])]:
            continue
        line, counted = line + text.count("\n", counted, start), start
        lines = re.split(r"\r\n|\r|\n", "".join(cell["source"]))
        saved: Saved | None
        if lines[0].startswith(record.PROSE_START):
            facts, saved = record.read_prose(lines, line)
            prompt, pipe = facts["prompt"], facts["pipe"]
        else:
            pipe, lines = split_options(lines)
            prompt, saved = record.read_code(kernel.lower(), lines) or (as_prompt("\n".join(lines)), None)
        options = read_options("", pipe)
        layout = {"cell": cell, "json": text[start:end], "kernel": kernel.lower(), "pipe": options.pipe}
        label = str(options.label or cell["metadata"].get("name") or cell.get("id") or "")
        yield Found(line, (start, end), label, prompt, saved, layout)


def _values(text: str, bracket: int) -> Iterator[tuple[Any, int, int]]:
    """Yield each value, or key, in the array or object that opens there, with its span."""
    end = bracket + 1
    while text[start := _BETWEEN.match(text, end).end()] not in "]}":  # type: ignore[union-attr]
        value, end = _decoder.raw_decode(text, start)
        yield value, start, end
