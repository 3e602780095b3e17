"""The formats of credentials, and how to tell a real one from what stands in for one.

A pattern finds the place of a credential, and a check decides whether what is there is real. To stay linear in time, a
repeat is either bounded or consumes what it reads, so that no later attempt reads it again.
"""

from collections.abc import Callable
from dataclasses import dataclass

import regex  # `re` has no lookbehind of varying width, and before Python 3.11.5 gets possessive groups wrong

MARKER = "[REDACTED:"

Match = regex.Match[str]
Check = Callable[[str, Match], bool]


def _compile(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.VERBOSE | regex.ASCII)


# What stands in for a credential

_MARKED = rf"{regex.escape(MARKER)}[a-z_]+\]"
_OUTSIDE_A_MARKER = rf"(?<!{regex.escape(MARKER)}\w{{1,30}})"  # its kind is no name for what follows
_NAME = r"(?![a-zA-Z]*+(?:\d++[a-zA-Z]++){2})[A-Za-z_]\w*+"  # digits scattered among letters make it a password
_VARIABLE = rf"\$(?:(?i:env|script|global|using):)?{_NAME}(?:(?:\.|->|::)\w++)*+ | \$\d(?!\w)"
_TEMPLATE = _compile(
    rf"""
    (?:\\|^\$(?=\$[A-Z_]++$))?(?:{_VARIABLE})           # make and Compose double the $
    | \\?[$\#%@]{{0,2}}\{{ [^{{}}<&^@~]*+ \}}++         # ${{X}}, #{{x}}, {{x}}
    | [$\\]{{1,2}}\( [^()]*+ \)++                       # make, the shell and Swift
    | %\(\w++\)[sdr] | %(?:\d\$)?[sdvq](?![^\W_])       # printf
    | %%?{_NAME}%%?(?![0-9A-F]{{2}}) | ^!{_NAME}!$      # cmd, but not escaped bytes
    | ^%\d$ | %env\([\w:]++\)% | (?:%24)?%7B\w++%7D
    | <[\w .:|/-]++>++ | &lt;[\w-]++&gt; | ^\[[A-Za-z_ -]++\]++$ | ^@\w+@$ | ^__\w+__$ | `[^`]++`
    """
)
# A value is read up to a space or a quote, so these may come without their end.
_OPEN_TEMPLATE = r"""
    (?:\\?\$\$?[{(] | [\#%]\{ | \{[{%$] | <[%?<] | ` | \{[A-Za-z_.]+[(\[]) [\w.,$(){}\[\]:=|/>%?"' -]*+$ | <[A-Za-z_-]+$
"""
_OPEN_END = r"(?<![^\W_])[$\#]\{[\w.]*[(\[]?$ | \{\{$"
_AROUND_TEMPLATES = _compile(r"[\w./:?&=\\-]*+")
_BETWEEN_TEMPLATES = _compile(r"[_./:\\-]*+")
# Code that fetches it: a call, a subscript or an attribute.
_CALL = r"""
    [$@]?[A-Za-z_]++(?:(?:[.$]|::|->)[A-Za-z_]\w*+)*+ (?:(?:\(|\[\[?)[bfru]?$ | \((?!\d)[^()]*+\)++$ | \[[\w:$]++\]$)
"""
_ATTRIBUTE = r"""
    (?:self|this|os|process|env|settings|config|cfg|conf|args|opts|options|params|secrets|var|request)[.$][\w.$]+$
    | (?:\w++\.)++\w*(?i:password|passwd|pwd|token|key|value)$
    | (?:[a-z_.]++(?:\$|->|::))++\w*(?:password|passwd|pwd|token)$
"""
# A regular expression that finds it. Only its start is known, because a value ends at the ; of [^;].
_PATTERN = r"""
    (?:\\{0,2}\((?:\?(?::|P?<\w++>))?)*+
    (?: \.(?:[*+]|\{\d[\d,]*+\})(?![^\W_])
      | (?:\\{1,2}[wWsSd] | \[(?:\^[^\]]|\\|\w-\w|\[:\w++:\])[^\]]*+\])\\?[*+{]
      | \[\^(?![^\W_])[^\]]{0,12}$
    )
    | \\{0,2}\(\?(?:P?(?:<\w++>|<$)|[:=!]$)
"""
_WHOLE_MASK = r"[*•●._?\#…-]+ | [xX]+ | [xX]{3,}(?:-[xX]{3,})+"
_MASKED_END = r"(?:\*{3} | \.{3} | … | •{3} | [\W_][xX]{4} | [xX]{8})\W*+$"
_MASK = _compile(r"^(?:[*•●._?\#-]+|[xX]+)$ | \*{3} | \.{3} | … | •{3} | (?:^|[\W_])(?:x{4,}|X{4,})$ | [xX]{8}")

