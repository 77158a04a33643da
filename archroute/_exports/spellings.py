"""The product names that the CMake module reads, each with what the library makes of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from .._database import lookup, printed
from .._database.database import Database
from .._database.names import names
from .._model.errors import InvalidInput
from .._model.target import Capability

_WORD = re.compile(r"[a-z0-9]+")
# Its modules share numbers with Quadros, so this vendor word is part of the name.
_TELLING_VENDOR = "jetson"


def dropped_vendors(db: Database) -> list[str]:
    words = (word.lower() for word in db.facts["naming"]["vendor_words"])
    return [word for word in words if word != _TELLING_VENDOR and _WORD.fullmatch(word)]


def spellings(db: Database) -> dict[str, Capability | None]:
    """By its letters and digits alone. One that fits several GPUs has None."""
    found = {
        key: {gpu.capability if gpu else None for gpu in gpus}
        for key, gpus in _readings(db).items()
    }
    return {key: gpus.pop() if len(gpus) == 1 else None for key, gpus in found.items()}


def without_tensor_cores(db: Database) -> list[str]:
    readings = _readings(db).items()
    return [key for key, gpus in readings if all(gpu and not gpu.tensor_cores for gpu in gpus)]


@lru_cache(maxsize=1)
def _readings(db: Database) -> dict[str, set[lookup.Gpu | None]]:
    found: dict[str, set[lookup.Gpu | None]] = {}
    for text in dict.fromkeys(_candidates(db)):
        if printed.matching(db, key := text.replace(" ", "")) and printed.matching(db, text):
            found.setdefault(key, set()).add(_read(db, text))
    return dict(sorted(found.items()))


def _candidates(db: Database) -> Iterator[str]:
    """Every run of a name's words. The library then says which of them are names."""
    vendors = dropped_vendors(db)
    optional = [word.lower() for word in db.facts["naming"]["optional_words"]]
    further = {gpu: entry["products"] for gpu, entry in names()["capabilities"].items()}
    for gpu, entry in db.architectures.items():
        own = [entry["name"] or "", *entry["products"], *entry["products_without_tensor_cores"]]
        for name in [*own, *further.get(str(gpu), [])]:
            whole = [word for word in _WORD.findall(name.lower()) if word not in vendors]
            forms = [whole, [word for word in whole if word not in optional]]
            if entry["jetson"]:
                forms.append([_TELLING_VENDOR, *(w for w in whole if w != _TELLING_VENDOR)])
            for words in forms:
                for start in range(len(words)):
                    for end in range(start + 1, len(words) + 1):
                        yield " ".join(words[start:end])


def _read(db: Database, text: str) -> lookup.Gpu | None:
    try:
        return lookup.gpu(db, text)
    except InvalidInput:
        return None
