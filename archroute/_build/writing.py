"""Writing a build list for each consumer, or saying why that consumer cannot take it."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from archroute._build.reading import CMAKE, FLASHINFER, NVCC, TORCH, BuildList
from archroute._database import snapshot
from archroute._database.database import Database, Toolkit
from archroute._model.record import FrozenMap
from archroute._model.target import FAMILY, PLAIN, SPECIFIC, Capability, Target
from archroute._model.text import listing
from archroute._routing.compatibility import CUBIN, PTX, cubin_runs
from archroute._routing.flags import gencode


class _Inexpressible(Exception):
    """Why a consumer cannot be given this list."""


def build_errors(built: BuildList, toolkit: Toolkit | None) -> Iterator[tuple[str, str]]:
    """Why nvcc would refuse the list, each with the cure."""
    for target in built.cubins:
        if target.suffix == FAMILY and (plain := target._replace(suffix=PLAIN)) in built.cubins:
            yield f"nvcc refuses {plain} beside {target}.", f"Keep {target}: it runs on the same GPUs."
    for target in dict.fromkeys([*built.cubins, *built.ptx]):
        if toolkit and target not in toolkit.targets:
            yield (
                f"CUDA {toolkit.release} does not know {target}, so the build would stop.",
                f"Drop it, or use a toolkit that `archroute show {target.capability}` lists.",
            )


def write_formats(
    db: Database, built: BuildList, toolkit: Toolkit, gpus: Collection[Capability]
) -> tuple[FrozenMap[str | None], list[str]]:
    """Each format's text, and warnings. `gpus` are those that a family target must be kept for."""
    writer = _Writer(db, built, toolkit, gpus)
    writers = {TORCH: writer.torch, CMAKE: writer.cmake, NVCC: writer.nvcc, FLASHINFER: writer.flashinfer}
    texts: dict[str, str | None] = {}
    conflict = next(build_errors(built, None), None)
    for name, write in writers.items():
        try:
            if conflict:
                raise _Inexpressible(conflict[0])
            texts[name] = write()
        except _Inexpressible as reason:
            texts[name] = None
            writer.warnings.append(f"There is no {name} list: {reason}")
    return FrozenMap(texts), writer.warnings


def _dotted(target: Target) -> str:
    return f"{target.capability}{target.suffix}"


def _in_order(*groups: Collection[Target]) -> list[Target]:
    return sorted({target for group in groups for target in group}, key=lambda target: target.rank)


class _Writer:
    def __init__(
        self, db: Database, built: BuildList, toolkit: Toolkit, gpus: Collection[Capability]
    ) -> None:
        self.db, self.built, self.toolkit, self.gpus = db, built, toolkit, gpus
        self.warnings: list[str] = []

    def torch(self) -> str:
        notes: list[str] = []
        cubins, ptx = (self._expanded(kind, notes) for kind in (self.built.cubins, self.built.ptx))
        targets = _in_order(cubins, ptx)
        accepted = snapshot.table("ecosystem")[TORCH]["accepts"]
        if refused := [_dotted(t) for t in targets if _dotted(t) not in accepted]:
            raise _Inexpressible(f"PyTorch's Python parser refuses {listing(refused)}.")
        if extra := [target for target in ptx if target not in cubins]:
            notes.append(f"PyTorch has no PTX without a cubin, so its list adds {listing(extra)}.")
        self.warnings += dict.fromkeys(notes)
        return ";".join(_dotted(target) + "+PTX" * (target in ptx) for target in targets)

    def _expanded(self, targets: list[Target], notes: list[str]) -> list[Target]:
        """With each family target replaced by the `a` targets of the GPUs that it serves."""
        expanded = [target for target in targets if target.suffix != FAMILY]
        for family in (target for target in targets if target.suffix == FAMILY):
            members = [self._own(gpu) for gpu in self.gpus if cubin_runs(self.db, family, gpu)]
            members = _in_order(members or [self._own(family.capability)])
            notes.append(f"PyTorch's parser refuses {family}, so its list has {listing(members)}.")
            expanded += members
        return expanded

    def _own(self, gpu: Capability) -> Target:
        for target in self.toolkit.targets:
            if self.db.present_target(target) == Target(self.db.present_name(gpu), SPECIFIC):
                return target
        raise _Inexpressible(
            f"PyTorch's Python parser refuses family targets, and CUDA {self.toolkit.release} has "
            f"no `a` target for GPU {gpu}."
        )

    def cmake(self) -> str:
        cubins, ptx = self.built.cubins, self.built.ptx
        return ";".join(
            target.short + "-real" * (target not in ptx) + "-virtual" * (target not in cubins)
            for target in _in_order(cubins, ptx)
        )

    def nvcc(self) -> str:
        kinds = ((CUBIN, self.built.cubins), (PTX, self.built.ptx))
        return " ".join(" ".join(gencode(k, t)) for k, targets in kinds for t in _in_order(targets))

    def flashinfer(self) -> str:
        if self.built.ptx:
            raise _Inexpressible("FlashInfer builds no PTX.")
        first = Capability.of(snapshot.table("ecosystem")[FLASHINFER]["suffix_from"])
        if bare := [t for t in self.built.cubins if t.suffix == PLAIN and t.capability >= first]:
            raise _Inexpressible(f"FlashInfer would add a suffix to {listing(bare)}.")
        return " ".join(map(_dotted, _in_order(self.built.cubins)))