_NOUN = r"pass(?:word|wd|phrase)?|pwd?|token|key|pat|jwt|cred(?:ential)?s?"
_STAND_IN = (
    rf"{_NOUN}|secret|change[_-]?me|replace[_-]?me|example|placeholder|redacted|hidden|masked|removed|filtered|todo"
    r"|value|string|x-oauth-basic|auth(?:entication|orization)|none|null|nil|undefined|true|false|yes"
)
_FILLER = (
    r"your|my|the|an?|some|new|insert|enter|put|paste|replace|change|with|this|goes|here|actual|real|sample|dummy|fake"
    r"|base64|encoded|api|app|access|o?auth|bearer|client|personal|user|name|db|database|account|id|[ _.:,/()-]"
)
# Only these words, run together or not: MYPASSWORD is a placeholder, and SUPERSECRET is not.
_PLACEHOLDER_WORDS = rf"(?i:@?(?:{_FILLER}){{0,10}}(?:{_STAND_IN})(?:{_FILLER}|{_STAND_IN}){{0,10}})"
_PLACEHOLDER_NAME = rf"""
    (?!.*(?i:super))(?:[A-Z][A-Z\d]*+_)+(?=[A-Z]+$)(?i:{_NOUN})     # POSTGRES_PASSWORD
    | (?i:your[a-z\d_-]{{0,40}}(?:{_NOUN}|secret|here) | [a-z_-]+[_-]here)
"""
# These are joined because each call costs more than the matching does.
_STANDS_IN = _compile(
    rf"(?:{_WHOLE_MASK}|{_PLACEHOLDER_WORDS}|{_PLACEHOLDER_NAME})\Z | {_OPEN_TEMPLATE} | {_ATTRIBUTE} | {_PATTERN}"
)
_UNFINISHED = _compile(f"^{_CALL} | {_MASKED_END} | {_OPEN_END}")
_YOURS = _compile(r"(?i)[_-]your[_-][a-z\d_-]*(?:token|key|secret|here)")
_NAME_OF_A_TOKEN = _compile(rf"(?i){_NOUN}|secret|header")
_PROSE = _compile(r"(?i)required|optional|missing|invalid|expected|provided|supported|prefixed|tokens")
_NEXT_WORD = _compile(r"[ ][a-z]")
_PIECE = _compile(r"[A-Z]?[a-z]+ | [A-Z]+(?![a-z]) | \d+")
# A long run of one case or of digits, a word with a number, or digits scattered among letters.
_UNLIKE_A_NAME = _compile(
    r"[a-z]{16} | [A-Z]{16} | \d{5} | ^[A-Za-z]++\d{3,}$ | (?:\d++[A-Za-z]++){2}\d | ^(?=.*\d)[a-z\d]{20,}$"
)
_DATE = _compile(r"\d{4}-\d\d-\d\d")
_WORD = _compile(r"[A-Z]?[a-z]++(?:[/-][a-z]++)?")
_IDENTIFIER = _compile(r"[A-Za-z_][\w.]*+")
_SHORT_WORD = r"(?:(?:[A-Z]?[a-z]{1,15}+|[A-Z]{1,15}+)(?:\d{1,4}+[A-Za-z]?)?|\d{1,4}+[a-z]?)"
_SNAKE_CASE = _compile(rf"(?=.*[A-Za-z]{{4}})_*+{_SHORT_WORD}(?:[_.]++{_SHORT_WORD}){{2,}}+")
_PATH = _compile(rf"(?=[~.]{{0,2}}/|[^/]*+/[^/]*+/)[~./]*+{_SHORT_WORD}(?:[/._-]++{_SHORT_WORD})*+/?")
_AFTER_A_QUOTE = _compile(r"""(?<=["'`])""")
_AFTER_A_QUOTED_NAME = _compile(r"""(?<=["'](?:\]?[ ]?(?:=>?|:)|,)\s{0,40})""")


def _is_whole_placeholder(value: str) -> bool:
    """The value is a mask, a pattern, an attribute, words that say what belongs there, or nothing but templates."""
    return bool(_STANDS_IN.match(value) or _BETWEEN_TEMPLATES.fullmatch(_TEMPLATE.sub("", value)))


def _is_placeholder(value: str) -> bool:
    """A value with no certain end may also be a call, be cut short by a mask, or have words beside its templates."""
    if _STANDS_IN.match(value) or _UNFINISHED.search(value):
        return True
    if not (template := _TEMPLATE.search(value)):
        return False
    if value[: template.start()][-1:].isalnum() and not template[0].startswith(("${", "$(", "{{")):
        return False  # pa$sword and k9{Lm}x2
    rest = _TEMPLATE.sub("", value)
    return bool(_AROUND_TEMPLATES.fullmatch(rest)) and not rest.startswith("$") and not _looks_random(rest)


def _points_to_a_token(value: str) -> bool:
    """Tokens are also shown with their middle masked, or as the path of the file that holds them."""
    return bool(_MASK.search(value) or _PATH.fullmatch(value)) or _is_placeholder(value)


def _is_variable(value: str, match: Match) -> bool:
    """The value has no quotes and reads as a name, though it has digits as authHeaderV2 and gpt4o_key_eu1 do."""
    start = match.start("secret")
    if not _IDENTIFIER.fullmatch(value) or _AFTER_A_QUOTE.match(match.string, start):
        return False
    if len(value) < 20 and _AFTER_A_QUOTED_NAME.match(match.string, start):
        return True  # where a name needs quotes, so does a literal
    if _SNAKE_CASE.fullmatch(value):
        return True
    pieces = _PIECE.findall(value)
    words = [piece for piece in pieces if len(piece) > 2 and piece.isalpha()]
    return len(pieces) - len(words) <= 5 and not _UNLIKE_A_NAME.search(value) and _names_a_token("_".join(words))


def _names_a_token(value: str) -> bool:
    """As githubToken, OAUTH2_TOKEN and token_from_login do, but not super-secret-key or dev-key-8812."""
    pieces = _PIECE.findall(value)
    if "super" in value.lower() or any(piece.isdigit() and len(piece) > 1 for piece in pieces):
        return False
    return any(_NAME_OF_A_TOKEN.fullmatch(piece) for piece in pieces)


def _looks_random(value: str) -> bool:
    """Names fall into pieces the size of words. Random text changes between cases and digits more often."""
    if len(value) < 10 or _DATE.match(value):
        return False
    return len(value) < 3.2 * len(_PIECE.findall(value)) or bool(_UNLIKE_A_NAME.search(value))


