"""Every fake secret is built from parts, so that no scanner takes this file for a leak."""

import json
import random
import string

import pytest

from memory_site.lib.redaction import credentials_in, redact


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


HEX = noise(64, "0123456789abcdef")
KEY = noise(32)
GITHUB = "gh" + "p_" + noise(36)
JWT = "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0." + "c2lnbmF0dXJl"
AWS_ID, AWS_SECRET, AWS_TOKEN = "AK" + "IA" + "ABCD2345" * 2, "/" + noise(38) + "+", "+" + noise(300) + "=="
BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ["BEGIN", "END"])
SSH2_BEGIN, SSH2_END = (f"---- {word} SSH2 ENCRYPTED PRIVATE" + " KEY ----" for word in ["BEGIN", "END"])
GITLAB_PREFIXES = ["pat", "oas", "dt", "rt", "rtr", "cbt", "ptt", "ft", "imt", "agent", "wt", "soat", "ffct"]

VENDOR_KEYS = [
    ("anthropic_key", "sk-" + "ant-api03-" + "x-Y9" * 12),
    ("aws_access_key", AWS_ID),
    ("aws_bedrock_key", "AB" + "SK" + noise(127) + "="),
    ("aws_bedrock_key", "bedrock-api" + "-key-" + noise(900) + "=="),
    ("azure_client_secret", "a.c8" + "Q~" + "-_~." + noise(30)),
    ("azure_client_secret", "abc7" + "Q~" + noise(31)),
    ("azure_key", noise(52) + "JQQJ" + "99" + noise(26)),
    ("azure_key", noise(76) + "+A" + "St" + noise(6) + "=="),
    ("azure_key", noise(33) + "Az" + "Ca" + noise(6) + "="),
    ("azure_key", noise(44) + "Az" + "Fu" + noise(6) + "=="),
    ("github_token", GITHUB),
    ("github_token", "gh" + "s_12345_" + JWT),
    ("github_token", "github" + "_pat_" + noise(82)),
    *[("gitlab_token", f"gl{prefix}-{noise(20)}") for prefix in GITLAB_PREFIXES],
    ("gitlab_token", "gl" + "rt-" + noise(40) + ".01.1a2b3c4d5"),
    ("gitlab_token", "gl" + "pat-" + noise(40) + ".1a2b3c4d5"),
    ("gitlab_token", "gl" + "cbt-" + JWT),
    ("gitlab_token", "GR134" + "8941" + noise(20)),
    ("google_key", "AI" + "za" + "Sy-9_" * 7),
    ("google_key", "AQ" + ".Ab8" + noise(47)),
    ("google_key", "GOC" + "SPX-" + noise(28)),
    ("google_token", "ya" + "29." + noise(100)),
    ("google_token", "ya" + "29.c." + noise(100)),
    ("google_token", "1/" + "/0" + noise(99)),
    ("huggingface_token", "hf" + "_" + noise(34)),
    ("huggingface_token", "hf" + "_oauth_" + JWT),
    ("huggingface_token", "api" + "_org_" + noise(34)),
    ("jwt", JWT),
    ("memory_site_key", "ms" + "k_" + HEX[:48]),
    ("npm_token", "np" + "m_" + noise(36)),
    ("openai_key", "sk-" + "proj-" + "Ab_1" * 12),
    ("openai_key", "sk-" + "service-ci-" + noise(20) + "T3Blb" + "kFJ" + noise(20)),
    ("pypi_token", "pypi" + "-AgE" + noise(150)),
    ("sendgrid_key", "SG" + f".{noise(22)}.{noise(43)}"),
    *[("slack_token", "xo" + prefix + "-1234567890-abcdefABCDEF") for prefix in ["xb", "xc", "xe.xoxp"]],
    ("slack_token", "xo" + "xd-" + noise(30) + "%2B" + noise(30)),
    ("slack_token", "xa" + "pp-1-" + noise(40)),
    *[("stripe_key", prefix + "_" + noise(24)) for prefix in ["sk_live", "rk_prod", "sk_org", "whsec"]],
]

