"""Every limit on input. docs/api.md states them for users."""

BODY_BYTES = 32 * 2**20
BODY_TOO_LARGE = f"The request body is over the limit of {BODY_BYTES // 2**20} MiB."
NESTING = 64
BATCH = 1_000
PAGE = 1_000

NAME = 200
PATH = 400  # with NAME, within the 2,704 bytes of a PostgreSQL index row
QUERY = 20_000
NOTE = 20_000
TEXT = 1_000_000
TAGS = 50
WORKFLOW_NODES = 10_000
DOCUMENT_BYTES = 256 * 2**20
QUORUM = 10

REQUESTS_A_MINUTE = 30_000  # for one key in one worker
LOGIN_FAILURES = 5
LOGIN_PAUSE_MINUTES = 15
