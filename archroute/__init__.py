"""Route any NVIDIA GPU to its pipeline, ptxas target and PTX version.

>>> route("GB10", toolkit="13.0").target
'sm_121a'
"""

import sys
from typing import TYPE_CHECKING

from ._library.routing import refresh, route
from ._model.errors import ArchrouteError, InvalidInput, NoDevice, NoRoute, Unavailable
from ._model.labels import (
    CauseCode,
    Culprit,
    DriverError,
    ErrorCode,
    EvidenceKind,
    FindingCode,
    Health,
    Keep,
    KernelStatus,
    Limiter,
    MismatchKind,
    NoticeCode,
    Output,
    Pipeline,
    Portability,
    ProblemCode,
    Status,
    Usable,
    Verdict,
)
from ._model.limits import Limits
from ._model.notice import Notice
from ._model.record import FrozenMap
from ._questions.device import Device, Hardware
from ._questions.session import GpuName, VersionName
from ._routing.flags import Flags
from ._routing.route import Route

__version__ = "0.1.0"
__all__ = [
    "Architecture",
    "ArchrouteError",
    "Cause",
    "CauseCode",
    "Comparison",
    "Culprit",
    "Device",
    "Diagnosis",
    "DriverError",
    "ErrorCode",
    "Evidence",
    "EvidenceKind",
    "Explanation",
    "FatbinCounts",
    "Feature",
    "FileReport",
    "Finding",
    "FindingCode",
    "Flags",
    "FrozenMap",
    "GpuName",
    "Hardware",
    "Health",
    "Host",
    "ImageCount",
    "InstalledDriver",
    "InvalidInput",
    "Keep",
    "Kernel",
    "KernelList",
    "KernelPlan",
    "KernelStatus",
    "Limiter",
    "Limits",
    "LogFacts",
    "Mismatch",
    "MismatchKind",
    "NoDevice",
    "NoRoute",
    "Notice",
    "NoticeCode",
    "Output",
    "Pipeline",
    "Plan",
    "Portability",
    "Problem",
    "ProblemCode",
    "Report",
    "Route",
    "Status",
    "TargetSupport",
    "Toolchain",
    "ToolkitResult",
    "Unavailable",
    "Usable",
    "Verdict",
    "Verification",
    "VersionName",
    "architecture",
    "check",
    "check_arch_list",
    "compare",
    "detect",
    "doctor",
    "explain",
    "features",
    "list_kernels",
    "plan",
    "refresh",
    "retarget_ptx",
    "route",
    "supports",
    "verify",
]

# Loaded on first use, so that a compiler that only routes does not pay for them.
_LAZY = {
    "_arch_lists.plan": ("KernelPlan", "Plan"),
    "_explain.results": ("Cause", "Explanation", "LogFacts"),
    "_library.building": ("plan",),
    "_library.checking": ("check", "check_arch_list"),
    "_library.comparing": ("compare",),
    "_library.detecting": ("detect",),
    "_library.diagnosing": ("doctor", "verify"),
    "_library.explaining": ("explain",),
    "_library.facts": ("architecture", "features", "supports"),
    "_library.listing": ("list_kernels",),
    "_model.finding": ("Finding",),
    "_model.problem": ("Problem",),
    "_ptx.retarget": ("retarget_ptx",),
    "_questions.detect": ("Host", "InstalledDriver", "Toolchain"),
    "_questions.doctor": ("Diagnosis",),
    "_routing.comparison": ("Comparison",),
    "_routing.description": ("Architecture", "Evidence", "Feature", "TargetSupport"),
    "_verdicts.kernel_list": ("Kernel", "KernelList"),
    "_verdicts.report": ("FatbinCounts", "FileReport", "ImageCount", "Report"),
    "_verify.results": ("Mismatch", "ToolkitResult", "Verification"),
}

if TYPE_CHECKING:
    from ._arch_lists.plan import KernelPlan, Plan
    from ._explain.results import Cause, Explanation, LogFacts
    from ._library.building import plan
    from ._library.checking import check, check_arch_list
    from ._library.comparing import compare
    from ._library.detecting import detect
    from ._library.diagnosing import doctor, verify
    from ._library.explaining import explain
    from ._library.facts import architecture, features, supports
    from ._library.listing import list_kernels
    from ._model.finding import Finding
    from ._model.problem import Problem
    from ._ptx.retarget import retarget_ptx
    from ._questions.detect import Host, InstalledDriver, Toolchain
    from ._questions.doctor import Diagnosis
    from ._routing.comparison import Comparison
    from ._routing.description import Architecture, Evidence, Feature, TargetSupport
    from ._verdicts.kernel_list import Kernel, KernelList
    from ._verdicts.report import FatbinCounts, FileReport, ImageCount, Report
    from ._verify.results import Mismatch, ToolkitResult, Verification
else:

    def __getattr__(name):
        for module, names in _LAZY.items():
            if name in names:
                found = getattr(__import__(f"{__name__}.{module}", fromlist=[name]), name)
                globals()[name] = found
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__


# A pickle names the module that its class was in. These held classes that are exported here.
for _former in (
    "_artifacts",
    "_artifacts.report",
    "_build",
    "_build.planner",
    "_detection",
    "_errors",
    "_session",
):
    sys.modules[f"{__name__}.{_former}"] = sys.modules[__name__]