# Checks, from the most trusting to the least


def _always(value: str, match: Match) -> bool:
    return True


def _is_filled_in(value: str, match: Match) -> bool:
    """For a vendor's format, which is real unless it reads like ghp_xxxxxxxx or xoxb-your-bot-token."""
    return not value.lower().rstrip("=").endswith("x" * 8) and not _YOURS.search(value)


def _is_password(value: str, match: Match) -> bool:
    """For a place that holds a password however plain it looks."""
    return not _is_placeholder(value)


def _is_token(value: str, match: Match) -> bool:
    """For a place that holds a token, but that prose and examples mention too."""
    if len(value) < 6 or _PROSE.fullmatch(value) or _points_to_a_token(value):
        return False
    if len(value) < 12 and _WORD.fullmatch(value):
        return len(value) >= 8 and not _NEXT_WORD.match(match.string, match.end())
    return _looks_random(value) or not _names_a_token(value)


def _is_random(value: str, match: Match) -> bool:
    """For a place where a name in code is as likely as a credential."""
    return _looks_random(value) and not _points_to_a_token(value) and not _is_variable(value, match)


@dataclass(frozen=True, slots=True)
class Format:
    kind: str
    hints: tuple[str, ...]  # the pattern is tried only if one of these is in the lower-cased text
    pattern: regex.Pattern[str]  # each capture of its `secret` group is replaced
    is_real: Check


def _format(kind: str, hints: str, pattern: str, is_real: Check = _is_filled_in) -> Format:
    return Format(kind, tuple(hints.split("|")), _compile(pattern), is_real)


_B64 = r"[A-Za-z0-9+/]"
_B64URL = r"[A-Za-z0-9_-]"
_ALNUM = r"[A-Za-z0-9]"
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|\\u00\w\w|%[0-9A-F]{2}|\dm))"  # also after an escape or a colour code


def _word(pattern: str) -> str:
    """The pattern at the start of a word. Looking back afterwards lets the search skip ahead to it."""
    return rf"(?:{pattern})(?<={_START}(?:{pattern}))"


def _prefixed(kind: str, hints: str, prefix: str, body: str, is_real: Check = _is_filled_in) -> Format:
    return _format(kind, hints, rf"(?P<secret>{_word(prefix)}(?:{body}))", is_real)


# Between a name and its value

_QUOTE = r"""(?:[bfru]?\\{0,3}["'`])"""
_TYPE = r"(?:&(?:'static[ ])?)?[A-Za-z][\w.]{0,30}+(?:[\[<][\w.,|\[\] ]{1,60}[\]>])?\??"
# As in `: str | None =`, Go's ` string =` and C's `[] =`. Only a literal may follow.
_TYPED = rf"""
    (?:(?:[ ]?:[ ]?|[ ]){_TYPE}(?:[ ]?\|[ ]?{_TYPE}){{0,3}}+ | \[\d{{0,4}}\])[ ]?=\s{{0,40}}+
    (?:(?:SecretStr|Field|String::from)\((?:default=)?|\(\s{{0,40}}+)?(?={_QUOTE})
"""
# The name and the value are two fields, as in Kubernetes, HAR and XML settings.
_VALUE_FIELD = rf"(?:[,\s]|\\[nr]){{1,60}}+{_QUOTE}?(?:[Vv]|ParameterV)alue{_QUOTE}?[ ]?[:=]"
_ASSIGNED = rf"""
    {_OUTSIDE_A_MARKER}(?<!::\w{{1,60}})                    # not a type, such as AWS::AppSync::ApiKey
    {_QUOTE}?\]?
    (?: [ \t]{{0,40}}+(?:=>|:=|<-|[:=>])
      | {_VALUE_FIELD}
      | (?=,)(?<=[(\[{{]\s{{0,40}}{_QUOTE}[\w-]{{1,40}}\\{{0,3}}["']),  # set("name", "value")
      | [ ](?=["'])                                         # a directive of a web server
      | {_TYPED}
    )
"""
_IS = rf"{_ASSIGNED}\s{{0,40}}+\[?{_QUOTE}?"


# Vendors' formats


def _key_block(begin: str, end: str, fence: str) -> str:
    """A private key's lines may be quoted, escaped or prefixed by a log, and it may be cut short."""
    inside = rf"(?:(?!{fence})[\s\S])"
    return rf"""(?P<secret>
        {begin}(?={inside}{{0,200}}?{_B64}{{32}})
        (?: {inside}{{0,20000}}+{end}
          | (?:(?:(?!{fence}|["'`][)\]}}])[\s\S]){{0,40}}?[A-Za-z0-9+/=]{{32,}}+)++     # not past the end of a call
        )
    )"""


_KEY_TITLE = r"[ ][A-Z\d ]{0,20}PRIVATE[ ]KEY(?:[ ]BLOCK)?"
_PEM_KEY = _key_block(f"-----BEGIN{_KEY_TITLE}-----", f"-----END{_KEY_TITLE}-----", "-----")
_SSH2_HEADERS = r"(?:\s{1,9}+(?:Subject|Comment):(?:(?!----)[^\n]){0,200}+){0,2}"
_SSH2_KEY = _key_block(f"----[ ]BEGIN{_KEY_TITLE}[ ]----{_SSH2_HEADERS}", f"----[ ]END{_KEY_TITLE}[ ]----", "----")
_PUTTY_KEY = _key_block(r"Private-Lines:[ ]\d{1,4}+", r"Private-(?:MAC|Hash):[ ][0-9a-f]*+", "Private-")
_JWT = rf"""
    (?P<secret>{_word("eyJ")}{_B64URL}{{8,}}+\.eyJ{_B64URL}{{4,}}+\.{_B64URL}{{8,}})
    | {_word("eyJ")}{_B64URL}*+     # consumes what is not one
"""
_DOTTED = rf"{_B64URL}{{20,}}+(?:\.{_B64URL}{{8,}}+)*+"

