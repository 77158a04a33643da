"""Running programs side by side, each for a limited time.

Importing `subprocess` takes longer than a ptxas takes to give its version, and a first route has
to wait for both. So it is used only on Windows, which has no `posix_spawn`.
"""

import contextlib
import os
import select
import time
from collections.abc import Sequence
from typing import NamedTuple

_STEP_SECONDS = 0.2
_SIGKILL, _SIGPIPE = 9, 13  # `signal` is slow to import too


class Run(NamedTuple):
    status: int  # the signal's number, negated, where one ended it
    output: str  # all that it printed

    @property
    def was_killed(self) -> bool:
        """A shell script around it gives 128 plus the signal's number."""
        import signal

        return self.status < 0 or 128 < self.status < 128 + signal.NSIG


def run_all(commands: Sequence[Sequence[str]], timeout: float) -> list[Run | OSError]:
    """For each command its run, or why there is none: a `TimeoutError` where it did not end."""
    if os.name == "nt":
        return [_run_on_windows(command, timeout) for command in commands]
    started: list[_Child | OSError] = []
    with contextlib.ExitStack() as cleanup:
        for command in commands:
            try:
                started.append(child := _Child(command))
                cleanup.callback(child.end)
            except OSError as error:
                started.append(error)
        _wait([each for each in started if isinstance(each, _Child)], time.monotonic() + timeout)
        return [each.outcome() if isinstance(each, _Child) else each for each in started]


class _Child:
    def __init__(self, command: Sequence[str]) -> None:
        self.pipe, its_end = os.pipe()
        try:
            self._id = os.posix_spawnp(
                command[0],
                list(command),
                os.environ,
                file_actions=[
                    (os.POSIX_SPAWN_DUP2, its_end, 1),
                    (os.POSIX_SPAWN_DUP2, its_end, 2),
                    (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                ],
                setpgroup=0,  # so that a wrapper's own children can be ended with it
                setsigdef=[_SIGPIPE],  # which Python ignores
            )
        except BaseException:
            os.close(self.pipe)
            raise
        finally:
            os.close(its_end)
        os.set_blocking(self.pipe, False)
        self.may_print = True
        self._printed = bytearray()
        self._status: int | None = None

    def has_ended(self) -> bool:
        if self._status is None:
            try:
                ended, status = os.waitpid(self._id, os.WNOHANG)
            except ChildProcessError:  # the host program ignores SIGCHLD, so no status is kept
                ended, status = self._id, 0
            self._status = os.waitstatus_to_exitcode(status) if ended else None
        return self._status is not None

    def read(self) -> None:
        """What waits in the pipe, which holds less than is asked for."""
        with contextlib.suppress(BlockingIOError):
            part = os.read(self.pipe, 1 << 20)
            self._printed += part
            self.may_print = bool(part)

    def outcome(self) -> Run | OSError:
        if self._status is None:
            return TimeoutError()
        return Run(self._status, self._printed.decode(errors="replace"))

    def end(self) -> None:
        os.close(self.pipe)
        if not self.has_ended():
            with contextlib.suppress(OSError):
                os.killpg(self._id, _SIGKILL)
            deadline = time.monotonic() + _STEP_SECONDS  # one stuck in the kernel does not die
            while not self.has_ended() and time.monotonic() < deadline:
                time.sleep(0.001)


def _wait(running: list[_Child], deadline: float) -> None:
    """Until each has ended. Its pipe does not tell: a daemon that it left may hold that open."""
    pause = 0.0
    while running and time.monotonic() < deadline:
        if pipes := [child.pipe for child in running if child.may_print]:
            poller = select.poll()
            for pipe in pipes:
                poller.register(pipe, select.POLLIN)
            poller.poll(_STEP_SECONDS * 1000)
        else:  # a program ends a moment after its pipe closes
            pause = min(2 * pause or 0.0001, _STEP_SECONDS)
            time.sleep(pause)
        # Reading comes second, so that the last words of one that has ended are not missed.
        ended = [child for child in running if child.has_ended()]
        for child in running:
            child.read()
        running = [child for child in running if child not in ended]


def _run_on_windows(command: Sequence[str], timeout: float) -> Run | OSError:
    from subprocess import DEVNULL, PIPE, STDOUT, TimeoutExpired, run

    try:
        done = run(command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, timeout=timeout)
    except TimeoutExpired:
        return TimeoutError()
    except OSError as error:
        return error
    return Run(done.returncode, done.stdout.decode(errors="replace"))
