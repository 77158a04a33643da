"""Reading the kernels that a user names, and the features that each needs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from .._database import lookup
from .._database.database import Database
from .._model.errors import InvalidInput
from .._model.text import MAX_WORD_LENGTH, quote, tidy

MAX_KERNELS = 100
MAX_CAPABILITIES = 64  # in a plan with kernels, each of which accounts for every one


def read_kernels(db: Database, kernels: object) -> dict[str, tuple[str, ...]]:
    """Names are kept as they were given, since the caller looks its kernels up by them."""
    if kernels is None:
        return {}
    if not isinstance(kernels, Mapping):
        raise InvalidInput(
            f"{quote(kernels)} does not map kernels to features.",
            'Give a mapping such as {"fa3": ["wgmma"], "generic": []}.',
        )
    if len(kernels) > MAX_KERNELS:
        raise InvalidInput(
            f"There are more than {MAX_KERNELS} kernels.",
            "Give those that need the same features one name.",
        )
    needs = {}
    for name, features in kernels.items():
        if not _is_name(name):
            raise InvalidInput(
                f"{quote(name)} is not a kernel's name.",
                f"Give one line of printable text, of at most {MAX_WORD_LENGTH} characters.",
            )
        try:
            needs[name] = lookup.features(db, features)
        except InvalidInput as error:
            raise InvalidInput(f"Kernel {quote(name)}: {error.message}", error.remedy) from None
    return needs


def _is_name(name: object) -> bool:
    if not isinstance(name, str) or not name.strip():
        return False
    return len(name) <= MAX_WORD_LENGTH and name.isprintable()


def typed_kernels(texts: Iterable[str]) -> dict[str, list[str]]:
    """From `fa3=wgmma,tma`. A name that is given twice needs what both say."""
    kernels: dict[str, list[str]] = {}
    for text in texts:
        name, equals, features = map(tidy, text.partition("="))
        if not equals:
            raise InvalidInput(
                f"{quote(text)} does not say what the kernel needs.",
                "Write it as fa3=wgmma,tma; or as generic= for one that needs nothing.",
            )
        kernels.setdefault(name, []).append(features)
    return kernels
