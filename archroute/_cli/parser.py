"""From the words on a command line to a command and its arguments; and help."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Collection, Sequence
from typing import Any, NoReturn

from .. import __version__
from .._model.text import either, near_matches, quote
from .arguments import COMMANDS, Once
from .output import BAD_INPUT, tell
from .streams import prose_width
from .text import filled, words

_PROGRAM = "archroute"


class _Formatter(argparse.HelpFormatter):
    """argparse would break a flag at its hyphen, and wrap the examples."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=prose_width())  # asking for its own would import shutil
        self._action_max_length = max(map(len, COMMANDS)) + 4  # it measures them unindented

    def _split_lines(self, text: str, width: int) -> list[str]:
        return filled(words(text), width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(self._split_lines(text, width))


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, formatter_class=_Formatter)
        self.register("action", None, Once)

    def format_help(self) -> str:
        from .examples import section

        return f"{super().format_help()}\n{section(self.get_default('command'))}\n"

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)  # argparse would hide a failed write

    def error(self, message: str) -> NoReturn:
        tell(f"{self.prog}: {message}")
        tell(f"See `{self.prog} --help`, which has examples.")
        self.exit(BAD_INPUT)


def parse(typed: Sequence[str]) -> argparse.Namespace:
    """Only the command that is named gets a parser, which spares the others' imports."""
    given = _joined(typed)
    if given and given[0] in COMMANDS:
        parser = _Parser(prog=f"{_PROGRAM} {given[0]}", allow_abbrev=False)
        _describe(parser, given[0])
        arguments, unknown = parser.parse_known_args(given[1:])
        if unknown:
            parser.error(_about_unknown(parser, unknown[0]))
        return arguments
    parser = whole_parser(described=given)
    if not given:
        parser.print_help(sys.stderr)
        parser.exit(BAD_INPUT)
    if not given[0].startswith("-"):
        parser.error(f"There is no command {quote(given[0])}.{_guess(given[0], list(COMMANDS))}")
    return parser.parse_args(given)


def whole_parser(described: Collection[str] = COMMANDS) -> _Parser:
    parser = _Parser(
        prog=_PROGRAM,
        description="Route any NVIDIA GPU to its pipeline, ptxas target and PTX version.",
        epilog="The exit status is 0 for yes, 1 for no, and 2 for bad input.",
    )
    parser.add_argument("--version", action="version", version=f"{_PROGRAM} {__version__}")
    commands = parser.add_subparsers(
        title="commands", dest="command", required=True, metavar="COMMAND"
    )
    for name, command in COMMANDS.items():
        own = commands.add_parser(name, help=command.summary, allow_abbrev=False)
        if name in described:
            _describe(own, name)
    return parser


def _describe(parser: argparse.ArgumentParser, name: str) -> None:
    parser.description = COMMANDS[name].summary
    parser.set_defaults(command=name)
    for add_arguments in COMMANDS[name].arguments:
        add_arguments(parser)


def _joined(typed: Sequence[str]) -> list[str]:
    """argparse would take nvcc's flags after --arch-list for options of its own."""
    given = list(typed)
    while "--arch-list" in given[:-1]:
        at = given.index("--arch-list")
        given[at : at + 2] = ["=".join(given[at : at + 2])]
    return given


def _about_unknown(parser: argparse.ArgumentParser, word: str) -> str:
    if not word.startswith("-"):
        return (
            f"{quote(word)} was not expected. Put the arguments before the options, and quote a "
            "value that has spaces."
        )
    flag, flags = word.partition("=")[0], [f for a in parser._actions for f in a.option_strings]
    for action in parser._actions:
        if not action.option_strings and flag.lstrip("-") in (action.dest, action.dest[:-1]):
            return f"There is no option {quote(flag)}. Give its value alone, without the option."
    return f"There is no option {quote(flag)}.{_guess(flag, flags)}"


def _guess(word: str, known: Sequence[str]) -> str:
    near = near_matches(word[:100], known)[:2]
    return f" Did you mean {either(near)}?" if near else ""
