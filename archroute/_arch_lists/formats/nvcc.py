"""nvcc's -gencode, -arch and -code, and bare names such as `sm_90 compute_90`."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from ..._model.errors import InvalidInput
from ..._model.notice import notice
from ..._model.target import PLAIN, Target, in_order
from ..._model.text import few, quote
from ..._routing.flags import gencode
from ..prose import not_a_list, require_a_list_after
from .base import UNDOTTED, ListFormat, Order, Reader, Written, split_items

_SHORT_OPTIONS = {"generate-code": "gencode", "gpu-architecture": "arch", "gpu-code": "code"}
_NAMES = "gencode|generate-code|arch|gpu-architecture|code|gpu-code"
FLAG = re.compile(rf"(?<![\w-])(?:--?(?:{_NAMES})(?![\w-])|arch ?= ?compute_\w+ ?,|code=)")
_OPTION = re.compile(rf"(?<![^ ;=])--?({_NAMES})[= ;]+([^ ;]+)")
# Other tools take -arch too, and these options keep only one kind of image.
_NOT_A_BUILD = re.compile(
    r"(?<![\w.=-])(cuobjdump|nvlink|ptxas|--?cubin|--?ptx)(?![\w=/-]|\.(?!exe)\w)"
)
_BRANCH = re.compile(
    r"(?<![^ ;])[@!.]?(?:if|ifn?eq|ifn?def|elif|else|elseif|case)(?![^ ;:\[])"
    r"|\$\{\{|\$<(?:\$<|\w+[:>])"  # a workflow's expression, or CMake's; Make's `$<` is a file
)
_ASSIGNED = re.compile(r"(?<![^ ])(?:export |set )?(?!arch=c|code=)([a-z_]\w*) ?([:?+]?=|:) ?")


class _Code(NamedTuple):
    prefix: str  # sm, compute or lto
    target: Target


class Nvcc(ListFormat):
    name = "nvcc"
    example = "-gencode arch=compute_90a,code=sm_90a"
    telltale = "arch|gencode|sm_|compute_"
    separator = " "
    takes_other_words = True

    def read(self, body: str, reader: Reader) -> None:
        body = re.sub(r"[()]", " ", re.sub(r"\),", " ", body))
        if FLAG.search(body):
            body = re.sub(r"\b(arch|code) ?= ?(?=\[|sm_|compute_|lto_)", r"\1=", body)
            self._read_flags(_without_variables(body), reader)
        else:
            self._read_names(body, reader)

    def _read_names(self, body: str, reader: Reader) -> None:
        """As `torch.cuda.get_arch_list()` gives them, perhaps after some words."""
        words = split_items(body)
        before = list(takewhile(lambda word: not re.search("sm_|compute_", word), words))
        if words and before == words:
            raise not_a_list(" ".join(words))
        if before:
            require_a_list_after(" ".join(before), is_variable=False)
        for name in words[len(before) :]:
            code = self._code(name, reader)
            if code.prefix == "lto":
                raise self.refuse(name)
            (reader.found.cubins if code.prefix == "sm" else reader.found.ptx).append(code.target)
        _note_ignored(before, reader)
        alone = [target for target in reader.found.ptx if target not in reader.found.cubins]
        if alone and re.fullmatch(r"\w+(,\w+)+", body):
            name = f"compute_{alone[0].short}"
            message = f"{name} is read as PTX alone. In XLA's list it is a cubin too."
            remedy = "For that, give the format xla."
            reader.note(notice("item_reread", message, remedy, item=name, read_as=alone[:1]))

    def _read_flags(self, body: str, reader: Reader) -> None:
        body = re.sub(r"(?<=,) (?!-)| (?=[,=])|(?<==) ", "", body)
        if other := _NOT_A_BUILD.search(body):
            raise InvalidInput(
                f"With {quote(other[1])}, the flags do not say what a library holds.",
                "Give those of the nvcc command that builds it, or check the built file.",
            )
        arch, codes = None, []
        for option, value in _OPTION.findall(body):
            option, value = _SHORT_OPTIONS.get(option, option), value.rstrip(",.")
            if option == "gencode":
                self._gencode(value, reader)
            elif option == "code":
                codes.append(value)
            else:
                if arch:
                    message = f"nvcc keeps the last -arch, and drops {arch}."
                    reader.note(notice("item_ignored", message, item=arch))
                arch = value
        if codes and not arch:
            raise InvalidInput("nvcc refuses -code without -arch.", "Give both, or -gencode.")
        if codes:
            self._gencode(f"arch={arch},code={','.join(codes)}", reader)
        elif arch:
            self._arch(arch, reader)
        ignored = []
        for token in filter(None, re.split("[ ;]", _OPTION.sub(" ", body))):
            if token.startswith(("arch=", "code=")):
                self._gencode(token.rstrip(",."), reader)
            elif re.search(r"(?<![\w/$])(sm|compute)_\d|^--?(gencode|arch|code)\b", token):
                raise self.refuse(token)
            elif token.strip("[]{},"):
                ignored.append(token)
        _note_ignored(ignored, reader)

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
                reader.found.sources.append(virtual)
                message = f"{name} is for the linker; no GPU loads it."
                reader.note(notice("item_ignored", message, item=name))
            elif code.target == virtual:
                reader.found.ptx.append(virtual)
            else:
                raise InvalidInput(
                    f"nvcc refuses code={name} with arch={parts['arch']}.", "Make the two the same."
                )

    def refused_spelling(self, typed: str, was_quoted: bool) -> str | None:
        if not was_quoted and re.search(r",code=\w+,(?!arch=)\w", typed):
            return "several codes without brackets"
        return None

    def write(self, order: Order) -> Written:
        options = [gencode("cubin", target) for target in in_order(order.built.cubins)]
        options += [gencode("ptx", target) for target in in_order(order.built.ptx)]
        return Written(" ".join(word for option in options for word in option))


def _without_variables(body: str) -> str:
    """The flags without the names that they are assigned to, if one build gets them all."""
    replaced = [name for name, sign in _ASSIGNED.findall(body) if sign in ("=", ":=", "?=")]
    with_flags = [part for part in _ASSIGNED.split(body)[::3] if FLAG.search(part)]
    commands = [part for part in re.split(r"&&|\|\||\bnvcc ", body) if FLAG.search(part)]
    if _BRANCH.search(body) or len(commands) > 1 or (len(replaced) > 1 and len(with_flags) > 1):
        raise InvalidInput(
            "The flags depend on a condition, or are in more than one variable or command.",
            "Give those that the build gets.",
        )
    return _ASSIGNED.sub("", body)


def _note_ignored(words: list[str], reader: Reader) -> None:
    if words:
        message = f"What names no target is ignored: {few(map(quote, words))}."
        reader.note(notice("item_ignored", message, item=" ".join(words)))
