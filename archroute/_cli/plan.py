"""`archroute plan`."""

from __future__ import annotations

import argparse

from archroute import NoRoute, plan
from archroute._build.reading import format_name
from archroute._cli import output


def run(arguments: argparse.Namespace) -> int:
    wanted = None if arguments.format is None else format_name(arguments.format)
    found = plan(
        arguments.gpus,
        toolkit=arguments.toolkit,
        require=arguments.require,
        forward=arguments.forward,
        arch_list=arguments.arch_list,
        format=arguments.list_format,
    )
    if arguments.json:
        output.print_json(found.to_dict())
        return output.YES
    if wanted is None:
        output.fields(
            [
                ("toolkit", found.toolkit),
                ("cubins", " ".join(found.targets) or "none"),
                ("PTX", " ".join(found.ptx) or "none"),
                *((f"GPU {gpu}", target) for gpu, target in found.covers.items()),
            ]
        )
        print()
        output.fields((name, text or "(cannot express it)") for name, text in found.formats.items())
    elif text := found.formats[wanted]:
        print(text)
    else:
        reason = next(text for text in found.warnings if f"no {wanted} list" in text)
        raise NoRoute(reason, "Use another format; without --format, all are shown.")
    output.warn(found.warnings)
    return output.YES
