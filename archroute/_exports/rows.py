"""JSON with one record on each line: compact, and yet a change shows as a small diff."""

from __future__ import annotations

import json


def as_rows(value: object, depth: int) -> str:
    """Mappings are opened to this depth."""
    if depth == 0 or not isinstance(value, dict) or not value:
        return json.dumps(value, separators=(",", ":"))
    rows = (f"{json.dumps(key)}:{as_rows(item, depth - 1)}" for key, item in value.items())
    return "{\n" + ",\n".join(rows) + "\n}"
