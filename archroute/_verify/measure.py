"""What one ptxas does with each probe. Nothing here consults the database's claims."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .._host import ptxas
from .._model.errors import Unavailable
from .._model.target import Target
from .._model.version import Version
from .._ptx.fault import excerpt
from .._ptx.trouble import MACHINE_TROUBLE, ending
from . import probe

_ASSEMBLY_TIMEOUT_SECONDS = 300
_HEADER_LINES = 3
# Diagnostics also come from ptxas's built-in routines, under line numbers of their own.
_DIAGNOSTIC = re.compile(r"probes\.ptx, line (\d+); (error|fatal|warning|info)\s*: (.*)")
_ERROR = re.compile(r"\b(error|fatal)\s+: ")
_NEEDS_VERSION = re.compile(r"requires PTX ISA \.version (\d+\.\d+)")
# How ptxas words a refusal of well-formed code, as opposed to code that it cannot read.
_GATE = re.compile(
    r"not supported (on|for) \.?target|requires \.target|requires PTX ISA|cannot be compiled for"
)


@dataclass
class Outcome:
    """The result of assembling several probes for one target and PTX version."""

    errors: dict[str, list[str]] = field(default_factory=dict)
    advisories: dict[str, str] = field(default_factory=dict)


@dataclass
class Column:
    """Everything measured for one target of one ptxas."""

    target: Target
    min_ptx: Version | None
    lowest: dict[str, Version] = field(default_factory=dict)  # accepted probes
    errors: dict[str, list[str]] = field(default_factory=dict)  # the others
    advisories: dict[str, str] = field(default_factory=dict)


def is_gate(errors: Sequence[str]) -> bool:
    """Whether ptxas understood the probe, and refused it only for the target or version."""
    return all(_GATE.search(error) for error in errors)


class Prober:
    """Runs named kernels through one ptxas, many to a module to save its start-up time."""

    def __init__(self, path: str, statements: Mapping[str, str]) -> None:
        self.path = path
        self._kernels = {
            name: probe.kernel(f"probe_{index}", text)
            for index, (name, text) in enumerate(statements.items())
        }
        # A parse error ends the run and does not depend on the target, so it is asked once.
        self._unparsed: dict[Version, dict[str, list[str]]] = {}

    def assemble(self, target: Target, version: Version, names: Sequence[str]) -> Outcome:
        """A probe counts as accepted only once it was part of a module that assembled."""
        unparsed = self._unparsed.setdefault(version, {})
        outcome = Outcome({name: unparsed[name] for name in names if name in unparsed})
        batches = [[name for name in names if name not in outcome.errors]]
        while batches:
            if not (batch := batches.pop()):
                continue
            status, output = self._run(target, version, batch)
            errors, advisories = _attribute(output, batch)
            if status == 0:
                outcome.advisories |= advisories
            elif errors:
                # One refusal can confuse ptxas about other lines, so plain refusals go first.
                errors = {n: e for n, e in errors.items() if any(map(_GATE.search, e))} or errors
                outcome.errors |= errors
                unparsed |= {n: e for n, e in errors.items() if e[-1].startswith("Parsing error")}
                batches.append([name for name in batch if name not in errors])
            elif len(batch) == 1:
                outcome.errors[batch[0]] = [output.strip().partition("\n")[0]]
            else:
                batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
        return outcome

    def column(self, target: Target, versions: Sequence[Version]) -> Column:
        """Find each probe's lowest PTX version for `target`, given all versions in order."""
        newest = self.assemble(target, versions[-1], list(self._kernels))
        column = Column(target, self._min_ptx(target, versions), {}, newest.errors)
        column.advisories = newest.advisories
        if column.min_ptx is None:
            return column
        waiting = {name: column.min_ptx for name in self._kernels if name not in newest.errors}
        for version in versions:
            due = [name for name, earliest in waiting.items() if earliest <= version]
            errors = self.assemble(target, version, due).errors if version != versions[-1] else {}
            for name in due:
                if name not in errors:
                    column.lowest[name] = version
                    del waiting[name]
                elif asked := _NEEDS_VERSION.findall(" ".join(errors[name])):
                    waiting[name] = min(versions[-1], max(map(Version.of, asked)))
        return column

    def _min_ptx(self, target: Target, versions: Sequence[Version]) -> Version | None:
        low, high = 0, len(versions)
        while low < high:
            middle = (low + high) // 2
            if self._run(target, versions[middle], []).status == 0:
                high = middle
            else:
                low = middle + 1
        return versions[low] if low < len(versions) else None

    def _run(self, target: Target, version: Version, names: Sequence[str]) -> ptxas.Run:
        kernels = "".join(self._kernels[name] for name in names) or probe.kernel("empty", "")
        try:
            with tempfile.TemporaryDirectory(prefix="archroute-") as folder:
                source = os.path.join(folder, "probes.ptx")
                with open(source, "w", encoding="utf-8") as file:
                    file.write(probe.header(target, version) + kernels)
                arguments = [f"--gpu-name={target}", source, "-o", source + ".cubin"]
                done = ptxas.run(self.path, *arguments, timeout=_ASSEMBLY_TIMEOUT_SECONDS)
        except OSError as error:
            raise Unavailable(
                f"Cannot write the probes: {error.strerror}.",
                "Free some space in the temporary folder, or point TMPDIR at another.",
            ) from None
        if done.status and (done.was_killed or not _gives_a_verdict(done.output)):
            raise Unavailable(
                f"{self.path} {ending(done.status)} on {target}, and gave no verdict, so nothing "
                f"was verified or learned. {excerpt(done.output)}".strip(),
                "Check the machine's memory and temporary folder, and try again with fewer --jobs.",
            )
        return done


def _gives_a_verdict(output: str) -> bool:
    return bool(_ERROR.search(output)) and not MACHINE_TROUBLE.search(output)


def _attribute(output: str, names: Sequence[str]) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The errors and advisories in what ptxas printed, by probe."""
    errors: dict[str, list[str]] = {}
    advisories = {}
    for line, severity, message in _DIAGNOSTIC.findall(output):
        index = int(line) - _HEADER_LINES - 1
        if not 0 <= index < len(names):
            continue
        name = names[index]
        if severity in ("error", "fatal"):
            errors.setdefault(name, []).append(message.strip())
        elif "Advisory" in message:
            advisories[name] = message.strip()
    return errors, advisories
