"""`archroute serve`."""

from __future__ import annotations

import argparse
import ipaddress
import os
import signal
import socket
import tempfile

from .._model.errors import InvalidInput
from .._model.text import quote
from .._questions.session import current_session
from . import output

_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_SHUTDOWN_SECONDS = 8  # inside the ten that `docker stop` allows


def run(arguments: argparse.Namespace) -> int:
    import uvicorn

    current_session()  # a broken overlay is reported here once, and not by each worker
    exposed = _is_loopback(arguments.host, arguments.port) or arguments.expose_devices
    factory = "create_app_with_devices" if exposed else "create_app"
    # uvicorn raises the signal again once it has drained; the default action would skip clean-up.
    signal.signal(signal.SIGTERM, lambda *_: None)
    with tempfile.TemporaryDirectory(prefix="archroute-metrics-") as folder:
        os.environ.pop(_METRICS_VARIABLE, None)
        if arguments.workers > 1:
            os.environ[_METRICS_VARIABLE] = folder
        uvicorn.run(
            f"archroute.api.app:{factory}",
            factory=True,
            host=arguments.host,
            port=arguments.port,
            workers=arguments.workers,
            access_log=False,
            ws="none",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
    return output.YES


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
