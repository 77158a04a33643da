"""Features and limits as people read them: the few that matter in words, and the rest by group."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from .._database.database import Database
from .._model.limits import Limits
from .._routing.comparison import OPTIONAL_LIMITS
from .._routing.highlights import by_group, standings
from . import output

_TENSOR_CORES = " tensor cores"


def summary(
    db: Database, offered: Collection[str], caveats: Collection[str], *, tensor_cores: bool
) -> Iterator[tuple[str, object]]:
    """Rows for `output.fields`."""
    found = standings(db, offered, caveats, tensor_cores=tensor_cores)
    found.pop("tensor memory", None)  # it has a row of its own
    fast = [words for words, standing in found.items() if standing == "fast"]
    types = [words.removesuffix(_TENSOR_CORES) for words in fast if words.endswith(_TENSOR_CORES)]
    rows = {
        "has": [words for words in fast if not words.endswith(_TENSOR_CORES)],
        "slow": [words for words, standing in found.items() if standing == "slow"],
        "lacks": [words for words, standing in found.items() if standing == "missing"],
    }
    yield "tensor cores", types or "none"
    yield from ((name, listed) for name, listed in rows.items() if listed)


def shared_memory(limits: Limits) -> str:
    most = limits.smem_per_block_optin
    return "unknown" if most is None else f"{most / 1024:g} KiB for a block, after opting in"


def print_limits(limits: Limits) -> None:
    known = {key: n for key, n in limits.items() if n is not None or key not in OPTIONAL_LIMITS}
    output.table(["Limit", "Value"], ([key, n and f"{n:,}"] for key, n in known.items()))


def print_groups(db: Database, title: str, names: Collection[str]) -> None:
    if names:
        print(f"\n{title}")
        groups = by_group(db, [name for name in db.features if name in names])
        output.fields((f"  {heading}", members) for heading, members in groups.items())


def print_caveats(caveats: Mapping[str, str]) -> None:
    output.bullets("Emulated or slow", (f"{name}: {note}" for name, note in caveats.items()))
