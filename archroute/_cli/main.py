"""The entry point: dispatch, and the exit status for each kind of failure."""

from __future__ import annotations

import atexit
import gc
import importlib
import json
import sys
from collections.abc import Mapping, Sequence

from .._model.errors import ArchrouteError, InvalidInput, Unavailable
from .._model.text import listing, quote
from . import streams
from .output import BAD_INPUT, NO, tell

_INTERRUPTED, _BROKEN_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE
# To drop one of these would answer for less than was asked. Others are often overridden on purpose.
_ONE_VALUE_ONLY = {
    "--driver": "Give it once. In check and doctor, each GPU can have its own: --gpu H100@535.",
    "--arch-list": "Give one list, or run the command for each.",
    "--fleet": "Join the files into one.",
}


def main(argv: Sequence[str] | None = None) -> int:
    streams.prepare()
    words = sys.argv[1:] if argv is None else argv
    if argv is None and words[:1] != ["serve"]:  # the process is ours, and its life is short
        gc.set_threshold(50_000)  # imports make many objects, and no garbage
        atexit.register(gc.freeze)  # or Python would search them all again on its way out
    try:
        try:
            return _run(words)
        finally:
            sys.stdout.flush()
    except ArchrouteError as error:
        return _report(error, as_json="--json" in words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        streams.discard_output()
        if isinstance(error, BrokenPipeError):
            return _BROKEN_PIPE
        remedy = "Check the file, disk or pipe that the output goes to."
        failure = Unavailable(f"Reading or writing failed: {error}.", remedy)
        return _report(failure, as_json="--json" in words)


def _run(words: Sequence[str]) -> int:
    if list(words) == ["detect", "--json"]:  # scripts poll this, and argparse is a tenth of it
        from .detect import print_as_json

        return print_as_json(hardware=False)
    from .parser import parse

    arguments = parse(words)
    _tell_of_repeats(getattr(arguments, "given", {}))
    status: int = importlib.import_module(f"{__package__}.{arguments.command}").run(arguments)
    return status


def _tell_of_repeats(given: Mapping[str, list[object]]) -> None:
    for option, values in given.items():
        if all(value == values[0] for value in values):
            continue
        repeat = f"{option} is given as {listing(map(quote, values))}."
        if cure := _ONE_VALUE_ONLY.get(option):
            raise InvalidInput(repeat, cure)
        tell(f"{repeat} The last is used.", "warning: ")


def _report(error: ArchrouteError, *, as_json: bool) -> int:
    if as_json:
        print(json.dumps(error.to_dict()), file=sys.stderr)
    else:
        from .notices import with_flags

        tell(f"archroute: {with_flags(error.message)}")
        tell(with_flags(error.remedy))
    return BAD_INPUT if isinstance(error, InvalidInput | Unavailable) else NO
