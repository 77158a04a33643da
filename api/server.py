"""Running the application under uvicorn, in one process or in several workers."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
import zlib
from functools import partial
from multiprocessing import reduction
from typing import TYPE_CHECKING, Any

import uvicorn

from archroute._database.database import Database, use_database

from . import limits
from .connections import LimitedConnection

if TYPE_CHECKING:
    from fastapi import FastAPI


def run(
    db: Database, *, host: str, port: int, workers: int, root_path: str, expose_devices: bool
) -> None:
    serve = partial(
        uvicorn.run,
        factory=True,
        host=host,
        port=port,
        workers=workers,
        root_path=root_path,
        access_log=False,
        http=LimitedConnection,
        ws="none",
        timeout_graceful_shutdown=limits.SHUTDOWN_SECONDS,
    )
    # uvicorn raises the signal again once it has drained, and the exit status is to be 0.
    signal.signal(signal.SIGTERM, lambda *_: None)
    if workers == 1:
        serve(partial(_app, db, expose_devices, None))
        return
    with tempfile.TemporaryFile(prefix="archroute-metrics-") as metrics:
        # Packed to fit a pipe, or the parent would hang on a worker that dies as it starts.
        facts = zlib.compress(pickle.dumps(db.facts))
        serve(_WorkerFactory(facts, expose_devices, metrics.fileno()))


class _WorkerFactory(str):
    """uvicorn takes only a name for several workers, and pickles it for each one that it starts.

    This name unpickles as a factory that holds the parent's facts and its metrics file. So a
    worker that replaces a dead one answers as the others do, whatever became of the overlays.
    """

    _settings: tuple[bytes, bool, int]

    def __new__(cls, facts: bytes, expose_devices: bool, metrics_file: int) -> _WorkerFactory:
        name = super().__new__(cls, f"{__name__}:{_worker_app.__name__}")
        name._settings = (facts, expose_devices, metrics_file)
        return name

    def __reduce__(self) -> tuple[Any, ...]:
        facts, expose_devices, metrics_file = self._settings
        inherited = None if sys.platform == "win32" else reduction.DupFd(metrics_file)
        return partial, (_worker_app, facts, expose_devices, inherited)


def _worker_app(facts: bytes, expose_devices: bool, metrics_file: Any) -> FastAPI:
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    use_database(db := Database(pickle.loads(zlib.decompress(facts))))
    return _app(db, expose_devices, metrics_file and metrics_file.detach())


def _app(db: Database, expose_devices: bool, metrics_file: int | None) -> FastAPI:
    from .app import assemble  # the workers' parent has no need of FastAPI

    return assemble(db, expose_devices, metrics_file)


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
