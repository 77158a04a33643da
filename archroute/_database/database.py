"""The facts, indexed for look-up."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, cast

from .._model.limits import Limits
from .._model.notice import Notice
from .._model.target import Capability, Target
from .._model.version import Version
from . import snapshot

if TYPE_CHECKING:
    from .facts import Facts, TargetFacts
    from .products import Catalogue


class Toolkit(NamedTuple):
    release: Version
    features_from: Version  # the known release that stands in for it; normally itself
    ptx: Version
    targets: Mapping[Target, Version]  # with the lowest PTX version of each
    path: str | None = None
    build: str | None = None  # the full version, where a real ptxas was asked
    notices: tuple[Notice, ...] = ()

    def __hash__(self) -> int:
        return hash(self.release)  # `targets` has no hash


# For a fact that follows from the data alone, and is worked out when it is first read. To work
# them all out on loading would slow a first route.
derived = lru_cache(maxsize=2048)


class Database:
    def __init__(self, facts: "Facts") -> None:
        self.facts = facts
        self.features = facts["features"]
        self.releases = dict(
            sorted((Version.of(key), entry) for key, entry in facts["releases"].items())
        )
        self.toolkit_releases = [key for key, entry in self.releases.items() if entry["ptxas"]]
        self.architectures = dict(
            sorted((Capability.of(key), entry) for key, entry in facts["architectures"].items())
        )
        self.renamed = {
            Capability.of(entry["formerly"]): gpu
            for gpu, entry in self.architectures.items()
            if entry["formerly"]
        }
        self.targets = {
            Target.of(name): target
            for entry in self.architectures.values()
            for name, target in entry["targets"].items()
        }
        self._releases_with = {
            target: _knowing(self.toolkit_releases, entry) for target, entry in self.targets.items()
        }
        self._toolkits: dict[Version, Toolkit] = {}

    @classmethod
    def load(cls, overlays: Sequence[str]) -> "Database":
        """The shipped facts, with these overlay files laid over them in turn."""
        return cls(cast("Facts", snapshot.overlaid(overlays)))

    @cached_property
    def digest(self) -> str:
        import json

        return digest(json.dumps(self.facts))

    @cached_property
    def ptx_versions(self) -> list[Version]:
        names = {*self.facts["ptx_versions"], *(entry["ptx"] for entry in self.releases.values())}
        return sorted(map(Version.of, names))

    @cached_property
    def catalogue(self) -> "Catalogue":
        from .products import Catalogue

        return Catalogue(self)

    @cached_property
    def gpus_by_number(self) -> dict[str, Capability]:
        """By the usual spellings, such as `12.1` and `sm_121`."""
        present = [gpu for gpu in self.architectures if gpu not in self.renamed]
        return {name: gpu for gpu in present for name in (str(gpu), f"sm_{gpu.digits}")}

    @cached_property
    def toolkits_by_number(self) -> dict[str, Version]:
        return {str(release): release for release in self.toolkit_releases}

    @cached_property
    def driver_branches(self) -> dict[Version, int]:
        """The first branch of each release that has one, newest first."""
        newest_first = reversed(self.releases.items())
        return {release: entry["driver"] for release, entry in newest_first if entry["driver"]}

    @cached_property
    def jetson_drivers(self) -> dict[Version, Version]:
        """The CUDA version of each, newest first."""
        known = self.facts["jetson_drivers"]
        pairs = [(Version.of(key), Version.of(entry["cuda"])) for key, entry in known.items()]
        return dict(sorted(pairs, reverse=True))

    @property
    def latest(self) -> Toolkit:
        return self.toolkit(self.toolkit_releases[-1])

    def never_issued(self, ptx: Version) -> bool:
        """Whether a PTX version, such as 8.9, lies between real ones and never existed."""
        real = self.ptx_versions
        return real[0] < ptx < real[-1] and ptx not in real

    def present_name(self, capability: Capability) -> Capability:
        return self.renamed.get(capability, capability)

    def present_target(self, target: Target) -> Target:
        return Target(self.present_name(target.capability), target.suffix)

    def targets_numbered(self, capability: Capability) -> list[Target]:
        """The targets whose names hold this number, such as sm_90 and sm_90a."""
        return [target for target in self.targets if target.capability == capability]

    def toolkit(self, release: Version) -> Toolkit:
        """One of `toolkit_releases`."""
        if release not in self._toolkits:
            targets = {
                target: lowest_target_ptx(entry, release)
                for target, entry in self.targets.items()
                if release in self._releases_with[target]
            }
            ptx = Version.of(self.releases[release]["ptx"])
            self._toolkits[release] = Toolkit(release, release, ptx, targets)
        return self._toolkits[release]

    def releases_with(self, target: Target) -> list[Version]:
        """The toolkits that know `target`, oldest first."""
        return self._releases_with.get(target, [])

    @derived
    def releases_for(self, gpu: Capability) -> list[Version]:
        """The toolkits that know a target of the GPU's own, oldest first."""
        own = self.architectures[gpu]["targets"] if gpu in self.architectures else ()
        return sorted({key for name in own for key in self.releases_with(Target.of(name))})

    def newest_toolkit_for(self, gpu: Capability) -> Toolkit:
        return self.toolkit((self.releases_for(gpu) or self.toolkit_releases)[-1])

    def newest_toolkit(self, suits: Callable[[Toolkit], bool]) -> Toolkit:
        """The newest that suits; where none does, the latest."""
        return next(filter(suits, map(self.toolkit, reversed(self.toolkit_releases))), self.latest)

    def gpus_of(self, toolkit: Toolkit) -> list[Capability]:
        return sorted({self.present_name(target.capability) for target in toolkit.targets})

    def requirement(self, release: Version) -> str | None:
        """What pip installs for this release's ptxas."""
        entry = self.releases.get(release)
        return f"{entry['wheel']}=={entry['ptxas']}" if entry and entry["wheel"] else None

    def limits(self, gpu: Capability) -> Limits:
        if gpu in self.architectures:
            return Limits(self.architectures[gpu]["limits"])
        return Limits(dict.fromkeys(Limits.__annotations__))


def lowest_target_ptx(target: "TargetFacts", release: Version | None) -> Version:
    """The lowest PTX version that may name the target. One release can differ from the rest."""
    return Version.of(target["ptx_in"].get(str(release), target["ptx"]))


def _knowing(releases: list[Version], target: "TargetFacts") -> list[Version]:
    first, last = Version.of(target["since"]), target["until"] and Version.of(target["until"])
    return [each for each in releases if first <= each and (not last or each <= last)]


def digest(text: str) -> str:
    """Two checksums side by side; hashlib would slow every first route."""
    raw = text.encode()
    return f"{zlib.crc32(raw):08x}{zlib.adler32(raw):08x}"


_refreshes = 0
_handed_over: Database | None = None


def current_database() -> Database:
    """This process's facts, with the overlays that the environment names. They are read once."""
    return _handed_over or _reading(_refreshes)


def use_database(db: Database) -> None:
    """For a child that must answer from its parent's facts, whatever the overlays now say."""
    global _handed_over
    _handed_over = db


def forget_database() -> None:
    global _refreshes, _handed_over
    _refreshes, _handed_over = _refreshes + 1, None


@lru_cache(maxsize=1)
def _reading(refreshes: int) -> Database:
    """Keyed by the count, so that a reading under way during a refresh is not used after it."""
    return Database.load(snapshot.overlay_paths())
