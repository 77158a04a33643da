"""The instruction table, against what each ptxas takes. benchmarks/ptx_table.py tries far more."""

import random
import sys

import oracles
import pytest
import shipped
from ptx_forms import compare, measure, mutate

from archroute._database.kernels import kernels
from archroute._ptx import operands
from archroute._ptx.rules import rules_of
from archroute._ptx.table import table

NEWEST = shipped.NEWEST_WHEEL
CELLS_TRIED = {NEWEST: 30, "13.0": 4, "12.9": 6, "12.8": 4, "12.6": 3}


def sampled(things, count):
    return random.Random(0).sample(things, min(count, len(things)))


@pytest.fixture(scope="module")
def real():
    return compare.real([each for form in compare.generated(150) for each in form])


def assert_agrees(corpus, cell):
    missed, falsely_refused = corpus.disagreements(cell)
    lines = [f"{each} // {why}" for each, why in (missed | falsely_refused).items()]
    assert not lines, "\n".join([str(cell), *lines[:30]])


@pytest.mark.oracle
def test_modifier_combinations_are_refused_where_ptxas_refuses_them(real):
    assert len(real) > 3000
    corpus = compare.Corpus(real)
    for release, count in CELLS_TRIED.items():
        for cell in sampled(compare.cells_of(release), count):
            assert_agrees(corpus, cell)


@pytest.mark.oracle
def test_a_modifier_that_ptxas_takes_is_never_called_unknown(real):
    column = compare.widest_cells()[0].column()
    modifiers = mutate.modifiers_among(column, mutate.candidate_words(column[0], real))
    mutants = [each for seed in sampled(real, 25) for each in mutate.mutants(seed, modifiers)]
    taken = set(mutants) - measure.errors(*column, mutants).keys()
    assert len(taken) > 300
    rules = rules_of(compare.DB)
    assert [each for each in taken if rules.unknown_word(mutate.split(each)[0])] == []


def numbers_around(rule):
    edges = [
        *rule["one_of"],
        *filter(None, [rule["least"], rule["most"]]),
        0,
        2 * rule["multiple_of"],
    ]
    steps = {0, 1, rule["multiple_of"]}
    return sorted({edge + sign * step for edge in edges for step in steps for sign in (1, -1)})


@pytest.mark.oracle
def test_operand_values_on_both_sides_of_each_rule_are_judged_as_ptxas_judges_them():
    rules, tried = rules_of(compare.DB), {}
    heads = tuple(
        {
            text.split()[0].split(".")[0].split("/")[0]
            for rule in table()["values"]
            for text in rule["match"]
        }
        | {"barrier", "discard", "multimem"}
    )
    forms = [form for form in compare.generated(600) if any(s.startswith(heads) for s in form)]
    for statement in compare.real([each for form in forms for each in form]):
        opcode, rest = mutate.split(statement)
        given = operands.split(rest[:-1])
        facts = operands.facts(given, lambda name: None)
        for rule in rules.matching(opcode):
            if rule.section == "values" and rule.pattern.fits(facts):
                for position in table()["values"][rule.key]["operands"]:
                    if position <= len(given):
                        tried.setdefault((rule.key, position), []).append((opcode, given))
    assert {key for key, _ in tried} == set(range(len(table()["values"])))
    statements = [
        f"{opcode} {', '.join([*given[: position - 1], str(number), *given[position:]])};"
        for (key, position), found in tried.items()
        for opcode, given in sampled(found, 12)
        for number in numbers_around(table()["values"][key])
    ]
    corpus = compare.Corpus(list(dict.fromkeys(statements)))
    for cell in compare.widest_cells()[:4]:
        assert_agrees(corpus, cell)


def test_tensor_memory_comes_in_the_sizes_that_the_kernel_rules_give():
    memory = kernels()["tensor_memory"]
    plain, exclusive = (rule for rule in table()["values"] if "tcgen05.alloc" in rule["match"][0])
    assert plain["one_of"] == memory["allocations"]
    assert exclusive["multiple_of"] == memory["exclusive_multiple"]


def test_the_table_names_only_real_targets_gpus_and_features():
    facts, db = table(), oracles.SHIPPED
    assert {name for gate in facts["gates"] for name in gate["support"]} <= set(
        map(str, db.targets)
    )
    assert {gpu for gate in facts["gates"] for gpu in gate["not_on"]} <= set(shipped.GPUS)
    assert {name for waiver in facts["waivers"] for name in waiver["features"]} <= set(db.features)


def test_a_route_does_not_open_the_table():
    code = """import sys
opened = []
sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
import archroute
archroute.route("H100", toolkit="13.0").to_dict()
print(*opened)"""
    opened = oracles.succeed(sys.executable, "-c", code)
    assert "targets.marshal" in opened
    assert "instructions" not in opened
