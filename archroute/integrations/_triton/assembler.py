"""Whether Triton's ptxas does for a GPU, and which one to give it otherwise."""

from __future__ import annotations

from ..._database.database import Database, Toolkit
from ..._database.lookup import Gpu
from ..._host.assemblers import Assemblers
from ..._host.python import Python
from ..._host.triton import Triton
from ..._host.triton_ptxas import TritonPtxas
from ..._model.errors import NoRoute
from ..._model.record import FrozenMap
from ..._model.version import Version
from ..._remedies.drivers import newer_driver
from ..._routing import triton as releases
from .environment import Environment


class TritonNeeds(TritonPtxas):
    def __init__(
        self, db: Database, gpu: Gpu, triton: Triton | None, assemblers: Assemblers, python: Python
    ) -> None:
        super().__init__(gpu, releases.target_for(db, gpu), triton, assemblers, python)
        self.db = db

    def environment(self) -> Environment:
        current, triton = self.current, self.triton
        works = not isinstance(current, str) and not self.flaw(current)
        # A build from git that brings a ptxas for the GPU may be ahead of its version.
        if triton and self.release_aborts() and not (triton.from_git and works):
            raise NoRoute(
                f"Triton {triton.version} cannot compile for GPU {self.gpu.capability} with any "
                "ptxas: tl.dot aborts, and other kernels may. No variable can help.",
                self.upgrade(triton),
            )
        state = current if isinstance(current, str) else self.state(current)
        if works and not isinstance(current, str):
            return self._result(current, (), f"{state}. Nothing needs setting.")
        local = (one.toolkit for one in self.assemblers.in_order())
        better = next((toolkit for toolkit in local if not self.flaw(toolkit)), None)
        if better is None:
            raise NoRoute(
                f"{state}, and no ptxas on this host builds {self.target} for it.", self._cure()
            )
        return self._result(better, self.variables, f"{state}. Use ptxas {better.build}.")

    def release_aborts(self) -> bool:
        return bool(self.triton and releases.aborts(self.triton.version, self.target.capability))

    def upgrade(self, triton: Triton) -> str:
        from .upgrade import upgrade

        return upgrade(self.db, self.gpu, triton, self.python)

    def _result(self, toolkit: Toolkit, variables: tuple[str, ...], reason: str) -> Environment:
        return Environment(
            gpu=str(self.gpu.capability),
            target=str(self.target),
            triton=self.triton.version if self.triton else None,
            ptxas=str(toolkit.path),
            variables=FrozenMap(dict.fromkeys(variables, str(toolkit.path))),
            reason=reason,
        )

    def _cure(self) -> str:
        db, driver = self.db, self.gpu.driver
        knowing = [release for release in db.releases_with(self.target) if db.requirement(release)]
        able = [release for release in knowing if not self.flaw(db.toolkit(release))]
        if not knowing:
            return f"Install a CUDA toolkit that knows {self.target}, and put it on PATH."
        if not able:
            too_old = driver and not driver.runs_cubins_from(knowing[0])
            if too_old and (advice := newer_driver(db, self.gpu, Version(knowing[0].major, 0))):
                return advice
            if self.triton:
                return self.upgrade(self.triton)
            able = knowing
        # Stay as near as possible to what the driver, or else Triton, came with.
        came_with = db.latest if isinstance(self.current, str) else self.current
        anchor = driver.cuda if driver else came_with.release
        release = max((each for each in able if each <= anchor), default=able[0])
        wheel = str(db.requirement(release))
        return f"Install one, and try again: {self.python.install('--no-deps', wheel)}"
