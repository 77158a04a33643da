"""The real service, on a loopback port."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from types import SimpleNamespace


@contextlib.contextmanager
def started(*options, env=None, command=(sys.executable, "-m", "archroute", "serve"), cwd=None):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    arguments = [*map(str, command), *options, "--port", str(port)]
    process = subprocess.Popen(arguments, env={**os.environ, **(env or {})}, cwd=cwd)
    try:
        for _ in range(600):
            assert process.poll() is None
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, process=process)
    finally:
        process.terminate()
        process.wait(30)
