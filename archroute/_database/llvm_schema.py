"""The schema of `llvm.yaml`."""

from .schema import Strict


class Llvm(Strict):
    evidence: str
