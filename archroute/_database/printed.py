"""A GPU's name as a tool or a cloud prints it. Loaded only when no one product fits it."""

from __future__ import annotations

import re
from functools import lru_cache, partial

from .._model.errors import InvalidInput
from .._model.target import Capability
from .._model.text import either, near_matches, quote
from . import pci, products
from .database import Database
from .names import names
from .products import BY_CAPABILITY, Catalogue, Product


@lru_cache(maxsize=2)
def _catalogue(db: Database) -> Catalogue:
    further = []
    for gpu, entry in names()["capabilities"].items():
        cpus = products.cpus_by_name(entry["product_cpus"])
        further += [Product(n, Capability.of(gpu), cpu=cpus.get(n)) for n in entry["products"]]
    return Catalogue(db, further, names()["endings"])


def matching(db: Database, text: str) -> list[Product]:
    """Among the database's products, or else among these too."""
    return db.catalogue.matching(text) or _catalogue(db).matching(text)


def candidates(db: Database, text: str) -> list[Product]:
    """All that the lower-case text may name, which is at least one."""
    name = _unwrapped(text)
    if _catalogue(db).is_placeholder(name):
        raise InvalidInput(
            f"{quote(name)} is a placeholder that several unreleased GPUs report.",
            f"Instead, {BY_CAPABILITY}",
        )
    found = _fitting(db, name)
    if not found:
        raise _unknown(db, name)
    return found


def _fitting(db: Database, name: str) -> list[Product]:
    for pattern, meanings in names()["aliases"].items():
        if re.fullmatch(pattern, name):
            return _all_of(db, meanings)
    return (
        matching(db, name)
        or pci.candidates(name, partial(matching, db))
        or _of_instance_type(db, name)
    )


def _all_of(db: Database, product_names: list[str]) -> list[Product]:
    return [product for name in product_names for product in matching(db, name)]


def _unwrapped(text: str) -> str:
    for wrapper in names()["wrappers"]:
        if wrapped := re.fullmatch(wrapper, text):
            if not wrapped["name"]:
                raise InvalidInput(
                    f"{quote(text)} does not say which GPU it is.",
                    f"Give the GPU's own line of `nvidia-smi -L`, or {BY_CAPABILITY}",
                )
            return _unwrapped(wrapped["name"].strip("' "))
    return text


def _of_instance_type(db: Database, text: str) -> list[Product]:
    for provider, cloud in names()["clouds"].items():
        for series in cloud["series"]:
            pattern = f"{cloud['before']}(?:{series['pattern']}){cloud['after']}"
            if not re.fullmatch(pattern, text.replace(" ", "_")):  # as Azure's portal spaces them
                continue
            if series["instead"]:
                raise InvalidInput(
                    f"{provider}'s {quote(text)} has {series['instead']}, and no NVIDIA GPU.",
                    "Name an instance type that has one.",
                )
            return [each._replace(cpu=series["cpu"]) for each in _all_of(db, series["gpus"])]
    return []


def _unknown(db: Database, text: str) -> InvalidInput:
    catalogue = _catalogue(db)
    known: dict[str, list[Product]] = {}
    for words, product in catalogue.products:
        known.setdefault("".join(words), []).append(product)
    for generation in catalogue.generations:
        known.setdefault(generation.name.lower(), []).append(generation)
    near = [_suggestion(known[key]) for key in near_matches("".join(catalogue.words(text)), known)]
    hint = f"Did you mean {either(near)}? Otherwise" if near else "Name a product, or"
    return InvalidInput(f"Unknown GPU {quote(text)}.", f"{hint} {BY_CAPABILITY}")


def _suggestion(namesakes: list[Product]) -> str:
    return f"{namesakes[0].name} ({either(sorted({each.capability for each in namesakes}))})"
