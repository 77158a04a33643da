"""`archroute doctor`."""

from __future__ import annotations

import argparse

from .._questions.doctor import ask_doctor
from .._questions.session import current_session
from . import output


def run(arguments: argparse.Namespace) -> int:
    found = ask_doctor(
        current_session(),
        gpu=arguments.gpu,
        driver=arguments.driver,
        python=arguments.python,
        progress=output.progress,
    )
    if arguments.json:
        output.print_json(found.to_dict())
    else:
        print(f"GPU {found.gpu}\n")
        output.table(
            ["Checked", "Status", "Finding"],
            ((f.subject, f.status, f.message) for f in found.findings),
        )
        for culprit in found.at_fault:
            faults = [f for f in found.findings if f.at_fault == culprit]
            fixes: dict[str | None, list[str]] = {}
            for fault in faults:
                fixes.setdefault(fault.remedy, []).append(fault.subject)
            print(f"\nAt fault: the {culprit.replace('gpu', 'GPU')}")
            for fix, subjects in fixes.items():  # not wrapped, so that a command can be copied
                print(output.printable(f"  - {', '.join(subjects)}: {fix}"))
        if found.healthy:
            print("\nHealthy: nothing is at fault.")
    return output.YES if found.healthy else output.NO
