"""Replaces credentials of well-known formats. Anything that only looks random is left alone."""

from collections.abc import Callable
from typing import Any

import regex  # before Python 3.11.5, `re` gets possessive groups wrong

MARKER = "[REDACTED:"

# Each is a name, a literal that must be in the text before the pattern is tried, and the pattern.
# Where a pattern has a `secret` group, only that is replaced.
_TOKEN = r"[A-Za-z0-9_-]"
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\dm))"  # also after an escape or a colour code
_FORMATS = [
    (
        "private_key",
        "PRIVATE KEY",
        # Its lines may be quoted, escaped or prefixed by a log, and it may be cut short.
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=(?:(?!-----)[\s\S]){0,200}?[A-Za-z0-9+/]{32})"
        r"(?:(?:(?!-----)[\s\S]){0,20000}+-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"|(?:(?:(?!-----)[\s\S]){0,40}?[A-Za-z0-9+/=]{32,}+)++)",
    ),
    ("aws_access_key", "IA", _START + r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        "aws_secret_key",
        "secret",
        r"(?i:secret_?(?:access_?)?key|aws_?secret)\W{1,40}(?P<secret>(?![0-9a-f]{40})[A-Za-z0-9/+]{40})(?![\w/+])",
    ),
    ("aws_session_token", "session", r"(?i:session_?token)\W{1,40}(?P<secret>[A-Za-z0-9/+]{100,}=*)"),
    ("github_token", "gh", _START + r"gh[pousr]_[A-Za-z0-9]{30,}"),
    ("github_token", "github_pat_", r"github_pat_\w{22,}"),
    ("gitlab_token", "glpat-", rf"glpat-{_TOKEN}{{20,}}(?:\.\w{{2}}\.\w{{9}})?"),
    ("anthropic_key", "sk-ant-", rf"{_START}sk-ant-{_TOKEN}{{20,}}"),
    ("openai_key", "sk-", rf"{_START}sk-(?:(?:proj|svcacct|admin|or-v1)-{_TOKEN}{{20,}}|[A-Za-z0-9]{{32,}})"),
    ("stripe_key", "k_", _START + r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    ("slack_token", "xox", _START + r"xox[abeoprs]-[A-Za-z0-9-]{10,}"),
    ("slack_token", "xapp-", _START + r"xapp-\d-[A-Za-z0-9-]{20,}"),
    ("stripe_key", "whsec_", r"whsec_[A-Za-z0-9+/]{24,}"),
    ("google_key", "GOCSPX-", rf"GOCSPX-{_TOKEN}{{20,}}"),
    ("slack_webhook", "hooks.slack.com", r"hooks\.slack\.com/services/(?P<secret>[A-Za-z0-9/]{20,})"),
    ("google_key", "AIza", rf"{_START}AIza{_TOKEN}{{35,}}"),
    ("google_token", "ya29.", rf"{_START}ya29\.{_TOKEN}{{30,}}"),
    ("huggingface_token", "hf_", _START + r"hf_[A-Za-z0-9]{30,}"),
    ("npm_token", "npm_", _START + r"npm_[A-Za-z0-9]{36,}"),
    ("pypi_token", "pypi-AgE", rf"pypi-AgE{_TOKEN}{{40,}}"),
    ("sendgrid_key", "SG.", rf"{_START}SG\.{_TOKEN}{{22}}\.{_TOKEN}{{43}}"),
    ("azure_key", "Key=", r"(?:Account|SharedAccess)Key=(?P<secret>[A-Za-z0-9+/]{40,}={0,2})"),
    ("memory_site_key", "msk_", _START + r"msk_[0-9a-f]{48}"),
    ("jwt", "eyJ", rf"{_START}eyJ{_TOKEN}{{8,2000}}+\.eyJ{_TOKEN}{{4,}}+\.{_TOKEN}{{8,}}"),
    (
        "url_password",
        "://",
        # Not a port, an image's tag, or a placeholder such as ${PASSWORD}, {password}, <password> or %s.
        r"://[^\s:/@\"']{0,200}+:(?!\d+[/?;#]|[$#]?[{<*\[]|%[s(]|\$?[A-Z_]+@|\$[a-z_]+@)"
        r"(?P<secret>[^\s/\"']{1,200}|[^\s@\"']{1,200})@(?!sha256:)(?=[\w\[])",
    ),
    (
        "authorization",
        "authorization",
        r"(?i:authorization(?=\s{0,40}[^\w\s])\W{1,40}(?:bearer|basic|token)) +"
        r"(?P<secret>(?![A-Z_]+\b|[a-z_-]+(?![\w.~+/-]))[\w.~+/-]{12,}=*)",
    ),
]
_COMPILED = [(name, hint, regex.compile(pattern)) for name, hint, pattern in _FORMATS]
_ANY_CASE = {"secret", "session", "authorization"}


def redact(value: Any, found: set[str]) -> Any:
    """A copy of any JSON-like value without its credentials, whose kinds are added to `found`."""
    if isinstance(value, str):
        return _redact_text(value, found) if len(value) > 8 else value
    if isinstance(value, dict):
        return _redact_object(value, found)
    if isinstance(value, list):
        return [redact(item, found) for item in value]
    return value


def credentials_in(value: Any) -> list[str]:
    found: set[str] = set()
    redact(value, found)
    return sorted(found)


def _redact_object(value: dict[Any, Any], found: set[str]) -> dict[Any, Any]:
    redacted: dict[Any, Any] = {}
    for original, item in value.items():
        key = redact(original, found)
        if key in redacted:  # two credentials used as keys become one marker
            key += f" {len(redacted)}"
        # Some formats are known only by the name before them, as in {"Authorization": "Bearer …"}.
        if isinstance(item, str) and any(hint in str(key).lower() for hint in _ANY_CASE):
            redacted[key] = _redact_text(f"{key}: {item}", found).removeprefix(f"{key}: ")
        else:
            redacted[key] = redact(item, found)
    return redacted


def _redact_text(text: str, found: set[str]) -> str:
    lower = text.lower()
    for name, hint, pattern in _COMPILED:
        if hint in (lower if hint in _ANY_CASE else text):
            text, count = pattern.subn(_replacer(name), text)
            if count:
                found.add(name)
    return text


def _replacer(name: str) -> Callable[[regex.Match[str]], str]:
    def replace(match: regex.Match[str]) -> str:
        start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
        return f"{match.string[match.start() : start]}{MARKER}{name}]{match.string[end : match.end()]}"

    return replace