_AWS_ID_PREFIX = "AKIA|ASIA|ABIA|ACCA"
_AWS_SECRET = rf"(?![0-9a-f]{{40}}){_B64}{{40}}(?![\w/+])"  # not a commit's hash
_AWS_TOKEN = rf"(?:{_B64}|%2[BF]){{100,}}+(?:=|%3D)*+"
_AWS_GAP = r"(?:\W|\\[nrt]){1,40}?"
_AWS_PROMPT = rf"""
    {_OUTSIDE_A_MARKER}
    (?:[ ]\[(?:None|\*++[\w/+=]{{0,4}})\] | [ ]--profile[ =][\w-]{{1,40}}+ | {_QUOTE}?{_VALUE_FIELD} | {_TYPED})?
    {_AWS_GAP}
"""
# In a CSV file or the command line's text output, only the id before them says what they are.
_AWS_ROW = rf"(?:{_AWS_ID_PREFIX})[A-Z0-9]{{16}}(?:\s++\d{{4}}-[\d:TZ+.-]{{5,30}}+)?{_AWS_GAP}"

# S3's version 2 and CloudFront, whose Base64 has ~ and _.
_URL_SIGNATURE = r"""
    Signature=(?<=(?:[?&]|&amp;|\\u0026|CloudFront-)Signature=)
    (?!(?:[A-Z_-]++|[a-z_-]++)(?![\w%~+/=]))(?P<secret>(?:[\w~+/-]|%2[BFbf]){26,}+(?:=|%3[Dd])*+)
"""
_APP_CONFIGURATION_SECRET = rf"""
    Secret=(?:(?<=;[ ]?Secret=)|(?=[^;\s]{{1,100}}+;[ ]?(?:Id|Endpoint)=))(?P<secret>{_B64}{{32,}}+=*+)
"""

# Azure marks a key near its end, so the key is found by looking back from the mark.
_AZURE_MARKS = "+ASt|ACDb|+ABa|+AMC|APIM|+ASb|+AEh|+ARm|AIoT|AZEG|AzCa|AzFu|AzSe|+ACR"
_AZURE_MARK = _AZURE_MARKS.replace("+", r"\+")
_AZURE_MARKED_KEY = rf"""
    (?:{_AZURE_MARK})(?=[\w+/-]{{6}}(?![\w+/-]))
    (?<=(?<![\w+/-])(?=(?P<secret>[\w+/-]++={{0,2}}))(?:[\w+/-]{{37}}|[\w+/-]{{46,48}}|[\w+/-]{{80}}))
"""
# A job's token may be a JWT, and a routable token ends with a version and a checksum.
_GITLAB_BODY = rf"{_B64URL}{{20,}}+(?:(?:\.{_B64URL}{{8,}}){{2}} | (?:\.\w\w)?\.[0-9a-z]{{9}}\b)?"
_GITLAB_PREFIX = r"gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|wt|soat|ffct)-"

