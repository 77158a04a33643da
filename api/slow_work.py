"""Work that may take long or hang, kept away from the event loop that routes."""

from __future__ import annotations

import asyncio
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import TypeVar

from archroute import Host, Report, detect
from archroute._artifacts.loading import Loader
from archroute._checking import check_path

from .limits import SCAN_LIMITS, UPLOADS_AT_ONCE
from .problems import Refusal

_DETECT_SECONDS = 5
_SCANS_AT_ONCE = 2
T = TypeVar("T")


def _in_daemon_thread(work: Callable[[], T]) -> Future[T]:
    """A pool's thread would be joined at exit, and a hung one would stop the shutdown."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Devices:
    """Detects once. Requests share that one attempt, so a hung NVML costs one thread."""

    def __init__(self) -> None:
        self._attempt: asyncio.Future[Host] | None = None

    async def host(self) -> Host:
        self._attempt = self._attempt or asyncio.wrap_future(_in_daemon_thread(detect))
        await asyncio.wait([self._attempt], timeout=_DETECT_SECONDS)
        if not self._attempt.done():
            cause = f"The GPU driver gave no answer in {_DETECT_SECONDS} seconds."
            raise Refusal(
                503, "unavailable", cause, "Try again, and check the host with nvidia-smi."
            )
        return self._attempt.result()


class Uploads:
    def __init__(self) -> None:
        self._open = 0
        self._scans = asyncio.Semaphore(_SCANS_AT_ONCE)

    async def check(self, chunks: AsyncIterator[bytes], loader: Loader) -> Report:
        if self._open >= UPLOADS_AT_ONCE:
            cause = f"{UPLOADS_AT_ONCE} uploads are under way."
            raise Refusal(429, "busy", cause, "Try again shortly.")
        self._open += 1
        try:
            with tempfile.NamedTemporaryFile(prefix="archroute-") as file:
                async for chunk in chunks:
                    file.write(chunk)
                file.flush()
                async with self._scans:
                    scan = _in_daemon_thread(
                        lambda: check_path(file.name, [loader], "upload", SCAN_LIMITS)
                    )
                    return (await asyncio.wrap_future(scan))[0]
        except OSError as error:
            cause = f"The upload cannot be stored: {error.strerror}."
            raise Refusal(503, "unavailable", cause, "Try again later.") from None
        finally:
            self._open -= 1
