"""Reading an installed package's Python files as text."""

from __future__ import annotations

import os
import re


def source(*parts: str) -> str:
    """Empty where there is no such file."""
    try:
        with open(os.path.join(*parts), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def definition(text: str, name: str) -> str:
    """A top-level function or class; empty where there is none."""
    found = re.search(rf"(?ms)^(?:def|class) {name}\b.*?(?=^[^\s)]|\Z)", text)
    return found[0] if found else ""
