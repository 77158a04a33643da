"""The types: held against the schema and the data, and as a caller's type checker sees them."""

import inspect
import re
import sys
import types
import typing

import oracles
import pydantic
import pytest
import shipped

import archroute
import archroute.integrations.triton
import archroute.kernel
from archroute._database import (
    facts,
    frameworks,
    frameworks_schema,
    kernels,
    launch,
    launch_schema,
    layouts,
    layouts_schema,
    libraries,
    libraries_schema,
    llvm,
    llvm_schema,
    messages_schema,
    names,
    names_schema,
    schema,
    table_schemas,
    tables,
)
from archroute._explain.table import Messages
from archroute._model.record import NamedMap, Record
from archroute._ptx.table import Instructions

PUBLIC = {
    name: getattr(module, name)
    for module in (archroute, archroute.kernel, archroute.integrations.triton)
    for name in module.__all__
}
RESULTS = [
    each
    for each in PUBLIC.values()
    if inspect.isclass(each) and issubclass(each, Record | NamedMap) and each.__annotations__
]


def shape(hint):
    """A type as JSON shows it: tuples are lists, and every key is text."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is schema.Limits:  # typed as a mapping; `archroute.Limits` names its keys
        return shape(dict[str, int | None])
    if origin is typing.Annotated:
        return shape(arguments[0])
    if origin is typing.Literal:
        return set(arguments)
    if origin in (typing.Union, types.UnionType):
        return ("either", *map(shape, arguments))
    if origin in (list, tuple):
        return ("list", shape(arguments[0]))
    if origin is dict:
        return ("mapping", shape(arguments[1]))
    if typing.is_typeddict(hint):
        return {key: shape(each) for key, each in typing.get_type_hints(hint).items()}
    if inspect.isclass(hint) and not origin and issubclass(hint, pydantic.BaseModel):
        return {key: shape(field.annotation) for key, field in hint.model_fields.items()}
    return str if origin is re.Pattern else hint


@pytest.mark.parametrize(
    ("typed", "validated"),
    [
        (facts.Facts, schema.Facts),
        (tables.Ecosystem, table_schemas.Ecosystem),
        (kernels.Kernels, table_schemas.Kernels),
        (Instructions, table_schemas.Instructions),
        (Messages, messages_schema.Messages),
        (frameworks.Frameworks, frameworks_schema.Frameworks),
        (llvm.Llvm, llvm_schema.Llvm),
        (layouts.Layouts, layouts_schema.Layouts),
        (launch.Launch, launch_schema.Launch),
        (names.Names, names_schema.Names),
        (libraries.Libraries, libraries_schema.Libraries),
    ],
)
def test_the_typed_facts_are_the_schemas(typed, validated):
    assert isinstance(shape(typed), dict)
    assert shape(typed) == shape(validated)


def test_the_limits_and_pipelines_are_the_datas():
    assert list(archroute.Limits.__annotations__) == list(schema.Limits.model_fields)
    assert list(typing.get_args(archroute.Pipeline)) == list(shipped.FACTS["pipelines"])


def test_a_named_mapping_has_the_keys_that_it_declares():
    route, report = archroute.route("H100"), archroute.check_arch_list("9.0", "H100")
    unknown = archroute.route(shipped.UNKNOWN_GPU)
    facts = archroute.explain("").facts
    for mapping in (route.limits, unknown.limits, route.flags, report.fatbins, facts):
        assert list(mapping) == list(type(mapping).__annotations__)


CALLER = """import archroute
from archroute.kernel import select_mma

route = archroute.route("B200", portability=input())
report = archroute.check("lib.so")
print(route.pipeline == "tmem", route.limits.smem_per_block, route.limits["tmem_columns"])
print(route.flags.nvcc, report.fatbins.jit, route.caveats.mma_fp8, route.capability >= (9, 0))
print(route.has("tma"), report.verdict == "partial", archroute.doctor().at_fault == ("gpu",))
print(route.pipeline == "tcgen05")  # refused
print(route.limits.smem_per_blok)  # refused
print(route.flags.nvvc)  # refused
print(route.capability >= "9.0")  # refused
print(report.verdict == "failed")  # refused
print(route.notices[0].code == "degarded")  # refused
print(select_mma("B200", "f16", "f16", tile="64x64x64").pipeline == "tcgen05")  # refused
print(archroute.rout)  # refused
"""


@pytest.mark.oracle
def test_mypy_catches_a_callers_typos_and_nothing_else(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "caller.py"]
    said = oracles.run(*command, cwd=tmp_path, env={"MYPYPATH": str(oracles.ROOT)}).stdout
    refused = [n for n, line in enumerate(CALLER.splitlines(), 1) if line.endswith("# refused")]
    assert list(map(int, re.findall(r"(?m)^caller.py:(\d+): error", said))) == refused, said


def held_types(hint):
    if typing.get_origin(hint) is typing.Literal:
        yield hint
        return
    for each in (typing.get_origin(hint) or hint, *typing.get_args(hint)):
        if each is not hint:
            yield from held_types(each)
        elif inspect.isclass(each) and each.__module__.startswith("archroute"):
            yield each


def test_every_type_that_a_result_holds_is_exported():
    hints = [hint for result in RESULTS for hint in typing.get_type_hints(result).values()]
    functions = filter(inspect.isfunction, PUBLIC.values())
    hints += [typing.get_type_hints(function)["return"] for function in functions]
    held = {each for hint in hints for each in held_types(hint)}
    assert {archroute.Toolchain, archroute.Pipeline, archroute.FrozenMap} <= held
    assert [each for each in held if each not in PUBLIC.values()] == []


@pytest.mark.parametrize("result", RESULTS, ids=lambda each: each.__name__)
def test_a_results_docstring_describes_each_field(result):
    described = re.findall(r"(?m)^    (\w+): \S", inspect.getdoc(result).split("Attributes:")[1])
    assert described == list(result.__annotations__)


def test_docstrings_stand_alone():
    for name, thing in PUBLIC.items():
        if inspect.isfunction(thing) or inspect.isclass(thing):
            assert ".md" not in thing.__doc__, name
        if inspect.isfunction(thing):
            for parameter in inspect.signature(thing).parameters:
                assert f"{parameter}: " in thing.__doc__ or "same arguments" in thing.__doc__, name


def test_a_result_refuses_an_unknown_or_missing_field():
    with pytest.raises(TypeError, match="no field 'cuda_verison'"):
        archroute.InstalledDriver(version="580", cuda_version="13.0", cuda_verison="13.0")
    with pytest.raises(TypeError, match="needs the field 'cuda_version'"):
        archroute.InstalledDriver(version="580")
