"""The C and CUDA header. Its logic is in the template; this writes the tables."""

from __future__ import annotations

from .._database.database import Database
from .._model.limits import Limits
from .._model.target import Capability
from . import answers
from .clangs import clang_ptx
from .filling import fill, wrapped
from .header_tables import Tables, c_list, cuda_number, ptx_number
from .stamp import stamp


def render(db: Database) -> str:
    tables = Tables(db)
    parts = {
        "stamp": [f"/* {line} */" for line in stamp(db, "header")],
        "digest": db.digest,
        "oldest": db.toolkit_releases[0],
        "newest": db.toolkit_releases[-1],
        "toolkit_ptx": _toolkit_ptx(db),
        "clang_ptx": _clang_ptx(),
        "pipelines": _pipelines(db),
        "device_pipeline": _device_pipeline(db),
        "feature_names": wrapped(f"ARCHROUTE_FEATURE_{name.upper()}," for name in db.features),
        "feature_texts": wrapped((f'"{name}",' for name in db.features), "    ", "    "),
        "limit_fields": [f"  int {name};" for name in Limits.__annotations__],
        "limit_rows": [_limit_row(db, gpu) for gpu in [*db.architectures, *db.renamed]],
        "no_limits": c_list(-1 for _ in Limits.__annotations__),
        "pipeline_rows": _pipeline_rows(db),
        "packed": min(db.architectures).digits,
        "beyond": answers.first_unknown_major(db).major,
        "marks": list(tables.marks()),
        "stand_ins": list(tables.stand_ins()),
        "macros": list(tables.macros()),
        "target_rows": list(tables.target_rows()),
        "gpu_rows": list(tables.gpu_rows()),
        "longest_ladder": max(len(each.targets) for each in tables.ladders.values()) + 1,
        "gate_rows": wrapped(tables.gate_rows(), "    ", "    "),
        "caveat_rows": list(tables.caveat_rows()),
    }
    # The others name the sets as they go.
    sets = {"set_macros": list(tables.set_macros()), "set_rows": list(tables.set_rows())}
    return fill("archroute.h.in", parts | sets)


def _toolkit_ptx(db: Database) -> list[str]:
    newest_first = map(db.toolkit, reversed(db.toolkit_releases))
    return [
        f"  (toolkit) >= {cuda_number(each.release)} ? {ptx_number(each.ptx)} : \\"
        for each in newest_first
    ]


def _clang_ptx() -> list[str]:
    newest_first = reversed(clang_ptx().items())
    return [
        f"  ARCHROUTE_CLANG_ >= {number} ? {ptx_number(ptx)} : \\" for number, ptx in newest_first
    ]


def _pipelines(db: Database) -> list[str]:
    """Numbered from the least capable, so that they compare."""
    names = ["none", *reversed(db.facts["pipelines"])]
    return [f"#define {_pipeline(name)} {number}" for number, name in enumerate(names)]


def _device_pipeline(db: Database) -> list[str]:
    lines = []
    for name, entry in db.facts["pipelines"].items():
        test = f"ARCHROUTE_HAS_{entry['feature'].upper()}" if entry["feature"] else "1"
        lines += [f"#elif {test}", f"#  define ARCHROUTE_PIPELINE {_pipeline(name)}"]
    return lines


def _pipeline_rows(db: Database) -> list[str]:
    rows = []
    for name, entry in db.facts["pipelines"].items():
        feature = f"ARCHROUTE_FEATURE_{entry['feature'].upper()}" if entry["feature"] else -1
        rows.append(f'    {{{_pipeline(name)}, {feature}, "{name}"}},')
    return rows


def _pipeline(name: str) -> str:
    return f"ARCHROUTE_PIPELINE_{name.upper()}"


def _limit_row(db: Database, gpu: Capability) -> str:
    limits = db.limits(db.present_name(gpu))
    values = (limits[name] for name in Limits.__annotations__)
    listed = c_list(-1 if value is None else value for value in values)
    return f"    {{{gpu.major}, {gpu.minor}, {{{listed}}}}},"
