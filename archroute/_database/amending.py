"""Adding to a YAML file that people edit, and leaving the rest of its text as they wrote it."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from .document import Document

_LINE_END = re.compile(r"\r?\n|\Z")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def amended(document: Document, addition: dict[str, Any]) -> str:
    """The document's text with `addition` laid over it, as an overlay would be."""
    text, line_end = document.text, "\r\n" if "\r\n" in document.text else "\n"
    # Edits come in the order of the text, so from the last one back no position moves.
    for edit in reversed(list(_edits(text, document.root, addition))):
        text = text[: edit.start] + edit.text.replace("\n", line_end) + text[edit.end :]
    return text


def _edits(text: str, node: yaml.Node, addition: Any) -> Iterator[_Edit]:
    if isinstance(node, yaml.MappingNode) and isinstance(addition, dict):
        present = {key.value: value for key, value in node.value}
        for key, value in present.items():
            if key in addition:
                yield from _edits(text, value, addition[key])
        if new := {key: value for key, value in addition.items() if key not in present}:
            yield _appending(text, node, new)
    elif isinstance(node, yaml.SequenceNode) and isinstance(addition, list):
        names = [item.value for item in node.value if isinstance(item, yaml.ScalarNode)]
        if items := [item for item in addition if item not in names]:
            yield _appending(text, node, items)
    elif node.value != addition:
        start, end = node.start_mark.index, _end(text, node)
        yield _Edit(
            start, end, _on_one_line(addition) if start < end else f" {_on_one_line(addition)}"
        )


def _appending(text: str, node: yaml.CollectionNode, new: dict[str, Any] | list[Any]) -> _Edit:
    if node.flow_style:
        inside = _on_one_line(new)[1:-1]
        if not node.value:
            return _Edit(node.end_mark.index - 1, node.end_mark.index - 1, inside)
        end = _end(text, _last_child(node))
        return _Edit(end, end, f", {inside}")
    # After the comment that may follow its last value.
    line_end = _LINE_END.search(text, _end(text, node))
    assert line_end
    lines = textwrap.indent(as_lines(new), " " * node.start_mark.column)
    return _Edit(line_end.start(), line_end.start(), "\n" + lines.rstrip("\n"))


def _last_child(node: yaml.CollectionNode) -> yaml.Node:
    child: yaml.Node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return child


def _end(text: str, node: yaml.Node) -> int:
    """Where its own text ends. The parser's mark for a block lies after the blank lines below."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end(text, _last_child(node))
    start: int = node.start_mark.index
    return start + len(text[start : node.end_mark.index].rstrip())


def as_lines(value: object) -> str:
    """Block style, with the innermost collections each on a line."""
    lines = yaml.safe_dump(value, sort_keys=False, default_flow_style=None, allow_unicode=True)
    if lines.startswith(("{", "[")):  # it has no inner collection
        return yaml.safe_dump(value, sort_keys=False, allow_unicode=True)
    return lines


def _on_one_line(value: object) -> str:
    in_a_list = yaml.safe_dump(
        [value], sort_keys=False, default_flow_style=True, allow_unicode=True, width=math.inf
    )
    return in_a_list.strip()[1:-1]
