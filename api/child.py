"""One process of a pool. It reads the facts and then questions, and writes an outcome for each."""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import sys
import threading
import traceback
from pathlib import Path
from queue import SimpleQueue
from typing import IO

from archroute._database.database import Database, use_database
from archroute._model.errors import ArchrouteError
from archroute._questions.session import Session

from .answers import Answer
from .parsing import Sent
from .problems import Refusal, internal_error

Outcome = bytes | ArchrouteError | Refusal
_NICENESS = 5
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # more than a full batch makes


def main() -> None:
    _give_way_to_the_server()
    outcomes = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a stray print cannot garble an outcome
    use_database(db := Database(pickle.load(sys.stdin.buffer)))
    session = Session(db, local=False)
    gc.freeze()  # the facts and the modules stay, so no collection need search them
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    questions: SimpleQueue[tuple[Answer, Sent]] = SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, questions), daemon=True).start()
    while True:
        pickle.dump(_outcome(session, *questions.get()), outcomes)
        outcomes.flush()
        gc.collect()  # or a cycle could keep an upload in memory until the next one


def _give_way_to_the_server() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
        os.setpgrp()  # Ctrl-C is for the server, which lets the work under way finish
    with contextlib.suppress(OSError):  # when memory runs out, Linux is to kill this one first
        Path("/proc/self/oom_score_adj").write_text("1000")


def _listen(server: IO[bytes], questions: SimpleQueue[tuple[Answer, Sent]]) -> None:
    """The pipe closes when the server ends, however it ends. Work under way then ends too."""
    try:
        while True:
            answer, sent, size = pickle.load(server)
            questions.put((answer, sent._replace(body=_read_exactly(server, size))))
    finally:
        os._exit(1)


def _read_exactly(server: IO[bytes], size: int) -> bytes:
    body = server.read(size)
    if len(body) < size:
        raise EOFError
    return body


def _outcome(session: Session, answer: Answer, sent: Sent) -> Outcome:
    try:
        return answer(session, sent)
    except (ArchrouteError, Refusal) as error:
        return error
    except MemoryError:
        return Refusal(503, "unavailable", "The service ran out of memory.", "Try again later.")
    except Exception:
        traceback.print_exc()
        return internal_error()
