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
_OPEN_TEMPLATE = _compile(
    r"""
    ^(?:\\?\$\$?[{(] | [\#%]\{ | \{[{%$] | <[%?<] | ` | \{[A-Za-z_.]+[(\[]) [\w.,$(){}\[\]:=|/>%?"' -]*+$
    | ^<[A-Za-z_-]+$ | (?<![^\W_])[$\#]\{[\w.]*[(\[]?$ | \{\{$
    """
)
_AROUND_TEMPLATES = _compile(r"[\w./:?&=\\-]*+")
# Code that fetches it: a call, a subscript or an attribute.
_EXPRESSION = _compile(
    r"""
    [$@]?[A-Za-z_]++(?:(?:\.|::|->)[A-Za-z_]\w*+)*+ (?:[(\[][bfru]?$ | \((?!\d)[^()]*+\)++$ | \[[\w:$]++\]$)
    | (?:self|this|os|process|env|settings|config|cfg|conf|args|opts|options|params|secrets|var|request)\.[\w.]+$
    | (?:\w++\.)++\w*(?i:password|passwd|pwd|token|key|value)$
    """
)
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
_PLACEHOLDER_WORDS = _compile(rf"(?i)@?(?:{_FILLER}){{0,10}}(?:{_STAND_IN})(?:{_FILLER}|{_STAND_IN}){{0,10}}")
_PLACEHOLDER_NAME = _compile(
    rf"""
    (?!.*(?i:super))(?:[A-Z][A-Z\d]*+_)+(?=[A-Z]+$)(?i:{_NOUN})     # POSTGRES_PASSWORD
    | (?i:your[a-z\d_-]{{0,40}}(?:{_NOUN}|secret|here) | [a-z_-]+[_-]here)
    """
)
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


def _is_placeholder(value: str) -> bool:
    """A variable, a template, an expression, a mask, or words that say what belongs there."""
    if _MASK.search(value) or _OPEN_TEMPLATE.search(value) or _EXPRESSION.match(value):
        return True
    if _PLACEHOLDER_WORDS.fullmatch(value) or _PLACEHOLDER_NAME.fullmatch(value):
        return True
    if not (template := _TEMPLATE.search(value)):
        return False
    if template[0][0] == "$" and template[0][1] not in "{(" and value[: template.start()][-1:].isalnum():
        return False  # pa$sword
    rest = _TEMPLATE.sub("", value)
    return bool(_AROUND_TEMPLATES.fullmatch(rest)) and not rest.startswith("$") and not _looks_random(rest)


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
    if len(value) < 6 or _PROSE.fullmatch(value) or _is_placeholder(value):
        return False
    if len(value) < 12 and _WORD.fullmatch(value):
        return len(value) >= 8 and not _NEXT_WORD.match(match.string, match.end())
    return _looks_random(value) or not _names_a_token(value)


def _is_random(value: str, match: Match) -> bool:
    """For a place where a name in code is as likely as a credential."""
    return _looks_random(value) and not _is_placeholder(value)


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


# Vendors' formats

_PRIVATE_KEY = r"""
    (?P<secret>-----BEGIN[ ][A-Z ]{0,20}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----(?=(?:(?!-----)[\s\S]){0,200}?[A-Za-z0-9+/]{32})
    # Its lines may be quoted, escaped or prefixed by a log, and it may be cut short.
    (?:(?:(?!-----)[\s\S]){0,20000}+-----END[ ][A-Z ]{0,20}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
    |(?:(?:(?!-----)[\s\S]){0,40}?[A-Za-z0-9+/=]{32,}+)++))
"""
_JWT = rf"""
    (?P<secret>{_word("eyJ")}{_B64URL}{{8,}}+\.eyJ{_B64URL}{{4,}}+\.{_B64URL}{{8,}})
    | {_word("eyJ")}{_B64URL}*+     # consumes what is not one
"""
_DOTTED = rf"{_B64URL}{{20,}}+(?:\.{_B64URL}{{8,}}+)*+"

_AWS_ID_PREFIX = "AKIA|ASIA|ABIA|ACCA"
_AWS_SECRET = rf"(?![0-9a-f]{{40}}){_B64}{{40}}(?![\w/+])"  # not a commit's hash
_AWS_TOKEN = rf"(?:{_B64}|%2[BF]){{100,}}+(?:=|%3D)*+"
_AWS_GAP = r"(?:\W|\\[nrt]){1,40}?"
_AWS_PROMPT = rf"{_OUTSIDE_A_MARKER}(?:[ ]\[(?:None|\*++[\w/+=]{{0,4}})\] | [ ]--profile[ =][\w-]{{1,40}}+)?{_AWS_GAP}"
# In a CSV file or the command line's text output, only the id before them says what they are.
_AWS_ROW = rf"(?:{_AWS_ID_PREFIX})[A-Z0-9]{{16}}(?:\s++\d{{4}}-[\d:TZ+.-]{{5,30}}+)?{_AWS_GAP}"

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
    _format("private_key", "private key", _PRIVATE_KEY, _always),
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
    _prefixed("aws_bedrock_key", "absk", "ABSK", rf"{_B64}{{60,}}=*"),
    _prefixed("aws_bedrock_key", "bedrock-api-key-", "bedrock-api-key-", rf"{_B64}{{40,}}=*"),
    _format("azure_key", "key=", rf"(?i:(?:Account|Access)Key)=(?P<secret>{_B64}{{40,}}=*)"),
    _format("azure_key", _AZURE_MARKS.lower(), _AZURE_MARKED_KEY),
    _format("azure_key", "jqqj9", rf"JQQJ9(?<=(?=(?P<secret>{_ALNUM}{{84,88}}=*)){_START}{_ALNUM}{{57}})"),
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
    return not (is_drive or is_path or _is_placeholder(value))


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


