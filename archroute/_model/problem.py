"""One reason why code would not load."""

from __future__ import annotations

from typing import Any

from .labels import DriverError, ProblemCode
from .record import Record


class Problem(Record):
    """One reason why code would not load, or might not.

    Attributes:
        code: What kind of problem it is. Codes keep their meaning, and releases may add new ones.
        message: The cause, for people. Its wording may change.
        remedy: The cure.
        file: The file or archive member that it is in; null for a build list.
        line: The line, in PTX text.
        driver_error: The error that the CUDA driver would return, where that is known.
        kernels: A few of the kernels that it affects. Only a report's `reasons` have them.
    """

    code: ProblemCode
    message: str
    remedy: str
    file: str | None = None
    line: int | None = None
    driver_error: DriverError | None = None
    kernels: tuple[str, ...] = ()

    # The message says the same, and so a problem stored without a code equals a fresh one.
    _not_compared = ("code",)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set(**{"code": "unclassified", **state})  # stored by a release that had no codes