# Each is a kind, a text with § where the secret goes, and the secret.
IN_CONTEXT = [
    ("github_token", "'token:\\n§'", GITHUB),
    ("github_token", "Bearer%20§", GITHUB),
    ("github_token", "https://§@example.com/a", GITHUB),
    ("github_token", "https://§:x-oauth-basic@example.com/a", GITHUB),
    ("github_token", "https://x-access-token:§@example.com/a", GITHUB),
    ("private_key", "web | §", f"{BEGIN}\nweb | {BODY}\nweb | {END}"),
    ("private_key", "key = '§'", f"{BEGIN}\\n{BODY}\\nAb==\\n{END}"),
    ("private_key", "§\n... cut short", f"{BEGIN}\n{BODY}\n{BODY}"),
    ("aws_secret_key", "AWS_SECRET_ACCESS_KEY=§\n", AWS_SECRET),
    ("aws_secret_key", "AWS Secret Access Key [None]: §", AWS_SECRET),
    ("aws_secret_key", "AWS Secret Access Key [****************a/b1]: §", AWS_SECRET),
    ("aws_secret_key", "aws configure set aws_secret_access_key § --profile ci", AWS_SECRET),
    ("aws_secret_key", '"SecretAccessKey": "§",', AWS_SECRET),
    ("aws_secret_key", '$Env:AWS_SECRET_ACCESS_KEY="§"', AWS_SECRET),
    ("aws_session_token", "AWS Session Token [None]: §", AWS_TOKEN),
    ("aws_session_token", "export AWS_SESSION_TOKEN=§", AWS_TOKEN),
    ("aws_session_token", "?X-Amz-Security-Token=§&a=1", noise(200) + "%2B%3D"),
    ("aws_signature", "&X-Amz-Signature=§&a=1", HEX),
    ("azure_key", "AccountName=a;AccountKey=§;EndpointSuffix=b", noise(86) + "=="),
    ("azure_sas", "https://a.example/c?sv=2024-11-04&sig=§&sp=r", noise(42) + "%2B%3D"),
    ("azure_sas", "SharedAccessSignature sr=a&sig=§&se=1", noise(42) + "/="),
    ("client_secret", "AZURE_CLIENT_SECRET=§", KEY),
    ("gitlab_token", "Cookie: _gitlab_session=§;", HEX[:32]),
    ("npm_token", "//registry.example/:_authToken=§", HEX[:36]),
    *[
        ("slack_webhook", f"https://hooks.slack.com/{path}/§", f"T0123ABCD/123456/{KEY}")
        for path in ["services", "triggers", "workflows"]
    ],
    ("url_password", "postgres://app:§@db/app", "%40Xy7/kQ2"),
    ("url_password", "postgres://app:§@db.example:5432/app", "p@ss:w0rd"),
    ("url_password", "postgres://app:§@db", "1234/abc"),
    ("url_password", "amqp://app:§@db", "passport/9"),
    ("url_password", "https://aws:§@example.com/simple/", noise(1500)),
    ("connection_password", "Driver={SQL Server};Uid=sa;Pwd={§};", "a;b}}c"),
    ("connection_password", "Driver={SQL Server};Uid=sa;Pwd={§};", "hunter2"),
    ("connection_password", "Server=db;Password=§;", "ab'cd"),
    ("connection_password", 'Server=db;Password="§";', "a;b c"),
    ("connection_password", "Server=db;Password=§;Encrypt=true", "two words"),
    ("connection_password", "host=db password='§' dbname=app", "it\\'s mine"),
    ("authorization", "Authorization:      Basic §", "dXNlcjpwYXNz"),
    ("authorization", "Authorization: Basic §", "YWRtaW46YWRtaW4="),
    ("authorization", "Authorization: §", KEY),
    ("authorization", "Authorization: § was refused", "A" + KEY[:24]),
    ("authorization", "Authorization: §", "SUPERSECRET123"),
    ("authorization", "Authorization: §", "chcoyavfpaki1" + "prknwittt8dsrimjwr"),
    ("authorization", "Authorization: splunk §", KEY),
    ("authorization", "Authorization: AWS [REDACTED:aws_access_key]:§", noise(27) + "="),
    ("authorization", "Authorization: Basic §", "dXNlcjpw"),
    ("authorization", "Authorization: Bearer §", "monkeymonkey"),
    ("api_key", "x-api-key: §", "supersecret"),
    ("authorization", "Authorization: §", noise(43) + "="),
    ("authorization", "Authorization: SharedKey §", f"account:{KEY}="),
    ("authorization", "Authorization: Zoho-oauthtoken §", f"1000.{HEX}"),
    ("authorization", "Authorization: key=§", KEY),
    ("authorization", 'Authorization: Token token="§"', KEY),
    ("authorization", 'Authorization: Digest username="a b", nonce="1a2b3c4d5e", response="§", qop=auth', HEX[:32]),
    ("authorization", 'Authorization: OAuth oauth_nonce="1a2b3c4d5e", oauth_signature="§"', noise(27) + "%3D"),
    ("authorization", "Authorization: AWS4-HMAC-SHA256 Credential=a/b, SignedHeaders=host;date, Signature=§", HEX),
    ("authorization", '{"name": "Authorization", "value": "Bearer §"}', KEY),
    ("authorization", 'new AuthenticationHeaderValue("Bearer", "§")', KEY),
    ("api_key", 'request.setHeader("X-API-Key", "§")', KEY),
    ("api_key", "apikey: §", KEY),
    ("api_key", 'Client(api_key="§")', HEX),
    ("private_key", "§\nnext", f'{SSH2_BEGIN}\nComment: "2048-bit rsa, ann@laptop"\n{BODY}\nAb==\n{SSH2_END}'),
    ("private_key", "§", f'{SSH2_BEGIN}\nComment: "2048-bit rsa, ann@laptop, made in the spring"\n{BODY}'),
    ("private_key", f"Public-Lines: 1\n{BODY}\n§\n", f"Private-Lines: 2\n{BODY}\nAb==\nPrivate-MAC: {HEX}"),
    ("private_key", "'§'", f"Private-Lines: 14\\n{BODY}\\n{BODY}"),
    ("private_key", f'load("§")\ncommit = "{HEX}"', f"{BEGIN}\\n{BODY}"),
    ("aws_secret_key", 'aws_secret_access_key: str = "§"', AWS_SECRET),
    ("aws_secret_key", "- name: AWS_SECRET_ACCESS_KEY\n  value: §\n", AWS_SECRET),
    ("aws_session_token", '- name: "AWS_SESSION_TOKEN"\r\n  value: "§"', AWS_TOKEN),
    ("aws_signature", "https://a.example/b?Expires=1&Signature=§&a=1", noise(26) + "%2B%3D"),
    ("aws_signature", "https://a.example/b?Expires=1&amp;Signature=§&amp;Key-Pair-Id=K1", noise(340) + "~-__"),
    ("google_signature", "&X-Goog-Signature=§", HEX * 8),
    ("azure_key", "Endpoint=https://a.example;Id=a-l0-s0:b;Secret=§", noise(43) + "="),
    ("azure_key", "Secret=§;Id=a", noise(43) + "="),
    ("client_secret", 'client_secret: str = "§"', KEY),
    ("authorization", 'authorization: str = "§"', KEY),
    *[("api_key", f'api_key: {type} = "§"', KEY) for type in ["str", "Optional[str]", "str | None", "&'static str"]],
    ("api_key", 'api_key: SecretStr = SecretStr("§")', KEY),
    ("api_key", 'const apiKey: string = "§";', KEY),
    ("api_key", 'var apiKey string = "§"', KEY),
    ("api_key", 'char api_key[] = "§";', KEY),
    ("api_key", '<add key="ApiKey" value="§"/>', KEY),
    ("api_key", "- name: OPENAI_API_KEY\n  value: §", KEY),
    ("api_key", "API_KEY=§", "key_" + KEY),
    ("api_key", "vault-token: §", f"/{KEY}/a"),
    ("url_password", "postgres://app:§@db", "app_$PW"),
    ("url_password", "postgres://app:§@db", "Xy7kL***"),
    ("url_password", "postgres://app:§@db", "hunter(two)"),
    ("connection_password", "- name: PGPASSWORD\n  value: §\n", "hunter2"),
    ("connection_password", "env:\n  PGPASSWORD: §\n", "hunter2"),
    ("command_password", "docker login --password § registry.example", "hunter2"),
    ("command_password", "curl -u 'admin:§' localhost", "two words"),
    *[
        ("connection_password", place, secret)
        for place in ["(PGPASSWORD=§)", "[(PGPASSWORD=§)]", "{PGPASSWORD=§}", "$(env PGPASSWORD=§)|cat", "(a;Pwd=§)+b"]
        for secret in ["hunter2", "hunter(2)", "a[1]b2"]
    ],
]