def _bare(ends: str) -> str:
    """A password without quotes, up to a space, a quote or one of `ends`."""
    return rf"""(?!=++\s)(?:
        [^\s"'`\\<)\]{ends}]++
        | (?<=\w)(?<![(\[][bfru])'(?=\w)
        | \\(?![nr"']) | <(?!/)                                     # but not an escaped line end or a closing tag
        | [)\]](?![\s,;.)]|$) | (?<=[(\[][\w.$=:/-]{{0,99}})[)\]]   # nor a bracket around the whole text
    )++"""


_QUERY_PASSWORD = rf"[?&](?<!&&)(?:amp;)?{_PASSWORD_KEY}=(?P<secret>{_bare('&')})"
_NEXT_PAIR = r"[ ]?[A-Za-z][\w ]{0,30}="
_CONNECTION_KEY = r"(?i:server|host|port|database|source|catalog|user|name|id|dsn|driver|encrypt|security|timeout|info)"
_NO_PATH = r"(?!/\w+/)"  # the shell's PWD
# JDBC for SQL Server, ODBC and ADO.
_SEMICOLON_PASSWORD = rf"""
    {_word(_PASSWORD_KEY)}
    (?: (?<=;\w+ | {_CONNECTION_KEY}=[^;\n]{{1,100}};\s{{1,20}}\w+)=                    # after another pair
      | (?<=(?:^|["'=\s])\w+)=(?=[^;\s]{{1,100}}+;(?:["']|{_NEXT_PAIR}(?![ ])))         # the first pair
      | (?<=(?i:data[ ]source|catalog|user[ ]id|uid)[ ]?=[^;\n]{{0,100}};[ ]?\w+)[ ]?=[ ]?  # spaced, as code is too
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
_CLIENT_PASSWORD = rf"(?:PGPASSWORD|MYSQL_PWD)=(?:{_QUOTED} | (?P<secret>{_bare(';')}))"
# Redis for .NET, and JDBC for Db2 and Teradata.
_COMMA_PASSWORD = rf"""
    [,:/](?i:password)=(?<=(?::\d{{4,5}}(?:,\w+=\w+){{0,5}},|jdbc:[^\s"']{{1,150}}[,:/])\w+=)(?P<secret>{_bare(",;")})
"""
_ORACLE_PASSWORD = rf"""
    (?i:jdbc:oracle:(?:thin|oci8?): | sqlplus(?:[ ]-\w{{1,10}}){{0,3}}[ ]["']?)[^\s/@:"']{{1,60}}+/
    (?:{_QUOTED} | (?P<secret>[^\s@"']{{1,200}}+(?:@[^\s@"'/:]{{1,60}}+(?=@))?))@
"""
_GO_MYSQL_PASSWORD = r"""@tcp\((?<=[\w}]:(?P<secret>[^\s:"'`]{0,100}[^\s:"'`}])@tcp\()"""

_PASSWORDS = [
    _format("url_password", r"://|:\/", _URL_PASSWORD, _is_url_password),
    _format("url_password", _PASSWORD_HINTS, _QUERY_PASSWORD, _is_password),
    _format("url_password", "jdbc:oracle|sqlplus", _ORACLE_PASSWORD, _is_password),
    _format("url_password", "@tcp(", _GO_MYSQL_PASSWORD, _is_password),
    _format("connection_password", _PASSWORD_HINTS, _SEMICOLON_PASSWORD, _is_password),
    _format("connection_password", _PASSWORD_HINTS, _LIBPQ_PASSWORD, _is_password),
    _format("connection_password", "pgpassword=|mysql_pwd=", _CLIENT_PASSWORD, _is_password),
    _format("connection_password", "password=", _COMMA_PASSWORD, _is_password),
]


# Headers

# Whole, and not the start of a call, a subscript or a template.
_TOKEN = r"(?P<secret>[\w~+/-]++(?:[.:|!@\#*]++(?!//)[\w~+/-]++)*+=*+)(?![(\[{$*…]|\.\.\.|://)"
_QUOTE = r"""(?:[bfru]?\\{0,3}["'`])"""
# Between a name and its value.
_IS = rf"""
    {_OUTSIDE_A_MARKER}(?<!::\w{{1,60}})                    # not a type, such as AWS::AppSync::ApiKey
    {_QUOTE}?\]?
    (?: [ \t]{{0,40}}+(?:=>|:=|<-|[:=>])
      | (?<=[(\[{{]\s{{0,40}}{_QUOTE}[\w-]{{1,40}}["']),    # set("name", "value")
      | [ ](?=["'])                                         # a directive of a web server
    )
    \s{{0,40}}+\[?{_QUOTE}?
"""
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
_NO_SCHEME_TOKEN = rf"{_AUTHORIZATION}(?!{_ALGORITHM}){_NO_PARAMETER}{_TOKEN}"

_KEY_HEADER = r"""(?i:
    api-key | (?:private|job|deploy|auth|access|api|vault|gitlab|registry)-token
    | (?:subscription|functions|auth|application)-key
)"""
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
