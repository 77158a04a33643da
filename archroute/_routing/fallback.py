"""What a degraded route lost, and what brings it back."""

from __future__ import annotations

from collections.abc import Sequence

from archroute._database import lookup
from archroute._database.database import Database, Toolkit
from archroute._model.text import listing
from archroute._routing import features
from archroute._routing.choice import Choice, Question, choose
from archroute._routing.compatibility import PTX

_NAMES_IN_A_WARNING = 12


def describe_fallback(
    db: Database, question: Question, choice: Choice
) -> tuple[list[str], list[str]]:
    """The features lost against the GPU's best route, and the warning that says so."""
    gpu, toolkit, driver = question.gpu, question.toolkit, question.driver
    if gpu not in db.architectures and choice.target.capability != gpu:
        return [], [
            f"GPU {gpu} is unknown to the database. {choice.target} is what the compatibility "
            "rules guarantee, without any feature of the GPU's own; a newer toolkit has those."
        ]
    unhindered = question._replace(toolkit=db.newest_toolkit_for(gpu), driver=None, max_ptx=None)
    best = choose(db, unhindered)
    if best is None or gpu not in db.architectures:
        return [], []
    wanted = db.present_target(best.target)
    if wanted == db.present_target(choice.target):
        return [], []

    names = [target for target in db.targets if db.present_target(target) == wanted]
    release, first = min((found[0], t) for t in names if (found := db.releases_with(t)))
    known_here = next((target for target in names if target in toolkit.targets), None)
    if known_here:
        first, release = known_here, db.releases_with(known_here)[0]
    needed = toolkit.targets.get(first) or db.toolkit(release).targets[first]
    causes, cures = [], []
    if not known_here:
        causes.append(f"ptxas {toolkit.release} does not know {first}")
        cures.append(f"CUDA {release} or newer")
        if driver and question.output != PTX and not driver.runs_cubins_from(release):
            cures.append(lookup.driver_name(db, release._replace(minor=0)))
    if driver and question.output == PTX and driver.ptx < needed:
        causes.append(f"{driver} compiles PTX only up to {driver.ptx}")
        cures.append(lookup.driver_name(db, lookup.first_release_reading(db, needed)))
    if question.max_ptx and question.max_ptx < needed:
        causes.append(f"max_ptx is {question.max_ptx}")
        cures.append(f"a max_ptx of {needed}")
    if not causes:  # the target is at hand, but a required feature is newer than it
        causes.append(f"{best.target} lacks a required feature in PTX {choice.ptx}")
        cures.append(f"PTX {max(best.features[n] for n in question.require or best.features)}")

    restored = features.lowest_ptx(db, first, db.toolkit(release))
    lost = [name for name in restored if name not in choice.features]
    shown = lost[:_NAMES_IN_A_WARNING]
    if len(lost) > len(shown):
        shown.append(f"{len(lost) - len(shown)} more")
    if (pipeline := features.pipeline(db, restored)) != features.pipeline(db, choice.features):
        shown.insert(0, f"the {pipeline} pipeline")
    loss = f"without {listing(shown)}" if shown else "which runs on another set of GPUs"
    cause, cure = listing(causes), listing(cures, "with")
    return lost, [
        f"Degraded: {cause}. Using {choice.target}, {loss}. To restore {first}, use {cure}."
    ]


def better_assembler(
    db: Database, question: Question, choice: Choice | None, others: Sequence[Toolkit]
) -> list[str]:
    """A sentence that names the first of `others` to improve on `choice`, if any does."""
    for other in others:
        found = choose(db, question._replace(toolkit=other))
        if found and (
            choice is None
            or (other.release > question.toolkit.release and found.target != choice.target)
        ):
            return [f"This host has {other.path} ({other.build}), which gives {found.target}."]
    return []
