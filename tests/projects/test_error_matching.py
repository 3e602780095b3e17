import json
from pathlib import Path

import pytest

from projects.error_matching.compare import Error, confidence

SAMPLES = json.loads((Path(__file__).parents[1] / "data/errors.json").read_text(encoding="utf-8"))


def traceback(source, last_line):
    return f'Traceback (most recent call last):\n  File "/app/a.py", line 3, in <module>\n    {source}\n{last_line}'


def test_the_samples_get_their_fix_or_rightly_none(reviewer):
    fixes = [{"error": row["error"], "original_code": "", "fixed_code": row["cause"]} for row in SAMPLES["stored"]]
    reviewer.post("fixes/", fixes)
    matches = [reviewer.post("fixes/match/", {"error": query["error"]})["match"] for query in SAMPLES["queries"]]
    assert [match and match["fixed_code"] for match in matches] == [query["expect"] for query in SAMPLES["queries"]]


SAME_CAUSE = [
    (
        "TypeError: Object of type Invoice is not JSON serializable",
        "TypeError: Object of type Color is not JSON serializable",
    ),
    (
        "OperationalError: table orders has no column named total",
        "OperationalError: table customer has no column named price",
    ),
    ("Error in f(a) : is.numeric(a) is not TRUE", "Error in g(b) : is.numeric(b$c) is not TRUE"),
    (
        "ValidationError: 1 validation error for User\nemail\n  Field required",
        "ValidationError: 1 validation error for Order\nprice\n  Field required",
    ),
    ("Error: object 'df' not found", 'Error in eval(x) : object "wt" not found\nExecution halted'),
    ("Error in library(a) : \n  there is no package called ‘a’", "  there is no package called 'b'"),
    (
        "Error: object 'x' not found",
        "Error in `mutate()`:\nℹ In argument: `z = y`.\nCaused by error:\n! object 'y' not found",
    ),
    ("Error in f(a = 1) : unused argument (a = 1)", 'Error in plot(x, col = "red") : unused argument (col = "red")'),
    ('Error in f() : could not find function "f"', '#> Error in x %>% g() : could not find function "%>%"'),
    ("NameError: name 'list' is not defined", "NameError: name 'pd' is not defined. Did you mean: 'id'?"),
    ("KeyError: 'type'", traceback("row['a b']", "KeyError: 'a b'")),
    ("KeyError: 0", "\x1b[31mKeyError\x1b[0m: 'id'"),
    (
        "ZeroDivisionError: division by zero",
        "def test():\n>   1 / 0\nE       ZeroDivisionError: division by zero\n\na.py:2: ZeroDivisionError",
    ),
    (
        "OSError: disk full",
        traceback("a()", "KeyError: 1\n\nDuring handling, another exception occurred:\n\n")
        + traceback("b()", "OSError: disk full"),
    ),
    (
        "TypeError: f() missing 1 required positional argument: 'a'",
        "TypeError: A.g() missing 3 required positional arguments: 'x', 'y', and 'z'",
    ),
    (
        "TypeError: f() takes 0 positional arguments but 1 was given",
        "TypeError: g() takes 1 positional argument but 2 were given",
    ),
    ("'Order' object has no attribute 'total'", "AttributeError: 'Basket' object has no attribute 'size'"),
    ("sqlite3.OperationalError: no such table: users", "django.db.utils.OperationalError: no such table: shop_order"),
    (
        "FileNotFoundError: [Errno 2] No such file or directory: 'a.csv'",
        "2026-01-01 ERROR app: FileNotFoundError: [Errno 2] No such file or directory: 'C:\\\\x y\\\\b'",
    ),
    (
        traceback("check(age)", "ValueError: age must be a positive number"),
        "ValueError: height must be a positive number",
    ),
    (
        traceback("get()", "shop.models.Order.DoesNotExist: Order matching query does not exist."),
        "DoesNotExist: Order matching query does not exist.",
    ),
    (
        "ReferenceError: total is not defined",
        "/a.js:1\nthrow new Error(user)\n^\n\nUncaught ReferenceError: user is not defined\n    at a (/a.js:1:1)\n\nNode.js v20.1.0",
    ),
    ("TypeError: rows.map is not a function", "TypeError: (intermediate value).json is not a function"),
    ("Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED ::1:6379\n    at TCPConnectWrap"),
    ("Error: Cannot find module 'a'\nRequire stack:\n- /x.js", "Error: Cannot find module 'b'"),
    (
        "404 Client Error: Not Found for url: https://a.example/x",
        "requests.exceptions.HTTPError: 404 Client Error: Not Found for url: http://b.example/y?z=1",
    ),
    ("bash: jq: command not found", "bash: rg: command not found"),
    (
        "error[E0382]: borrow of moved value: `a`\n --> a.rs:2:5",
        "   Compiling b\nerror[E0382]: borrow of moved value: `rows`\nerror: could not compile `b`",
    ),
    (
        "a.c:3:5: error: 'x' undeclared (first use in this function)",
        "src/b.c:90:1: error: ‘count’ undeclared (first use in this function)\nmake: *** Error 1",
    ),
    ("a.ts(1,2): error TS2304: Cannot find name 'a'.", "src/b.ts:10:4 - error TS2304: Cannot find name 'foo'."),
    (
        "ValueError: Cannot convert tz-naive timestamps.",
        "ValueError: Cannot convert tz-naive timestamps. Use tz_localize first.",
    ),
]
OTHER_CAUSE = [
    ("Error: Request failed with 401", "Error: Request failed with 503"),
    ("Exception: call failed: status_code=401", "Exception: call failed: status_code=503"),
    ('Error: expected 200 "OK", got 401 "Unauthorized"', 'Error: expected 200 "OK", got 503 "Service Unavailable"'),
    (
        "TypeError: fetch failed\n    at a {\n  cause: Error: connect ECONNREFUSED ::1:80",
        "TypeError: fetch failed\n    at a {\n  [cause]: Error: getaddrinfo ENOTFOUND a.b",
    ),
    tuple(
        f"Error in file(a) : cannot open the connection\nIn addition: Warning message:\nIn file(a) :\n  cannot open file 'a': {why}"
        for why in ["Permission denied", "No such file or directory"]
    ),
    (traceback("a = = 5", "SyntaxError: invalid syntax"), traceback("class = 5", "SyntaxError: invalid syntax")),
    (
        "ValidationError: 1 validation error for User\nemail\n  Field required",
        "ValidationError: 1 validation error for User\nemail\n  Input should be a string",
    ),
    ("JSONDecodeError: Expecting ',' delimiter: line 1", "JSONDecodeError: Expecting ':' delimiter: line 1"),
    (
        "ClientError: An error occurred (ExpiredToken) when calling",
        "ClientError: An error occurred (AccessDenied) when calling",
    ),
    ("ValidationError: ['Enter a valid email address.']", "ValidationError: ['This password is too short.']"),
    ("Error in f(a) : is.numeric(a) is not TRUE", "Error in f(a) : file.exists(a) is not TRUE"),
    ("Error: Cannot find module 'a'", "Error: Cannot find module './a'"),
    ("HTTP Error 401: Unauthorized", "HTTP Error 503: Service Unavailable"),
    ("Error: Request failed with status code 401", "Error: Request failed with status code 503"),
    ("HTTP 401", "HTTP 503"),
    ("APIError: Error code: 429 - limit", "APIError: Error code: 500 - limit"),
    ("OSError: [Errno 28] Cannot write", "OSError: [Errno 5] Cannot write"),
    ("Command 'a' returned non-zero exit status 1.", "Command 'a' returned non-zero exit status 137."),
    ("AttributeError: 'NoneType' object has no attribute 'a'", "AttributeError: 'list' object has no attribute 'a'"),
    ("AttributeError: 'NoneType' object has no attribute 'a'", "AttributeError: 'Order' object has no attribute 'a'"),
    ("TypeError: 'NoneType' object is not iterable", "TypeError: 'NoneType' object is not subscriptable"),
    ("IndexError: list index out of range", "IndexError: list assignment index out of range"),
    (
        "ValueError: too many values to unpack (expected 2)",
        "ValueError: not enough values to unpack (expected 2, got 1)",
    ),
    (
        "TypeError: Cannot read properties of undefined (reading 'a')",
        "TypeError: Cannot read properties of null (reading 'a')",
    ),
    ("TypeError: a is not a function", "TypeError: a is not a constructor"),
    ("SyntaxError: Unexpected token '<'", "SyntaxError: Unexpected token '}'"),
    ("Error: connect ECONNREFUSED 127.0.0.1:80", "Error: connect ETIMEDOUT 127.0.0.1:80"),
    ("KeyError: 'a'", "IndexError: 'a'"),
    ("KeyError: 'a'", "'a'"),
    ("KeyError: 'a'", "everything is fine"),
    (traceback("assert a", "AssertionError"), traceback("assert b", "AssertionError")),
    ("Error: Command failed\nPermission denied", "Error: Command failed\nDisk is full"),
    (
        "Error in x[1] : object of type 'closure' is not subsettable",
        "Error in x[1] : object of type 'symbol' is not subsettable",
    ),
    (
        "Error in log(x) : non-numeric argument to mathematical function",
        "Error in x + 1 : non-numeric argument to binary operator",
    ),
    ("Error: object 'x' not found\nExecution halted", "Execution halted"),
]


@pytest.mark.parametrize(("one", "other"), SAME_CAUSE)
def test_what_varies_between_occurrences_is_ignored(one, other):
    assert min(confidence(Error(one), Error(other)), confidence(Error(other), Error(one))) >= 0.6


@pytest.mark.parametrize(("one", "other"), OTHER_CAUSE)
def test_a_different_cause_is_no_match(one, other):
    assert confidence(Error(one), Error(other)) == confidence(Error(other), Error(one)) == 0
