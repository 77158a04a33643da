"""The C++ signatures of a file's kernels, worked out when they are first read."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .._host.demangler import demangle
from .kernel_names import outline

_MANGLED = re.compile(r"_Z[\w$.]+", re.ASCII)
_STATIC = re.compile(r"__nv_static_([0-9]{1,4})_")  # with the length of a name for its file
_BATCH = 4096  # a process takes as long to start as this many names do
_MOST_FAILURES = 3  # each can take the whole of a process's time


class Signatures:
    def __init__(self, symbols: Iterable[str]) -> None:
        self._symbols = list(dict.fromkeys(map(_as_written, symbols)))
        self._places = {symbol: place for place, symbol in enumerate(self._symbols)}
        self._known: dict[str, str] = {}
        self._failures = 0

    def of(self, symbol: str) -> str:
        """An outline stands in where the demangler gives nothing."""
        symbol = _as_written(symbol)
        if symbol not in self._known and _MANGLED.fullmatch(symbol):
            start = self._places[symbol] // _BATCH * _BATCH
            self._learn(list(filter(_MANGLED.fullmatch, self._symbols[start : start + _BATCH])))
        return self._known.get(symbol) or outline(symbol)

    def _learn(self, symbols: list[str]) -> None:
        learnt, left = dict.fromkeys(symbols, ""), symbols
        while left and self._failures < _MOST_FAILURES:
            signatures = demangle(left)
            learnt.update(zip(left, signatures, strict=False))
            self._failures += len(signatures) < len(left)
            left = left[len(signatures) + 1 :]  # past the one that stopped it
        self._known.update(learnt)


def _as_written(symbol: str) -> str:
    """Without the prefix that makes a static kernel unique in relocatable code."""
    prefix = _STATIC.match(symbol)
    return (prefix and symbol[prefix.end() + int(prefix[1]) + 1 :]) or symbol
