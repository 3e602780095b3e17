"""Finds the exception and its message inside a program's output."""

import re
from dataclasses import dataclass

MAX_CHARS = 20_000
MAX_LINE_LENGTH = 1_000
MAX_MESSAGE_LINES = 5

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_GUTTER = re.compile(r"^(?:E {3,}|#> ?|## ?|[\w.-]{1,40} +\| | *[|+] (?=\w| ))")
_QUOTES = str.maketrans('‘’“”«»`"', "'" * 8)

_CLASS = r"(?:[A-Z]\w{0,60})?(?:Error|Exception|Warning|Exit|Interrupt|Timeout|Fault)|StopIteration|DoesNotExist"
_EXCEPTION = re.compile(rf"(?<![\w.$])(?:\w+\.){{0,9}}(?P<kind>{_CLASS})(?: \[\w+\])?(?::(?: +(?P<message>.*))?)?$")
_ANY_CLASS = re.compile(r"(?:[\w<>]+\.){0,9}(?P<kind>[A-Za-z_]\w*)(?:: *(?P<message>.*))?$")
_QUALIFIED_CLASS = re.compile(r"(?:\w+\.){1,9}(?P<kind>[A-Z][a-z]\w*): +(?P<message>.*)$")
_R_CALL = re.compile(r"(?<!\w)Error(?: in | during wrapup)")
_R_WARNING = re.compile(r"^(?:In addition:.*|Warning message.*|(?:\d+: )?In .* :(?: |$))")
_R_BULLET = re.compile(r"^ *(?:!|✖|x) +")
_LEVEL = re.compile(
    r"(?i)\b(?:fatal error|error|fatal|panic|err!)(?:\W{1,2}(?P<code>[A-Z]{1,3}\d{3,5})\]?)?(?:[:\]]| -| ) *"
)
_TROUBLE = re.compile(r"(?i)error|fatal|fail|panic|exception|cannot|can't|unable|not found|denied|refused|no such")
_SUMMARY = re.compile(r"(?i)^(?:make\b|error: (?:could not compile|aborting)|\d+ errors?\b|build failed|=+ |failed )")
_FRAME = re.compile(r"\s+at |\s*File '|Calls:|Execution halted|Run 'rlang|Backtrace|ℹ|Node\.js v|Traceback|[\s~^]*$")


@dataclass(frozen=True)
class Failure:
    kind: str  # the exception's class; empty when the output names none
    message: tuple[str, ...]  # its first line, and any that go on from it
    source: str = ""  # the code that failed, where the output shows it


def extract(output: str) -> Failure:
    if len(output) > 2 * MAX_CHARS:
        output = f"{output[:MAX_CHARS]}\n{output[-MAX_CHARS:]}"
    text = _COLOUR.sub("", output).translate(_QUOTES)
    lines = [_GUTTER.sub("", line[:MAX_LINE_LENGTH]).rstrip() for line in text.splitlines() if line.strip()]
    lines = [line for line in lines if line]
    return _python(lines) or _r(lines) or _named(lines, last="\nE  " in output) or _anything(lines)


def _python(lines: list[str]) -> Failure | None:
    """Find the line after the last frame, which for chained exceptions is the one that escaped."""
    frames = [number for number, line in enumerate(lines) if line.lstrip().startswith("File '")]
    if not frames:
        return None
    depth = _indent(lines[frames[-1]])
    for number in range(frames[-1] + 1, len(lines)):
        if _indent(lines[number]) < max(depth, 1) and (found := _ANY_CLASS.match(lines[number].strip())):
            source = lines[frames[-1] + 1] if number > frames[-1] + 1 else ""
            return _failure(found["kind"], found["message"], lines[number + 1 :], source)
    return None


def _r(lines: list[str]) -> Failure | None:
    start = next((number for number, line in enumerate(lines) if _R_CALL.search(line)), None)
    # rlang marks the message with `!`, and gives the root cause last.
    marked = [number for number, line in enumerate(lines) if line.lstrip().startswith("! ")]
    if marked and (start is not None or lines[0].startswith(("Error", "!"))):
        first, *rest = (_R_BULLET.sub("", line) for line in lines[marked[-1] :])
        return _failure("", first, rest)
    if start is None:
        return None
    for number in range(start, min(start + 5, len(lines))):
        call, colon, message = (lines[number] + " ").partition(" : ")
        if colon:
            rest = lines[number + 1 :]
            return _failure("", message.strip() or (rest.pop(0) if rest else ""), rest, call)
    return None


def _named(lines: list[str], *, last: bool) -> Failure | None:
    """Find a line such as `TypeError: …`. JavaScript prints it before its frames; Java gives causes last."""
    found = [(number, match) for number, line in enumerate(lines) if (match := _exception(line))]
    if not found:
        return None
    causes = [each for each in found if lines[each[0]].lstrip(" [").lower().startswith("cause")]
    with_message = [each for each in found if each[1]["message"]] or found
    in_python = last or any("Traceback" in line for line in lines)
    number, match = causes[-1] if causes else with_message[-1 if in_python else 0]
    # A wrapper such as `Error: TypeError: …` says less than what it wraps.
    while inner := _exception(match["message"] or ""):
        match = inner
    return _failure(match["kind"], match["message"], lines[number + 1 :])


def _exception(line: str) -> re.Match[str] | None:
    match = _QUALIFIED_CLASS.match(line.strip()) or _EXCEPTION.search(line)
    if match is None or not match.start():
        return match
    # After other text it needs a message, and that text must not be code or a status such as `404 Client Error`.
    before = line[: match.start()].rstrip()
    logged = not before or before.endswith((":", "]", ")", "-", "Uncaught", "ERROR", "'main'"))
    return match if logged and (match["message"] or not before) else None


def _anything(lines: list[str]) -> Failure:
    """Find the first line that reports trouble in any other program's output, without its log prefix."""
    candidates = [line for line in lines if not _SUMMARY.match(line)] or lines or [""]
    line = next((line for line in candidates if _LEVEL.search(line)), None)
    line = line or next((line for line in candidates if _TROUBLE.search(line)), candidates[-1])
    level = _LEVEL.search(line)
    # A status code before the word, as in `404 Client Error`, is part of the message.
    if level and line[level.end() :] and not re.search(r"(?:^|\s)\d{3} [A-Za-z ]*$", line[: level.start()]):
        line = f"{level['code'] or ''} {line[level.end() :]}"
    return _failure("", line, [])


def _failure(kind: str, message: str | None, following: list[str], source: str = "") -> Failure:
    lines = [(message or "").strip()]
    for line in following[:MAX_MESSAGE_LINES]:
        if _FRAME.match(line):
            break
        # R's warnings often hold the real cause. A single word is the name of a field.
        if " " in (detail := _R_WARNING.sub("", line).strip()):
            lines.append(detail)
    if not lines[0] and lines[1:]:
        del lines[0]
    return Failure("" if kind in ("Error", "Exception") else kind, tuple(lines), source.strip())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
