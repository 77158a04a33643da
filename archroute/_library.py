"""The library's routing calls, and the cache that makes a repeated one a dictionary look-up."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from archroute._database import lookup
from archroute._database.database import Database
from archroute._routing import features
from archroute._routing.router import Route
from archroute._session import Device, Session

if TYPE_CHECKING:
    from archroute._detection import Host
    from archroute._routing.description import Architecture

GpuName = str | int | float | Sequence[int] | Device
VersionName = str | int | float

_MOST_ANSWERS = 1024
_NOTHING: tuple[str, ...] = ()
_DEVICE, _CUBIN = "device", "cubin"

# `refresh` rebinds these. A call in flight then fills the old ones, which nobody reads again.
_sessions: dict[None, Session] = {}
_answers: dict[tuple[object, ...], Route] = {}
_plain_answers: dict[Any, dict[Any, Route]] = {}  # by GPU and toolkit, with default options


def session() -> Session:
    sessions = _sessions
    return sessions.get(None) or sessions.setdefault(None, Session(Database.load(), local=True))


def refresh() -> None:
    """Forget the host's facts, the overlays and every cached route. The next call rereads them."""
    global _sessions, _answers, _plain_answers
    _sessions = {}
    _answers, _plain_answers = {}, {}


def route(
    gpu: GpuName | None = None,
    *,
    toolkit: VersionName | None = None,
    ptxas: str | os.PathLike[str] | None = None,
    driver: VersionName | None = None,
    require: Iterable[str] = _NOTHING,
    portability: str = _DEVICE,
    output: str = _CUBIN,
    max_ptx: VersionName | None = None,
) -> Route:
    """The pipeline, target and PTX version for a GPU; `None` is `cuda:0`.

    `toolkit` or `ptxas` names the assembler, which is otherwise sought on this host. `require`
    lists features that the route must have. `portability` is "device", "family" or "forward", and
    `output` is "cubin" or "ptx". Raises `InvalidInput`, `NoRoute` or `NoDevice`.
    """
    if (
        ptxas is None
        and driver is None
        and max_ptx is None
        and require is _NOTHING
        and portability is _DEVICE
        and output is _CUBIN
    ):
        try:
            return _plain_answers[gpu][toolkit]
        except (KeyError, TypeError):
            return _plain_route(gpu, toolkit)
    return _cached_route(gpu, toolkit, ptxas, driver, require, portability, output, max_ptx)


def _plain_route(gpu: object, toolkit: object) -> Route:
    answers = _plain_answers
    answer = _cached_route(gpu, toolkit, None, None, _NOTHING, _DEVICE, _CUBIN, None)
    # Only text is filed here, because 12 == 12.0 and just one of the two is a GPU.
    if all(value is None or type(value) is str for value in (gpu, toolkit)):
        if len(answers) >= _MOST_ANSWERS or len(answers.get(gpu, ())) >= _MOST_ANSWERS // 32:
            answers.clear()
        answers.setdefault(gpu, {})[toolkit] = answer
    return answer


def _cached_route(*arguments: object) -> Route:
    answers = _answers
    key = tuple(map(_key, arguments))
    try:
        return answers[key]
    except KeyError:
        answer = session().route(*arguments)
    except TypeError:  # an unhashable argument, which the parser accepts or explains
        return session().route(*arguments)
    if len(answers) >= _MOST_ANSWERS:
        answers.clear()
    return answers.setdefault(key, answer)


def _key(value: object) -> object:
    if value is None or type(value) is str:
        return value
    if isinstance(value, tuple | list | set | frozenset):
        return tuple([(type(item), item) for item in value])
    # An iterator is used up by one call, so the list makes it uncacheable.
    return [] if isinstance(value, Iterable) else (type(value), value)


def supports(target: str, feature: str, *, toolkit: VersionName = "latest") -> bool:
    """Whether the toolkit's ptxas assembles `feature` for `target`, such as "sm_121a"."""
    db = session().db
    known, name = lookup.target(db, target), lookup.feature(db, feature)
    return name in features.lowest_ptx(db, known, lookup.toolkit(db, toolkit))


def architecture(gpu: GpuName | None) -> Architecture:
    """A GPU's limits, targets and products, with the evidence for them."""
    from archroute._routing import description

    current = session()
    return description.architecture(current.db, current.gpu(gpu)[0].capability)


def detect() -> Host:
    """The local driver, GPUs and assemblers. It creates no CUDA context; no GPU is no error."""
    from archroute import _detection

    return _detection.detect(session())
