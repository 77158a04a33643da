"""What a list format provides, and what it is given to read and write with."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import NamedTuple

from ..._database.database import Database, Toolkit
from ..._model.errors import InvalidInput
from ..._model.notice import Notice, notice
from ..._model.problem import Problem
from ..._model.target import PLAIN, SPECIFIC, Capability, Target
from ..._model.text import either, quote
from ..._routing.compatibility import ptx_runs
from ..build_list import BuildList

DOTTED = r"[1-9][0-9]?\.[0-9][af]?"
UNDOTTED = r"[1-9][0-9]{1,2}[af]?"


class Inexpressible(Exception):
    """Why a format's consumer cannot be given this list."""


class Order(NamedTuple):
    """A list to be written."""

    db: Database
    built: BuildList
    toolkit: Toolkit
    gpus: Collection[Capability]  # those that a family target must be kept for
    cmake: object = None  # the version that will read the list, as the user gave it


class Written(NamedTuple):
    text: str
    notices: tuple[Notice, ...] = ()


class Grammar(ABC):
    """A way of spelling a list."""

    name: str
    example: str
    separator = ";"
    takes_other_words = False  # as a compiler's command line does
    telltale: str | None = None  # a pattern that text of this format has
    builder_words: tuple[str, ...] = ("native", "auto", "common", "off")
    refused_marks = {",": "commas", r" \+": "a space before +PTX"}  # by pattern

    @abstractmethod
    def read(self, body: str, reader: Reader) -> None:
        """Add what tidy, lower-case text names to `reader.found`."""

    def claims(self, body: str, db: Database) -> bool:
        """Whether text that names no format is taken for this one."""
        return self.telltale is not None and bool(re.search(self.telltale, body))

    def refused_spelling(self, typed: str, was_quoted: bool) -> str | None:
        """What is clear enough to read here, and yet the list's real consumer does not take."""
        marks = self.refused_marks
        return next((marks[pattern] for pattern in marks if re.search(pattern, typed)), None)

    def refuse(self, token: str) -> InvalidInput:
        if token in self.builder_words:
            return InvalidInput(
                f"{quote(token)} depends on the machine or the tool that builds.",
                "List the targets, or check the built file; `archroute plan GPU...` makes a list.",
            )
        return InvalidInput(
            f"{quote(token)} is not an item of a {self.name} list.",
            f"Such a list looks like '{self.example}'. If it is of another kind, give its format.",
        )


class ListFormat(Grammar):
    """A grammar that some build reads, and so one that is written too."""

    variables: tuple[str, ...] = ()  # those that hold such a list, in lower case

    @abstractmethod
    def write(self, order: Order) -> Written:
        """Raises `Inexpressible`."""

    def implies_ptx(self, body: str) -> bool:
        """Whether the list builds PTX that it does not ask for in so many words."""
        return False


def split_items(body: str) -> list[str]:
    return [item for item in re.split(r"[ ;,\[\]]", re.sub(r" ?\+ ?", "+", body)) if item]


class Reader:
    """The list that is being read, and the steps that formats share."""

    def __init__(self, db: Database, toolkit: Toolkit) -> None:
        self.db, self.toolkit, self.found = db, toolkit, BuildList()

    def note(self, said: Notice) -> None:
        self.found.notices.append(said)

    def target(self, spelling: str) -> Target:
        """From text that matches `DOTTED` or `UNDOTTED`."""
        target = Target.of("sm_" + spelling.replace(".", ""))
        if target in self.db.targets or target in self.toolkit.targets:
            return target
        if own := self.db.targets_numbered(target.capability):
            raise InvalidInput(f"There is no target {target}.", f"Use {either(own)}.")
        message = f"{target} is unknown to the database, and may not exist."
        self.note(notice("target_unknown", message, target=target))
        return target

    def add_cubin(self, virtual: Target, target: Target) -> None:
        """A cubin for `target`, compiled from `virtual`'s PTX."""
        drops_specific = virtual.suffix == SPECIFIC and target.suffix != SPECIFIC
        if drops_specific or not ptx_runs(self.db, virtual, target.capability):
            raise InvalidInput(
                f"compute_{virtual.short} cannot be compiled to {target}.",
                f"Use compute_{target.short} for it.",
            )
        built = target._replace(suffix=target.suffix or virtual.suffix)
        if built != virtual:
            message = (
                f"{built} is built from compute_{virtual.short}, and has only that one's features."
            )
            self.note(notice("built_from_other_target", message, target=built, source=virtual))
            self.found.sources.append(virtual)
            self._require_one_toolkit(virtual, built)
        self.found.cubins.append(built)

    def _require_one_toolkit(self, virtual: Target, built: Target) -> None:
        """A source can have been dropped before the cubin's target came."""
        db, knowing = self.db, self.db.releases_with(built)
        came_later = knowing and knowing[0] > db.toolkit_releases[0]
        if came_later and not set(knowing) & set(db.releases_with(virtual)):
            self.found.errors.append(
                Problem(
                    code="bad_arch_list",
                    message=f"No toolkit that knows {built} knows compute_{virtual.short}.",
                    remedy=f"Use compute_{built.short} for it.",
                )
            )

    def add_all(self, word: str) -> None:
        """What nvcc makes of `all` or `all-major`."""
        plain = sorted(target for target in self.toolkit.targets if target.suffix == PLAIN)
        majors = [t for t in plain if t.capability.minor == 0 or t == plain[0]]
        cubins = plain if word == "all" else majors
        self.found.cubins += cubins
        self.found.ptx.append(majors[-1])
        message = f"{word} is expanded as nvcc {self.toolkit.release} does it."
        self.note(notice("item_reread", message, item=word, read_as=cubins))
