"""The errors that archroute raises on purpose."""

from __future__ import annotations


class ArchrouteError(Exception):
    """An error with a stable `code`, a `message` (the cause) and a `remedy` (the cure)."""

    code = "error"

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message, remedy)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"

    def to_dict(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "remedy": self.remedy}


class InvalidInput(ArchrouteError, ValueError):
    """The question, or a file that it names, is malformed."""

    code = "invalid_input"


class NoRoute(ArchrouteError):
    """The question is well formed, and nothing works."""

    code = "no_route"


class NoDevice(ArchrouteError):
    """A local GPU was asked for, and there is no such device."""

    code = "no_device"
