"""`archroute env`."""

from __future__ import annotations

import argparse
import shlex
import sys

from .._host.python import default_python, python_at
from .._model.errors import NoRoute
from .._questions.env import ask_env
from .._questions.session import current_session
from ..integrations._triton.environment import without_a_shell
from . import output, streams


def run(arguments: argparse.Namespace) -> int:
    python = default_python() if arguments.python is None else python_at(arguments.python)
    found = ask_env(current_session(), gpu=arguments.gpu, driver=arguments.driver, python=python)
    if arguments.json:
        output.print_json(found.to_dict())
        return output.YES
    if remedy := without_a_shell(found, python):
        raise NoRoute(found.reason, remedy)
    for name, value in found.variables.items():
        streams.write_exactly(f"export {name}={shlex.quote(value)}\n")
    sys.stdout.flush()
    output.tell(found.reason)
    return output.YES
