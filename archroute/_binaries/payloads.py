"""What only an image's own bytes tell: a PTX module's real header, and the names of kernels.

These work only while the scanner has the file open.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, partial

from .._model.errors import Unreadable
from .._model.target import Target
from .._model.version import Version
from .._ptx.text import TARGET, VERSION, blank_comments, target_of
from .image import Image
from .resources import Cubin
from .source import MIB, Budget

_OPENING_SIZES = (48, 1024, 16 << 10, MIB)  # fatbinary strips comments, so the first is usual
_ENTRY = re.compile(r"(\.(?:visible|weak|extern)\s+)?\.entry\s+([\w$%]+)", re.ASCII)


def ptx_header(image: Image) -> tuple[Target, Version]:
    """The `.target` and `.version` of the text, which the driver obeys over the entry's header."""
    return text_header(image.opening or partial(image.payload().peek, 0))


def text_header(first_bytes: Callable[[int], bytes]) -> tuple[Target, Version]:
    for size in _OPENING_SIZES:
        opening = first_bytes(size)
        is_whole = len(opening) < size
        if header := (_usual_header if size == _OPENING_SIZES[0] else _header)(opening, is_whole):
            return header
        if is_whole:
            break
    raise Unreadable("a PTX entry has no .version and .target, so it is corrupt or obfuscated")


def _header(opening: bytes, is_whole: bool) -> tuple[Target, Version] | None:
    code = blank_comments(opening.decode("latin-1"))
    version, target = VERSION.search(code), TARGET.search(code)
    # At the very end, `sm_90` may be the start of `sm_90a`.
    if version and target and (is_whole or target.end() < len(code)):
        return target_of(target), Version.of(version[1])
    return None


_usual_header = lru_cache(maxsize=256)(_header)  # a library's entries nearly all start alike


def kernel_names(image: Image, budget: Budget) -> dict[str, bool]:
    """Mangled, as they are in the file, each with whether it is static."""
    if image.kind == "cubin":
        return {each.name: each.is_static for each in Cubin(image.payload(), budget).symbols()}
    ptx_header(image)
    payload = image.payload()
    if payload.size > (limit := budget.limits.ptx_bytes):
        raise Unreadable(f"it passes the limit of {limit // MIB} MiB for PTX text")
    return text_kernels(payload.peek(0, payload.size).decode("latin-1"))


def text_kernels(text: str) -> dict[str, bool]:
    return {name: not linkage for linkage, name in _ENTRY.findall(blank_comments(text))}
