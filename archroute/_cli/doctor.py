"""`archroute doctor`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from .._environment.diagnosis import Diagnosis, is_doubt, is_limit
from .._host.python import default_python, python_at
from .._model.finding import Finding
from .._model.labels import Health
from .._model.text import few
from .._questions.doctor import ask_doctor
from .._questions.machines import Machine, machines, typed_names
from .._questions.session import current_session
from . import output


def run(arguments: argparse.Namespace) -> int:
    session = current_session()
    asked = machines(session, typed_names(arguments.gpu), arguments.driver, arguments.fleet)
    python = default_python() if arguments.python is None else python_at(arguments.python)
    found = ask_doctor(
        session, machines=asked, python=python, progress=output.progress, may_fork=True
    )
    is_one = len(found) == 1 and arguments.fleet is None
    if arguments.json:
        documents = [each.to_dict() for each in found]
        output.print_json(documents[0] if is_one else documents)
    else:
        environment = f"Environment: {python.prefix} (Python {python.version})"
        if is_one:
            _one(asked[0], found[0], arguments.verbose, environment)
        else:
            _fleet(asked, found, arguments.verbose, environment)
        output.bullets("Not checked", dict.fromkeys(line for e in found for line in e.not_checked))
    notices = [each for machine in asked for each in machine.notices]
    if any(machine.card for machine in asked):
        notices += session.devices.inventory().notices
    output.warn(notices, verbose=arguments.verbose)
    return output.YES if all(each.healthy for each in found) else output.NO


def _one(machine: Machine, found: Diagnosis, verbose: bool, environment: str = "") -> None:
    name = (machine.card and machine.card.name) or machine.name
    gpu = found.gpu if name == found.gpu else f"{found.gpu} ({name})"
    driver = [f"driver {machine.driver_name}"] if machine.driver_name else []
    output.answer(_answer(found))
    output.say([f"GPU {gpu}", *driver])
    if environment:
        print(output.printable(environment))
    _remedies(found, verbose)
    print()
    rows = ((each.subject, each.status, each.message) for each in found.findings)
    output.table(["Checked", "Status", "Finding"], rows, prose=True)


def _answer(found: Diagnosis) -> str:
    if found.health == "faulty":
        faults = dict.fromkeys(each.subject for each in found.findings if each.status == "fault")
        return f"Not healthy: {few(faults, 3)}."
    if doubts := dict.fromkeys(each.subject for each in found.findings if is_doubt(each)):
        return f"Not sure: no fault was found, but {few(doubts, 3)} could not be judged."
    if found.health == "unknown":
        return "Not sure: nothing is at fault, but nothing in this environment uses CUDA."
    return "Healthy: nothing is at fault."


def _remedies(found: Diagnosis, verbose: bool) -> None:
    for culprit in found.at_fault:
        faults = [each for each in found.findings if each.at_fault == culprit]
        _with_remedies(f"At fault: the {culprit.replace('gpu', 'GPU')}", faults)
    _with_remedies("Not sure", list(filter(is_doubt, found.findings)))
    limits = list(filter(is_limit, found.findings))
    if verbose:
        _with_remedies("Limited", limits)
    elif limits:
        lines = (_line(each, "Limited") for each in limits)
        output.bullets("Limited (-v says what would help)", lines)


def _line(finding: Finding, title: str) -> str:
    return f"{finding.subject}: {finding.message.removeprefix(f'{title}. ')}"


def _with_remedies(title: str, findings: Sequence[Finding]) -> None:
    """Findings that one remedy cures stand together, and the first speaks for them."""
    cured: dict[str | None, list[Finding]] = {}
    for each in findings:
        cured.setdefault(each.remedy, []).append(each)
    if cured:
        print(f"\n{title}")
    for remedy, (first, *others) in cured.items():
        names = dict.fromkeys(each.subject for each in others if each.subject != first.subject)
        also = f" Also: {few(names)}." if names else ""
        output.say(f"{_line(first, title)}{also}", "  - ")
        if remedy:
            output.say(remedy, "    ")


def _fleet(
    asked: Sequence[Machine], found: Sequence[Diagnosis], verbose: bool, environment: str
) -> None:
    pairs = list(zip(asked, found, strict=True))
    words: dict[Health, str] = {"healthy": "yes", "unknown": "not sure", "faulty": "no"}
    rows = [
        [machine.name, machine.shown_driver, words[each.health], ", ".join(each.at_fault)]
        for machine, each in pairs
    ]
    answers = [words[each.health] for each in found]
    output.answer(f"Healthy: {output.tally(answers, words.values(), 'GPU')}")
    print(f"{output.printable(environment)}\n")
    output.table(["GPU", "Driver", "Healthy", "At fault"], rows)
    if verbose:
        for machine, each in pairs:
            print()
            _one(machine, each, verbose)
        return
    alike: dict[tuple[str, ...], list[str]] = {}
    for machine, each in pairs:
        lines = tuple(
            " ".join(filter(None, [f"{f.subject}:", f.message, f.remedy]))
            for f in each.findings
            if f.status == "fault" or is_doubt(f) or is_limit(f)
        )
        alike.setdefault(lines, []).append(machine.label)
    for lines, names in alike.items():
        output.bullets(list(dict.fromkeys(names)), lines)
