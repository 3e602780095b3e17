class MemorySiteError(Exception):
    """`status` is the HTTP status, and `fields` maps each field at fault to its message."""

    def __init__(self, message: str, status: int = 0, fields: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.fields = status, fields or {}


class NotConfigured(MemorySiteError):
    pass


class Unreachable(MemorySiteError):
    pass


class Invalid(MemorySiteError):
    pass


class Forbidden(MemorySiteError):
    """The key is unknown, or its role may not do this."""


class NotFound(MemorySiteError):
    pass


class Conflict(MemorySiteError):
    pass


BY_STATUS = {400: Invalid, 401: Forbidden, 403: Forbidden, 404: NotFound, 409: Conflict, 413: Invalid, 422: Invalid}
