"""Whether Triton's ptxas does for a GPU, and which one to give it otherwise."""

from __future__ import annotations

import contextlib
import shutil

from archroute._database import lookup, snapshot
from archroute._database.database import Toolkit
from archroute._errors import InvalidInput, NoRoute
from archroute._host import triton
from archroute._model.record import FrozenMap, Record
from archroute._model.target import PLAIN, SPECIFIC, Capability, Target
from archroute._model.version import Version
from archroute._routing.compatibility import name_under
from archroute._session import Session


class Environment(Record):
    """What Triton needs set for one GPU. `variables` is empty where it already works."""

    gpu: str
    target: str
    triton: str | None
    ptxas: str
    variables: FrozenMap[str]
    reason: str


class TritonNeeds:
    def __init__(self, session: Session, gpu: Capability, driver: lookup.Driver | None) -> None:
        self.session, self.gpu, self.driver = session, gpu, driver
        self.triton = triton.installed()
        reported = name_under(session.db, gpu, driver)
        first = Capability.of(snapshot.table("ecosystem")["triton"]["suffix_from"])
        self.target = Target(reported, SPECIFIC if reported >= first else PLAIN)

    def current(self) -> Toolkit | None:
        """The ptxas that Triton would really run."""
        for path in self.triton.assemblers(self.target.capability) if self.triton else ():
            # Triton runs the value as it stands: a folder or a quoted path does not work for it.
            if program := shutil.which(path):
                with contextlib.suppress(InvalidInput):
                    return self.session.machine.assembler(program)
        return None

    def flaw(self, toolkit: Toolkit) -> str | None:
        if self.target not in toolkit.targets:
            return f"does not know {self.target}"
        if self.driver and not self.driver.runs_cubins_from(toolkit.release):
            return f"builds cubins that {self.driver} cannot load"
        newest = self.triton and self.triton.newest_cuda_major
        return "is too new for this Triton" if newest and toolkit.release.major > newest else None

    def _require_new_enough(self) -> None:
        first = snapshot.table("ecosystem")["triton"]["knows_from"].get(str(self.gpu))
        version = self.triton and Version.read(".".join(self.triton.version.split(".")[:2]))
        if first and version and version < Version.of(first):
            raise NoRoute(
                f"Triton {version} cannot compile for GPU {self.gpu} with any ptxas.",
                f"Upgrade it: pip install 'triton>={first}'",
            )

    def environment(self) -> Environment:
        self._require_new_enough()
        current = self.current()
        if self.triton is None:
            state = "Triton is not installed in this Python"
        elif current is None:
            state = f"Triton {self.triton.version} has no working ptxas"
        else:
            state = f"Triton {self.triton.version} uses ptxas {current.build}, which "
            state += self.flaw(current) or f"builds {self.target}"
            if not self.flaw(current):
                return self._result(current, (), f"{state}. Nothing needs setting.")
        local = self.session.machine.assemblers()
        better = next((toolkit for toolkit in local if not self.flaw(toolkit)), None)
        if better is None:
            raise NoRoute(
                f"{state}, and no ptxas on this host builds {self.target} for it.",
                self._cure(current),
            )
        names = (triton.VARIABLE, triton.NEWER_VARIABLE)
        variables = self.triton.variables(self.target.capability) if self.triton else names
        return self._result(better, variables, f"{state}. Use ptxas {better.build}.")

    def _result(self, toolkit: Toolkit, variables: tuple[str, ...], reason: str) -> Environment:
        return Environment(
            gpu=str(self.gpu),
            target=str(self.target),
            triton=self.triton.version if self.triton else None,
            ptxas=str(toolkit.path),
            variables=FrozenMap(dict.fromkeys(variables, str(toolkit.path))),
            reason=reason,
        )

    def _cure(self, current: Toolkit | None) -> str:
        db = self.session.db
        knowing = [release for release in db.releases_with(self.target) if db.requirement(release)]
        able = [release for release in knowing if not self.flaw(db.toolkit(release))]
        if not knowing:
            return f"Install a CUDA toolkit that knows {self.target}, and put it on PATH."
        if not able:
            if self.driver and not self.driver.runs_cubins_from(knowing[0]):
                return f"Install {lookup.driver_name(db, Version(knowing[0].major, 0))} first."
            return "Upgrade Triton: pip install --upgrade triton"
        # Stay as near as possible to what the driver, or else Triton, came with.
        anchor = self.driver.cuda if self.driver else (current or db.latest).release
        release = max((each for each in able if each <= anchor), default=able[0])
        return f"Install one, and try again: pip install --no-deps {db.requirement(release)}"