_VENDORS = [
    _format("private_key", "private key", _PEM_KEY, _always),
    _format("private_key", "private key ----", _SSH2_KEY, _always),
    _format("private_key", "private-lines:", _PUTTY_KEY, _always),
    _format("aws_session_token", "asia", rf"{_AWS_ROW}{_AWS_SECRET}{_AWS_GAP}(?P<secret>{_AWS_TOKEN})"),
    _format("aws_secret_key", "akia|asia", rf"{_AWS_ROW}(?P<secret>{_AWS_SECRET})"),
    _prefixed("aws_access_key", _AWS_ID_PREFIX.lower(), _AWS_ID_PREFIX, r"[A-Z0-9]{16}\b"),
    _format(
        "aws_secret_key",
        "secret",
        rf"(?i:secret[ _-]?(?:access[ _-]?)?key|aws_?secret){_AWS_PROMPT}(?P<secret>{_AWS_SECRET})",
    ),
    _format(
        "aws_session_token",
        "session|security",
        rf"(?i:se(?:ssion|curity)[ _-]?token){_AWS_PROMPT}(?P<secret>{_AWS_TOKEN})",
    ),
    _format("aws_signature", "x-amz-sig", r"(?i:x-amz-signature)=(?P<secret>[0-9a-f]{64,})"),
    _format("aws_signature", "signature=", _URL_SIGNATURE),
    _format("google_signature", "signature=", r"(?i:x-goog-signature)=(?P<secret>[0-9a-f]{64,})"),
    _prefixed("aws_bedrock_key", "absk", "ABSK", rf"{_B64}{{60,}}=*"),
    _prefixed("aws_bedrock_key", "bedrock-api-key-", "bedrock-api-key-", rf"{_B64}{{40,}}=*"),
    _format("azure_key", "key=", rf"(?i:(?:Account|Access)Key)=(?P<secret>{_B64}{{40,}}=*)"),
    _format("azure_key", _AZURE_MARKS.lower(), _AZURE_MARKED_KEY),
    _format("azure_key", "jqqj9", rf"JQQJ9(?<=(?=(?P<secret>{_ALNUM}{{84,88}}=*)){_START}{_ALNUM}{{57}})"),
    _format("azure_key", "secret=", _APP_CONFIGURATION_SECRET, _is_random),
    _format("azure_client_secret", "q~", rf"{_START}(?P<secret>[\w~.-]{{3}}\dQ~[\w~.-]{{31,34}}+[\w~-]*+)"),
    _format(
        "azure_sas",
        "sig=",
        rf"{_word('sig=')}(?P<secret>(?![0-9a-f]++\b)(?:[\w+/-]|%2[BFbf]){{40,}}+(?:=|%3[Dd])*+)",
        _is_random,
    ),
    _prefixed("github_token", "ghs_", "ghs_", rf"\d{{1,20}}[_.]{_DOTTED}"),
    _prefixed("github_token", "gh", "gh[pousr]_", rf"{_ALNUM}{{30,}}"),
    _format("github_token", "github_pat_", r"(?P<secret>github_pat_\w{22,})"),
    _prefixed("gitlab_token", "gl", _GITLAB_PREFIX, _GITLAB_BODY),
    _prefixed("gitlab_token", "gr1348941", "GR1348941", rf"{_B64URL}{{20,}}"),
    _format("gitlab_token", "_gitlab_session=", r"_gitlab_session=(?P<secret>[\w-]{32,})"),
    _prefixed("anthropic_key", "sk-ant-", "sk-ant-", rf"{_B64URL}{{20,}}"),
    _prefixed("openai_key", "sk-", "sk-", rf"(?:proj|svcacct|admin|None|or-v1)-{_B64URL}{{20,}} | {_ALNUM}{{32,}}"),
    _prefixed("openai_key", "t3blbkfj", "sk-", rf"{_B64URL}{{20,100}}?T3BlbkFJ{_B64URL}{{20,}}"),
    _prefixed("stripe_key", "k_", "[sr]k_", rf"(?:(?:org_)?(?:live|test|prod)|org)_{_ALNUM}{{16,}}"),
    _format("stripe_key", "whsec_", rf"(?P<secret>whsec_{_B64}{{24,}}=*)"),
    _prefixed("slack_token", "xoxd-", "xoxd-", r"[A-Za-z0-9%+/]{20,}=*"),
    _prefixed("slack_token", "xox|xwfp-", r"xox(?:e\.xox)?[abceoprs]-|xwfp-", r"[A-Za-z0-9-]{10,}"),
    _prefixed("slack_token", "xapp-", "xapp-", r"\d-[A-Za-z0-9-]{20,}"),
    _format(
        "slack_webhook",
        "hooks.slack",
        r"hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers|commands|actions)/(?P<secret>[A-Za-z0-9/]{20,})",
    ),
    _prefixed("google_key", "aiza", "AIza", rf"{_B64URL}{{35,}}"),
    _prefixed("google_key", "aq.", r"AQ\.", rf"{_B64URL}{{40,}}", _is_random),
    _format("google_key", "gocspx-", rf"(?P<secret>GOCSPX-{_B64URL}{{20,}})"),
    _prefixed("google_token", "ya29.", r"ya29\.", rf"(?:\w\.)?{_DOTTED}"),
    _prefixed("google_token", "1//|1%2f%2f", "1//|1%2F%2F", rf"{_B64URL}{{30,}}", _is_random),
    _prefixed("huggingface_token", "hf_", "hf_", rf"(?:oauth|jwt)_(?=eyJ){_DOTTED} | (?:oauth_)?{_ALNUM}{{30,}}"),
    _prefixed("huggingface_token", "api_org_", "api_org_", rf"{_ALNUM}{{30,}}"),
    _prefixed("npm_token", "npm_", "npm_", rf"{_ALNUM}{{36,}}"),
    _format("pypi_token", "pypi-age", rf"(?P<secret>pypi-AgE{_B64URL}{{40,}})"),
    _prefixed("sendgrid_key", "sg.", r"SG\.", rf"{_B64URL}{{20,24}}\.{_B64URL}{{39,}}"),
    _prefixed("memory_site_key", "msk_", "msk_", r"[0-9a-f]{48}[A-Za-z0-9]*"),
    _format("jwt", "eyj", _JWT),
    _format("npm_token", ":_auth", r":_auth(?:Token)?=[\"']?(?P<secret>[\w+/-]++=*)", _is_random),
]


# Passwords in URLs

_URL_CHARACTER = r"""(?:[^\s"'@:]|:(?!//|\\/)|(?<=\w)'(?=\w))"""
_URL_PASSWORD = rf"""
    :(?://|\\/\\/)(?<!(?:github|cvs)://)                # these put a repository or a method there
    (?P<user>(?:{_MARKED} | \{{[^{{}}\n/]{{0,60}}+\}} | \$(?i:env): | [^\s:/?=,|"'\[]){{0,200}}+):
    # Up to the last @ before the path or the parameters.
    (?P<secret>{_URL_CHARACTER}*+(?:@(?:(?![?&;,]\w{{1,30}}=|/){_URL_CHARACTER})*+(?=@))*+)
    @(?!sha\d{{3}}:)
"""
_PORT = (
    rf"(?:\d{{2,5}}|(?:\w+_)?(?i:port)|[a-z]+Port|{_VARIABLE}|\$?\{{[^{{}}]*\}}+|\$\(\w+\)|%{_NAME}%|%[sd]|<\w+>|\*)"
)
_PORT_AND_MORE = _compile(rf"{_PORT}(?:[/\\\])<>|] | [?;\#&].*[=/] | ,[\w.-]+:\d)")
_PORT_AND_ANYTHING = _compile(rf"{_PORT}\W")
_AFTER_A_DATABASE_SCHEME = _compile(r"(?<=(?:postgres(?:ql)?|mysql|mariadb|mssql|mongodb|rediss?)(?:\+\w{1,20})?)")
_NUMBER_AND_NAME = _compile(r"\d++/[^?;]*")
_HOST = _compile(r"localhost | [\d.]{7,} | [\w.-]+\.(?:com|org|net|io|dev|local|internal|example|test)")


