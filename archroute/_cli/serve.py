"""`archroute serve`."""

from __future__ import annotations

import argparse
import ipaddress
import os
import signal
import socket
import tempfile

from archroute import InvalidInput
from archroute._cli import output
from archroute._library import session
from archroute._model.text import quote

EXPOSE_VARIABLE = "ARCHROUTE_EXPOSE_DEVICES"  # how the workers learn of the decision
_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_SHUTDOWN_SECONDS = 8  # inside the ten that `docker stop` allows


def run(arguments: argparse.Namespace) -> int:
    import uvicorn

    session()  # a broken overlay is reported here once, and not by each worker
    exposed = _is_loopback(arguments.host, arguments.port) or arguments.expose_devices
    os.environ[EXPOSE_VARIABLE] = str(int(exposed))
    # uvicorn raises the signal again once it has drained; the default action would skip clean-up.
    signal.signal(signal.SIGTERM, lambda *_: None)
    with tempfile.TemporaryDirectory(prefix="archroute-metrics-") as folder:
        os.environ.pop(_METRICS_VARIABLE, None)
        if arguments.workers > 1:
            os.environ[_METRICS_VARIABLE] = folder
        uvicorn.run(
            "archroute.api.app:create_app",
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
        socket.create_server(found[0][4], family=found[0][0]).close()
    except (OSError, UnicodeError) as error:
        raise InvalidInput(
            f"Cannot listen on {quote(host)}, port {port}: {error}.",
            "Choose another --host or --port.",
        ) from None
    return all(ipaddress.ip_address(entry[4][0]).is_loopback for entry in found)
