"""A result's repr is one short line, and its str has every field."""

import inspect
from collections.abc import Mapping

import handmade
import pytest

import archroute
import archroute.integrations.triton
from archroute import kernel
from archroute._model import reprs
from archroute._model.record import NamedMap, Record

PUBLIC = [
    each
    for module in (archroute, kernel, archroute.integrations.triton)
    for each in (getattr(module, name) for name in module.__all__)
    if inspect.isclass(each) and issubclass(each, Record | NamedMap) and each.__annotations__
]
ERROR = "ptxas fatal   : Value 'sm_121a' is not defined for option 'gpu-name'"
LONG = "a line\nand another " * 50


def within(value):
    """The value, and all the results that it holds."""
    if isinstance(value, Record | NamedMap):
        yield value
    if isinstance(value, Record):
        value = tuple(getattr(value, name) for name in value._fields)
    if isinstance(value, Mapping | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from within(part)


def real_results():
    mma = kernel.select_mma("A100", "f16", "f16", tile=(128, 128, 32), toolkit="13.0")
    library = handmade.library(handmade.built("80"), handmade.built("90"))
    answers = (
        archroute.route("GB10", toolkit="12.8"),
        archroute.architecture("B200"),
        archroute.features()[0],
        archroute.compare("B200", "RTX 5090"),
        archroute.check(library, "B200"),
        archroute.list_kernels(library, "B200"),
        archroute.plan(["A100", "H100"], kernels={"fa3": ["wgmma"]}),
        archroute.explain(ERROR, toolkit="12.8"),
        mma,
        kernel.Fragment(mma, "a"),
        kernel.occupancy("H100", threads=1024, registers=72),
        kernel.SmemLayout((128, 64), "f16"),
        kernel.ScaleLayout(200, 320, 32),
        kernel.TensorMap("f16", shape=(4096, 1024), strides=(8192,), box=(64, 128)),
        kernel.InstructionDescriptor(kind="f16", a="bf16", b="bf16", d="f32", m=128, n=128),
    )
    return list(within(answers))


def filled_with(kind, value):
    if issubclass(kind, NamedMap):
        return kind(dict.fromkeys(kind.__annotations__, value))
    made = object.__new__(kind)
    vars(made).update(dict.fromkeys(kind._fields, value))
    return made


def test_real_results_have_a_short_line():
    results = [each for each in real_results() if type(each) is not archroute.FrozenMap]
    assert len({type(each) for each in results}) > 20
    assert [text for text in map(repr, results) if len(text) > 160 or "\n" in text] == []


@pytest.mark.parametrize("kind", PUBLIC, ids=lambda kind: kind.__name__)
def test_every_type_is_short_whatever_it_holds(kind):
    notice = archroute.Notice(code="degraded", message=LONG, remedy=None, data={})
    for value in (LONG, (LONG,) * 3, tuple(range(100_000)), (notice,) * 40, notice):
        text = repr(filled_with(kind, value))
        assert text.startswith(f"{kind.__name__}(") and "=" in text
        assert len(text) <= 160 and "\n" not in text


def test_the_chosen_fields_are_those_of_public_types():
    fields = {kind.__name__: set(kind.__annotations__) for kind in PUBLIC}
    for name, chosen in reprs._LEADING.items():
        assert set(chosen.split()) <= fields[name]


def test_it_shows_the_answer_and_that_there_are_notices():
    assert repr(archroute.route("GB10", toolkit="12.8")) == (
        "Route(compute_capability='12.1', target='sm_120', pipeline='mma_v2', ptx_version='8.7', "
        "toolkit='12.8', notices=<degraded>, ...)"
    )
    assert "usable='no'" in repr(archroute.check_arch_list("8.0", "B200"))
    assert "causes=<toolkit_too_old" in repr(archroute.explain(ERROR, toolkit="12.8"))
    assert repr(archroute.InstalledDriver(version="580.95.05", cuda_version="13.0")) == (
        "InstalledDriver(version='580.95.05', cuda_version='13.0')"
    )


def test_str_has_every_field_all_the_way_down():
    names = {kind.__name__: kind for kind in PUBLIC}
    route = archroute.route("GB10", toolkit="12.8")
    assert eval(str(route), names).to_dict() == route.to_dict()
    assert eval(str(route.limits)) == dict(route.limits)
    assert str(route.notices[0]) == route.warnings[0]
