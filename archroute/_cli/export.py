"""`archroute export`."""

from __future__ import annotations

import argparse
import shlex
import sys

from .._model.errors import InvalidInput
from .._model.text import few
from .._questions.export import Export, ask_export, ask_export_text
from .._questions.session import current_session
from . import output


def run(arguments: argparse.Namespace) -> int:
    if arguments.path == "-":
        if arguments.check:
            raise InvalidInput("--check reads a copy on disk.", "Give its path in place of -.")
        sys.stdout.write(ask_export_text(current_session(), kind=arguments.kind))
        return output.YES
    found = ask_export(
        current_session(), kind=arguments.kind, path=arguments.path, check=arguments.check
    )
    is_stale = arguments.check and found.found != "current"
    if arguments.json:
        output.print_json(found.to_dict())
    elif is_stale:
        print(output.printable(_why_stale(found)))
        command = shlex.join(["archroute", "export", found.kind, found.path])
        print(output.printable(f"To write it anew, run: {command}"))
    elif found.found == "current":
        print(output.printable(f"{found.path} is current (database {found.digest})."))
    else:
        print(output.printable(f"Wrote {found.path} (database {found.digest})."))
    return output.NO if is_stale else output.YES


def _why_stale(found: Export) -> str:
    if found.found == "missing":
        return f"There is no export at {found.path}."
    if found.found == "outdated":
        return f"{found.path} is stale: it is from another database than {found.digest}."
    return f"Edited, or written by another release of archroute: {few(found.changed, 3)}."
