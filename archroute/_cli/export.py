"""`archroute export`."""

from __future__ import annotations

import argparse
import shlex

from .._model.errors import InvalidInput
from .._model.text import few
from .._questions.export import Export, ask_export, ask_export_text
from .._questions.session import current_session
from . import output, streams
from .text import shell_line


def run(arguments: argparse.Namespace) -> int:
    if arguments.path == "-":
        if arguments.check:
            raise InvalidInput("--check reads a copy on disk.", "Give its path in place of -.")
        streams.write_exactly(ask_export_text(current_session(), kind=arguments.kind))
        return output.YES
    found = ask_export(
        current_session(), kind=arguments.kind, path=arguments.path, check=arguments.check
    )
    is_stale = arguments.check and found.found != "current"
    if arguments.json:
        output.print_json(found.to_dict())
    elif is_stale:
        output.answer(_why_stale(found))
        command = shlex.join(["archroute", "export", found.kind, found.path])
        print(f"To write it, run: {shell_line(command)}")
    elif found.found == "current":
        output.answer(f"{found.path} is current (database {found.digest}).")
    else:
        output.answer(f"Wrote {found.path} (database {found.digest}).")
    return output.NO if is_stale else output.YES


def _why_stale(found: Export) -> str:
    if found.found == "missing":
        return f"There is no export at {found.path}."
    if found.found == "outdated":
        return f"{found.path} is stale. It was not written from this database, {found.digest}."
    return (
        f"The copy was edited, or is from another archroute. It differs in {few(found.changed, 3)}."
    )
