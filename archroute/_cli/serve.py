"""`archroute serve`."""

from __future__ import annotations

import argparse
import importlib
import ipaddress
import re
import socket

from .._database.database import current_database
from .._model.errors import InvalidInput
from .._model.text import quote
from . import output


def run(arguments: argparse.Namespace) -> int:
    db = current_database()
    root_path = _prefix(arguments.root_path)
    exposed = _is_loopback(arguments.host, arguments.port) or arguments.expose_devices
    # By name, because `api` is inside this package only once it is installed.
    importlib.import_module("archroute.api.server").run(
        db,
        host=arguments.host,
        port=arguments.port,
        workers=arguments.workers,
        root_path=root_path,
        expose_devices=exposed,
    )
    return output.YES


def _prefix(typed: str) -> str:
    steps = [step for step in typed.strip().split("/") if step]
    if not all(re.fullmatch(r"[\w.~@+-]+", step, re.ASCII) and step.strip(".") for step in steps):
        raise InvalidInput(
            f"--root-path is {quote(typed)}, which is not a plain path.",
            "Give only the path, in ASCII letters, digits and . _ ~ @ + -, such as /archroute.",
        )
    return "".join(f"/{step}" for step in steps)


def _is_loopback(host: str, port: int) -> bool:
    """Also tries the address, for a plainer error than the server's own."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = found[0]
        socket.create_server(address, family=family).close()
    except (OSError, UnicodeError) as error:
        raise InvalidInput(
            f"Cannot listen on {quote(host)}, port {port}: {error}.",
            "Choose another --host or --port.",
        ) from None
    return all(ipaddress.ip_address(address[0]).is_loopback for *_, address in found)
