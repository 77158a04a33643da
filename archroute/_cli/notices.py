"""Notices in a terminal's words: its flags for the library's arguments, and features by name."""

from __future__ import annotations

from .._database.database import current_database
from .._model.errors import ArchrouteError
from .._model.notice import Notice
from .._model.target import Target
from .._model.text import listing
from .._routing import features
from .._routing.highlights import highlights

_MOST_NAMED = 3
_FLAGS = {
    " `toolkit`": " --toolkit",
    " `compiler`": " --compiler",
    " `ptxas`": " --ptxas",
    " max_ptx ": " --max-ptx ",
    ' ask for output "ptx"': " give --output ptx",
    ", or archroute.route('GB10')": "",
}


def with_flags(text: str) -> str:
    for in_python, in_a_shell in _FLAGS.items():
        text = text.replace(in_python, in_a_shell)
    return text


def listed(notice: Notice, key: str) -> tuple[str, ...]:
    value = notice.data.get(key)
    return value if isinstance(value, tuple) else ()


def worded(warning: Notice | ArchrouteError) -> str:
    if isinstance(warning, Notice) and _is_for_an_old_toolkit(warning):
        return _degraded(warning)
    return with_flags(str(warning))


def _is_for_an_old_toolkit(notice: Notice) -> bool:
    """Only the message tells the other causes of a degraded route."""
    others = any(map(notice.data.get, ("needs_driver", "needs_max_ptx", "compiler", "kernels")))
    return notice.code == "degraded" and bool(notice.data["needs_toolkit"]) and not others


def _degraded(notice: Notice) -> str:
    data, db = notice.data, current_database()
    wanted, lost = Target.of(str(data["wanted_target"])), listed(notice, "lost_features")
    offered = features.at_best(db, wanted)
    before = highlights(db, offered, wanted, wanted.capability)
    after = highlights(db, offered.keys() - lost, wanted, wanted.capability)
    major = [words for words in before if words not in after][:_MOST_NAMED]
    if data["lost_pipeline"]:
        major.insert(0, f"the {data['lost_pipeline']} pipeline")
    if not major:
        return str(notice)
    subject = f"GPU {data['gpu']}" if "gpu" in data else "this route"
    return (
        f"Degraded: CUDA {data['toolkit']} does not know {wanted}, so {subject} gets "
        f"{data['target']}. It loses {len(lost)} features, and with them {listing(major)}. "
        f"{notice.remedy}"
    )