PASSWORD_PLACES = [
    ("url_password", "postgres://app:§@db/app"),
    ("url_password", r"postgres:\/\/app:§@db\/app"),
    ("connection_password", "jdbc:db2://db:50000/app:password=§;"),
    ("connection_password", "jdbc:teradata://db/USER=app,PASSWORD=§"),
    ("url_password", "redis://:§@db:6379"),
    ("url_password", "https://app:§@example.com/pkg@1.0"),
    ("url_password", "postgres://user@server:§@server.example/app"),
    ("url_password", "smtp://ann.lee@example.com:§@mail.example:587"),
    ("url_password", "postgres://${USER:-app}:§@${HOST}/app"),
    ("url_password", '"postgres://app:§@" + host'),
    ("url_password", "postgres://app:§@db?application_name=a@b"),
    ("url_password", "jdbc:postgresql://db/app?password=§"),
    ("url_password", "jdbc:mysql://db:3306/app?user=a@b&password=§&ssl=true"),
    ("url_password", 'connect("jdbc:oracle:thin:scott/§@db:1521:orcl")'),
    ("url_password", '"app:§@tcp(db:3306)/app"'),
    ("connection_password", "jdbc:sqlserver://db:1433;user=sa;password=§;encrypt=true"),
    ("connection_password", '"Driver={ODBC Driver 18};UID=sa;PWD=§"'),
    ("connection_password", "Server=db; User Id=sa; Password=§; Encrypt=true"),
    ("connection_password", "Data Source = db; User ID = sa; Password = §;"),
    ("connection_password", "Password=§;User ID=sa"),
    ("connection_password", '"Server=db;"\n"Pwd=§;"'),
    ("connection_password", 'connect("host=db dbname=app password=§")'),
    ("connection_password", "password=§ host=db"),
    ("connection_password", "user=app password='§' port=5432"),
    ("connection_password", "PGPASSWORD=§ psql"),
    ("connection_password", "cache.example:6380,password=§,ssl=True"),
    ("connection_password", "Server=x;Pooling=true; Password=§;"),
    ("connection_password", "Server=x; Max Pool Size=5; Enlist=false; Password=§"),
    ("connection_password", '{"PGPASSWORD":"§"}'),
    ("connection_password", 'os.environ["MYSQL_PWD"] = "§"'),
    ("connection_password", 'Sys.setenv(PGPASSWORD = "§")'),
    ("command_password", "mysql --password=§ app"),
    ("command_password", "wget --http-password='§' localhost"),
    ("command_password", "mysqldump -u root -p§ app"),
    ("command_password", "curl -u admin:§ localhost"),
    ("command_password", 'curl -X POST \\\n  --user "admin:§" localhost'),
]
PASSWORDS = ["hunter2", "SUPERSECRET", "123#x", "*x", "123456", "letmein", "app", "Password1", "pa$$w0rd", "pa$sword"]
PASSWORDS += ["P@ssw0rd!", "$Xk9fQ2mZ7p", "[x1", "<3you", "100%sure", "%40%23abc", "correct-horse", "pässwort", KEY]
PASSWORDS += ["ab%CDxy%EF", "hunter(2)", "=x9Tq", "$(Zk+3^x", "ab)cd9"]
PASSWORDS += ["k9{Lm}x2", "ab<cd>9x", "Tr0ub4dor{3}", "Xy7***kL", "Xy7...kL"]

