"""The answer to "how do I compile for this GPU?"."""

from __future__ import annotations

from typing import Any

from .._database import lookup
from .._database.database import current_database, derived
from .._model.labels import Output, Pipeline, Portability
from .._model.limits import Limits
from .._model.notice import Notice, WithNotices
from .._model.record import FrozenMap, as_json
from .._model.target import Capability
from .flags import Flags


@derived
def _alphabetical(features: frozenset[str]) -> list[str]:
    return sorted(features)


class Route(WithNotices):
    """How to compile for one GPU. It is immutable and hashable.

    Attributes:
        compute_capability: The GPU, as text such as "12.1". To compare GPUs, use `capability`.
        pipeline: The best matrix pipeline that the target has.
        target: The name for both `.target` and `--gpu-name`, such as "sm_121a".
        ptx_version: The newest PTX version that all the tools involved can read.
        min_ptx_version: The oldest PTX version that has the target and the required features.
        output: What the driver is given. It is "ptx" if no known cubin runs on the GPU.
        portability: The portability that was asked for.
        toolkit: The assembler's CUDA release.
        ptxas: The assembler's path; null for NVRTC, and where only a release was given or assumed.
        compiler: The named compiler, as "nvrtc-12.8", "triton-3.5.1" or "llvm-22"; or null.
        compiler_path: That compiler's file, or Triton's folder; null if only a release was given.
        driver: The CUDA version of the driver that the route was checked against, if any.
        tensor_memory: Whether the target has tensor memory.
        features: The features that assemble for the target, in this toolkit and PTX version.
        caveats: A note on each of those features that is emulated or slow.
        limits: The GPU's hardware limits.
        runs_on: The known compute capabilities that are sure to run this output.
        degraded: Whether a newer toolkit, driver, compiler or PTX would give a better target.
        lost_features: The features that the better target would add.
        reasons: Why this route was chosen, for people. The wording may change.
        warnings: Each of the notices as a sentence.
        notices: What was assumed or given up.
        flags: The arguments that make each compiler produce this route.
        cache_key: A filename-safe digest of target, pipeline, PTX version, output and tools.
    """

    # These follow from the rest, so a route that an earlier release stored equals a fresh one.
    _not_compared = (*WithNotices._not_compared, "reasons", "flags")

    compute_capability: str
    pipeline: Pipeline
    target: str
    ptx_version: str
    min_ptx_version: str
    output: Output
    portability: Portability
    toolkit: str
    ptxas: str | None
    compiler: str | None = None
    compiler_path: str | None = None
    driver: str | None
    tensor_memory: bool
    features: frozenset[str]
    caveats: FrozenMap[str]
    limits: Limits
    runs_on: tuple[str, ...]
    degraded: bool
    lost_features: tuple[str, ...]
    reasons: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    flags: Flags
    cache_key: str

    def _with(self, **changes: object) -> Route:
        """A copy with other values in some fields. Nothing is checked, or follows from them."""
        route = object.__new__(Route)
        object.__setattr__(route, "__dict__", self.__dict__ | changes)
        return route

    def _for_encoding(self) -> dict[str, Any]:
        """What encodes to the same JSON as `to_dict`, with no copies. It must not be changed."""
        found = self.__dict__.copy()
        found["features"] = _alphabetical(self.features)
        found["caveats"], found["limits"] = self.caveats._items, self.limits._items
        found["flags"] = self.flags._items
        found["notices"] = self.notices and as_json(self.notices)
        return found

    @property
    def capability(self) -> tuple[int, int]:
        """The GPU as numbers that sort correctly, such as `(12, 1)`.

        A larger capability does not imply more features. Ask `has` for those.
        """
        major, minor = Capability.of(self.compute_capability)
        return major, minor

    def has(self, *features: str) -> bool:
        """Whether all these features assemble for this route.

        Raises:
            InvalidInput: A name is not a feature. `archroute.features()` lists them.
        """
        # Every name is looked up, so that a typo is not hidden behind a missing feature.
        unlisted = [
            lookup.feature(current_database(), name)
            for name in features
            if not (isinstance(name, str) and name in self.features)
        ]
        return all(name in self.features for name in unlisted)
