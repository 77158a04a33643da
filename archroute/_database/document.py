"""Reading YAML that people edit, and pointing at the place of a mistake."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import yaml

from .._model.errors import InvalidInput

MAX_BYTES = 4 << 20
_MAX_DEPTH = 16
_NULLS = ("", "~", "null", "Null", "NULL")
_REMEDY = "Correct the file, or stop naming it in ARCHROUTE_DATA."


class Document(NamedTuple):
    path: str
    content: dict[str, Any]
    root: yaml.Node
    raw: bytes

    @property
    def text(self) -> str:
        """That in which the nodes' marks count."""
        return self.raw.decode(yaml.reader.Reader(self.raw).encoding)

    def find(self, place: Sequence[str | int]) -> tuple[int, yaml.Mark]:
        """How many steps of `place` this file holds, and where the last of them is written."""
        node, mark = self.root, self.root.start_mark
        for depth, step in enumerate(place):
            pairs = node.value if isinstance(node, yaml.MappingNode) else []
            found = next(((key, value) for key, value in pairs if key.value == step), None)
            if found is None:
                return depth, mark
            mark, node = found[0].start_mark, found[1]
        return len(place), mark

    def mistake(self, place: Sequence[str | int], problem: str) -> InvalidInput:
        keys = " > ".join(str(step) for step in place if step != "[key]")
        return _mistake(self.path, self.find(place)[1], f"{keys}: {problem}")


def _mistake(path: str, mark: Any, problem: str) -> InvalidInput:
    where = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
    return InvalidInput(f"{path}{where}: {problem}.", _REMEDY)


def read(path: str) -> Document:
    try:
        with open(path, "rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _mistake(path, None, f"cannot be read ({error.strerror})") from None
    return parse(path, raw)


def parse(path: str, raw: bytes) -> Document:
    if len(raw) > MAX_BYTES:
        raise _mistake(path, None, f"larger than the limit of {MAX_BYTES >> 20} MiB")
    try:
        root = yaml.compose(raw, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _mistake(path, error.problem_mark, str(error.problem)) from None
    except (yaml.YAMLError, RecursionError) as error:
        reason = re.sub(r"\s+in .*", "", str(error), flags=re.DOTALL)
        raise _mistake(path, None, f"not UTF-8 YAML of a sensible depth ({reason})") from None
    if not isinstance(root, yaml.MappingNode):
        raise _mistake(path, root and root.start_mark, "expected keys, starting with `format: 1`")
    return Document(path, _content(path, root, set(), 0), root, raw)


def _content(path: str, node: yaml.Node, seen: set[int], depth: int) -> Any:
    """Scalars stay text, so that version 12.10 is not read as the number 12.1."""
    if isinstance(node, yaml.ScalarNode):
        return None if node.style is None and node.value in _NULLS else node.value
    if id(node) in seen:
        raise _mistake(path, node.start_mark, "aliases are not supported; write the value out")
    if depth > _MAX_DEPTH:
        raise _mistake(path, node.start_mark, f"nested more than {_MAX_DEPTH} levels deep")
    seen.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        return [_content(path, item, seen, depth + 1) for item in node.value]
    mapping = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _mistake(path, key.start_mark, "a key must be a plain name")
        if key.value in mapping:
            raise _mistake(path, key.start_mark, f"the key {key.value!r} is given twice")
        mapping[key.value] = _content(path, value, seen, depth + 1)
    return mapping
