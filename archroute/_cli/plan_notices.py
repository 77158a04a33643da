"""A plan for many GPUs has a notice for each. The terminal tells those of one kind together."""

from __future__ import annotations

from collections.abc import Sequence

from .._database.database import current_database
from .._model.notice import Notice, notice
from .._model.target import Target, in_order
from .._model.text import listing
from .._routing.highlights import with_feature
from .notices import listed


def merged(notices: Sequence[Notice]) -> list[Notice]:
    own = [each for each in notices if "kernels" not in each.data]
    losses = [each for each in own if each.code == "features_lost"]
    swaps = [each for each in own if each.code == "format_differs" and "drops" in each.data]
    told: dict[Notice, Notice] = {}
    if len(losses) > 1:
        told |= dict.fromkeys(losses, _losses(losses))
    for each in swaps:
        alike = [other for other in swaps if _changes(swaps, other) == _changes(swaps, each)]
        if len(alike) > 1:
            told[each] = _swaps(alike)
    return [told.get(each, each) for each in notices]


def _losses(notices: Sequence[Notice]) -> Notice:
    """Each GPU's greatest loss."""
    losers: dict[str, list[str]] = {}
    for each in notices:
        losers.setdefault(_greatest(each), []).extend(listed(each, "gpus"))
    parts = (f"{loss} on {listing(gpus)}" for loss, gpus in losers.items())
    return notice(
        "features_lost",
        f"This list gives up features, such as {'; '.join(parts)}.",
        "-v says what to build so that each GPU keeps them.",
    )


def _greatest(loss: Notice) -> str:
    names = listed(loss, "features")
    for words in listed(loss, "highlights"):
        for name in current_database().facts["highlights"][words]["features"]:
            if name in names:
                return with_feature(words, name)
    return names[0]


def _changes(swaps: Sequence[Notice], swap: Notice) -> list[object]:
    """All that the format of this one replaces, and with what."""
    own = (each.data for each in swaps if each.data["format"] == swap.data["format"])
    return [(data["drops"], data["adds"]) for data in own]


def _swaps(notices: Sequence[Notice]) -> Notice:
    formats = dict.fromkeys(each.data["format"] for each in notices)
    drops = in_order({Target.of(str(each.data["drops"])) for each in notices})
    adds = in_order({Target.of(name) for each in notices for name in listed(each, "adds")})
    subject = f"The {listing(formats)} {'lists have' if len(formats) > 1 else 'list has'}"
    message = f"{subject} {listing(adds)} in place of {listing(drops)}."
    return notice("format_differs", message, "-v says why.")
