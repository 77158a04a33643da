"""CMAKE_CUDA_ARCHITECTURES."""

from __future__ import annotations

import re

from packaging.version import Version

from ..._database.tables import ecosystem
from ..._model.errors import InvalidInput
from ..._model.notice import Notice, notice
from ..._model.target import FAMILY, SPECIFIC, Suffix, Target
from ..._model.text import either, listing, quote, word
from ..build_list import BuildList
from .base import UNDOTTED, Inexpressible, ListFormat, Order, Reader, Written, split_items
from .families import without_families

_ITEM = re.compile(rf"(?P<target>{UNDOTTED})(?:-(?P<only>real|virtual))?")
# Alone, or as `cmake --version` prints it.
_VERSION = re.compile(
    r"(cmake3?[ -]?)?(version |v)?(?P<number>\d{1,2}(\.\d{1,8}){0,3})(-[\w.-]+)?( cmake suite .*)?",
    re.ASCII,
)


def takes_suffix(version: Version, suffix: Suffix) -> bool:
    """Whether that CMake lets CMAKE_CUDA_ARCHITECTURES have a target with the suffix."""
    spans = ecosystem()["cmake"]["refuses"].get(suffix, [])
    return not any(Version(span["since"]) <= version < Version(span["before"]) for span in spans)


def cmake_version(given: object) -> Version:
    """A release without its patch number is its first, which takes the least."""
    spelt = ".".join(map(quote, given)) if isinstance(given, tuple | list) else given
    parts = _VERSION.fullmatch(word(spelt, "CMake version", "3.31.8"))
    if not parts:
        raise InvalidInput(
            f"{quote(given)} is not a CMake version.",
            "Give what `cmake --version` prints, such as 3.31.8.",
        )
    version = Version(parts["number"])
    if isinstance(given, float) and version < _first_reader() and version.minor < 10:
        return Version(f"{version}0")  # 3.30 arrives as 3.3
    return version


def _first_reader() -> Version:
    return Version(ecosystem()["cmake"]["reads_from"])


def releases_for(suffix: str) -> list[str]:
    """The first release of each series that takes it again."""
    return [span["before"] for span in ecosystem()["cmake"]["refuses"][suffix]]


class CMake(ListFormat):
    name = "cmake"
    example = "80-real;90a-real;120"
    variables = ("cmake_cuda_architectures", "cudaarchs", "cuda_architectures")
    telltale = r"^[ ;\[]*(\d+(?![\d.])|all|off)"
    refused_marks = {
        r"all(-major)?[; ]|[; ]all": "`all` beside other items",
        ",": "commas",
        " ": "spaces",
        "^;": "a semicolon at the start",
        "[A-Z]": "capitals",
    }

    def read(self, body: str, reader: Reader) -> None:
        for token in split_items(body):
            if token in ("all", "all-major"):
                reader.add_all(token)
                continue
            parts = _ITEM.fullmatch(token)
            if not parts:
                raise self.refuse(token)
            target = reader.target(parts["target"])
            if parts["only"] != "virtual":
                reader.found.cubins.append(target)
            if parts["only"] != "real":
                reader.found.ptx.append(target)

    def implies_ptx(self, body: str) -> bool:
        return not re.search("-real|-virtual|all", body)

    def write(self, order: Order) -> Written:
        built, notices = order.built, []
        if order.cmake is None:
            notices = self._version_notices(built)
        else:
            version = cmake_version(order.cmake)
            if version < _first_reader():
                raise Inexpressible(f"CMake reads one from {_first_reader()} on, not in {version}.")
            suffixed = [target for target in built.targets if target.suffix]
            if suffixed and not takes_suffix(version, SPECIFIC):
                raise Inexpressible(
                    f"CMake {version} refuses {listing(suffixed)}. "
                    f"Use {either(releases_for(SPECIFIC))} or later."
                )
            if not takes_suffix(version, FAMILY):
                built = without_families(order, self.name, f"CMake {version}")
                notices = built.notices
        return Written(";".join(_item(target, built) for target in built.targets), tuple(notices))

    def _version_notices(self, built: BuildList) -> list[Notice]:
        families = [target for target in built.targets if target.suffix == FAMILY]
        if not families:
            return []
        needs = releases_for(FAMILY)
        message = f"CMake takes {listing(families)} only from {listing(needs)} on."
        remedy = "For an older one, give `plan` its version with --cmake."
        data = {"format": self.name, "targets": families, "needs": needs}
        return [notice("tool_version_matters", message, remedy, **data)]


def _item(target: Target, built: BuildList) -> str:
    if target not in built.ptx:
        return f"{target.short}-real"
    return target.short if target in built.cubins else f"{target.short}-virtual"
