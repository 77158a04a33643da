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
        target: The target that it is about, if any.
        feature: The feature that it is about, if any.
        database: The version that the database gives; null for unsupported.
        ptxas: The version that was measured with ptxas; null for unsupported.
        message: The difference, for people. Its wording may change.
    """

    kind: MismatchKind
    target: str | None = None
    feature: str | None = None
    database: str | None = None
    ptxas: str | None = None
    message: str


class ToolkitResult(Record):
    """How the database compares with one ptxas.

    Attributes:
        path: Where that ptxas is.
        version: Its full version.
        targets: How many targets it has.
        cells: How many pairs of a feature and a target were verified.
        unchecked_cells: How many pairs could not be verified, as for instructions newer than it.
        mismatches: The differences.
    """

    path: str
    version: str
    targets: int
    cells: int
    unchecked_cells: int
    mismatches: tuple[Mismatch, ...]


class Verification(WithNotices):
    """How the database compares with real assemblers.

    Attributes:
        cells: How many pairs of a feature and a target were verified, summed over the assemblers.
        mismatches: How many differences there are.
        toolkits: The result for each assembler.
        learned: What was added to the overlay, in its format; null if `learn` was not given.
        warnings: Each of the notices as a sentence.
        notices: One for each assembler that was found but could not be used.
    """

    cells: int
    mismatches: int
    toolkits: tuple[ToolkitResult, ...]
    learned: FrozenMap[Any] | None
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
