"""Putting a route together: the chosen target, what a fallback lost, and the words for both."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from .._database.database import Database, Toolkit, digest
from .._model.notice import Notice
from .._model.record import FrozenMap
from .._model.target import FAMILY
from . import features, wording
from .choice import Choice, Question, choose, lowest_ptx, settle_output
from .compatibility import runs_on
from .fallback import better_assembler, find_fallback, is_guaranteed_only
from .flags import flags_for
from .reasons import reasons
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
    gpu, toolkit, target = question.gpu, question.toolkit, choice.target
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
    notices += _cautions(db, question, choice)
    if not tensor_cores:
        notices.append(wording.no_tensor_cores())
    if question.output != asked.output:
        notices.append(wording.output_is_ptx(gpu))

    pipeline = features.pipeline(db, choice.features)
    # The driver compiles PTX for the real GPU, so that is where emulation is decided.
    generated = target._replace(capability=gpu) if question.output == "ptx" else target
    key = f"{target} {pipeline} {choice.ptx} {question.output} {toolkit.build or toolkit.release}"
    if compiler := question.compiler:
        key += f" {compiler} {compiler.build}"
    return Route(
        compute_capability=str(gpu),
        pipeline=pipeline,
        target=str(target),
        ptx_version=str(choice.ptx),
        min_ptx_version=str(lowest_ptx(question, choice)),
        output=question.output,
        portability=question.portability,
        toolkit=str(toolkit.release),
        ptxas=toolkit.path,
        compiler=f"{compiler.name.lower()}-{compiler.version}" if compiler else None,
        compiler_path=compiler.path if compiler else None,
        driver=str(question.driver.cuda) if question.driver else None,
        tensor_memory="tensor_memory" in choice.features,
        features=frozenset(choice.features),
        caveats=FrozenMap(features.caveat_notes(db, choice.features, generated)),
        limits=db.limits(gpu),
        runs_on=tuple(map(str, runs_on(db, question.output, target))),
        degraded=degraded,
        lost_features=fallback.lost_features if fallback else (),
        reasons=(*reasons(db, question, choice), *toolkit_reasons),
        notices=tuple(notices),
        flags=flags_for(question, choice),
        cache_key=f"{target}-{digest(key)}",
    )


def _cautions(db: Database, question: Question, choice: Choice) -> Iterator[Notice]:
    if question.gpu not in db.architectures:
        yield wording.limits_unknown(question.gpu)
    if question.portability == "family" and choice.target.suffix != FAMILY:
        yield wording.no_family_target(question, choice.target)
    yield from wording.driver_notices(db, question.gpu, question.driver)
    yield from question.toolkit.notices
