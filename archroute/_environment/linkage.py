"""Whether each package's libraries would load, and which copies of CUDA's they would get."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._database.libraries import (
    families,
    family_of,
    is_library_wheel,
    is_of_driver,
    libraries,
    stem,
    user_named,
)
from .._host import this_machine
from .._host.loader import wheel_libraries
from .._host.python import Python
from .._linking.dynamic import Dynamic
from .._linking.process import Exports, Failure, Files, Preloads, Process, program_rpath
from .._model.errors import Unreadable
from .._verdicts.builds import BuildNames
from .packages import Installed
from .preloading import Habits


class Linked(NamedTuple):
    """What came of loading one package."""

    habits: Habits
    failures: list[Failure]
    optional: list[Failure]  # of parts that it works without
    loaded: dict[str, Dynamic]  # by path
    passed_over: set[str]  # missing libraries that are not CUDA's, of parts with no kernels


class Framework(NamedTuple):
    """A package that is imported before its extensions are."""

    habits: Habits
    process: Process  # as the import leaves it
    lacks: set[str]


class Linkage:
    def __init__(self, python: Python, installed: Sequence[Installed], names: BuildNames) -> None:
        self._python, self._names = python, names
        self._files = Files(list(_exports()))
        self.wheels = wheel_libraries(python)
        self._any = {os.path.basename(path): path for one in installed for path in one.libraries}
        self._interpreter = self._start()
        self.framework: Framework | None = None
        self.foreign: list[Installed] = []  # with libraries for another CPU or system

        every = [Habits(python, each, list(self._roots(each))) for each in installed]
        every = [each for each in every if each.roots or (each.user and each.user["opens"])]
        every.sort(key=lambda each: not (each.user and each.user["imports"]))
        self.linked = [
            self._link(each) for each in every if not is_library_wheel(each.installed.name)
        ]
        # NVIDIA's wheels are judged as their users load them, and alone only where none does.
        used = {os.path.realpath(path) for each in self.linked for path in each.loaded}
        self.linked += [
            self._link(each)
            for each in every
            if is_library_wheel(each.installed.name)
            and used.isdisjoint(map(os.path.realpath, each.installed.libraries))
        ]

    def _start(self) -> Process:
        program = self._python.executable or ""
        process = Process(self._files, program_rpath(program))
        preloaded = re.split("[: ]", os.environ.get("LD_PRELOAD", ""))
        for each in self._readable([os.path.realpath(program), *preloaded]):
            process.open(each, Preloads())
        return process

    def _readable(self, paths: Iterable[str]) -> Iterator[Dynamic]:
        for path in filter(os.path.isfile, paths):
            with contextlib.suppress(Unreadable):  # the scan has named it, if it matters
                yield self._files.dynamic(path)

    def _roots(self, installed: Installed) -> Iterator[Dynamic]:
        with_kernels = installed.paths_with_kernels()
        roots = [
            each
            for each in self._readable(installed.libraries)
            if each.path in with_kernels or any(map(is_followed, each.needed))
        ]
        own = [each for each in roots if each.cpu == this_machine.cpu()]
        if not own and (roots or any(path.endswith((".dll", ".pyd")) for path in with_kernels)):
            self.foreign.append(installed)
        yield from own

    def _link(self, habits: Habits) -> Linked:
        installed, user = habits.installed, habits.user
        preloads = habits.preloads(self.wheels, self._any)
        linked = Linked(habits, [], [], {}, set())
        base, known = self._interpreter, set[str]()
        if user and user["imports"]:
            base = base.fork()
            for library in self._readable(habits.imported(preloads)):
                linked.failures.extend(base.open(library, preloads))
            lacks = {each.library for each in linked.failures if each.kind == "missing"}
            self.framework = Framework(habits, base, lacks)
        elif self.framework and self._extends_framework(habits):
            _, base, known = self.framework  # which is blamed for what it lacks

        outcomes: dict[str, tuple[list[Failure], Process]] = {}
        opened, with_kernels = tuple(habits.opened()), installed.paths_with_kernels()
        for root in (*habits.roots, *([_opener(habits, opened)] if opened else ())):
            process = base.fork()
            met = [each for each in process.open(root, preloads) if each.library not in known]
            # Plug-ins for MPI or FFmpeg link to CUDA too, and need not load.
            has_kernels = root.path in with_kernels
            failures = [each for each in met if has_kernels or is_followed(each.library)]
            linked.passed_over.update(each.library for each in met if each not in failures)
            # Of several builds of one library, the package picks one that loads.
            build = self._names.of(root.path)
            if build not in outcomes or _weight(failures) < _weight(outcomes[build][0]):
                outcomes[build] = failures, process
        has_sound_part = any(_weight(failures)[0] == 0 for failures, _ in outcomes.values())
        for failures, process in outcomes.values():
            linked.loaded.update((each.path, each) for each in process.loaded.values())
            for each in failures:
                is_optional = _is_optional(each, habits, has_sound_part)
                (linked.optional if is_optional else linked.failures).append(each)
        if not (user or is_library_wheel(installed.name)):
            linked.failures.extend(self._not_opened(habits, base, preloads, known))
        return linked

    def _not_opened(
        self, habits: Habits, base: Process, preloads: Preloads, known: set[str]
    ) -> Iterator[Failure]:
        """Of the versions of a library that it names, it takes any."""
        for names in habits.mentioned.values():
            tries = [base.fork().open(_opener(habits, (name,)), preloads) for name in names]
            for each in min(reversed(tries), key=_weight):
                if each.library in names and each.library not in known:
                    yield each._replace(kind="named") if each.kind == "missing" else each

    def _extends_framework(self, habits: Habits) -> bool:
        needed = (name for root in habits.roots for name in root.needed)
        users = map(user_named, habits.installed.requires)
        return any(map(framework_of, needed)) or any(each and each["imports"] for each in users)


def framework_of(soname: str) -> str | None:
    users = libraries()["users"].items()
    return next((name for name, user in users if stem(soname) in user["libraries"]), None)


def is_followed(soname: str) -> bool:
    return bool(family_of(soname) or is_of_driver(soname) or framework_of(soname))


def _opener(habits: Habits, names: tuple[str, ...]) -> Dynamic:
    """What a package opens by name, as if a library with its search paths needed it."""
    return Dynamic("", this_machine.cpu(), None, names, (), habits.search_paths)


def _weight(failures: Sequence[Failure]) -> tuple[int, int]:
    return sum(each.kind != "unreached" for each in failures), len(failures)


def _is_optional(failure: Failure, habits: Habits, has_sound_part: bool) -> bool:
    if habits.user and habits.user["loads_on_demand"]:
        return failure.kind == "missing"
    family, asked = family_of(failure.library), habits.asking_for(failure.library)
    if failure.kind != "missing" or not family or (asked and not asked.is_optional):
        return False
    # A part that nothing else needs, for a library such as TensorRT that nothing asks for.
    name = os.path.basename(failure.user)
    is_leaf = bool(name) and not any(name in root.needed for root in habits.roots)
    return is_library_wheel(habits.installed.name) or (
        family.is_add_on and is_leaf and has_sound_part
    )


def _exports() -> Iterator[Exports]:
    wheels = {family.name: family.wheel for family in families().values()}
    for each in (*wheels.values(), *libraries()["users"].values()):
        if each["symbols"]:
            yield Exports(re.compile(each["symbols"].encode()), each["libraries"])
