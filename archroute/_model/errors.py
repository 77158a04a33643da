"""The errors that archroute raises on purpose."""

from .labels import ErrorCode


class ArchrouteError(Exception):
    """An error with a stable `code`, a `message` (the cause) and a `remedy` (the cure)."""

    code: ErrorCode = "error"

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message, remedy)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"

    def to_dict(self) -> dict[str, str]:
        """The error as the JSON that the CLI prints."""
        return {"code": self.code, "message": self.message, "remedy": self.remedy}


class InvalidInput(ArchrouteError, ValueError):
    """The question, or a file that it names, is malformed."""

    code = "invalid_input"


class NoRoute(ArchrouteError):
    """The question is well formed, but no target meets it."""

    code = "no_route"


class NoDevice(ArchrouteError):
    """A local GPU was asked for, and there is no such device."""

    code = "no_device"


class Unavailable(ArchrouteError):
    """This machine could not do the work, for example because its temporary folder is full."""

    code = "unavailable"


class Unreadable(Exception):
    """A file of a known kind is truncated, corrupt or past a limit. Callers never see this one."""