SCHEMES = ["Bearer", "Basic", "token", "ApiKey", "Negotiate", "NTLM", "Bot", "SSWS", "OAuth"]
KEY_HEADERS = ["x-api-key", "api-key", "x-goog-api-key", "PRIVATE-TOKEN", "X-Auth-Token", "Ocp-Apim-Subscription-Key"]
TOKEN_PLACES = [
    *[("authorization", f"Authorization: {scheme} §") for scheme in SCHEMES],
    ("authorization", "curl -H 'Proxy-Authorization: Basic §' localhost"),
    ("authorization", "{'Authorization': 'Bearer §'}"),
    ("authorization", '{\\"authorization\\":\\"Bearer §\\"}'),
    ("authorization", 'headers["Authorization"] = f"Bearer §"'),
    ("authorization", 'req.Header.Set("Authorization", "Bearer §")'),
    ("authorization", 'proxy_set_header Authorization "Bearer §";'),
    ("authorization", "map[Authorization:[Bearer §]]"),
    *[("api_key", f'curl -H "{name}: §"') for name in KEY_HEADERS],
    ("api_key", '{"a": "b", "x-api-key": "§"}'),
    ("api_key", "['X-API-Key' => '§']"),
    ("authorization", '[["Authorization","Basic §"]]'),
    ("authorization", '[[\\"Authorization\\",\\"Basic §\\"]]'),
    ("api_key", '{"name":"x-api-key","value":"§"}'),
    ("api_key", "{ key: 'x-api-key', value: '§' }"),
]
TOKENS = [
    KEY,
    HEX,
    "abc123",
    "SUPERSECRET",
    "SUPERSECRETVALUE",
    "correcthorsebattery",
    "123e4567-e89b-12d3-a456-426614174000",
]

