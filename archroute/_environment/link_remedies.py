"""The commands that give one package the libraries that it needs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from .._database.database import Database
from .._database.libraries import family_of, is_library_wheel
from .._database.lookup import Gpu
from .._host.loader import variable_folders
from .._host.python import Python, canonical
from .._linking.process import Failure
from .._model.text import listing
from .._remedies.commands import export_first, reinstall
from .._remedies.distributions import demands
from .._remedies.installed_torch import COMPANIONS
from .._remedies.libraries import requirement
from .._remedies.pytorch import companion_to_install, torch_to_install
from .copies import Copies
from .linkage import Linkage, framework_of
from .preloading import Habits
from .requirements import is_installed


class LinkRemedies:
    def __init__(
        self,
        db: Database,
        gpu: Gpu,
        python: Python,
        habits: Habits,
        linkage: Linkage,
        copies: Copies,
    ) -> None:
        self._db, self._gpu, self._python = db, gpu, python
        self._habits, self._linkage, self._copies = habits, linkage, copies
        self._name = habits.installed.name

    def missing(self, failures: Sequence[Failure]) -> str:
        names = list(dict.fromkeys(each.library for each in failures))
        if any(map(framework_of, names)):  # which brings the CUDA libraries along
            return self._framework()
        if self._other_build() and (companion := self._companion()):
            return companion
        wheels = {name: wheel for name in names if (wheel := self._wheel(name))}
        parts = []
        if others := [name for name in names if name not in wheels]:
            parts.append(f"Install {listing(others)} with conda or the system's package manager.")
        for name, wheel in list(wheels.items()):
            if users := self._that_rule_out(wheel):
                parts.append(f"{name} is in {wheel}, which {listing(users)} cannot use.")
                del wheels[name]
        if wheels:
            unreached = [name for name in wheels if not self._habits.reaches_wheel_of(name)]
            commands = [
                *self._installs(wheels.values()),
                *self._export(map(self._folder, unreached)),
            ]
            parts.append(f"{self._other_build()}Run: {' && '.join(commands)}")
        return " ".join(parts)

    def mismatch(self, failure: Failure) -> str:
        name, found = failure.library, str(failure.found)
        owner = self._copies.owner(found)
        if owner and framework_of(name):
            return self._companion() or self._built_for_another(owner.name, owner.subject)
        wheel = self._wheel(name)
        if wheel is None:
            return f"Install a newer {name}, or a build of {self._name} for this system."
        if owner and owner.name != canonical(wheel):
            return f"Install builds of {self._name} and {owner.name} for the same CUDA release."
        asked = self._habits.asking_for(name)
        is_unmet = asked is not None and not asked.is_met(self._python)
        if owner:
            upgrade = [wheel] if is_unmet else ["--upgrade", canonical(wheel)]
            return self.install(*upgrade)
        folder = os.path.dirname(found)
        is_named = folder in map(os.path.realpath, variable_folders())
        cause = f"LD_LIBRARY_PATH puts {folder} first. " if is_named else ""
        present = self._linkage.wheels.get(name)
        commands = [] if present and not is_unmet else [self._python.install(wheel)]
        commands += self._export([os.path.dirname(present[0]) if present else self._folder(name)])
        return f"{cause}Run: {' && '.join(commands)}"

    def install(self, *arguments: str) -> str:
        return f"Run: {self._python.install(*arguments)}"

    def again(self, name: str) -> str:
        return f"Run: {reinstall(self._python, [name])}"

    def on_the_path(self, folders: Iterable[str]) -> str:
        return f"Run: {self._export(folders)[0]}"

    def _wheel(self, soname: str) -> str | None:
        asked = self._habits.asking_for(soname)
        return asked.text if asked else requirement(soname, self._habits.cuda_major)

    def _that_rule_out(self, wheel: str) -> list[str]:
        """The other packages that require the installed release, where this is another."""
        name, present = canonical(wheel), self._python.distributions
        if name not in present or is_installed(self._python, wheel):
            return []
        users = demands(present, name, extras=False)
        return [
            user
            for user, wanted in users
            if user != self._name and wanted.specifier and is_installed(self._python, str(wanted))
        ]

    def _installs(self, wheels: Iterable[str]) -> list[str]:
        """With every other NVIDIA wheel that it requires, of which some load only later."""
        wanted = {canonical(wheel): wheel for wheel in wheels}
        kept = [name for name, wheel in wanted.items() if is_installed(self._python, wheel)]
        new = [wheel for name, wheel in wanted.items() if name not in kept]
        user, installed = self._habits.user, self._habits.installed
        if new and user and user["extra"]:  # which also brings what it compiles with
            new.insert(0, f"{installed.name}[{user['extra']}]=={installed.version}")
        new += [
            asked.text
            for name, asked in self._habits.asked.items()
            if name not in wanted
            and not (asked.is_optional or asked.is_met(self._python))
            and is_library_wheel(name)
        ]
        commands = [reinstall(self._python, kept)] if kept else []
        return [*commands, self._python.install(*new)] if new else commands

    def _other_build(self) -> str:
        own, framework = self._habits.cuda_major, self._linkage.framework
        other = framework.habits.cuda_major if framework else None
        if not (framework and own and other and own != other):
            return ""
        return (
            f"It is built for CUDA {own}, and {framework.habits.installed.name} for CUDA {other}: "
            f"install its build for CUDA {other}, if there is one. Otherwise add the libraries. "
        )

    def _companion(self) -> str | None:
        is_one = self._name in COMPANIONS
        return companion_to_install(self._gpu, self._python, self._name) if is_one else None

    def _framework(self) -> str:
        if self._name == "torch" and self._habits.installed.distribution:
            return self.again(self._name)
        asked = self._habits.asked.get("torch")
        if asked and "torch" not in self._python.distributions:
            return f"Install the PyTorch that it requires: {self._python.install(asked.text)}"
        advice = torch_to_install(self._db, self._gpu, python=self._python)
        return advice or f"Install PyTorch again, or a build of {self._name} for the installed one."

    def _built_for_another(self, framework: str, installed: str) -> str:
        advice = f"Install the build of {self._name} for {installed}, or build it against that."
        asked = self._habits.asked.get(framework)
        if asked is None or asked.is_met(self._python):
            return advice
        return f"{advice} Or install what it requires: {self._python.install(asked.text)}"

    def _folder(self, soname: str) -> str:
        """Where the library will lie once its wheel is installed."""
        family, wheel = family_of(soname), self._wheel(soname)
        assert family and wheel
        return os.path.join(
            self._python.site, family.folder(family.cuda_major_of(canonical(wheel)) or 0)
        )

    @staticmethod
    def _export(folders: Iterable[str]) -> list[str]:
        joined = ":".join(dict.fromkeys(folders))
        return [export_first("LD_LIBRARY_PATH", joined)] if joined else []
