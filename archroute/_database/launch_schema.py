"""The schema of `launch.yaml`."""

from .schema import Strict


class Launch(Strict):
    evidence: str
