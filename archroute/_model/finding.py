"""One thing that `doctor` looked at."""

from __future__ import annotations

from .labels import Culprit, FindingCode, Status, Usable
from .record import Record


class Finding(Record):
    """One thing that `doctor` looked at.

    Attributes:
        code: What was found. Codes keep their meaning, and releases may add new ones.
        subject: What was looked at, such as "driver" or a package with its version.
        status: "ok", "note" for something worth knowing, or "fault".
        message: What was found, for people. Its wording may change.
        at_fault: For a fault, whether the GPU, the driver, the toolkit or a package causes it.
        remedy: The cure. Every fault has one.
        usable: For a package, the `usable` that `check` would give it; otherwise null.
    """

    code: FindingCode
    subject: str
    status: Status
    message: str
    at_fault: Culprit | None = None
    remedy: str | None = None
    usable: Usable | None = None

    _not_compared = ("usable",)  # so that a finding stored without it equals a fresh one


def ok(code: FindingCode, subject: str, message: str) -> Finding:
    return Finding(code=code, subject=subject, status="ok", message=message)


def note(code: FindingCode, subject: str, message: str, remedy: str | None = None) -> Finding:
    return Finding(code=code, subject=subject, status="note", message=message, remedy=remedy)


def fault(code: FindingCode, subject: str, culprit: Culprit, message: str, remedy: str) -> Finding:
    return Finding(
        code=code, subject=subject, status="fault", message=message, at_fault=culprit, remedy=remedy
    )
