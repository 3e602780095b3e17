"""knitr's chunk options, in a header and in `#|` lines, kept as they were typed."""

import re
from dataclasses import dataclass
from itertools import takewhile

import yaml

from memory_site.lib.errors import Invalid

PIPE = "#| "
_FOR_THE_MODEL = {"review", "runtime", "ai_agent", "uncertainty", "context", "defer_eval", "embed_session"}
_FOR_THE_MODEL |= {"max_retries", "model", "session", "new_session"}
_RUNS_OTHER_CODE = {"code", "file", "ref.label", "child", "engine", "opts.label"}
_TOKEN = re.compile(r""""(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^'\\]|\\.)*)'|.""")
_NAMED = re.compile(r"""["'`]?([\w.-]++)["'`]?\s*+=""")


@dataclass(frozen=True)
class Options:
    label: str
    header: str  # what an ordinary chunk keeps of each kind
    pipe: list[str]
    runs_other_code: bool


def split_options(lines: list[str]) -> tuple[list[str], list[str]]:
    pipe = list(takewhile(lambda line: line.startswith(PIPE), lines))
    return pipe, lines[len(pipe) :]


def read_options(header: str, pipe: list[str]) -> Options:
    in_header = _arguments(header)
    lines = [line.removeprefix(PIPE).rstrip() for line in pipe]
    is_yaml = bool(lines and re.match(r"[^ :]+:(?:$|\s)", lines[0]))
    piped = _yaml_entries(lines) if is_yaml else _arguments("".join(lines))
    label = ""
    for name, text in in_header + ([] if is_yaml else piped):
        if name in ("", "label"):
            label = (text.partition("=")[2] if name else text).strip().strip("\"'")
    for name, text in piped if is_yaml else []:
        label = _yaml_label(text) if name == "label" or (name == "id" and not label) else label
    kept = "\n".join(_kept(piped)) if is_yaml else ", ".join(_kept(piped))
    names = {name.replace("-", ".") for name, _ in in_header + piped}
    pipe = [PIPE + line for line in kept.split("\n") if kept]
    return Options(label, ", ".join(_kept(in_header)), pipe, bool(names & _RUNS_OTHER_CODE))


def _kept(entries: list[tuple[str, str]]) -> list[str]:
    return [text for name, text in entries if name.replace("-", ".") not in _FOR_THE_MODEL | _RUNS_OTHER_CODE]


def _arguments(text: str) -> list[tuple[str, str]]:
    """Split the text at the commas that are outside quotes and brackets."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in "([{") - (token in ")]}")
        if token == "," and depth == 0:
            parts.append([])
        else:
            parts[-1].append(token)
    texts = filter(None, ("".join(part).strip() for part in parts))
    return [(named[1] if (named := _NAMED.match(text)) else "", text) for text in texts]


def _yaml_entries(lines: list[str]) -> list[tuple[str, str]]:
    entries = re.split(r"\n(?=[^\s#-])", "\n".join(lines))
    return [(entry.partition(":")[0].strip("\"'"), entry) for entry in entries]


def _yaml_label(entry: str) -> str:
    try:
        [label] = yaml.load(entry, yaml.BaseLoader).values()
    except (yaml.YAMLError, AttributeError, ValueError, RecursionError):
        label = None
    if not isinstance(label, str):
        raise Invalid(f"The chunk option {entry[:60]!r} is not a label in YAML.")
    return label