def _is_url_password(value: str, match: Match) -> bool:
    """In `a:b@c`, `a:b` may also be a host and its port, with the @ further on in the URL."""
    user = match["user"]
    if _NUMBER_AND_NAME.fullmatch(value) and _AFTER_A_DATABASE_SCHEME.match(match.string, match.start()):
        return True  # not a port and a database, whose name has no @
    if (_PORT_AND_ANYTHING if _HOST.fullmatch(user) else _PORT_AND_MORE).match(value):
        return False
    is_drive = len(user) == 1 and value[0] in "/\\"
    is_path = "/" in value and (user.startswith("git@") or (value.endswith("/") and not _looks_random(value)))
    return not (is_drive or is_path or _is_whole_placeholder(value))


# Passwords in connection strings

_PASSWORD_HINTS = "password=|password =|pwd=|pwd =|passwd="
_PASSWORD_KEY = r"(?i:(?:ssl|(?:key|trust)store|proxy)?password|passwd|pwd)"
# Not where the quote ends a string in code, as in "Pwd=" + password + ";" or 'Pwd="' + password + '"'.
_QUOTED = r"""
    (?P<quote>\\?["'])(?![\s,;:)\]}"'`]|\\["'n]|[+&.|~%][\w$.()\[\] ]{1,60}[+&.|~(]["']|\.\w{1,20}\()
    (?P<secret>(?:(?!(?P=quote))[^\n]|(?<=\\)'|''){1,200}+)(?P=quote)
"""
# ODBC quotes with braces, so only what cannot be a template's expression counts.
_BRACED = r"""
    \{(?![$%])(?=[^{}\n]{0,200}+\})
    (?= [^{};@\#^&*=~?!]*+(?:[;@\#^&*=~?]|!(?![rsa]\}))             # punctuation
      | (?!(?i:pass)[a-z]*\d\})(?=[A-Za-z]*+\d)[^\W_]{6,}+\}        # letters and digits
    )
    (?P<secret>(?:[^{}\n]|\}\}){1,200}+)\}
"""
# No bracket is open before this place, unless outside the string that this place is in.
_NOTHING_OPEN = r"""
    (?<![(\[{](?:[^()\[\]{}"'\n]{1,100}+|"[^"\n]{0,60}+"|'[^'\n]{0,60}+'|[(\[{][^()\[\]{}\n]{0,60}+[)\]}]){0,8}+)
"""


def _bare(ends: str) -> str:
    """A password without quotes goes up to a space, a quote, one of `ends`, or a bracket that it did not open."""
    inner = rf"""[^\s"'`()\[\]{{}}{ends}]"""
    return rf"""(?!=++\s)(?:
        [^\s"'`\\<()\[\]{{}}{ends}]++
        | (?<=\w)(?<![(\[][bfru])'(?=\w)
        | \\(?![nr"']) | <(?!/)                                     # but not an escaped line end or a closing tag
        | [(\[{{](?:{inner}++|[(\[{{]{inner}*+[)\]}}])*+[)\]}}]     # brackets of its own
        | [(\[{{]++
        | [)\]}}]++(?=\w)
        | (?=[)\]}}]++[^\s,;.]){_NOTHING_OPEN}[)\]}}]++
    )++"""