PLACEHOLDERS = ["$(PW)", "$(cat /run/pw)", "${PW}", "${PW:-dev}", "$PW", "$dbPassword", "$s3Pass", "$1", "$env:PW"]
PLACEHOLDERS += ["$($cred.Password)", "$db->password", "\\$PW", "${A}_${B}", "${A}${B}", "%DB_PASS%", "!DB_PASS!"]
PLACEHOLDERS += ["{{ pw }}", "{{pw}}", "{{.Values.pw}}", "${{ secrets.PW }}", "#{pw}", "{pw}", "{0}", "{}", "{pw!r}"]
PLACEHOLDERS += ["{quote(pw)}", "{cfg['pw']}", "%(pw)s", "%s", "\\(pw)", "<%= pw %>", "<pw>", "<your password>"]
PLACEHOLDERS += ["[YOUR-PASSWORD]", "`cat pw`", "`pw`", "@PW@", "__PW__", '" + pw + "', "'+pw+'", '".$pw."', '", pw, "']
PLACEHOLDERS += ["****", "xxxx", "XXXXXXXXXXXX", "...", "[REDACTED:jwt]"]
PLACEHOLDERS += ["PASSWORD", "password", "mypassword", "POSTGRES_PASSWORD", "YourAccessToken", "your-api-key"]
PLACEHOLDERS += ["YOUR_ACCESS_TOKEN_HERE", "your-access-token-here", "YourOpenAIKey", "changeme", "process.env.PW"]
PLACEHOLDERS += ["$$DB_PASS", "$${DB_PASS}", "%%PW%%", "%env(DB_PW)%", "%24%7BPW%7D", "%1", "cfg$password"]
PATTERNS = ["(.*)", ".+?", "([^;]+)", "[^@]*", r"(\S+)", r"\w+", "(?P<pw>[^&]+)", "(?<pw>.*)", "[a-z0-9]{8,}"]
PATTERNS += [r"\(.*\)", r"([^\s;]+)", "(?:.+)"]

