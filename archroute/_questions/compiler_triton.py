"""The installed Triton as a route's compiler. It builds one target for a GPU, or fails."""

import os

from .._database.database import digest
from .._database.lookup import Gpu
from .._host.python import Python
from .._host.triton import VARIABLES, find_triton
from .._host.triton_ptxas import TritonPtxas
from .._model.compiler import Compiler
from .._model.errors import InvalidInput, NoRoute
from .._model.notice import notice
from .._routing import triton as releases
from .._routing.compilers import Found
from .._routing.drivers import driver_to_install
from .session import Session

_OVERRIDE = "TRITON_OVERRIDE_ARCH"


def variables() -> tuple[str | None, ...]:
    return tuple(map(os.environ.get, (*VARIABLES, _OVERRIDE)))


def installed(session: Session, gpu: Gpu) -> Found:
    db, python = session.db, Python()
    triton = find_triton(python)
    if triton is None:
        raise InvalidInput(
            "Triton is not installed in this Python.", "Install it, or give `ptxas`."
        )
    target = releases.target_for(db, gpu)
    compiler = Compiler("Triton", triton.version, triton.folder, digest(triton.compiler))
    its = TritonPtxas(gpu, target, triton, session.assemblers, python)
    opening, command = f"No route for GPU {gpu.capability}.", f"`archroute env {gpu.capability}`"
    another = f"Install another Triton; {command} says which."
    aborts = releases.aborts(triton.version, target.capability)
    if aborts and not triton.from_git:
        raise NoRoute(f"{opening} {compiler} cannot compile for it with any ptxas.", another)
    toolkit = its.current
    if isinstance(toolkit, str) or its.flaw(toolkit):
        knowing = db.releases_with(target)
        if able := [release for release in knowing if not its.flaw(db.toolkit(release))]:
            span = able[0] if len(able) == 1 else f"{able[0]} to {able[-1]}"
            cure = f"Set {its.variables[0]} to a ptxas from CUDA {span}; {command} finds one."
        elif not knowing:
            cure = f"Set {its.variables[0]} to a ptxas that knows {target}."
        elif its.flaw(db.toolkit(knowing[0])) == "too_new_for_driver":
            cure = f"Install {driver_to_install(db, gpu.capability, knowing[0])}."
        else:
            cure = another
        state = toolkit if isinstance(toolkit, str) else its.state(toolkit)
        raise NoRoute(f"{opening} {state}. Triton never falls back.", cure)

    doubts = []
    if aborts:
        doubts.append(f"The release of {compiler} aborts for this GPU. A build from git may not.")
    elif gpu.capability not in db.architectures or not releases.measured(triton.version):
        doubts.append(f"Only the ptxas of {compiler} was checked, and not its own compiler.")
    elif releases.lacks_half_dot(triton.version, gpu.capability):
        doubts.append(f"For this GPU, {compiler} aborts on a tl.dot of 16-bit floats.")
    elif releases.leaves_tensor_cores_idle(db, triton.version, target):
        doubts.append(f"For this GPU, the tl.dot of {compiler} uses no tensor cores.")
    if os.environ.get(_OVERRIDE):
        doubts.append(f"{_OVERRIDE} is set, and this answer does not allow for it.")
    notices = tuple(notice("compiler_not_sure", each, compiler=compiler) for each in doubts)
    reason = f"{compiler} runs {toolkit.path} ({toolkit.build}) for this GPU."
    only = {target: toolkit.targets[target]}
    return Found(compiler._replace(targets=only), reason, toolkit, notices)