_QUERY_PASSWORD = rf"[?&](?<!&&)(?:amp;)?{_PASSWORD_KEY}=(?P<secret>{_bare('&')})"
_NEXT_PAIR = r"[ ]?[A-Za-z][\w ]{0,30}="
_CONNECTION_KEY = r"""(?i:
    server|host|port|database|source|catalog|user|name|id|dsn|driver|provider|encrypt|security|timeout|info|pooling
)"""
_OTHER_PAIRS = r"(?:(?=[\w\s]{1,40}+=)[^;]{1,140}+;){1,5}?"
_NO_PATH = r"(?!/\w+/)"  # the shell's PWD
# JDBC for SQL Server, ODBC and ADO.
_SEMICOLON_PASSWORD = rf"""
    {_word(_PASSWORD_KEY)}
    (?: (?<=;\w+ | {_CONNECTION_KEY}=[^;\n]{{1,100}};\s{{1,20}}\w+)=                    # after another pair
      | (?<=(?:^|["'=\s])\w+)=(?=[^;\s]{{1,100}}+;(?:["']|{_NEXT_PAIR}(?![ ])))         # the first pair
      | (?<=(?i:data[ ]source|catalog|user[ ]id|uid)[ ]?=[^;\n]{{0,100}};[ ]?\w+)[ ]?=[ ]?  # spaced, as code is too
      | (?<={_CONNECTION_KEY}=[^;=\n]{{1,100}}+;{_OTHER_PAIRS}\s{{1,20}}+\w++)=         # after several pairs
    )
    {_NO_PATH}
    (?: {_QUOTED} | {_BRACED}
      | (?P<secret>{_bare(";")}(?:(?:[ ]{_bare(";=")}){{1,3}}(?=;(?:["']|$|{_NEXT_PAIR})))?)  # may have spaces
    )
"""
_LIBPQ_KEY = (
    r"(?i:host|hostaddr|port|dbname|database|user|username|ssl[a-z]{3,12}|options|connect_timeout|application_name"
    r"|client_encoding|target_session_attrs|channel_binding|service)[ ]?=[ ]?"
)
_LIBPQ_VALUE = r"(?:'[^'\n]{0,100}'|\{\{[^{}\n]{1,60}\}\}|[^\s,;(=]{1,100}+)"
# Spaces alone separate its pairs, where a call in code has commas.
_LIBPQ_PASSWORD = rf"""
    {_PASSWORD_KEY}(?<=(?:^|[^\w.-]|\\n){_PASSWORD_KEY})
    (?: (?<={_LIBPQ_KEY}{_LIBPQ_VALUE}[ \t]{{1,20}}\w+)
      | (?=[ ]?=[ ]?(?:'[^'\n]{{0,100}}'|[^\s,]{{1,100}}+)[ \t]{{1,20}}{_LIBPQ_KEY})
    )
    (?:=|[ ]=[ ]?){_NO_PATH}(?:{_QUOTED} | (?P<secret>{_bare("")}))
"""
_CLIENT_HINTS = "pgpassword|mysql_pwd|sqlcmdpassword|rediscli_auth"
_CLIENT_VARIABLE = f"(?:{_CLIENT_HINTS.upper()})"
# In f(PGPASSWORD=name), a value without quotes is code.
_NO_ARGUMENT = rf"""
    (?!(?<=(?:\w\(|(?:,|{_MARKED})\s)\s{{0,40}}\w{{1,30}}=)         # a marker may have taken the comma
    [A-Za-z_][\w.$@>:-]{{0,60}}+(?:,|\s{{0,40}}+\)))
"""
_CLIENT_PASSWORD = rf"{_CLIENT_VARIABLE}=(?:{_QUOTED} | {_NO_ARGUMENT}(?P<secret>{_bare(';')}))"
_CLIENT_SETTING = rf"""
    {_CLIENT_VARIABLE}
    (?: (?<=^\w{{1,30}})":[ ]"(?P<secret>[^\n]{{1,200}}+)\Z                         # the whole of a JSON value
      | (?<=^\["\w{{1,30}})",[ ]"(?![A-Z_]++\Z)(?P<secret>\S{{1,200}}+)\Z           # or of a pair's
      | (?!["']?,\s{{0,40}}+["'][A-Z_]++["']|[ ]?["']?[ ]["']|=["']){_ASSIGNED}[ ]{{0,40}}+{_QUOTED}
      | (?::|["']?{_VALUE_FIELD})[ ]{{1,40}}+(?![|>&*!]|str\b)                      # YAML
        (?=\S{{1,200}}+(?<![,;])[ ]{{0,40}}+(?:[\r\n\#]|\Z))(?P<secret>{_bare("")})
    )
"""
# Redis for .NET, and JDBC for Db2 and Teradata.
_COMMA_PASSWORD = rf"""
    [,:/](?i:password)=(?<=(?::\d{{4,5}}(?:,\w+=\w+){{0,5}},|jdbc:[^\s"']{{1,150}}[,:/])\w+=)(?P<secret>{_bare(",;")})
"""
_ORACLE_PASSWORD = rf"""
    (?i:jdbc:oracle:(?:thin|oci8?): | sqlplus(?:[ ]-\w{{1,10}}){{0,3}}[ ]["']?)[^\s/@:"']{{1,60}}+/
    (?:{_QUOTED} | (?P<secret>[^\s@"']{{1,200}}+(?:@[^\s@"'/:]{{1,60}}+(?=@))?))@
"""
_GO_MYSQL_PASSWORD = r"""@tcp\((?<=[\w}]:(?P<secret>[^\s:"'`]{0,100}(?:[^\s:"'`}]|\{\w{1,30}\}))@tcp\()"""


def _is_setting(value: str, match: Match) -> bool:
    """A table of settings may also describe the password, or name the variable or file that holds it."""
    if value.count(" ") > 3 or _PROSE.fullmatch(value) or _PATH.fullmatch(value):
        return False
    return not _is_placeholder(value) and not _is_variable(value, match)


# Passwords on command lines

_ARGUMENT = rf"(?:{_QUOTED} | (?P<secret>{_bare(';')}))"
# After a space, a word with no digit is more likely prose about the option.
_PASSWORD_OPTION = rf"""
    -password(?<=(?<![\w-])--?(?:(?!no-|ask-)\w{{1,20}}-){{0,2}}password)(?<=--[\w-]{{8,50}})
    (?:=|[ ](?=["']\w|(?!-)[^\s\d]{{0,40}}+\d)){_ARGUMENT}
"""


def _command(name: str, option: str) -> str:
    """The pattern reads a command to its end, so that nothing is read twice, and tries the option at each dash."""
    return rf"""
        {_word(name)}(?=["']?,?[ ])
        (?: (?<=[\s"']){option} | [^\n\\|&;-]++ | - | \\\r?\n | \\(?!n)
          | (?<![&\s])&(?![&\s]) | ;(?=[ ]?\w{{1,30}}=)     # in a URL or a header, these do not end it
        )*+
    """


_CURL_USER = rf"""(?:{_MARKED}|\$\{{[^{{}}\s]{{1,60}}+\}}|\$(?i:env):|[^\s:"']){{0,100}}+:(?!//)"""
_CURL_PASSWORD = _command(
    r"curl(?:\.exe)?",
    rf"""
    (?:-[sSkLfiIv]{{0,6}}[uU]|--(?:proxy-)?user)(?:["'],[ ]?f?|[ =]{{1,9}}+)?
    (?: '{_CURL_USER}(?![ ])(?P<secret>[^'"\n]{{1,200}}+)' | "{_CURL_USER}(?![ ])(?P<secret>[^'"\n]{{1,200}}+)(?<!\\)"
      | (?:\\?["'])?{_CURL_USER}{_ARGUMENT}
    )""",
)
_MYSQL_PASSWORD = _command(
    r"(?:mysql|mariadb)(?:-?(?:dump|admin|import|check|sh))?",
    rf"-p(?![\d.]++:\d|(?:rint0?|rune|ath|erm|thread|ipe|edantic|ort|assword|v)\b){_ARGUMENT}",  # not of find or cc
)

