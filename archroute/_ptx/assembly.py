"""What a real ptxas says of a module."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator

from .._database.database import Toolkit
from .._model.errors import Unavailable
from .._model.problem import Problem
from .fault import Fault, Placed, excerpt, problems
from .module import PtxModule
from .trouble import MACHINE_TROUBLE, ending

_LEAST_SECONDS = 120.0
_SECONDS_A_MIB = 60.0
_MOST_OUTPUT = 1 << 20
_LONGEST_MESSAGE = 300
_ROOM_TO_WORK = 1 << 20  # with less than this free, a failure may be the folder's
_SOURCE = "module.ptx"
_ERROR = re.compile(r"^ptxas (?:(.*?), line (\d+); )?\s*(?:error|fatal)\s*: *(.*)", re.MULTILINE)
_SUMMARY = "Ptx assembly aborted due to errors"
_REMEDIES = {
    "Unsupported .version": "Use a newer ptxas, or a lower .version.",
    "is not defined for option 'gpu-name'": "Use a ptxas that knows this .target.",
    "Unresolved extern": "Define it here, or link this module with the one that does.",
}


def refusals(toolkit: Toolkit, raw: bytes, module: PtxModule, path: str) -> list[Problem]:
    """Nothing if the toolkit's own program assembles the module for its `.target`.

    Raises:
        Unavailable: ptxas gave no answer, for a reason that is not the module's.
    """
    assert toolkit.path
    try:
        with tempfile.TemporaryDirectory(prefix="archroute-") as folder:
            status, said = _assemble(toolkit.path, raw, module, folder)
            is_full = shutil.disk_usage(folder).free < _ROOM_TO_WORK
    except OSError as error:
        raise _no_room(path, error.strerror or str(error)) from None
    if status == 0:
        return []
    faults = list(_faults(f"ptxas {toolkit.build or toolkit.release}", said))
    trouble = MACHINE_TROUBLE.search(said)
    if not any(line for line, _ in faults):  # an error on a line stands, whatever came after
        if is_full or trouble:
            raise _no_room(path, trouble[0] if trouble else "the temporary folder is full")
        if status < 0 or not faults:
            raise Unavailable(
                f"ptxas {ending(status)} on {path}, and gave no verdict. {excerpt(said)}".strip(),
                "Check the machine's memory, or try another release of ptxas.",
            )
    return problems(faults, path, by_driver=False)


def _assemble(program: str, raw: bytes, module: PtxModule, folder: str) -> tuple[int, str]:
    with open(os.path.join(folder, _SOURCE), "wb") as source:
        source.write(raw)
    seconds = _LEAST_SECONDS + _SECONDS_A_MIB * len(raw) / (1 << 20)
    # Its output goes to a file, as a large module can have millions of errors.
    with open(os.path.join(folder, "said"), "w+b") as said:
        try:
            status = subprocess.run(
                [program, f"-arch={module.target}", _SOURCE, "-o", "module.cubin", "-w"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=said,
                stderr=subprocess.STDOUT,
                timeout=seconds,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            raise Unavailable(
                f"{program} gave no answer in {seconds:.0f} seconds.",
                "Try again on a quieter machine, or name a toolkit and no ptxas.",
            ) from None
        except OSError as error:
            raise Unavailable(
                f"Cannot run {program}: {error.strerror}.", "Check that it is still installed."
            ) from None
        said.seek(0)
        return status, said.read(_MOST_OUTPUT).decode(errors="replace")


def _faults(name: str, said: str) -> Iterator[Placed]:
    for file, line, words in _ERROR.findall(said):
        if _SUMMARY in words:
            continue
        usual = "Correct the module, or give it another .target or .version."
        remedy = next((cure for sign, cure in _REMEDIES.items() if sign in words), usual)
        message = f"{name} says: {excerpt(words, _LONGEST_MESSAGE).rstrip('.')}."
        # An error in text that ptxas expands from an instruction has a line of that text.
        yield int(line) if file == _SOURCE else None, Fault(message, remedy, "refused_by_ptxas")


def _no_room(path: str, reason: str) -> Unavailable:
    return Unavailable(
        f"Cannot assemble {path}: {reason}.",
        "Free some memory and some space in the temporary folder, or point TMPDIR at another.",
    )
