"""`archroute explain`."""

from __future__ import annotations

import argparse
import sys

from .._explain.results import Explanation
from .._model.errors import InvalidInput
from .._model.text import quote, typed_path
from .._questions.explain import MAX_TEXT_LENGTH, ask_explain, too_long
from .._questions.session import current_session
from . import output

_LABELS = {"gpu": "GPU", "driver": "driver for CUDA", "arch_list": "built for"}
_HOW = "Name a file, or pipe the text in: `python train.py 2>&1 | archroute explain`."


def run(arguments: argparse.Namespace) -> int:
    data = _read(arguments.file)
    if len(data) > MAX_TEXT_LENGTH:
        raise too_long()
    found = ask_explain(
        current_session(),
        text=data.decode(errors="replace"),
        gpu=arguments.gpu,
        toolkit=arguments.toolkit,
        driver=arguments.driver,
    )
    if arguments.json:
        output.print_json(found.to_dict())
    else:
        _print(found)
    return output.YES if found.causes else output.NO


def _read(name: str | None) -> bytes:
    is_piped = name is None or name == "-"
    if is_piped and sys.__stdin__ is None:
        raise InvalidInput("There is no standard input.", _HOW)
    if is_piped and sys.stdin.isatty():
        output.tell("Paste the error, then press Ctrl-D on a new line.")
    try:
        if is_piped:
            return sys.stdin.buffer.read(MAX_TEXT_LENGTH + 1)
        with open(typed_path(str(name)), "rb") as file:
            return file.read(MAX_TEXT_LENGTH + 1)
    except OSError as error:
        source = "standard input" if is_piped else quote(name)
        raise InvalidInput(f"Cannot read {source}: {error.strerror}.", _HOW) from None


def _print(found: Explanation) -> None:
    if not found.causes:
        output.say(found.summary)
    for position, cause in enumerate(found.causes):
        if position:
            print()
        rows = [
            ("Cause" if cause.certain else "Candidate", f"{cause.message} [{cause.code}]"),
            (f"Line {cause.line}", cause.excerpt),
            ("Remedy", cause.remedy),
        ]
        output.fields(rows)
    if found.causes and found.unrelated:
        output.paragraph(
            f"The text also reports {found.unrelated}, which is not an architecture problem."
        )
    if known := [f"{_LABELS.get(key, key)} {value}" for key, value in found.facts.items() if value]:
        print()
        output.say(known, "Based on: ")
