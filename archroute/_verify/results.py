"""The answer to "does the database agree with these assemblers?"."""

from __future__ import annotations

from typing import Any

from .._model.labels import MismatchKind
from .._model.notice import Notice, WithNotices
from .._model.record import FrozenMap, Record


class Mismatch(Record):
    """One difference between the database and a ptxas.

    Attributes:
        kind: What differs.
        target: The target that it is about, if one.
        feature: The feature that it is about, if one.
        database: The version that the database gives; null for unsupported.
        ptxas: The version that ptxas showed; null for unsupported.
        message: The difference, for people. Its wording may change.
    """

    kind: MismatchKind
    target: str | None = None
    feature: str | None = None
    database: str | None = None
    ptxas: str | None = None
    message: str


class ToolkitResult(Record):
    """The database against one ptxas.

    Attributes:
        path: Where that ptxas is.
        version: Its full version.
        targets: How many targets it has.
        cells: How many pairs of a feature and a target were verified.
        unchecked_cells: How many were not, as for instructions that are newer than it.
        mismatches: The differences.
    """

    path: str
    version: str
    targets: int
    cells: int
    unchecked_cells: int
    mismatches: tuple[Mismatch, ...]


class Verification(WithNotices):
    """The database against real assemblers.

    Attributes:
        cells: How many cells were verified, over all of them.
        mismatches: How many differences there are.
        toolkits: The result for each.
        learned: What was added to the overlay, under its keys; null if none was named.
        warnings: Each of the notices as a sentence.
        notices: The assemblers that were found and could not be used.
    """

    cells: int
    mismatches: int
    toolkits: tuple[ToolkitResult, ...]
    learned: FrozenMap[Any] | None
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
