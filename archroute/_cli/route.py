"""`archroute route`."""

from __future__ import annotations

import argparse
import json
from typing import Any

from archroute import InvalidInput, route
from archroute._cli import output
from archroute._model.text import quote


def run(arguments: argparse.Namespace) -> int:
    found = route(
        arguments.gpu,
        toolkit=arguments.toolkit,
        ptxas=arguments.ptxas,
        driver=arguments.driver,
        require=arguments.require,
        portability=arguments.portability,
        output=arguments.output,
        max_ptx=arguments.max_ptx,
    )
    if arguments.field is not None:
        value = _field(found.to_dict(), arguments.field)
        print(json.dumps(value) if arguments.json else _bare(value))
    elif arguments.json:
        output.print_json(found.to_dict())
        return output.YES
    else:
        output.fields(
            [
                ("GPU", found.compute_capability),
                ("pipeline", found.pipeline),
                ("target", found.target + " (degraded)" * found.degraded),
                ("PTX version", f"{found.ptx_version} (at least {found.min_ptx_version})"),
                ("toolkit", found.toolkit + (f" ({found.ptxas})" if found.ptxas else "")),
                ("tensor memory", found.tensor_memory),
                ("runs on", f"{', '.join(found.runs_on) or 'no known GPU'} (as {found.output})"),
                *((tool, " ".join(flags)) for tool, flags in found.flags.items() if flags),
            ]
        )
        output.bullets("Reasons", found.reasons)
    output.warn(found.warnings)
    return output.YES


def _field(value: Any, path: str) -> Any:
    for key in path.strip().lower().replace("-", "_").split("."):
        if not isinstance(value, dict) or key not in value:
            keys = ", ".join(value) if isinstance(value, dict) else "the part before the last dot"
            raise InvalidInput(f"A route has no field {quote(path)}.", f"Use one of: {keys}.")
        value = value[key]
    return value


def _bare(value: Any) -> str:
    if isinstance(value, list):  # words go on one line, and sentences on one each
        return ("\n" if any(" " in item for item in value) else " ").join(value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
