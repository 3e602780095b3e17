"""Every limit on input. docs/api.md states them for users."""

MAX_BODY_BYTES = 32 * 2**20
BODY_TOO_LARGE = f"The request body is over the limit of {MAX_BODY_BYTES // 2**20} MiB."
MAX_NESTING = 64
MAX_BATCH_SIZE = 1_000
MAX_PAGE_SIZE = 1_000

MAX_NAME_LENGTH = 200
MAX_PATH_LENGTH = 400  # with MAX_NAME_LENGTH, within the 2,704 bytes of a PostgreSQL index row
MAX_QUERY_LENGTH = 20_000
MAX_NOTE_LENGTH = 20_000
MAX_TEXT_LENGTH = 1_000_000
MAX_TAGS = 50
MAX_WORKFLOW_NODES = 10_000
MAX_DOCUMENT_BYTES = 256 * 2**20
MAX_QUORUM = 10

MAX_REQUESTS_A_MINUTE = 30_000  # for one key in one worker
OVER_THE_RATE = f"This key is over the limit of {MAX_REQUESTS_A_MINUTE:,} requests a minute."
MAX_LOGIN_FAILURES = 5
LOGIN_PAUSE_MINUTES = 15
