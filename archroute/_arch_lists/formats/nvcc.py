"""nvcc's -gencode, -arch and -code, and bare names such as `sm_90 compute_90`."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..._model.errors import InvalidInput
from ..._model.notice import notice
from ..._model.target import PLAIN, Target, in_order
from ..._model.text import quote
from ..._routing.flags import gencode
from .base import UNDOTTED, ListFormat, Order, Reader, Written

_SHORT_OPTIONS = {"generate-code": "gencode", "gpu-architecture": "arch", "gpu-code": "code"}
_OPTION = re.compile(
    r"(?<![^ ;])--?(gencode|generate-code|arch|gpu-architecture|code|gpu-code)[= ;]([^ ;]+)"
)


class _Code(NamedTuple):
    prefix: str  # sm, compute or lto
    target: Target


class Nvcc(ListFormat):
    name = "nvcc"
    example = "-gencode arch=compute_90a,code=sm_90a"
    telltale = "arch|gencode|sm_|compute_"

    def read(self, body: str, reader: Reader) -> None:
        body = re.sub(r" ?([,=]) ?", r"\1", body)
        arch, codes = None, []
        for option, value in _OPTION.findall(body):
            option = _SHORT_OPTIONS.get(option, option)
            if option == "gencode":
                self._gencode(value.rstrip(","), reader)
            elif option == "code":
                codes.append(value)
            else:
                if arch:
                    message = f"nvcc keeps the last -arch, and drops {arch}."
                    reader.note(notice("item_ignored", message, item=arch))
                arch = value
        if codes:
            self._gencode(f"arch={arch},code={','.join(codes)}", reader)
        elif arch:
            self._arch(arch, reader)
        for token in filter(None, re.split("[ ;]", _OPTION.sub(" ", body))):
            self._loose_word(token, reader)

    def _loose_word(self, token: str, reader: Reader) -> None:
        """A bare `arch=...,code=...`, or names as `torch.cuda.get_arch_list()` prints them."""
        if token.startswith(("arch=", "code=")):
            self._gencode(token, reader)
        elif token.lstrip("[").startswith(("sm_", "compute_")):
            for name in filter(None, re.split(r"[,\[\]]", token)):
                code = self._code(name, reader)
                targets = reader.found.cubins if code.prefix == "sm" else reader.found.ptx
                targets.append(code.target)
        elif re.search(r"sm_|compute_|^--?(gencode|arch|code)\b", token):
            raise self.refuse(token)
        else:
            message = f"{quote(token)} names no target, and is ignored."
            reader.note(notice("item_ignored", message, item=token))

    def _code(self, name: str, reader: Reader) -> _Code:
        parts = re.fullmatch(rf"(?P<prefix>sm|compute|lto)_(?P<target>{UNDOTTED})", name)
        if not parts:
            raise self.refuse(name)
        return _Code(parts["prefix"], reader.target(parts["target"]))

    def _arch(self, value: str, reader: Reader) -> None:
        if value in ("all", "all-major"):
            reader.add_all(value)
            return
        code = self._code(value, reader)
        if code.prefix == "lto":
            raise self.refuse(value)
        if code.prefix == "sm":
            reader.found.cubins.append(code.target)
        reader.found.ptx += [code.target, code.target._replace(suffix=PLAIN)]

    def _gencode(self, value: str, reader: Reader) -> None:
        parts = re.fullmatch(r"arch=(?P<arch>\w+),code=(?P<code>[^=]+)", value) or re.fullmatch(
            r"code=(?P<code>[^=]+),arch=(?P<arch>\w+)", value
        )
        if not parts or not parts["arch"].startswith("compute_"):
            raise self.refuse(value)
        virtual = self._code(parts["arch"], reader).target
        for name in parts["code"].strip("[]").split(","):
            code = self._code(name, reader)
            if code.prefix == "sm":
                reader.add_cubin(virtual, code.target)
            elif code.prefix == "lto":
                message = f"{name} is for the linker; no GPU loads it."
                reader.note(notice("item_ignored", message, item=name))
            elif code.target == virtual:
                reader.found.ptx.append(virtual)
            else:
                raise InvalidInput(
                    f"nvcc refuses code={name} with arch={parts['arch']}.", "Make the two the same."
                )

    def refused_punctuation(self, body: str, was_quoted: bool) -> str | None:
        if not was_quoted and re.search(r",code=\w+,(?!arch=)\w", body):
            return "several codes without brackets"
        return None

    def write(self, order: Order) -> Written:
        options = [gencode("cubin", target) for target in in_order(order.built.cubins)]
        options += [gencode("ptx", target) for target in in_order(order.built.ptx)]
        return Written(" ".join(word for option in options for word in option))
