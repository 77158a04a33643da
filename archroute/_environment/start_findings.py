"""What `doctor` says of starting CUDA on this machine."""

from __future__ import annotations

import os
import re
import shlex
from typing import NamedTuple

from .._database.libraries import why_cuda_cannot_start
from .._host import cuda_driver
from .._host.facts import Card, Unavailable
from .._host.inventory import visible_devices
from .._host.loader import system_places, variable_folders
from .._model.finding import Finding, fault, note, ok
from .._model.text import quote
from .._model.version import Version

_SUBJECT = "CUDA"
_OWN_VERSION = re.compile(r"libcuda\.so\.(\d{3}\.[\d.]+)$")


class Startup(NamedTuple):
    outcome: cuda_driver.Start | Unavailable
    kernel_driver: str | None

    @classmethod
    def tried(cls, interpreter: str, kernel_driver: str | None) -> Startup:
        try:
            return cls(cuda_driver.start(interpreter), kernel_driver)
        except Unavailable as error:
            return cls(error, kernel_driver)

    @property
    def cuda(self) -> Version | None:
        """That of the libcuda that works, which a compatibility package makes newer."""
        outcome = self.outcome
        return (
            None
            if isinstance(outcome, Unavailable) or outcome.status
            else outcome.seen.cuda_version
        )

    def finding(self, card: Card) -> Finding:
        outcome = self.outcome
        if isinstance(outcome, cuda_driver.NoInterpreter):
            return note("cuda_not_checked", _SUBJECT, f"cuInit was not tried: {outcome}.")
        if isinstance(outcome, Unavailable):
            message = f"CUDA cannot start: {outcome}."
            return fault("cuda_cannot_start", _SUBJECT, "driver", message, str(outcome.remedy))
        loaded = self._loaded(outcome.library)
        if outcome.has_failed:
            failure = why_cuda_cannot_start(outcome.status)
            message = f"CUDA cannot start: {failure.cause}. cuInit gave {failure.name}"
            message += f" ({outcome.status})." if failure.name.startswith("CUDA") else "."
            remedy = _without_its_folder(outcome.library) or failure.remedy
            return fault("cuda_cannot_start", _SUBJECT, "driver", f"{message} {loaded}", remedy)
        if any(_is_same(card, seen) for seen in outcome.seen.cards):
            return ok("cuda_starts", _SUBJECT, f"cuInit works. {loaded}")
        visible = visible_devices()
        hidden = "" if visible is None else f" CUDA_VISIBLE_DEVICES is {quote(visible)}."
        message = f"NVML lists this GPU, and CUDA does not offer it.{hidden} {loaded}"
        usual = why_cuda_cannot_start(cuda_driver.NO_DEVICE).remedy
        remedy = _without_its_folder(outcome.library) or usual
        return fault("no_usable_device", _SUBJECT, "driver", message, remedy)

    def _loaded(self, library: str | None) -> str:
        if library is None:
            return "The driver's library was loaded."
        real, kernel = os.path.realpath(library), self.kernel_driver
        traits = []
        if "/stubs/" in real:
            traits.append("a stub" if "/stubs/" in library else f"a link to the stub {real}")
        elif "compat" in os.path.dirname(real):
            traits.append("from a forward-compatibility package")
        if own := _OWN_VERSION.search(real):
            differs = kernel and kernel != own[1]
            beside = f", while the kernel's driver is {kernel}" if differs else ""
            traits.append(f"of driver {own[1]}{beside}")
        return ", ".join([f"It loaded {library}", *traits]) + "."


def _is_same(card: Card, seen: Card) -> bool:
    """By capability where no UUID tells: on Jetson, NVML and CUDA give different ones."""
    if card.uuid and card.memory_bytes and not card.mig_enabled and seen.uuid:
        return card.uuid.lower() == seen.uuid.lower()
    return card.capability == seen.capability


def _without_its_folder(library: str | None) -> str | None:
    """Where LD_LIBRARY_PATH puts this libcuda ahead of another."""
    folders = variable_folders()
    if library is None or os.path.dirname(library) not in folders:
        return None
    name, real = os.path.basename(library), os.path.realpath(library)
    kept = [each for each in folders if os.path.realpath(os.path.join(each, name)) != real]
    places = [*(os.path.join(each, name) for each in kept), *system_places(name)]
    other = next(filter(os.path.isfile, places), None)
    if other is None or os.path.realpath(other) == real:
        return None
    command = f"export LD_LIBRARY_PATH={shlex.quote(':'.join(kept))}"
    return f"LD_LIBRARY_PATH hides {other}. Run: {command if kept else 'unset LD_LIBRARY_PATH'}"
