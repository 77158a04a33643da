"""What each GPU's own route has and a list does not give it, and the words for that."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from .._model.notice import Notice, notice
from .._model.target import FAMILY, PLAIN, Capability, Target, in_order
from .._model.text import few, listing
from .._routing.choice import Choice
from .._routing.highlights import by_importance, highlights, with_feature
from .build_list import BuildList
from .goal import Goal
from .holding import loaded, source_of

_NAMED_IN_A_WARNING = 3


class Loss(NamedTuple):
    loads: Target | None
    own: Target
    features: tuple[str, ...]
    highlights: dict[str, str]  # those of them that matter, by their plain words


def losses(goal: Goal, built: BuildList, gpus: list[Capability]) -> dict[Capability, Loss]:
    db, picks = goal.db, loaded(goal, built, gpus)
    found = {}
    for gpu in gpus:
        own, target = _own_choice(goal, gpu), picks.get(gpu)
        given = goal.offered(source_of(built, target)) if target else ()
        lost = by_importance(db, [name for name in own.features if name not in given])
        kept = highlights(db, given, target, gpu) if target else {}
        had = highlights(db, own.features, own.target, gpu).items()
        gone = {words: name for words, name in had if words not in kept and name in lost}
        found[gpu] = Loss(target, own.target, lost, gone)
    return found


def _own_choice(goal: Goal, gpu: Capability) -> Choice:
    """A list's PTX may reach a GPU that its toolkit has no route for."""
    free = goal._replace(require=())
    choice = free.own_choice(gpu)
    choice = choice or free._replace(toolkit=goal.db.newest_toolkit_for(gpu)).own_choice(gpu)
    return choice or Choice(Target(gpu), goal.toolkit.ptx, {})


def loss_notices(
    goal: Goal, built: BuildList, found: Mapping[Capability, Loss], *, planned: bool
) -> Iterator[Notice]:
    """One for each GPU that loses something that matters, and then one for all the others."""
    losing = {gpu: loss for gpu, loss in found.items() if loss.loads and loss.features}
    for gpu, loss in losing.items():
        if loss.highlights:
            shown = list(loss.highlights.items())[:_NAMED_IN_A_WARNING]
            names = [with_feature(words, feature) for words, feature in shown]
            if more := len(set(loss.features) - {feature for _, feature in shown}):
                names.append(f"{more} more")
            message = f"On {loss.loads}, GPU {gpu} loses {listing(names)}."
            yield _notice(goal, message, _remedy(goal, built, [loss], planned), {gpu: loss})
    if lesser := {gpu: loss for gpu, loss in losing.items() if not loss.highlights}:
        names = list(_features_of(goal, lesser.values()))
        message = f"Lesser features are lost on GPU {few(lesser)}: {few(names, 2)}."
        yield _notice(goal, message, _remedy(goal, built, lesser.values(), planned), lesser)


def _features_of(goal: Goal, found: Iterable[Loss]) -> tuple[str, ...]:
    return by_importance(goal.db, {name for loss in found for name in loss.features})


def _remedy(goal: Goal, built: BuildList, found: Collection[Loss], planned: bool) -> str:
    wanted = in_order(loss.own for loss in found)
    remedy = f"To lose none, build {listing(wanted)}"
    plain = [target._replace(suffix=PLAIN) for target in wanted if target.suffix == FAMILY]
    if rivals := [target for target in plain if target in built.cubins]:
        return f"{remedy} in place of {listing(rivals)}."
    if planned:
        return f"{remedy} too, or plan with --keep features."
    if any(loss.own == loss.loads for loss in found):
        return f"{remedy} from its own PTX."
    if unknown := [target for target in wanted if target not in goal.toolkit.targets]:
        first = max(goal.db.releases_with(target)[0] for target in unknown)
        return f"{remedy}, with a toolkit such as CUDA {first}."
    return f"{remedy}."


def _notice(goal: Goal, message: str, remedy: str, found: Mapping[Capability, Loss]) -> Notice:
    return notice(
        "features_lost",
        message,
        remedy,
        gpus=list(found),
        targets=in_order(loss.loads for loss in found.values() if loss.loads),
        wanted_targets=in_order(loss.own for loss in found.values()),
        highlights=[words for loss in found.values() for words in loss.highlights],
        features=_features_of(goal, found.values()),
    )


def family_notices(chosen: Iterable[Target]) -> Iterator[Notice]:
    """For targets that the planner chose: source that was written for `a` ones fails in silence."""
    families = [target for target in in_order(chosen) if target.suffix == FAMILY]
    if not families:
        return
    macros = [f"__CUDA_ARCH_FEAT_SM{target.capability.digits}_ALL" for target in families]
    yield notice(
        "family_macros",
        f"Code under {listing(macros, 'or')} compiles to nothing for {listing(families)}: only "
        "`a` targets define such macros.",
        f"Test `__CUDA_ARCH_FAMILY_SPECIFIC__ == {families[0].capability.digits}0` and the like, "
        "or use the macros of `archroute export header`.",
        targets=families,
        macros=macros,
    )
