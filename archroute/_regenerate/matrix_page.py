"""docs/matrix.md: every feature on every architecture."""

from __future__ import annotations

from .._database.database import Database
from .._routing.matrix import matrix
from .markdown import table

_PAGE = """\
# Feature matrix

Use this table to find which GPUs have an instruction, and which [target](concepts.md#target) you
need for it. For example, `wgmma` has an `a` in column 90, so it needs `sm_90a`.

The table shows what ptxas {release} assembles. `archroute show --toolkit 12.8` prints it for
another release, and `archroute show B200` describes one GPU.
This page is generated from `data/targets.yaml`.

| Mark | Meaning |
| --- | --- |
| y | The plain target has the feature, and so do the [`f` and `a` targets](concepts.md#a-and-f) |
| f | It needs the `f` or the `a` target, such as `sm_100f` |
| a | It needs the `a` target, such as `sm_100a` |
| - | No target of this GPU has it |
| \\* | It assembles, but is [emulated or slow](#assembles-but-is-emulated-or-slow) |

{features}

## Assembles, but is emulated or slow

{caveats}
"""


def _plain(text: str) -> str:
    return text.replace("*", "\\*")


def render(db: Database) -> str:
    found = matrix(db, db.latest)
    features = table(
        ["Feature", *(heading.removeprefix("sm_") for heading in found.headings), "What it is"],
        (
            [f"`{name}`", *map(_plain, cells), _plain(db.features[name]["description"])]
            for name, cells in found.rows.items()
        ),
    )
    caveats = table(
        ["Feature", "Kind", "Where", "What happens"],
        (
            [f"`{name}`", caveat["kind"], ", ".join(caveat["where"]), _plain(caveat["note"])]
            for name, entry in db.features.items()
            for caveat in entry["caveats"]
        ),
    )
    return _PAGE.format(release=db.latest.release, features=features, caveats=caveats)
