"""The names, headings and aliases that the page shows, so that it holds no facts of its own."""

from collections import Counter

from archroute._arch_lists.formats import FORMATS
from archroute._database import printed
from archroute._database.database import Database
from archroute._database.names import names
from archroute._model.target import Capability
from archroute._routing.comparison import OPTIONAL_LIMITS
from archroute._routing.description import architecture
from archroute._routing.highlights import by_group

_LONG_NAME = 14


def vocabulary(db: Database) -> dict[str, object]:
    rented = Counter(
        product.name
        for cloud in names()["clouds"].values()
        for series in cloud["series"]
        for name in series["gpus"]
        for product in printed.matching(db, name.lower())[:1]
    )
    return {
        "gpus": [_gpu(db, gpu, rented) for gpu in db.architectures],
        "toolkits": [str(release) for release in db.toolkit_releases],
        "features": {name: entry["description"] for name, entry in db.features.items()},
        "groups": by_group(db, db.features),
        "highlights": {words: each["features"] for words, each in db.facts["highlights"].items()},
        "pipelines": db.facts["pipelines"],
        "variables": {name: each.variables[:1] for name, each in FORMATS.items()},
        "optional_limits": OPTIONAL_LIMITS,
    }


def _gpu(db: Database, gpu: Capability, rented: Counter[str]) -> dict[str, object]:
    """A column has room for two products: short names first, and of those what clouds rent."""
    found = architecture(db, gpu)
    return {
        "capability": found.compute_capability,
        "name": found.name,
        "products": sorted(found.products, key=lambda n: (len(n) > _LONG_NAME, -rented[n], len(n))),
        "limits": dict(found.limits),
        "targets": {name: each.toolkits for name, each in found.target_details.items()},
    }
