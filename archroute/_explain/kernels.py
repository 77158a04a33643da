"""Libraries that have no code for the GPU."""

from __future__ import annotations

from collections.abc import Iterator

from .._arch_lists.build_list import BuildList
from .._database.lookup import Gpu
from .._model.target import Capability, Target
from .._routing.compatibility import cubin_runs, ptx_runs
from .advice import DOCTOR, Reason, candidate, other_torch, rebuild, sentences, span_for
from .case import Case, spelled
from .gpu_names import gpu_in
from .matching import Hit
from .refusals import least_capability

_FIND_IT = f"{DOCTOR}, which names the package, or `archroute check FILE`"


def _covers(case: Case, built: BuildList, gpu: Gpu) -> bool:
    return any(cubin_runs(case.db, each, gpu.capability) for each in built.cubins) or any(
        ptx_runs(case.db, each, gpu.capability, gpu.driver) for each in built.ptx
    )


def _uncovered(case: Case) -> Gpu | None:
    """Of several GPUs, the one that the list leaves out."""
    left = [gpu for gpu in case.gpus if case.built and not _covers(case, case.built, gpu)]
    return left[0] if left else None


def _named(gpu: Gpu | None) -> str:
    return f"GPU {gpu.capability}" if gpu else "this GPU"


def no_kernel_image(case: Case, hit: Hit) -> Iterator[Reason]:
    gpu = _uncovered(case) or case.gpu
    torch = other_torch(case, gpu) if "uses_torch" in case.said else None
    torch = torch and f"If it is PyTorch itself: {torch}"  # last, as it ends in a command
    remedy = rebuild(case, gpu)
    message = f"A library has no code that {_named(gpu)} can run."
    if case.built and _uncovered(case):
        message = f"The build is for {spelled(case.built)}, and {_named(gpu)} runs none of those."
        yield Reason("no_kernel_image", message, sentences(remedy, torch))
        return
    if case.built and gpu:
        message += f" The list in the text ({spelled(case.built)}) covers it, so it is another's."
        torch = None
    if "may_be" in hit.fields:
        message = f"{hit.fields['may_be']} can mean that a library has no code for {_named(gpu)}."
        yield candidate("no_kernel_image", message, remedy, _FIND_IT)
    else:
        yield Reason("no_kernel_image", message, sentences(f"Run {_FIND_IT}.", remedy, torch))
        if "uses_cupy" in case.said:
            yield _cupys_nvrtc(case, gpu)


def _cupys_nvrtc(case: Case, gpu: Gpu | None) -> Reason:
    span = span_for(case, gpu)
    releases = f"of CUDA {span}" if any(span) else "of a newer CUDA"
    return candidate(
        "toolkit_too_old",
        f"If the kernel is CuPy's, its NVRTC is from before {_named(gpu)}, and built for another.",
        f"Install the NVRTC {releases}, and CuPy's build for that CUDA.",
    )


def _is_false_alarm(case: Case, gpu: Gpu) -> bool:
    """Some PyTorch releases warn of any GPU past their newest target, even if it runs that code."""
    if "newest_cc" in case.said:
        cubins = [Target(Capability.of(case.said["newest_cc"]))]
    elif case.built:
        cubins = case.built.cubins
    else:
        return False
    return any(cubin_runs(case.db, each, gpu.capability) for each in cubins)


def torch_lacks_gpu(case: Case, hit: Hit) -> Iterator[Reason]:
    if not case.said.keys() & {"sm_list", "built_cc"}:  # any other list is not PyTorch's own
        case = case._replace(built=None)
    named = gpu_in(case.db, hit.fields)  # which may be another of the machine's GPUs
    gpu = named._replace(driver=case.driver) if named else _uncovered(case) or case.gpu
    if gpu and _is_false_alarm(case, gpu):
        return
    built = f" It was built for {spelled(case.built)}." if case.built else ""
    general = f"Install a PyTorch that is built for it; {DOCTOR} names the release and variant."
    message = f"This PyTorch has no kernels for {_named(gpu)}.{built}"
    yield Reason("no_kernel_image", message, other_torch(case, gpu) or general)


def _least(case: Case, hit: Hit) -> Capability | None:
    if generation := hit.fields.get("generation", "").lower():
        names = {gpu: entry["name"] or "" for gpu, entry in case.db.architectures.items()}
        return next((gpu for gpu in names if names[gpu].lower().startswith(generation)), None)
    return least_capability(hit.fields)


def library_lacks_gpu(case: Case, hit: Hit) -> Iterator[Reason]:
    """The library says so itself."""
    library, gpu = hit.tool, case.gpu
    least = _least(case, hit)
    if least and not (gpu and gpu.capability >= least):
        this = f", and this GPU is {gpu.capability}" if gpu else ""
        message = f"{library} needs compute capability {least} or later{this}."
        remedy = "Use a backend, data type or release that supports this GPU, or a newer GPU."
    else:
        message = f"{library}, in this release, does not support {_named(gpu)}."
        remedy = "Use a newer release for a new GPU, or an older one for an old GPU."
        if gpu and gpu.capability <= case.db.gpus_of(case.db.latest)[0]:
            remedy = "Use an older release that still supports it, or another backend."
        elif gpu:
            remedy = f"Use a release that is built for {gpu.capability}, or another backend."
    yield Reason("library_lacks_gpu", message, remedy)
