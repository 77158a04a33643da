"""Reading the four build-list grammars. No token or suffix is dropped in silence."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from archroute._database import snapshot
from archroute._database.database import Database, Toolkit
from archroute._errors import InvalidInput
from archroute._model.target import FAMILY, PLAIN, SPECIFIC, Capability, Target
from archroute._model.text import choice, either, quote, tidy
from archroute._routing.compatibility import ptx_runs

MAX_LIST_CHARACTERS = 10_000
TORCH, CMAKE, NVCC, FLASHINFER = FORMATS = ("torch", "cmake", "nvcc", "flashinfer")
_EXAMPLES = {
    TORCH: "8.0;9.0a;12.0+PTX",
    CMAKE: "80-real;90a-real;120",
    NVCC: "-gencode arch=compute_90a,code=sm_90a",
    FLASHINFER: "8.9 9.0a 12.0f",
}
_VARIABLES = {
    "torch_cuda_arch_list": TORCH,
    "cmake_cuda_architectures": CMAKE,
    "cudaarchs": CMAKE,
    "flashinfer_cuda_arch_list": FLASHINFER,
}
# As a shell, a Dockerfile or CMake sets the variable.
_ASSIGNMENT = re.compile(
    rf"(?:export |set ?\( ?|set |env |arg |-d ?)?({'|'.join(_VARIABLES)})(?::\w+)?(?: ?=| )(.*)"
)
_DOTTED = r"[1-9][0-9]?\.[0-9][af]?"
_UNDOTTED = r"[1-9][0-9]{1,2}[af]?"
_NVCC_OPTIONS = {"generate-code": "gencode", "gpu-architecture": "arch", "gpu-code": "code"}
_NVCC_OPTION = re.compile(
    r"(?<![^ ;])--?(gencode|generate-code|arch|gpu-architecture|code|gpu-code)[= ;]([^ ;]+)"
)
_DEPENDS_ON_THE_BUILDER = ("native", "auto", "common", "off")


@dataclass
class BuildList:
    format: str = NVCC
    cubins: list[Target] = field(default_factory=list)
    ptx: list[Target] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def format_name(value: object) -> str:
    text = tidy(value).lower() if isinstance(value, str) else value
    return choice(_VARIABLES.get(str(text), text), "format", FORMATS)


def read_list(db: Database, text: object, format: object, toolkit: Toolkit) -> BuildList:
    if not isinstance(text, str) or len(text) > MAX_LIST_CHARACTERS:
        raise InvalidInput(
            f"A build list must be text of at most {MAX_LIST_CHARACTERS:,} characters.",
            f"Give one such as '{_EXAMPLES[TORCH]}'.",
        )
    body = tidy(re.sub(r"\\\r?\n", " ", text)).lower()
    name = None if format is None else format_name(format)
    if assigned := _ASSIGNMENT.fullmatch(body):
        name, body = name or _VARIABLES[assigned[1]], assigned[2]
        body = body.removesuffix(")") if "(" in assigned[0][: assigned.start(1)] else body
    quoted = '"' in body
    body = tidy(re.sub(r"\\?[\"']", "", body))
    reader = _Reader(db, toolkit, BuildList(name or _guess(body)))
    reader.read(body)
    found = reader.found
    if not (found.cubins or found.ptx):
        raise InvalidInput(
            f"The build list {quote(text)} names no target.",
            f"Give one such as '{_EXAMPLES[found.format]}'.",
        )
    if slip := _slip(found.format, body, quoted):
        found.warnings.append(f"The real {found.format} build would refuse {slip} in this list.")
    found.cubins, found.ptx = list(dict.fromkeys(found.cubins)), list(dict.fromkeys(found.ptx))
    return found


def _slip(format: str, body: str, quoted: bool) -> str | None:
    """Punctuation that is clear enough to read here, and that the list's consumer does not take."""
    if format == NVCC:
        bare_list = not quoted and re.search(r",code=\w+,(?!arch=)\w", body)
        return "several codes without brackets" if bare_list else None
    if format == CMAKE and re.search(r"all(-major)?[; ]+\w|\w[; ]+all", body):
        return "`all` beside other items"
    slips = {",": "commas", " +": "a space before +PTX"}
    slips |= {";": "semicolons"} if format == FLASHINFER else {}
    return next((name for mark, name in slips.items() if mark in body), None)


