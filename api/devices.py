"""The server's own GPUs. A driver may hang, so it is asked away from the event loop."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from archroute._database.database import Database
from archroute._questions.detect import Host, ask_detect
from archroute._questions.session import Session

from .limits import DETECT_SECONDS
from .problems import Refusal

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
    """Detects once, with and without `hardware`. Requests share that, so few threads can hang."""

    def __init__(self, db: Database) -> None:
        self._session = Session(db, local=True)
        self._attempts: dict[bool, asyncio.Future[Host]] = {}

    async def host(self, hardware: bool) -> Host:
        if hardware not in self._attempts:
            detection = _in_daemon_thread(lambda: ask_detect(self._session, hardware=hardware))
            self._attempts[hardware] = asyncio.wrap_future(detection)
        attempt = self._attempts[hardware]
        await asyncio.wait([attempt], timeout=DETECT_SECONDS)
        if not attempt.done():
            cause = f"The GPU driver gave no answer in {DETECT_SECONDS} seconds."
            raise Refusal(
                503, "unavailable", cause, "Try again, and check the host with nvidia-smi."
            )
        return attempt.result()
