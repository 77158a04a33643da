"""Every route as JSON, for programs in any language."""

from __future__ import annotations

from .._database.database import Database
from .._model.errors import NoRoute
from .._routing.choice import Question
from .._routing.router import find_route
from .rows import as_rows
from .stamp import stamp

FORMAT = 1


def render(db: Database) -> str:
    routes: dict[str, dict[str, object]] = {str(gpu): {} for gpu in db.architectures}
    refusals: dict[str, dict[str, object]] = {str(gpu): {} for gpu in db.architectures}
    for gpu in db.architectures:
        for release in db.toolkit_releases:
            try:
                route = find_route(db, Question(gpu, db.toolkit(release)))
            except NoRoute as refusal:
                refusals[str(gpu)][str(release)] = refusal.to_dict()
            else:
                routes[str(gpu)][str(release)] = route.to_dict()
    table = {
        "comment": " ".join(stamp(db, "json")),
        "format": FORMAT,
        "digest": db.digest,
        "gpus": list(map(str, db.architectures)),
        "toolkits": list(map(str, db.toolkit_releases)),
        "renamed": {str(old): str(present) for old, present in db.renamed.items()},
        "features": {name: entry["description"] for name, entry in db.features.items()},
        "routes": routes,
        "refusals": refusals,
    }
    return as_rows(table, depth=3) + "\n"