def _guess(body: str) -> str:
    if re.search(r"arch|gencode|sm_|compute_", body):
        return NVCC
    return CMAKE if re.match(r"[ ;\[]*(\d+(?![\d.])|all|off)", body) else TORCH


class _Reader:
    def __init__(self, db: Database, toolkit: Toolkit, found: BuildList) -> None:
        self.db, self.toolkit, self.found = db, toolkit, found

    def read(self, body: str) -> None:
        if self.found.format == NVCC:
            self.nvcc(re.sub(r" ?([,=]) ?", r"\1", body))
            return
        item = {TORCH: self.torch, CMAKE: self.cmake, FLASHINFER: self.flashinfer}
        for token in filter(None, re.split(r"[ ;,\[\]]", re.sub(r" ?\+ ?", "+", body))):
            item[self.found.format](token)

    def refuse(self, token: str) -> InvalidInput:
        name = self.found.format
        if token in _DEPENDS_ON_THE_BUILDER or (name == TORCH and token == "all"):
            return InvalidInput(
                f"{quote(token)} depends on the machine or the tool that builds.",
                "List the targets, or check the built file; `archroute plan GPU...` makes a list.",
            )
        return InvalidInput(
            f"{quote(token)} is not an item of a {name} list.",
            f"Such a list looks like '{_EXAMPLES[name]}'. If it is of another kind, give its format.",
        )

    def target(self, spelling: str) -> Target:
        target = Target.of("sm_" + spelling.replace(".", ""))
        if target in self.db.targets or target in self.toolkit.targets:
            return target
        own = [known for known in self.db.targets if known.capability == target.capability]
        if own:
            raise InvalidInput(f"There is no target {target}.", f"Use {either(own)}.")
        self.found.warnings.append(f"{target} is unknown to the database, and may not exist.")
        return target

    def torch(self, token: str) -> None:
        names = {name.lower(): items for name, items in snapshot.table("ecosystem")[TORCH]["names"].items()}
        if (name := token.removesuffix("+ptx")) in names:
            self.found.warnings.append(
                f"{name} is read as PyTorch's Python parser reads it: {';'.join(names[name])}. "
                "Its CMake parser may differ."
            )
            for item in names[name]:
                self.torch(item.lower())
            return
        parts = re.fullmatch(rf"({_DOTTED})(?:\(({_DOTTED})\))?(\+ptx)?", token)
        if not parts:
            raise self.refuse(token)
        virtual = self.target(parts[2] or parts[1])
        self.cubin(virtual, self.target(parts[1]))
        self.found.ptx += [virtual] if parts[3] else []
        if parts[2] or parts[1] not in snapshot.table("ecosystem")[TORCH]["accepts"]:
            self.found.warnings.append(
                f"PyTorch's Python parser refuses {token}; only its CMake build takes it."
            )

    def cmake(self, token: str) -> None:
        if self.everything(token):
            return
        parts = re.fullmatch(rf"({_UNDOTTED})(?:-(real|virtual))?", token)
        if not parts:
            raise self.refuse(token)
        target = self.target(parts[1])
        self.found.cubins += [target] if parts[2] != "virtual" else []
        self.found.ptx += [target] if parts[2] != "real" else []

    def flashinfer(self, token: str) -> None:
        if not re.fullmatch(_DOTTED, token):
            raise self.refuse(token)
        rules = snapshot.table("ecosystem")[FLASHINFER]
        given = target = self.target(token)
        if not given.suffix and given.capability >= Capability.of(rules["suffix_from"]):
            family = given._replace(suffix=FAMILY)
            shared = token in rules["prefers_family"] and family in self.toolkit.targets
            target = family if shared else given._replace(suffix=SPECIFIC)
        if target not in self.toolkit.targets and str(target) in rules["substitutes"]:
            target = Target.of(rules["substitutes"][str(target)])
        if target != given:
            self.found.warnings.append(f"FlashInfer builds {target} for {token}.")
        self.found.cubins.append(target)

    def everything(self, token: str) -> bool:
        if token not in ("all", "all-major"):
            return False
        plain = sorted(target for target in self.toolkit.targets if target.suffix == PLAIN)
        majors = [t for t in plain if t.capability.minor == 0 or t == plain[0]]
        self.found.cubins += plain if token == "all" else majors
        self.found.ptx.append(majors[-1])
        self.found.warnings.append(f"{token} is expanded as nvcc {self.toolkit.release} does it.")
        return True

    def nvcc(self, body: str) -> None:
        shorthand: dict[str, str] = {}
        for option, value in _NVCC_OPTION.findall(body):
            option = _NVCC_OPTIONS.get(option, option)
            if option == "gencode":
                self.gencode(value.rstrip(","))
                continue
            if option == "code" and option in shorthand:
                value = f"{shorthand[option]},{value}"
            elif option in shorthand:
                self.found.warnings.append(f"nvcc keeps the last -arch, and drops {shorthand[option]}.")
            shorthand[option] = value
        if "code" in shorthand:
            self.gencode(f"arch={shorthand.get('arch')},code={shorthand['code']}")
        elif "arch" in shorthand:
            self.arch(shorthand["arch"])
        for token in filter(None, re.split("[ ;]", _NVCC_OPTION.sub(" ", body))):
            self.loose_word(token)

    def loose_word(self, token: str) -> None:
        """A bare `arch=...,code=...`, or names as `torch.cuda.get_arch_list()` prints them."""
        if token.startswith(("arch=", "code=")):
            self.gencode(token)
        elif token.lstrip("[").startswith(("sm_", "compute_")):
            for name in filter(None, re.split(r"[,\[\]]", token)):
                kind, target = self.code(name)
                (self.found.cubins if kind == "sm" else self.found.ptx).append(target)
        elif re.search(r"sm_|compute_|^--?(gencode|arch|code)\b", token):
            raise self.refuse(token)
        else:
            self.found.warnings.append(f"{quote(token)} names no target, and is ignored.")

    def code(self, name: str) -> tuple[str, Target]:
        parts = re.fullmatch(rf"(sm|compute|lto)_({_UNDOTTED})", name)
        if not parts:
            raise self.refuse(name)
        return parts[1], self.target(parts[2])

    def arch(self, value: str) -> None:
        if not self.everything(value):
            kind, target = self.code(value)
            if kind == "lto":
                raise self.refuse(value)
            self.found.cubins += [target] if kind == "sm" else []
            self.found.ptx += [target, target._replace(suffix=PLAIN)]

    def gencode(self, value: str) -> None:
        parts = re.fullmatch(r"arch=(?P<arch>\w+),code=(?P<code>[^=]+)", value) or re.fullmatch(
            r"code=(?P<code>[^=]+),arch=(?P<arch>\w+)", value
        )
        if not parts or not parts["arch"].startswith("compute_"):
            raise self.refuse(value)
        virtual = self.code(parts["arch"])[1]
        for name in parts["code"].strip("[]").split(","):
            kind, target = self.code(name)
            if kind == "sm":
                self.cubin(virtual, target)
            elif kind == "lto":
                self.found.warnings.append(f"{name} is for the linker; no GPU loads it.")
            elif target == virtual:
                self.found.ptx.append(target)
            else:
                raise InvalidInput(
                    f"nvcc refuses code={name} with arch={parts['arch']}.", "Make the two the same."
                )

    def cubin(self, virtual: Target, target: Target) -> None:
        if not ptx_runs(self.db, virtual, target.capability) or (
            virtual.suffix == SPECIFIC != target.suffix
        ):
            raise InvalidInput(
                f"compute_{virtual.short} cannot be compiled to {target}.",
                f"Use compute_{target.short} for it.",
            )
        built = target._replace(suffix=target.suffix or virtual.suffix)
        if built != virtual:
            self.found.warnings.append(
                f"{built} is built from compute_{virtual.short}, and has only that one's features."
            )
        self.found.cubins.append(built)
