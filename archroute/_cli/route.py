"""`archroute route`."""

from __future__ import annotations

import argparse
import json
from typing import Any

from .._database.database import Database
from .._model.errors import InvalidInput
from .._model.text import quote
from .._questions.route import ask_route
from .._questions.session import current_session
from .._routing.route import Route
from . import output, streams

# Only the reasons say which releases take these flags.
_LLVM_TOOLS = ("llvm", "clang")


def run(arguments: argparse.Namespace) -> int:
    session = current_session()
    found = ask_route(
        session,
        gpu=arguments.gpu,
        toolkit=arguments.toolkit,
        ptxas=arguments.ptxas,
        compiler=arguments.compiler,
        driver=arguments.driver,
        require=arguments.require,
        portability=arguments.portability,
        output=arguments.output,
        max_ptx=arguments.max_ptx,
    )
    if arguments.field is not None:
        value = _field(found.to_dict(), arguments.field)
        streams.write_exactly(f"{json.dumps(value) if arguments.json else _bare(value)}\n")
    elif arguments.json:
        output.print_json(found.to_dict())
        return output.YES
    else:
        _print(session.db, found, verbose=arguments.verbose)
    output.warn(found.notices, verbose=arguments.verbose)
    return output.YES


def _print(db: Database, found: Route, *, verbose: bool) -> None:
    from . import features

    tensor_cores = all(each.code != "no_tensor_cores" for each in found.notices)
    output.fields(
        [
            ("GPU", found.compute_capability),
            ("pipeline", found.pipeline),
            ("target", f"{found.target} (degraded)" if found.degraded else found.target),
            ("PTX version", f"{found.ptx_version} (at least {found.min_ptx_version})"),
            ("toolkit", found.toolkit + (f" ({found.ptxas})" if found.ptxas else "")),
            *_compiler(found),
            ("runs on", f"{', '.join(found.runs_on) or 'no known GPU'} (as {found.output})"),
            ("tensor memory", found.tensor_memory),
            ("shared memory", features.shared_memory(found.limits)),
            *features.summary(db, found.features, found.caveats, tensor_cores=tensor_cores),
        ]
    )
    is_for_llvm = (found.compiler or "").startswith(_LLVM_TOOLS)
    flags = {
        tool: " ".join(words)
        for tool, words in found.flags.items()
        if words and (verbose or is_for_llvm or tool not in _LLVM_TOOLS)
    }
    if flags:
        print()
        output.fields(flags.items(), copied=flags)
    if not verbose:
        output.paragraph("-v adds the reasons, LLVM's flags, limits and every feature.")
        return
    output.bullets("Reasons", found.reasons)
    print()
    features.print_limits(found.limits)
    features.print_groups(db, "Features", found.features)
    features.print_groups(db, "Lost because the route is degraded", found.lost_features)
    features.print_caveats(found.caveats)


def _compiler(found: Route) -> list[tuple[str, str]]:
    place = f" ({found.compiler_path})" if found.compiler_path else ""
    return [("compiler", found.compiler + place)] if found.compiler else []


def _field(value: Any, path: str) -> Any:
    for key in path.strip().lower().replace("-", "_").split("."):
        if not isinstance(value, dict) or key not in value:
            keys = ", ".join(value) if isinstance(value, dict) else "the part before the last dot"
            raise InvalidInput(f"A route has no field {quote(path)}.", f"Use one of: {keys}.")
        value = value[key]
    return value


def _bare(value: Any) -> str:
    if isinstance(value, list):  # words go on one line, and sentences or notices on one each
        parts = list(map(_bare, value))
        return ("\n" if any(" " in part for part in parts) else " ").join(parts)
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)
