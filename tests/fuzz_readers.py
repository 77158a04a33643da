"""Fuzzing of the readers: python tests/fuzz_readers.py CORPUS -max_total_time=300"""

import contextlib
import io
import sys

import atheris

with atheris.instrument_imports(include=["archroute"]):
    from archroute._artifacts import scan, source, verdict
    from archroute._checking import loader_for, scanner_for
    from archroute._library import session

LOADER = loader_for(session(), "9.0", "11.8")  # an old driver, so that payloads are decompressed
SCANNER = scanner_for([LOADER], source.Limits(free_bytes=16 << 20, image_bytes=16 << 20))


def read(data):
    with contextlib.suppress(source.Unreadable, scan._Unrecognised):
        found = SCANNER.window(source.Window(io.BytesIO(data), 0, len(data)), "input")
        verdict.judge(LOADER, "input", found).to_dict()


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
