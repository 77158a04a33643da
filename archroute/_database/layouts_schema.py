"""The schema of `layouts.yaml`."""

from .schema import Strict


class Layouts(Strict):
    evidence: str
