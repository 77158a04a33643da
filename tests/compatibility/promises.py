"""Which part of an answer a release promises.

Keys may be added, sentences may be reworded, and lists of facts may grow. All else stays.
"""

# Only their type is promised: sentences, and values that follow the newest release or toolkit.
UNPROMISED = {"message", "remedy", "reason", "detail", "description", "title"}
UNPROMISED |= {"database", "cells", "unchecked_cells"}
SENTENCE_LISTS = {"warnings", "reasons", "notes", "probes"}
GROWING = {"features", "lost_features", "runs_on", "products", "toolkits", "findings", "sources"}
MOST_KEPT = 6  # of a long collection of facts, so that a recording stays readable


def promised(value, key=None):
    """The part of an answer that is recorded."""
    if key == "attributes":
        return value
    if key in UNPROMISED and value is not None:
        return {"any": type(value).__name__}
    if key in SENTENCE_LISTS:
        return {"includes": [{"any": "str"}] if value else []}
    if isinstance(value, list):
        if key in GROWING or (key == "out" and len(value) > MOST_KEPT):
            return {"includes": [promised(item) for item in _some(value, key)]}
        return [promised(item) for item in value]
    if not isinstance(value, dict):
        return value
    if key == "evidence":
        return {name: promised(sources, "sources") for name, sources in value.items()}
    if key in ("toolkits", "caveats"):  # a span that ends at the newest toolkit; a sentence
        return {name: {"any": "str"} for name in _some(list(value), key)}
    names = _some(list(value), key) if key in ("features", "targets") else value
    if "database" in value:  # the health check's version is archroute's own
        value = value | {"version": {"any": "str"}}
    return {name: promised(value[name], None if key == "features" else name) for name in names}


def _some(items, key):
    most = 2 if key == "out" else MOST_KEPT
    return items[:: len(items) // most + 1] if len(items) > most else items


def breaks(promise, answer, place="answer"):
    """Each way in which `answer` does not keep `promise`."""
    if isinstance(promise, dict) and set(promise) == {"any"}:
        if type(answer).__name__ != promise["any"]:
            yield f"{place} was a {promise['any']}, and is {answer!r}"
    elif isinstance(promise, dict) and set(promise) == {"includes"} and isinstance(answer, list):
        for item in promise["includes"]:
            if all(any(breaks(item, each)) for each in answer):
                yield f"{place} no longer includes {item!r}"
    elif isinstance(promise, dict) and isinstance(answer, dict):
        for key, item in promise.items():
            if key not in answer:
                yield f"{place}.{key} is gone"
            elif key == "required":
                yield from (f"{place} now needs {name}" for name in answer[key] if name not in item)
            else:
                yield from breaks(item, answer[key], f"{place}.{key}")
    elif isinstance(promise, list) and isinstance(answer, list) and len(promise) == len(answer):
        for index, pair in enumerate(zip(promise, answer, strict=True)):
            yield from breaks(*pair, f"{place}[{index}]")
    elif (type(promise), promise) != (type(answer), answer):
        yield f"{place} was {promise!r}, and is {answer!r}"
