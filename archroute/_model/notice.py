"""Warnings as data."""

from __future__ import annotations

from typing import Any, ClassVar

from .labels import NoticeCode
from .record import FrozenMap, Record


class Notice(Record):
    """Something that an answer assumed, gave up or could not read. `str()` of it is the warning.

    Attributes:
        code: What kind of notice it is. Codes keep their meaning, and releases may add new ones.
        message: What happened, for people. Its wording may change.
        remedy: What to do about it, where there is something to do.
        data: The values in the message, by name.
    """

    code: NoticeCode
    message: str
    remedy: str | None
    data: FrozenMap[str | int | tuple[str, ...] | None]

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}" if self.remedy else self.message


def notice(code: NoticeCode, message: str, remedy: str | None = None, **data: object) -> Notice:
    """A notice whose data is plain: versions and targets become text, and lists tuples of text."""
    plain = {name: _plain(value) for name, value in data.items()}
    return Notice(code=code, message=message, remedy=remedy, data=FrozenMap(plain))


def _plain(value: object) -> str | int | tuple[str, ...] | None:
    if value is None or type(value) is str or isinstance(value, int):
        return value
    # Not isinstance: a version is a tuple too.
    return tuple(map(str, value)) if type(value) is list or type(value) is tuple else str(value)


class WithNotices(Record):
    """A result that has the fields `notices` and `warnings`, and is built from the first."""

    # The warnings say the same, and so a result stored without notices equals a fresh one.
    _not_compared: ClassVar[tuple[str, ...]] = ("notices",)

    def __init__(self, **values: Any) -> None:
        notices = values.get("notices", ())
        if "warnings" in values:  # a stored result, or one that a caller builds: they have the say
            known = {str(each): each for each in notices}
            values["notices"] = tuple(
                known.get(text) or notice("unclassified", text) for text in values["warnings"]
            )
        else:
            values["warnings"] = tuple(map(str, notices))
        self._fill(values)

    def __setstate__(self, state: dict[str, Any]) -> None:
        WithNotices.__init__(self, **state)
