"""A route: the chosen target, with its reasons and with what a fallback lost."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from archroute._database import lookup
from archroute._database.database import Database, Toolkit, digest
from archroute._errors import NoRoute
from archroute._model.record import FrozenMap, Record
from archroute._model.target import FAMILY, SPECIFIC
from archroute._model.text import listing
from archroute._routing import features
from archroute._routing.choice import FAMILY_WIDE, FORWARD, Choice, Question, choose, settle_output
from archroute._routing.compatibility import PTX, driver_cautions, runs_on
from archroute._routing.fallback import better_assembler, describe_fallback
from archroute._routing.flags import flags


class Route(Record):
    """How to compile for one GPU. docs/routing.md describes each field."""

    compute_capability: str
    pipeline: str
    target: str
    ptx_version: str
    min_ptx_version: str
    output: str
    portability: str
    toolkit: str
    ptxas: str | None
    driver: str | None
    tensor_memory: bool
    features: frozenset[str]
    caveats: FrozenMap[str]
    limits: FrozenMap[int | None]
    runs_on: tuple[str, ...]
    degraded: bool
    lost_features: tuple[str, ...]
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]
    flags: FrozenMap[list[str] | None]
    cache_key: str


def find_route(
    db: Database,
    asked: Question,
    reasons: Sequence[str] = (),
    warnings: Sequence[str] = (),
    alternatives: Callable[[], Sequence[Toolkit]] = list,
) -> Route:
    """Answer a question. `reasons` and `warnings` are the caller's own, on how it was put.

    `alternatives` lists other assemblers at hand, and is called only if this one falls short.
    """
    question = settle_output(db, asked)
    choice = choose(db, question)
    if choice is None:
        from archroute._routing.refusal import refuse

        error = refuse(db, question)
        better = better_assembler(db, question, None, alternatives())
        raise NoRoute(error.message, " ".join([error.remedy, *better]))
    gpu, toolkit, target = question.gpu, question.toolkit, choice.target
    pipeline = features.pipeline(db, choice.features)
    lost, fallback = describe_fallback(db, question, choice)
    if fallback:
        fallback += better_assembler(db, question, choice, alternatives())
    cautions = [*fallback, *_cautions(db, question, choice), *toolkit.warnings, *warnings]
    if question.output != asked.output:
        cautions.append(f"No known cubin runs on GPU {gpu}, so this route's output is PTX.")
    floor = max([toolkit.targets[target], *(choice.features[name] for name in question.require)])
    # The driver compiles PTX for the real GPU, so that is where emulation is decided.
    generated = target._replace(capability=gpu) if question.output == PTX else target
    key = f"{target} {pipeline} {choice.ptx} {question.output} {toolkit.build or toolkit.release}"
    return Route(
        compute_capability=str(gpu),
        pipeline=pipeline,
        target=str(target),
        ptx_version=str(choice.ptx),
        min_ptx_version=str(floor),
        output=question.output,
        portability=question.portability,
        toolkit=str(toolkit.release),
        ptxas=toolkit.path,
        driver=str(question.driver.cuda) if question.driver else None,
        tensor_memory="tensor_memory" in choice.features,
        features=frozenset(choice.features),
        caveats=FrozenMap(features.caveat_notes(db, choice.features, generated)),
        limits=FrozenMap(db.limits(gpu)),
        runs_on=tuple(map(str, runs_on(db, question.output, target))),
        degraded=bool(fallback),
        lost_features=tuple(lost),
        reasons=(*_reasons(db, question, choice), *reasons),
        warnings=tuple(cautions),
        flags=FrozenMap(flags(question, choice)),
        cache_key=f"{target}-{digest(key)}",
    )


def _reasons(db: Database, question: Question, choice: Choice) -> Iterator[str]:
    gpu, toolkit, target = question.gpu, question.toolkit, choice.target
    if question.portability == FORWARD:
        rule = "the nearest plain target"
    elif question.portability == FAMILY_WIDE and target.suffix == FAMILY:
        rule = "the lowest family target with the required features"
    else:
        rule = "the most capable target"
    yield f"{target} is {rule} that CUDA {toolkit.release} builds and GPU {gpu} runs."
    if target.capability in db.renamed:
        yield f"CUDA {toolkit.release} knows GPU {gpu} by its old number, {target.capability}."

    pipelines = db.facts["pipelines"]
    pipeline = features.pipeline(db, choice.features)
    preferred = list(pipelines)[: list(pipelines).index(pipeline)]
    absent = [pipelines[name]["feature"] for name in preferred]
    yield f"The pipeline is {pipeline}, {pipelines[pipeline]['description']}" + (
        f": {target} lacks {listing(absent)}." if absent else "."
    )

    if choice.ptx == toolkit.ptx:
        yield f"PTX {choice.ptx} is the newest that CUDA {toolkit.release} reads."
    elif question.output == PTX and question.driver and choice.ptx == question.driver.ptx:
        yield f"PTX {choice.ptx} is the newest that {question.driver} compiles."
    else:
        yield f"PTX {choice.ptx} is the newest that max_ptx allows."

    waiting: dict[str, list[str]] = {}
    eventual = features.at_best(db, db.present_target(target))
    for name, version in sorted(eventual.items(), key=lambda item: item[1]):
        if name not in choice.features and version > choice.ptx:
            waiting.setdefault(str(version), []).append(name)
    if waiting:
        groups = "; ".join(f"{', '.join(names)} ({version})" for version, names in waiting.items())
        yield f"These features only wait for a newer PTX version: {groups}."


def _cautions(db: Database, question: Question, choice: Choice) -> Iterator[str]:
    gpu, driver, target = question.gpu, question.driver, choice.target
    if gpu not in db.architectures:
        yield f"The limits of GPU {gpu} are unknown. {lookup.LEARN_HINT}"
    if question.portability == FAMILY_WIDE and target.suffix != FAMILY:
        needs = f" with {listing(question.require)}" if question.require else ""
        reach = ", which runs on this GPU alone" if target.suffix == SPECIFIC else ""
        yield (
            f"No family target{needs} is at hand for GPU {gpu} with CUDA "
            f"{question.toolkit.release}. Using {target}{reach}."
        )
    yield from driver_cautions(db, gpu, driver)
