"""Fuzzing of the readers: python tests/fuzz_readers.py CORPUS -max_total_time=300

Some archives and images are added to CORPUS. Put real binaries there too.
"""

import contextlib
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["archroute", "tarfile", "zipfile"]):
    import damage

    from archroute import InvalidInput
    from archroute._questions.check import ask_check
    from archroute._questions.kernels import ask_kernels
    from archroute._questions.session import current_session


def read(data):
    if damage.read(data) is not None:
        with contextlib.suppress(InvalidInput):  # an old driver, so that payloads are decompressed
            (checked,) = ask_check(
                current_session(), sources=[data], gpus=["9.0"], driver="11.8", limits=damage.LIMITS
            )
            checked.reports[0].to_dict()
            ask_kernels(current_session(), source=data, gpu="9.0", limits=damage.LIMITS)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for name, data in damage.containers().items():
        (corpus / name).write_bytes(data)
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