UNTOUCHED = [
    "commit 3f786850e387550fdab836ed7e6dc881de23001b, id 123e4567-e89b-12d3-a456-426614174000",
    "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "pip install sk-learn-extras-for-something-very-long; task-0123456789abcdef0123456789abcdef",
    "hf_hub_download(repo), npm_config_registry",
    f"if line == '{BEGIN}': read_key_from_the_following_lines()",
    "gh" + "p_" + "x" * 36,
    "xo" + "xb-your-bot-token",
    "https://hooks.slack.com/services/T00000000/B00000000/" + "X" * 24,
    "AWS Secret Access Key [****************abcd]:",
    f"https://example.com/?sig={HEX}",
    "half = 1//number_of_items_in_the_current_batch",
    "http://localhost:8000/a@b and git@host:a/b",
    "http://localhost:$PORT/@vite/client",
    "http://web:${PORT}/users/a@b",
    "http://web:PORT/users/a@b",
    "http://[::1]:8000/users/@me",
    "http://localhost:3000?email=a@b.example",
    "http://localhost:3000#a@b",
    "http://web:3000#/users/a@b",
    "mongodb://a:27017,b:27017/app?appName=a@b",
    "docker://node:20@sha256:abcdef0123",
    "git+ssh://git@example.com:team/repo.git@v1",
    "file://C:/Users/a@b",
    f"[REDACTED:authorization]: {KEY} [REDACTED:aws_secret_key] {noise(40)}",
    f'"AWS::AppSync::ApiKey": "{HEX[:16]}"',
    "https://example.com,mailto:a@b.example",
    "x=1; password=hashed; save()",
    "Server=db;Password=@Microsoft.KeyVault(SecretUri=a)",
    "api-key: secrets/prod/api-key.txt",
    "Authorization: Token handling is described below",
    *[f"Authorization: Bearer {name}" for name in ["OAUTH2-TOKEN", "STRIPE_SECRET", "token_from_login", "githubToken"]],
    "github://org:repo@main/data.csv",
    "cvs://:pserver:anonymous@example.com:/cvs",
    "username='ann' password=SecretBytes(b'**********')",
    "['httpaccept', 'httpauthorization', 'httpcachecontrol']",
    'connect(host=host, user=user, password=os.environ["PW"])',
    "connect(host=host,user=user,password=given)",
    "connect(\n    user=user,\n    password=given\n)",
    "user = form.user; password = given;",
    "a=1;password=getpass()",
    "USER=ann PWD=/home/ann HOST=db",
    "UPDATE users SET password=? WHERE user=?",
    '{"x-api-key": api_key, "api-key": settings.AZURE_KEY, "PRIVATE-TOKEN": gitlab2}',
    'headers["x-api-key"] = load_key_v2()',
    'allow_headers = ["x-api-key", "content-type", "authorization", "x-request-id"]',
    "x-api-key: required",
    "{Authorization: authHeaderValue, apiKey: process.env.OPENAI_API_KEY}",
    "def me(authorization: HTTPAuthorizationCredentials, api_key: OAuth2PasswordBearer)",
    '{"authorization": "https://login.example/oauth2/v2"}',
    "Authorization: Basic base64(user:pass)",
    "Authorization: Bearer header is missing",
    "Authorization: role-based access control",
    "The authorization token expiration/refresh logic.",
    'Authorization: Digest username="{user}", response="{digest}"',
    "Authorization: AWS4-HMAC-SHA256 Credential=%s, Signature=%s",
    *[f"Sys.setenv(PGPASSWORD={code})" for code in ["cfg$password", "db$pw", 'cfg[["pw"]]', "pw", "pw, PGUSER=u"]],
    'dict(os.environ, PGPASSWORD=db_pw2, PGUSER="app")',
    're.match(r"postgres://(.*):(.*)@(.*)", url)',
    're.search(r";Password=([^;]+)", s)',
    '{"Authorization": authHeaderV2}',
    "{Authorization: authHeaderV2}",
    'headers["x-api-key"] = s3V2Hdr1eu2',
    "api_key = gpt4o_mini_key_eu1",
    "client_secret = AZURE_B2C_APP_V2_EU1",
    "apiKey: gpt4oMiniKeyEu1Prod",
    *[f"vault-token: {path}" for path in ["/var/run/secrets/vault", "~/.vault", "./k8s/vault1", "kv/data/app"]],
    'def chat(api_key: str, model="gpt-4o-2024-08-06-v1")',
    'api_key: str = os.environ["OPENAI_API_KEY_V2_EU1"]',
    "- name: PGPASSWORD\n  valueFrom:\n    secretKeyRef: db",
    '["PGPASSWORD", "PGUSER"], {"PGPASSWORD": pw}, {PGPASSWORD: pw, a: 1}',
    'print("Set PGPASSWORD: " + hint + " first")',
    "Give the --password option, or --password-file=/run/pw",
    "curl localhost | docker run -u 1000:1000 app",
    "docker run --name mysql -p3306:3306 app; find /var/lib/mysql -print; mysql -u root -p app",
]


def assert_replaced(kind, place, secret):
    found = set()
    redacted = redact(place.replace("§", secret), found)
    assert (redacted, found) == (place.replace("§", f"[REDACTED:{kind}]"), {kind})
    assert credentials_in(redacted) == []


@pytest.mark.parametrize(("kind", "secret"), VENDOR_KEYS)
def test_a_vendors_key_is_replaced_wherever_it_is(kind, secret):
    for place in ["§", "Incorrect key: § failed", "?key=§&q=1", "'§'", "Authorization: Bearer §"]:
        assert_replaced(kind, place, secret)


@pytest.mark.parametrize(("kind", "place", "secret"), IN_CONTEXT)
def test_a_credential_is_replaced_and_nothing_around_it(kind, place, secret):
    assert_replaced(kind, place, secret)


@pytest.mark.parametrize("secret", PASSWORDS)
def test_a_password_is_replaced_however_plain(secret):
    for kind, place in PASSWORD_PLACES:
        assert_replaced(kind, place, secret)


