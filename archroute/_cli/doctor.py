"""`archroute doctor`."""

from __future__ import annotations

import argparse

from archroute._checking import loader_for, scanner_for
from archroute._cli import output
from archroute._doctor import packages
from archroute._doctor.diagnosis import FAULT, diagnose
from archroute._library import session


def run(arguments: argparse.Namespace) -> int:
    loader = loader_for(session(), arguments.gpu, arguments.driver)
    scanner, installed, read = scanner_for([loader]), packages.distributions(), []
    with output.progress("Reading packages", len(installed)) as advance:
        for distribution in installed:
            read.append(packages.read(distribution, scanner))
            advance()
    found = diagnose(session(), loader, read)
    if arguments.json:
        output.print_json(found.to_dict())
    else:
        print(f"GPU {found.gpu}\n")
        output.table(
            ["Checked", "Status", "Finding"],
            ((f.subject, f.status, f.message) for f in found.findings),
        )
        for culprit in found.at_fault:
            faults = [f for f in found.findings if f.status == FAULT and f.at_fault == culprit]
            fixes: dict[str | None, list[str]] = {}
            for fault in faults:
                fixes.setdefault(fault.remedy, []).append(fault.subject)
            lines = (f"{', '.join(subjects)}: {fix}" for fix, subjects in fixes.items())
            output.bullets(f"At fault: the {culprit.replace('gpu', 'GPU')}", lines)
        if found.healthy:
            print("\nHealthy: nothing is at fault.")
    return output.YES if found.healthy else output.NO
