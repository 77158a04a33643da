"""A list for a consumer that refuses family targets."""

from __future__ import annotations

from ..._model.notice import notice
from ..._model.target import FAMILY, SPECIFIC, Capability, Target, in_order
from ..._model.text import listing
from ..._routing.compatibility import cubin_runs
from ..build_list import BuildList
from .base import Inexpressible, Order


def without_families(order: Order, format: str, consumer: str) -> BuildList:
    """With each family target replaced by the `a` targets of the GPUs that it serves."""
    given = order.built
    members = {
        family: _members(order, family, consumer)
        for family in given.targets
        if family.suffix == FAMILY
    }

    def replaced(targets: list[Target]) -> list[Target]:
        return in_order(member for target in targets for member in members.get(target, [target]))

    built = BuildList(replaced(given.cubins), replaced(given.ptx))
    for family, adds in members.items():
        message = f"{consumer} refuses {family}, so its list has {listing(adds)}."
        built.notices.append(
            notice("format_differs", message, format=format, drops=family, adds=adds)
        )
    return built


def _members(order: Order, family: Target, consumer: str) -> list[Target]:
    served = [gpu for gpu in order.gpus if cubin_runs(order.db, family, gpu)]
    return in_order(_own_target(order, gpu, consumer) for gpu in served or [family.capability])


def _own_target(order: Order, gpu: Capability, consumer: str) -> Target:
    db, toolkit = order.db, order.toolkit
    for target in toolkit.targets:
        if db.present_target(target) == Target(db.present_name(gpu), SPECIFIC):
            return target
    raise Inexpressible(
        f"{consumer} refuses family targets, and CUDA {toolkit.release} has no `a` "
        f"target for GPU {gpu}."
    )
