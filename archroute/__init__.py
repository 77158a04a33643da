"""Route any NVIDIA GPU to its pipeline, ptxas target and PTX version.

>>> route("GB10", toolkit="13.0").target
'sm_121a'
"""

from typing import TYPE_CHECKING

from archroute._errors import ArchrouteError, InvalidInput, NoDevice, NoRoute
from archroute._library import architecture, detect, refresh, route, supports
from archroute._routing.router import Route
from archroute._session import Device

__version__ = "0.1.0"
__all__ = [
    "Architecture",
    "ArchrouteError",
    "Device",
    "Host",
    "InvalidInput",
    "NoDevice",
    "NoRoute",
    "Plan",
    "Report",
    "Route",
    "architecture",
    "check",
    "check_arch_list",
    "detect",
    "plan",
    "refresh",
    "retarget_ptx",
    "route",
    "supports",
]

# Loaded on first use, so that a compiler that only routes does not pay for them.
_LAZY = {
    "Architecture": "_routing.description",
    "Host": "_detection",
    "Plan": "_build.planner",
    "Report": "_artifacts.report",
    "check": "_checking",
    "check_arch_list": "_checking",
    "plan": "_planning",
    "retarget_ptx": "_artifacts.ptx_text",
}

if TYPE_CHECKING:
    from archroute._artifacts.ptx_text import retarget_ptx
    from archroute._artifacts.report import Report
    from archroute._build.planner import Plan
    from archroute._checking import check, check_arch_list
    from archroute._detection import Host
    from archroute._planning import plan
    from archroute._routing.description import Architecture
else:

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'archroute' has no attribute {name!r}")
        return getattr(__import__(f"archroute.{_LAZY[name]}", fromlist=[name]), name)

    def __dir__():
        return __all__
