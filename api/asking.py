"""Where each question is answered: on the event loop if it is sure to be quick, else in a pool."""

from __future__ import annotations

import io

from starlette.requests import Request

from archroute._questions.session import Session

from . import answers, bodies, limits
from .answers import Answer
from .parsing import Sent, from_query
from .pool import Pool
from .requests import CheckQuery


class Asker:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._lists: dict[Answer, bytes] = {}
        # Two pools, so that a batch never waits for a scan.
        self._scans = Pool(
            session.db, what="uploads", at_once=limits.UPLOADS_AT_ONCE, seconds=limits.SCAN_SECONDS
        )
        self._questions = Pool(
            session.db,
            what="slow questions",
            at_once=limits.QUESTIONS_AT_ONCE,
            seconds=limits.QUESTION_SECONDS,
        )

    async def here_if_short(self, answer: Answer, sent: Sent, request: Request) -> bytes:
        """For a question whose cost grows only with its length."""
        if sent.is_gzipped or len(sent.body) + len(sent.query) > limits.SHORT_QUESTION_BYTES:
            return await self.in_pool(answer, sent, request)
        return answer(self.session, sent)

    async def in_pool(self, answer: Answer, sent: Sent, request: Request) -> bytes:
        with self._questions.place():
            body = io.BytesIO(sent.body)
            return await self._questions.ask(answer, sent, body, request.is_disconnected)

    async def once(self, answer: Answer, request: Request) -> bytes:
        """For a list of facts, which takes no parameters."""
        if answer not in self._lists:
            self._lists[answer] = await self.in_pool(answer, Sent(), request)
        return self._lists[answer]

    async def scan(self, request: Request) -> bytes:
        head = bodies.head_of(request)
        if not head.is_multipart:  # a form may hold the names itself
            answers.refuse_bad_names(self.session, from_query(CheckQuery, head.query))
        with self._scans.place():
            async with bodies.stored_upload(request) as file:
                return await self._scans.ask(answers.check, head, file, request.is_disconnected)

    def end_processes(self) -> None:
        self._scans.end_processes()
        self._questions.end_processes()
