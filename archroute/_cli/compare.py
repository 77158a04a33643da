"""`archroute compare`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence

from .._database.database import Database
from .._model.errors import InvalidInput
from .._model.text import MAX_WORD_LENGTH, few, quote, tidy
from .._questions.compare import ask_compare
from .._questions.machines import typed_names
from .._questions.session import Session, current_session
from .._routing.comparison import Comparison
from .._routing.highlights import with_feature
from . import features, output

_BETWEEN = ("vs", "vs.", "versus", "to", "and")
_EXAMPLE = 'Name two, as in: archroute compare B200 "RTX 5090".'


def run(arguments: argparse.Namespace) -> int:
    session = current_session()
    a, b = _two_names(session, arguments.gpus)
    found = ask_compare(session, a=a, b=b, toolkit=arguments.toolkit)
    if arguments.json:
        output.print_json(found.to_dict())
        return output.YES
    before, after = map(_with_target, map(tidy, (a, b)), found.targets)
    rows = [("from", [before]), ("to", [after]), *_what_matters(found)]
    output.fields(rows)
    _print_limits(found)
    if arguments.verbose:
        _print_features(session.db, found)
    elif found.lost or found.gained or found.caveats:
        counts = f"Features in all: {len(found.lost)} lost, {len(found.gained)} gained"
        if found.caveats:
            counts += f", {len(found.caveats)} changed in speed"
        output.paragraph(f"{counts}. -v lists them.")
    output.warn(found.notices, verbose=arguments.verbose)
    return output.YES


def _with_target(name: str, target: str) -> str:
    return name if name == target else f"{name} ({target})"


def _two_names(session: Session, words: list[str]) -> tuple[str, str]:
    """Names may be typed without quotes, so the words are parted where both halves are GPUs."""
    if len(words) == 2 and all(_is_gpu(session, word) for word in words):
        return words[0], words[1]
    text = " ".join(words)
    if len(text) > 2 * MAX_WORD_LENGTH:
        raise InvalidInput(f"A GPU's name has at most {MAX_WORD_LENGTH} characters.", _EXAMPLE)
    if len(listed := typed_names([text])) == 2:
        return listed[0], listed[1]
    if len(words) < 2 or len(listed) > 2:
        raise InvalidInput("compare takes two GPUs.", _EXAMPLE)
    for at, word in enumerate(words[1:-1], 1):
        if word.lower() in _BETWEEN:
            return " ".join(words[:at]), " ".join(words[at + 1 :])
    halves = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))]
    readings = [pair for pair in halves if all(_is_gpu(session, name) for name in pair)]
    if len({tuple(map(session.gpu, pair)) for pair in readings}) == 1:
        return readings[0]
    if readings:
        raise InvalidInput(f"{quote(text)} can be read as more than one pair of GPUs.", _EXAMPLE)
    if _is_gpu(session, text):
        raise InvalidInput("compare takes two GPUs.", _EXAMPLE)
    # The likeliest reading has one good name, and what is wrong with the other is the cause.
    likeliest = max(halves, key=lambda pair: any(_is_gpu(session, name) for name in pair))
    fault = next(filter(None, (_fault(session, name) for name in likeliest)))
    raise InvalidInput(f"{quote(text)} is not two known GPUs. {fault.message}", fault.remedy)


def _fault(session: Session, name: str) -> InvalidInput | None:
    try:
        session.gpu(name)
    except InvalidInput as error:
        return error
    return None


def _is_gpu(session: Session, name: str) -> bool:
    return _fault(session, name) is None


def _what_matters(found: Comparison) -> Iterator[tuple[str, object]]:
    old, new = found.pipelines
    yield "pipeline", f"{old} on both" if old == new else f"{old} to {new}"
    lost, gained, changed = [], [], []
    for words, (before, after) in found.highlights.items():
        if before and after:
            changed.append(f"{words} ({before} to {after})")
        elif before and before in found.caveats:
            kind = str(found.caveats[before][1]).partition(":")[0]
            lost.append(f"{words} ({before} is {kind} there)")
        elif before:
            lost.append(with_feature(words, before))
        elif after:
            gained.append(with_feature(words, after))
    told = {feature for pair in found.highlights.values() for feature in pair}
    yield "loses", lost or _others(found.lost, told)
    yield "gains", gained or _others(found.gained, told)
    if changed:
        yield "changes", changed


def _others(names: Sequence[str], told: set[str | None]) -> str:
    untold = [name for name in names if name not in told]
    return few(untold, 3) or ("only what is under changes" if names else "no feature")


def _print_limits(found: Comparison) -> None:
    print()
    if found.limits:
        rows = [
            [name, *(_limit(found, name, value) for value in pair)]
            for name, pair in found.limits.items()
        ]
        output.table(["Limit", *found.compute_capabilities], rows)
    elif found.unknown_limits:
        output.say("Some limits are unknown. The known ones are equal.")
    else:
        print("The limits are the same.")


def _limit(found: Comparison, name: str, value: int | None) -> str:
    if value is not None:
        return f"{value:,}"
    return "unknown" if name in found.unknown_limits else "none"


def _print_features(db: Database, found: Comparison) -> None:
    features.print_groups(db, "Lost", found.lost)
    features.print_groups(db, "Gained", found.gained)
    gpu = found.compute_capabilities[1]
    notes = (
        f"{name}: {after or 'now at full speed'}" for name, (_, after) in found.caveats.items()
    )
    output.bullets(f"Changes in speed, as they are on GPU {gpu}", notes)
