"""Putting questions to the installed archroute, by its public names alone.

As a script, it reads the questions by kind from stdin, and prints the answers. It runs in a
process of its own, so that it can be given a stand-in GPU.
"""

import base64
import contextlib
import importlib
import inspect
import io
import json
import os
import pickle
import re
import runpy
import sys
from collections.abc import Mapping

import archroute
import archroute.integrations.triton
import archroute.kernel


def as_json(value):
    if isinstance(value, archroute.ArchrouteError):
        return {"raises": type(value).__name__, **value.to_dict()}
    if hasattr(value, "to_dict"):
        document = value.to_dict()
        kinds = {key: kind_of(getattr(value, key)) for key in document}
        return {"type": type(value).__name__, "json": document, "attributes": kinds}
    return value


def kind_of(value):
    kinds = (bool, int, str, tuple, list, frozenset, Mapping)
    return next((k.__name__ for k in kinds if isinstance(value, k)), type(value).__name__)


def evaluate(expression):
    names = {name: getattr(archroute, name) for name in archroute.__all__}
    names |= {"kernel": archroute.kernel, "triton": archroute.integrations.triton}
    try:
        return eval(expression, names)
    except archroute.ArchrouteError as error:
        return error


def call(expression):
    return as_json(evaluate(expression))


def pickled(expression):
    return base64.b64encode(pickle.dumps(evaluate(expression), protocol=4)).decode()


def overlay_call(expression):
    os.environ["ARCHROUTE_DATA"] = "overlay_format_1.yaml"
    archroute.refresh()
    try:
        return call(expression)
    finally:
        del os.environ["ARCHROUTE_DATA"]
        archroute.refresh()


def run(line):
    out, err = io.StringIO(), io.StringIO()
    sys.argv = ["archroute", *line.split()]
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            runpy.run_module("archroute", run_name="__main__")
        except SystemExit as stop:
            return stop.code, out.getvalue(), err.getvalue()
    raise AssertionError("the command did not exit")


def command(line):
    """Only what is meant for programs counts: JSON, a bare value, a list, or shell lines."""
    status, out, err = run(line)
    if "--json" in line:
        return {"status": status, "out" if out else "error": json.loads(out or err)}
    if re.search(r"--field|^plan .*--format|^env", line):
        return {"status": status, "out": out}
    return {"status": status}


def flags(name):
    return {"flags": dict.fromkeys(re.findall(r"--[a-z][a-z-]*", run(f"{name} --help")[1]), True)}


def signatures(module_name):
    module = importlib.import_module(module_name)
    return {name: describe(getattr(module, name)) for name in module.__all__}


def describe(thing):
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        return parameters(thing)
    if not inspect.isclass(thing):
        return {}
    members = {
        name: describe(member)
        for name, member in inspect.getmembers(thing)
        if not name.startswith("_") and not hasattr(Exception, name)
    }
    bases = [base.__name__ for base in thing.__mro__ if issubclass(base, Exception)]
    constructor = parameters(thing.__init__) if inspect.isfunction(thing.__init__) else {}
    return {"members": members, "bases": dict.fromkeys(bases, True), **constructor}


def parameters(function):
    described, required = {}, []
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            continue
        entry = described[each.name] = {}
        if each.kind != each.KEYWORD_ONLY:
            entry["position"] = position
        if each.default is each.empty:
            required.append(each.name)
        else:
            entry["default"] = repr(each.default)
    return {"parameters": described, "required": required}


if __name__ == "__main__":
    kinds = (call, pickled, overlay_call, command, flags, signatures)
    ask = {function.__name__: function for function in kinds}
    answers = {
        kind: {question: ask[kind](question) for question in questions}
        for kind, questions in json.load(sys.stdin).items()
    }
    print(json.dumps(answers).replace(os.getcwd(), "<folder>"))