@pytest.mark.parametrize("secret", TOKENS)
def test_a_headers_token_is_replaced_however_plain(secret):
    for kind, place in TOKEN_PLACES:
        assert_replaced(kind, place, secret)


@pytest.mark.parametrize("placeholder", PLACEHOLDERS + PATTERNS)
def test_a_placeholder_is_untouched(placeholder):
    texts = [place.replace("§", placeholder) for _, place in PASSWORD_PLACES + TOKEN_PLACES]
    assert redact(texts, set()) == texts


@pytest.mark.parametrize("placeholder", ["app_$PW", "abcd1234...", "abcd1234****"])
def test_part_of_a_value_may_be_a_placeholder_outside_a_url(placeholder):
    texts = [place.replace("§", placeholder) for kind, place in PASSWORD_PLACES + TOKEN_PLACES if "url" not in kind]
    assert redact(texts, set()) == texts


@pytest.mark.parametrize("text", UNTOUCHED)
def test_hashes_addresses_code_and_prose_are_untouched(text):
    assert redact(text, set()) == text


@pytest.mark.parametrize(
    "row",
    [
        "Access key ID,Secret access key\r\n{id},{secret}\r\n",
        'ann,,"{id}","{secret}",https://console.example',
        "CREDENTIALS\t{id}\t2030-01-01T00:00:00+00:00\t{secret}\t{token}",
    ],
)
def test_an_aws_id_marks_the_secrets_in_its_row(row):
    assert redact(row.format(id="AS" + AWS_ID[2:], secret=AWS_SECRET, token=AWS_TOKEN), set()) == row.format(
        id="[REDACTED:aws_access_key]", secret="[REDACTED:aws_secret_key]", token="[REDACTED:aws_session_token]"
    )


@pytest.mark.parametrize(
    ("kind", "name", "place", "secret"),
    [
        ("authorization", "Authorization", "Bearer §", "9f8a7b6c5d4e3f2a"),
        ("authorization", "proxy-authorization", "§", KEY),
        ("api_key", "X-Api-Key", "§", "hunter22"),
        ("aws_secret_key", "Secret access key", "§", AWS_SECRET),
        ("client_secret", "clientSecret", "§", KEY),
    ],
)
def test_a_name_in_json_marks_its_value(kind, name, place, secret):
    before, after = place.replace("§", secret), place.replace("§", f"[REDACTED:{kind}]")
    assert redact([{name: before}, {name: [before]}], set()) == [{name: after}, {name: [after]}]
    assert credentials_in({name: after}) == credentials_in({name: place.replace("§", "${KEY}")}) == []


@pytest.mark.parametrize(
    "shape",
    ['[["NAME", "§"]]', '{"NAME": "§"}', '{"name": "NAME", "value": "§"}', '{"Value": "§", "Key": "NAME"}'],
)
@pytest.mark.parametrize(
    ("kind", "name", "place", "secret"),
    [
        ("authorization", "Authorization", "Basic §", "dXNlcjpwYXNz"),
        ("api_key", "x-api-key", "§", KEY),
        ("aws_secret_key", "AWS_SECRET_ACCESS_KEY", "§", AWS_SECRET),
        ("connection_password", "PGPASSWORD", "§", "it's;mine"),
    ],
)
def test_a_name_in_a_pair_marks_its_value(shape, kind, name, place, secret):
    text = shape.replace("NAME", name).replace("§", place)
    before, after = (json.loads(text.replace("§", value)) for value in [secret, f"[REDACTED:{kind}]"])
    assert redact(before, set()) == after
    assert credentials_in(after) == []


def test_a_list_of_names_is_no_pair():
    assert credentials_in([["x-api-key", "content-type"], ["PGPASSWORD", "PGUSER"], ["Authorization", "Accept"]]) == []


def test_no_key_is_lost():
    assert list(redact({GITHUB: 1, GITHUB + "x": 2}, set()).values()) == [1, 2]


def test_redacting_again_changes_nothing():
    parts = [place.replace("§", secret) for _, place, secret in IN_CONTEXT] + [secret for _, secret in VENDOR_KEYS]
    places = [place for _, place in PASSWORD_PLACES + TOKEN_PLACES]
    choose = random.Random(0).choice
    for _ in range(2000):
        text = choose(places).replace("§", choose(choose([parts, PASSWORDS, PLACEHOLDERS])))
        once = redact(text + choose(["", " ", ";", ",", "\n"]) + choose(parts), set())
        assert redact(once, set()) == once
