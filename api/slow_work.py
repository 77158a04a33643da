"""Work that may take long or hang, kept away from the event loop that routes."""

from __future__ import annotations

import asyncio
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import TypeVar

from archroute._database import lookup
from archroute._questions.check import ask_check
from archroute._questions.detect import Host, ask_detect
from archroute._questions.machines import machines
from archroute._questions.session import Session, current_session
from archroute._verdicts.report import Report

from .limits import SCAN_LIMITS, UPLOADS_AT_ONCE
from .problems import Refusal
from .requests import CheckQuery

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


class Turns:
    """Runs a few pieces of work at once, each in a thread. The others wait."""

    def __init__(self) -> None:
        self._running = asyncio.Semaphore(_SCANS_AT_ONCE)

    async def take(self, work: Callable[[], T]) -> T:
        async with self._running:
            return await asyncio.wrap_future(_in_daemon_thread(work))


class Devices:
    """Detects once, with and without `hardware`. Requests share that, so few threads can hang."""

    def __init__(self) -> None:
        self._attempts: dict[bool, asyncio.Future[Host]] = {}

    async def host(self, hardware: bool) -> Host:
        if hardware not in self._attempts:
            detection = _in_daemon_thread(lambda: ask_detect(current_session(), hardware=hardware))
            self._attempts[hardware] = asyncio.wrap_future(detection)
        attempt = self._attempts[hardware]
        await asyncio.wait([attempt], timeout=_DETECT_SECONDS)
        if not attempt.done():
            cause = f"The GPU driver gave no answer in {_DETECT_SECONDS} seconds."
            raise Refusal(
                503, "unavailable", cause, "Try again, and check the host with nvidia-smi."
            )
        return attempt.result()


class Uploads:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._open = 0
        self._scans = Turns()

    async def check(self, chunks: AsyncIterator[bytes], query: CheckQuery) -> Report:
        # A bad name is refused before the upload, not after it.
        machines(self._session, [query.gpu], query.driver)
        if query.toolkit is not None:
            lookup.toolkit(self._session.db, query.toolkit)
        if self._open >= UPLOADS_AT_ONCE:
            cause = f"{UPLOADS_AT_ONCE} uploads are under way."
            raise Refusal(429, "busy", cause, "Try again shortly.")
        self._open += 1
        try:
            with tempfile.NamedTemporaryFile(prefix="archroute-") as file:
                async for chunk in chunks:
                    file.write(chunk)
                file.flush()
                return await self._scans.take(lambda: self._scan(file.name, query))
        except OSError as error:
            cause = f"The upload cannot be stored: {error.strerror}."
            raise Refusal(503, "unavailable", cause, "Try again later.") from None
        finally:
            self._open -= 1

    def _scan(self, path: str, query: CheckQuery) -> Report:
        (checked,) = ask_check(
            self._session,
            sources=[path],
            gpus=[query.gpu],
            driver=query.driver,
            toolkit=query.toolkit,
            label="upload",
            limits=SCAN_LIMITS,
        )
        return checked.reports[0]
