"""Processes for the work that would hold up routing. One that dies or overruns costs one request.

`ProcessPoolExecutor` fails every task when one process dies, and cannot stop a single task. It
also imports the program's main module anew, which a script that embeds the service does not expect.
"""

from __future__ import annotations

import asyncio
import contextlib
import io
import pickle
import shutil
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

from archroute._database.database import Database

from . import child, limits, problems
from .answers import Answer
from .parsing import Sent
from .problems import Refusal

_WATCH_SECONDS = 0.5
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {child.__name__} import main; main()"
_USE_THE_COMMAND = "Send less in each request, or use the `archroute` command on your own machine."


class _Process:
    def __init__(self, facts: bytes) -> None:
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        self.popen = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._unsent = facts

    def ask(self, answer: Answer, sent: Sent, body: IO[bytes]) -> child.Outcome:
        questions, outcomes = self.popen.stdin, self.popen.stdout
        assert questions and outcomes
        size = body.seek(0, io.SEEK_END)
        body.seek(0)
        questions.write(self._unsent + pickle.dumps((answer, sent._replace(body=b""), size)))
        self._unsent = b""
        shutil.copyfileobj(body, questions)
        questions.flush()
        outcome: child.Outcome = pickle.load(outcomes)
        return outcome

    def end(self) -> int:
        self.popen.kill()
        with contextlib.suppress(OSError), self.popen:  # leaving it closes the pipes
            pass
        return self.popen.wait()


class _Turn:
    """A request's hold on a process. The lock keeps a late kill from hitting the next request."""

    def __init__(self) -> None:
        self.started: float | None = None
        self.is_given_up = False
        self._process: _Process | None = None
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def holding(self, process: _Process) -> Iterator[None]:
        with self._lock:
            self._process, self.started = process, time.monotonic()
            if self.is_given_up:
                process.popen.kill()
        try:
            yield
        finally:
            with self._lock:
                self._process = None

    def give_up(self) -> None:
        with self._lock:
            self.is_given_up = True
            if self._process:
                self._process.popen.kill()


def _end_all(processes: list[_Process]) -> None:
    while processes:
        processes.pop().end()


class Pool:
    """Processes start on demand. A thread waits on each, so the pool needs no one event loop."""

    def __init__(self, db: Database, *, what: str, at_once: int, seconds: float) -> None:
        self._facts = pickle.dumps(db.facts)
        self._what, self._at_once, self._seconds = what, at_once, seconds
        self._admitted = 0
        self._threads = ThreadPoolExecutor(limits.POOL_PROCESSES)
        self._idle: list[_Process] = []
        weakref.finalize(self, _end_all, self._idle)

    @contextlib.contextmanager
    def place(self) -> Iterator[None]:
        """One of the places that bound the queue. Hold it around `ask`."""
        if self._admitted >= self._at_once:
            cause = f"{self._at_once} {self._what} are under way."
            raise Refusal(429, "busy", cause, "Try again shortly.")
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    async def ask(
        self, answer: Answer, sent: Sent, body: IO[bytes], is_gone: Callable[[], Awaitable[bool]]
    ) -> bytes:
        turn = _Turn()
        work = asyncio.wrap_future(self._threads.submit(self._work, turn, answer, sent, body))
        try:
            while not (await asyncio.wait([work], timeout=_WATCH_SECONDS))[0]:
                if await is_gone():
                    raise problems.disconnected()
                if turn.started and time.monotonic() - turn.started > self._seconds:
                    cause = f"The work on this request passed its limit of {self._seconds} seconds."
                    raise Refusal(503, "too_slow", cause, _USE_THE_COMMAND)
        finally:
            if work.cancel():
                turn.give_up()
        outcome = work.result()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def end_processes(self) -> None:
        _end_all(self._idle)

    def _work(self, turn: _Turn, answer: Answer, sent: Sent, body: IO[bytes]) -> child.Outcome:
        if getattr(sys, "frozen", False):  # sys.executable would start the whole program again
            cause = "A frozen program cannot start the process that this route needs."
            return Refusal(503, "unavailable", cause, "Run the service from an installed package.")
        try:
            process = self._living_process()
        except OSError as error:
            cause = f"The service cannot start a process: {error.strerror}."
            return Refusal(503, "unavailable", cause, "Try again later.")
        try:
            with turn.holding(process):
                outcome = process.ask(answer, sent, body)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            status = process.end()
            how = f"signal {-status}" if status < 0 else f"exit status {status}"
            cause = f"The process that worked on this request ended with {how}."
            return Refusal(503, "crashed", cause, f"Try once more. {_USE_THE_COMMAND}")
        if turn.is_given_up:
            process.end()
        else:
            self._idle.append(process)
        return outcome

    def _living_process(self) -> _Process:
        while True:
            try:
                process = self._idle.pop()
            except IndexError:
                return _Process(self._facts)
            if process.popen.poll() is None:
                return process
            process.end()
