"""Putting a route together: the chosen target, what a fallback lost, and the words for both."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from .._database.database import Database, Toolkit
from .._model.target import FAMILY
from . import wording
from .builds import describe
from .choice import Question, build_of, choose, settle_output
from .fallback import better_assembler, find_fallback, is_guaranteed_only
from .route import Route


def find_route(
    db: Database,
    asked: Question,
    *,
    tensor_cores: bool = True,
    toolkit_reasons: Sequence[str] = (),
    alternatives: Callable[[], Iterable[Toolkit]] = list,
) -> Route:
    """Answer a question, or raise `NoRoute`.

    `alternatives` lists other assemblers at hand, and is called only if this one falls short.
    """
    question = settle_output(db, asked)
    choice = choose(db, question)
    if choice is None:
        from .refusal import refuse

        raise refuse(db, question, alternatives())
    gpu, toolkit, driver, _, portability, output, _, _ = question
    target = choice.target
    fallback = find_fallback(db, question, choice)
    guaranteed_only = is_guaranteed_only(db, question, choice)
    degraded = fallback is not None or guaranteed_only

    notices = []
    if fallback:
        notices.append(wording.degraded(db, question, choice, fallback))
    if guaranteed_only:
        notices.append(wording.guaranteed_only(gpu, target))
    if degraded and (better := better_assembler(db, question, choice, alternatives())):
        notices.append(wording.better_ptxas(*better))
    if gpu not in db.architectures:
        notices.append(wording.limits_unknown(gpu))
    if portability == "family" and target.suffix != FAMILY:
        notices.append(wording.no_family_target(question, target))
    notices += wording.driver_notices(db, gpu, driver)
    notices += toolkit.notices
    if not tensor_cores:
        notices.append(wording.no_tensor_cores())
    if output != asked.output:
        notices.append(wording.output_is_ptx(gpu))

    described = describe(db, build_of(question, choice))
    return described._with(
        driver=str(driver.cuda) if driver else None,
        degraded=degraded,
        lost_features=fallback.lost_features if fallback else (),
        reasons=(*described.reasons, *toolkit_reasons),
        warnings=tuple(map(str, notices)),
        notices=tuple(notices),
    )
