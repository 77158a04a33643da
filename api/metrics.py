"""Prometheus metrics. Labels are route templates and statuses, never what a client wrote.

Workers share one file that has no name, and each counts in a row of its own. prometheus-client's
own sharing needs a folder, which a cleaner may delete and a killed server leaves behind.
"""

from __future__ import annotations

import itertools
import mmap
import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from http import HTTPStatus

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

_BUCKET_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, float("inf"))
_OTHER = "other"
_METHODS = ("GET", "HEAD", "POST", _OTHER)
# A route's cells: a count for each method and status, then the buckets, then the sum of seconds.
_COUNTS = {key: cell for cell, key in enumerate(itertools.product(_METHODS, map(int, HTTPStatus)))}
_BUCKETS = len(_COUNTS)
_SUM = _BUCKETS + len(_BUCKET_SECONDS)
_ROUTE_CELLS = _SUM + 1
_CELL_BYTES = 8


class Metrics(Collector):
    def __init__(self, routes: Sequence[str], shared_file: int | None = None) -> None:
        """`shared_file` is a descriptor of the workers' file; without it this one counts alone."""
        names = dict.fromkeys([*routes, _OTHER])
        self._starts = {name: place * _ROUTE_CELLS for place, name in enumerate(names)}
        pages = len(names) * _ROUTE_CELLS * _CELL_BYTES // mmap.ALLOCATIONGRANULARITY + 1
        self._row_bytes = pages * mmap.ALLOCATIONGRANULARITY
        self._file = shared_file
        row = bytearray(self._row_bytes) if shared_file is None else self._claim_row(shared_file)
        self._cells = memoryview(row).cast("d")

    def _claim_row(self, file: int) -> mmap.mmap:
        """The lock ends with the process, so its successor counts on in the same row."""
        import fcntl

        offset, size = 0, self._row_bytes
        while True:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, size, offset)
                break
            except (BlockingIOError, PermissionError):
                offset += size
        # Written now, because a full disk would later be a crash in the midst of a request.
        os.pwrite(file, os.pread(file, size, offset).ljust(size, b"\0"), offset)
        return mmap.mmap(file, size, offset=offset)

    def record(self, route: object, method: str, status: int, seconds: float) -> None:
        start = self._starts.get(getattr(route, "path_format", _OTHER), self._starts[_OTHER])
        cells = self._cells
        cells[start + _COUNTS[method if method in _METHODS else _OTHER, status]] += 1
        cells[start + _BUCKETS + bisect_left(_BUCKET_SECONDS, seconds)] += 1
        cells[start + _SUM] += seconds

    def exposition(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        requests = CounterMetricFamily(
            "archroute_requests", "Requests answered.", labels=["route", "method", "status"]
        )
        seconds = HistogramMetricFamily(
            "archroute_request_seconds", "Time to answer.", labels=["route"]
        )
        totals = self._totals()
        for route, start in self._starts.items():
            cells = totals[start : start + _ROUTE_CELLS]
            if not any(cells):
                continue
            for (method, status), cell in _COUNTS.items():
                if cells[cell]:
                    requests.add_metric([route, method, str(status)], cells[cell])
            bounds = map(floatToGoString, _BUCKET_SECONDS)
            buckets = zip(bounds, itertools.accumulate(cells[_BUCKETS:_SUM]), strict=True)
            seconds.add_metric([route], list(buckets), cells[_SUM])
        yield requests
        yield seconds

    def _totals(self) -> list[float]:
        if self._file is None:
            return list(self._cells)
        size = self._row_bytes
        offsets = range(0, os.fstat(self._file).st_size - size + 1, size)
        rows = [memoryview(os.pread(self._file, size, offset)).cast("d") for offset in offsets]
        return list(map(sum, zip(*rows, strict=True)))
