"""The header's tables of targets, features and GPUs, as lines of C."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from .._database.database import Database
from .._model.target import FAMILY, PLAIN, SPECIFIC, SUFFIXES, Capability, Target
from .._model.version import Version
from .._routing import features
from .._routing.compatibility import extends
from . import answers
from .answers import Gate, Span
from .clangs import first_clang

if TYPE_CHECKING:
    from .._database.facts import Caveat

_CAVEAT_KINDS = ("emulated", "slow")
_ENDLESS = "ARCHROUTE_ENDLESS_"
_AT_LEAST = {FAMILY: "ARCHROUTE_IS_FAMILY_", SPECIFIC: "ARCHROUTE_IS_SPECIFIC_"}


class Tables:
    """Those that refer to targets by their place in the list, and to numbered sets of them."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.known = answers.known_targets(db)
        self.gates = answers.gates(db)
        self.ladders = answers.ladders(db)
        self.places = {target: place for place, target in enumerate(self.known, start=1)}
        self._sets: dict[tuple[Target, ...], int] = {}

    def set_of(self, targets: Iterable[Target]) -> int:
        return self._sets.setdefault(tuple(targets), len(self._sets))

    def set_macros(self) -> Iterator[str]:
        for targets, number in self._sets.items():
            runs = [list(run) for has, run in groupby(self.known, targets.__contains__) if has]
            tests = (f"ARCHROUTE_IN_({self.places[r[0]]}, {self.places[r[-1]]})" for r in runs)
            yield f"#define ARCHROUTE_SET{number}_ ({' || '.join(tests) or 0})"

    def set_rows(self) -> Iterator[str]:
        for targets in self._sets:
            yield f'    "0{"".join(str(int(each in targets)) for each in self.known)}",'

    def marks(self) -> Iterator[str]:
        """Before CUDA 12.9, and in clang, each `a` target is known only by a macro of its own."""
        for target in self.known:
            if target.suffix == SPECIFIC:
                mark = f"__CUDA_ARCH_FEAT_SM{target.capability.digits}_ALL"
                yield f"    || (__CUDA_ARCH__ == {_arch(target.capability)} && defined({mark})) \\"

    def stand_ins(self) -> Iterator[str]:
        """The best known target whose instructions the one being compiled for is sure to have."""
        beyond = answers.first_unknown_major(self.db)
        numbers = [Capability(*divmod(digits, 10)) for digits in range(beyond.digits + 1)]
        for suffix in reversed(SUFFIXES):
            stand_ins = {number: self._stand_in(Target(number, suffix)) for number in numbers}
            for target, run in groupby(numbers, stand_ins.get):
                if target is None or target.suffix != suffix:
                    continue
                served = list(run)
                tests = [] if suffix == PLAIN else [_AT_LEAST[suffix]]
                tests += _arch_between(served[0], None if served[-1] == beyond else served[-1])
                yield f"#elif {' && '.join(tests)}"
                yield f"#  define ARCHROUTE_TARGET_ {self.places[target]} /* {target} */"
                yield f"#  define ARCHROUTE_FLOOR_ {ptx_number(self.known[target].ptx)}"

    def _stand_in(self, target: Target) -> Target | None:
        if target in self.known:
            return target
        bases = (base for base in self.known if extends(self.db, target, base))
        return max(bases, key=lambda base: (SUFFIXES.index(base.suffix), base), default=None)

    def macros(self) -> Iterator[str]:
        for name, gates in self.gates.items():
            has = f"ARCHROUTE_HAS_{name.upper()}"
            yield from _flag(has, " || ".join(map(self._condition, gates)) or "0")
            for kind in _CAVEAT_KINDS:
                if found := [ts for caveat, ts in self._caveats(name) if caveat["kind"] == kind]:
                    where = self.set_of(t for t in self.known if any(t in each for each in found))
                    flag = f"ARCHROUTE_{kind.upper()}_{name.upper()}"
                    yield from _flag(flag, f"{has} && ARCHROUTE_SET{where}_")

    def _condition(self, gate: Gate) -> str:
        test = (
            f"ARCHROUTE_SET{self.set_of(gate.targets)}_ && ARCHROUTE_PTX_ >= {ptx_number(gate.ptx)}"
        )
        if gate.toolkits:
            test += f" && ARCHROUTE_AMONG_({_span(gate.toolkits)})"
        return f"({test})"

    def _caveats(self, name: str) -> Iterator[tuple[Caveat, list[Target]]]:
        for caveat in self.db.features[name]["caveats"]:
            yield caveat, [t for t in self.known if caveat in features.caveats(self.db, name, t)]

    def target_rows(self) -> Iterator[str]:
        for target, known in self.known.items():
            clang = first_clang(target) or _ENDLESS
            today = self.places.get(self.db.present_target(target), self.places[target])
            limits = f"{_span(known.toolkits)}, {ptx_number(known.ptx)}, {clang}"
            yield f'    {{"{target}", {today}, {limits}}},'

    def gpu_rows(self) -> Iterator[str]:
        db = self.db
        for gpu, ladder in self.ladders.items():
            newest = ladder.newest_toolkit
            rungs = c_list(self.places[target] for target in ladder.targets) or "0"
            flags = c_list([db.present_name(gpu) in db.architectures, ladder.output == "ptx"])
            yield f"    {{{gpu.major}, {gpu.minor}, {cuda_number(newest)}, {flags}, {{{rungs}}}}},"

    def gate_rows(self) -> Iterator[str]:
        for number, gates in enumerate(self.gates.values()):
            for gate in gates:
                toolkits = _span(gate.toolkits).replace(" ", "") if gate.toolkits else "0,0"
                yield f"{{{number},{self.set_of(gate.targets)},{ptx_number(gate.ptx)},{toolkits}}},"

    def caveat_rows(self) -> Iterator[str]:
        for name in self.db.features:
            for caveat, targets in self._caveats(name):
                feature = f"ARCHROUTE_FEATURE_{name.upper()}"
                kind = f"ARCHROUTE_{caveat['kind'].upper()}"
                yield f"    {{{feature}, {self.set_of(targets)}, {kind}}},"


def _flag(name: str, condition: str) -> list[str]:
    return [f"#if {condition}", f"#  define {name} 1", "#else", f"#  define {name} 0", "#endif"]


def _arch_between(first: Capability, last: Capability | None) -> list[str]:
    if first == last:
        return [f"__CUDA_ARCH__ == {_arch(first)}"]
    upper = [f"__CUDA_ARCH__ <= {_arch(last)}"] if last else []
    return [f"__CUDA_ARCH__ >= {_arch(first)}", *upper]


def c_list(values: Iterable[int]) -> str:
    return ", ".join(str(int(value)) for value in values)


def _span(span: Span) -> str:
    return f"{cuda_number(span.since)}, {cuda_number(span.before) if span.before else _ENDLESS}"


def _arch(gpu: Capability) -> int:
    return gpu.digits * 10


def cuda_number(release: Version) -> int:
    return release.major * 1000 + release.minor * 10


def ptx_number(version: Version) -> int:
    return version.major * 100 + version.minor