_PASSWORDS = [
    _format("url_password", r"://|:\/", _URL_PASSWORD, _is_url_password),
    _format("url_password", _PASSWORD_HINTS, _QUERY_PASSWORD, _is_password),
    _format("url_password", "jdbc:oracle|sqlplus", _ORACLE_PASSWORD, _is_password),
    _format("url_password", "@tcp(", _GO_MYSQL_PASSWORD, _is_password),
    _format("connection_password", _PASSWORD_HINTS, _SEMICOLON_PASSWORD, _is_password),
    _format("connection_password", _PASSWORD_HINTS, _LIBPQ_PASSWORD, _is_password),
    _format("connection_password", _CLIENT_HINTS, _CLIENT_PASSWORD, _is_password),
    _format("connection_password", _CLIENT_HINTS, _CLIENT_SETTING, _is_setting),
    _format("connection_password", "password=", _COMMA_PASSWORD, _is_password),
    _format("command_password", "-password", _PASSWORD_OPTION, _is_password),
    _format("command_password", "curl", _CURL_PASSWORD, _is_password),
    _format("command_password", "mysql|mariadb", _MYSQL_PASSWORD, _is_password),
]


# Headers

# Whole, and not the start of a call, a subscript or a template.
_TOKEN = r"(?P<secret>[\w~+/-]++(?:[.:|!@\#*]++(?!//)[\w~+/-]++)*+=*+)(?![(\[{$*…]|\.\.\.|://)"
_AUTHORIZATION = rf"(?i:authorization){_IS}"
_KNOWN_SCHEME = r"(?i:bearer|basic|token|api-?key|key|digest|negotiate|ntlm|kerberos|bot|ssws|oauth|dpop|jwt)"
_ALGORITHM = r"[\w-]{0,20}(?:HMAC|-SHA)[\w-]{0,20}+"
_SCHEME = rf"(?:{_ALGORITHM}|[A-Za-z][A-Za-z-]{{1,30}}+\d?)[ ]++"
_NO_PARAMETER = r"""(?!\w{1,30}+=(?:\\?["'])?[\w%/\[{$<])"""  # its = is not Base64's padding
_SECRET_PARAMETER = r"(?i:response|(?:oauth_)?(?:signature|token)|sig|mac|(?:api_?)?key|auth|secret|password)"
# As in Digest, OAuth 1 and AWS signatures. The other parameters are kept.
_PARAMETERS = rf"""
    (?:(?:
        {_SECRET_PARAMETER}=(?:\\?["'])?(?P<secret>[\w.~+/%:-]++=*+)(?![(\[{{$])(?:\\?["'])?
        | \w{{1,30}}+=(?:\\?"[^"\\\n]{{0,500}}+\\?"|[^\s,"]{{1,500}}+)
    )[,\s]{{0,40}}+)++
"""
_KNOWN_SCHEME_TOKEN = rf"{_AUTHORIZATION}{_KNOWN_SCHEME}[ ]++{_NO_PARAMETER}{_TOKEN}"
_ANY_SCHEME_TOKEN = rf"{_AUTHORIZATION}{_SCHEME}(?:{_MARKED}:)?{_NO_PARAMETER}{_TOKEN}"
_NO_SCHEME_TOKEN = rf"{_AUTHORIZATION}(?!{_ALGORITHM})(?=\S{{10}}){_NO_PARAMETER}{_TOKEN}"

# Looking back from the dash lets the search skip ahead to it.
_KEY_HEADER = r"""-(?i:key|token)(?<=(?i:
    api-key | (?:private|job|deploy|auth|access|api|vault|gitlab|registry)-token
    | (?:subscription|functions|auth|application)-key
))"""
_KEY_HEADER_HINTS = "-key|-token"
# After a quote or a header's own colon, it is not a name in code. After a comma, it may be the next name in a list.
_AS_TEXT = r"""(?:(?<=["'`])(?<!,\s{0,40}.{1,5})|(?<=\w:[ \t]{0,40}))"""
_LONG_TOKEN = rf"(?=[^\s\"']{{16}}){_TOKEN}"

_HEADERS = [
    _format("authorization", "authorization", _KNOWN_SCHEME_TOKEN, _is_token),
    _format("authorization", "authorization", rf"{_AUTHORIZATION}(?:{_SCHEME})?+{_PARAMETERS}", _is_token),
    _format("authorization", "authorization", _ANY_SCHEME_TOKEN, _is_random),
    _format("authorization", "authorization", _NO_SCHEME_TOKEN, _is_random),
    _format("authorization", "bearer", rf'Bearer(?:[ ]|",[ ]?"){_LONG_TOKEN}', _is_random),
    _format("api_key", _KEY_HEADER_HINTS, rf"{_KEY_HEADER}{_IS}{_AS_TEXT}{_TOKEN}", _is_token),
    _format("api_key", _KEY_HEADER_HINTS, rf"{_KEY_HEADER}{_IS}{_TOKEN}", _is_random),
    _format("api_key", "apikey|api_key|private_token", rf"(?i:api_?key|private_token){_IS}{_LONG_TOKEN}", _is_random),
    _format("client_secret", "secret", rf"(?i:client[_-]?secret){_IS}{_LONG_TOKEN}", _is_random),
]

# A vendor's format comes first, because it names the kind most exactly.
FORMATS = [*_VENDORS, *_PASSWORDS, *_HEADERS]
