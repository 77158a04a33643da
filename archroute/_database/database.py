"""The facts, indexed for look-up."""

import json
import os
import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from archroute._database import snapshot
from archroute._model.target import Capability, Target
from archroute._model.version import Version

OVERLAY_VARIABLE = "ARCHROUTE_DATA"
Entry = dict[str, Any]  # one entry of the validated facts; schema.py gives its keys


class Toolkit(NamedTuple):
    release: Version
    facts: Version  # the known release that stands in for it; normally itself
    ptx: Version
    targets: Mapping[Target, Version]  # with the lowest PTX version of each
    path: str | None = None
    build: str | None = None  # the full version, where a real ptxas was asked
    warnings: tuple[str, ...] = ()


class Database:
    def __init__(self, facts: Entry) -> None:
        self.facts = facts
        self.features: dict[str, Entry] = facts["features"]
        self.releases: dict[Version, Entry] = dict(
            sorted((Version.of(key), entry) for key, entry in facts["releases"].items())
        )
        self.toolkit_releases = [key for key, entry in self.releases.items() if entry["ptxas"]]
        self.architectures: dict[Capability, Entry] = dict(
            sorted((Capability.of(key), entry) for key, entry in facts["architectures"].items())
        )
        self.renamed = {
            Capability.of(entry["formerly"]): gpu
            for gpu, entry in self.architectures.items()
            if entry["formerly"]
        }
        self.targets: dict[Target, Entry] = {
            Target.of(name): target
            for entry in self.architectures.values()
            for name, target in entry["targets"].items()
        }
        self._toolkits: dict[Version, Toolkit] = {}

    @classmethod
    def load(cls) -> "Database":
        """The shipped facts, with the overlays that the environment names."""
        facts = snapshot.load("targets")
        if paths := overlay_paths():
            from archroute._database import document, overlay

            facts = overlay.apply(facts, [document.read(path) for path in paths])
        return cls(facts)

    @cached_property
    def digest(self) -> str:
        return digest(json.dumps(self.facts))

    @cached_property
    def ptx_versions(self) -> list[Version]:
        names = {*self.facts["ptx_versions"], *(entry["ptx"] for entry in self.releases.values())}
        return sorted(map(Version.of, names))

    @property
    def latest(self) -> Toolkit:
        return self.toolkit(self.toolkit_releases[-1])

    def present_name(self, capability: Capability) -> Capability:
        return self.renamed.get(capability, capability)

    def present_target(self, target: Target) -> Target:
        return Target(self.present_name(target.capability), target.suffix)

    def toolkit(self, release: Version) -> Toolkit:
        """One of `toolkit_releases`."""
        if release not in self._toolkits:
            targets = {
                target: Version.of(entry["ptx_in"].get(str(release), entry["ptx"]))
                for target, entry in self.targets.items()
                if self._knows(release, entry)
            }
            ptx = Version.of(self.releases[release]["ptx"])
            self._toolkits[release] = Toolkit(release, release, ptx, targets)
        return self._toolkits[release]

    def releases_with(self, target: Target) -> list[Version]:
        """The toolkits that know `target`, oldest first."""
        entry = self.targets.get(target)
        return [key for key in self.toolkit_releases if entry and self._knows(key, entry)]

    def releases_for(self, gpu: Capability) -> list[Version]:
        """The toolkits that know a target of the GPU's own, oldest first."""
        own = self.architectures[gpu]["targets"].values() if gpu in self.architectures else ()
        return [key for key in self.toolkit_releases if any(self._knows(key, t) for t in own)]

    def newest_toolkit_for(self, gpu: Capability) -> Toolkit:
        return self.toolkit((self.releases_for(gpu) or self.toolkit_releases)[-1])

    def gpus_of(self, toolkit: Toolkit) -> list[Capability]:
        return sorted({self.present_name(target.capability) for target in toolkit.targets})

    def requirement(self, release: Version) -> str | None:
        """What pip installs for this release's ptxas."""
        entry = self.releases.get(release, {})
        return f"{entry['wheel']}=={entry['ptxas']}" if entry.get("wheel") else None

    def limits(self, gpu: Capability) -> dict[str, int | None]:
        if gpu in self.architectures:
            return dict(self.architectures[gpu]["limits"])
        return dict.fromkeys(next(iter(self.architectures.values()))["limits"])

    @staticmethod
    def _knows(release: Version, target: Entry) -> bool:
        last = Version.of(target["until"]) if target["until"] else release
        return Version.of(target["since"]) <= release <= last


def overlay_paths() -> list[str]:
    names = os.environ.get(OVERLAY_VARIABLE, "").split(os.pathsep)
    return [os.path.expanduser(name.strip()) for name in names if name.strip()]


def digest(text: str) -> str:
    """Two checksums side by side; hashlib would slow every first route."""
    raw = text.encode()
    return f"{zlib.crc32(raw):08x}{zlib.adler32(raw):08x}"
