"""From a product's name to its compute capability, without ever guessing."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from .._model.errors import InvalidInput
from .._model.target import Capability
from .._model.text import listing, quote

if TYPE_CHECKING:
    from .database import Database

_WORD = re.compile(r"[^\W_]+(?:\.[^\W_]+)*")
Index = dict[str, list[int]]  # positions in a catalogue's products
BY_CAPABILITY = "give the compute capability, such as 12.0; `archroute show` lists them."


class Product(NamedTuple):
    name: str
    capability: Capability
    tensor_cores: bool = True
    cpu: str | None = None

    def __str__(self) -> str:
        return f"{self.name} ({self.capability})"


def cpus_by_name(product_cpus: Mapping[str, list[str]]) -> dict[str, str]:
    return {name: cpu for cpu, names in product_cpus.items() for name in names}


def _products_of(db: "Database") -> Iterator[Product]:
    for gpu, entry in db.architectures.items():
        cpus = cpus_by_name(entry["product_cpus"])
        for name in entry["products"]:
            yield Product(name, gpu, True, cpus.get(name))
        for name in entry["products_without_tensor_cores"]:
            yield Product(name, gpu, False, cpus.get(name))


def _positions(keys_of_each: Iterable[Iterable[str]]) -> Index:
    index: Index = {}
    for position, keys in enumerate(keys_of_each):
        for key in keys:
            index.setdefault(key, []).append(position)
    return index


class Catalogue:
    """The database's products, with any `further` ones and `endings` that a name may have."""

    def __init__(
        self, db: "Database", further: Iterable[Product] = (), endings: Iterable[str] = ()
    ) -> None:
        naming = db.facts["naming"]
        self._vendor = tuple(word.lower() for word in naming["vendor_words"])
        self._optional = {word.lower() for word in naming["optional_words"]}
        self._laptop = {word.lower() for word in naming["laptop_words"]}
        self._packaging = "|".join([naming["packaging"], *endings])  # slow to compile, seldom used
        self._placeholders = naming["placeholders"]
        self._no_jetsons = {gpu for gpu, entry in db.architectures.items() if not entry["jetson"]}
        self.products = [(self.words(each.name), each) for each in (*_products_of(db), *further)]
        self._by_name = _positions(["".join(name)] for name, _ in self.products)
        self.generations = [
            Product(entry["name"], gpu) for gpu, entry in db.architectures.items() if entry["name"]
        ]

    def words(self, name: str) -> list[str]:
        name = name.lower()
        words = _WORD.findall(name)
        for vendor in self._vendor:  # a prefix, so that "teslav100" reads as "Tesla V100" does
            if vendor in name:
                words = [rest for word in words if (rest := word.removeprefix(vendor))]
        return words

    def is_placeholder(self, text: str) -> bool:
        return "".join(self.words(text)) in ("".join(self.words(p)) for p in self._placeholders)

    def matching(self, text: str) -> list[Product]:
        found = next(filter(None, self._readings(self.words(text))), [])
        if "jetson" in text.lower():  # its modules share numbers with Quadros
            return [each for each in found if each.capability not in self._no_jetsons]
        return found

    def _readings(self, words: list[str]) -> Iterator[list[Product]]:
        """The products that the words may name, from the strictest reading to the loosest."""
        is_laptop = not self._laptop.isdisjoint(words)
        yield from self._called("".join(words), is_laptop)
        bare = words[:1] + [word for word in words[1:] if not re.fullmatch(self._packaging, word)]
        yield from self._called("".join(bare), is_laptop)
        # "RTX 6000 Pro" for "RTX PRO 6000".
        moved = self._optional.intersection(bare)
        key = "".join(word for word in bare if word not in moved)
        fitting = (self.products[position] for position in self._by_short_form.get(key, ()))
        yield [product for name, product in fitting if moved.issubset(name)]

    def _called(self, key: str, is_laptop: bool) -> Iterator[list[Product]]:
        yield self._filed(self._by_name, key, is_laptop)
        yield self._by_generation.get(key, [])
        yield self._filed(self._by_short_form, key, is_laptop)

    def _filed(self, index: Index, key: str, is_laptop: bool) -> list[Product]:
        positions = index.get(key, [])
        if is_laptop:
            positions = sorted({*positions, *index.get(f"{key}m", ())})
        return [self.products[position][1] for position in positions]

    @cached_property
    def _by_generation(self) -> dict[str, list[Product]]:
        found: dict[str, list[Product]] = {}
        for each in self.generations:
            for key in {each.name.lower().split()[0], "".join(self.words(each.name))}:
                found.setdefault(key, []).append(each)
        return found

    @cached_property
    def _by_short_form(self) -> Index:
        return _positions(set(self._short_forms(name)) for name, _ in self.products)

    def _short_forms(self, name: list[str]) -> Iterator[str]:
        """Every run of words that includes the model number: `rtx5090`, `5090`, `5090d`."""
        needed = [word for word in name if word not in self._optional]
        for words in (name,) if needed == name else (name, needed):
            model = next((n for n, word in enumerate(words) if not word.isalpha()), None)
            if model is not None:
                for start in range(model + 1):
                    for end in range(model + 1, len(words) + 1):
                        yield "".join(words[start:end])


def settle(db: "Database", text: str, found: list[Product]) -> Product:
    """The one GPU that all of `found` are, with what holds whichever of them was meant."""
    candidates = {product.capability: product for product in reversed(found)}
    if len(candidates) > 1:
        names = listing(candidates[gpu] for gpu in sorted(candidates))
        raise InvalidInput(
            f"{quote(text)} is ambiguous: it fits {names}.",
            f"Name the product in full or its chip, or {BY_CAPABILITY}",
        )
    if found[0].capability not in db.architectures:
        oldest = db.toolkit_releases[0]
        raise InvalidInput(
            f"{found[0].name} has compute capability {found[0].capability}, which no toolkit "
            f"from {oldest} on builds for.",
            f"Use a GPU of {min(db.architectures)} or newer, or a toolkit of its own time.",
        )
    return found[0]._replace(
        tensor_cores=any(product.tensor_cores for product in found),
        cpu=found[0].cpu if len({product.cpu for product in found}) == 1 else None,
    )
