"""`archroute env`."""

from __future__ import annotations

import argparse
import shlex
import sys

from .._questions.env import ask_env
from .._questions.session import current_session
from . import output


def run(arguments: argparse.Namespace) -> int:
    found = ask_env(
        current_session(), gpu=arguments.gpu, driver=arguments.driver, python=arguments.python
    )
    if arguments.json:
        output.print_json(found.to_dict())
        return output.YES
    for name, value in found.variables.items():
        print(f"export {name}={shlex.quote(value)}")
    print(output.printable(found.reason), file=sys.stderr)
    return output.YES
