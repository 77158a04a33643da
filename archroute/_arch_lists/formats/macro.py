"""Values of `__CUDA_ARCH__`, as llama.cpp's log has them: `ARCHS = 610,860,1200`."""

from __future__ import annotations

from ..._database.database import Database
from ..._model.notice import notice
from ..._model.target import SPECIFIC, Target
from ..._model.text import listing
from ..build_list import BuildList
from .base import Grammar, Reader, split_items

_VALUE = r"(?:[3-9]\d|1\d\d)0"


class ArchMacro(Grammar):
    """No build reads it, so it is never written."""

    name = "__CUDA_ARCH__"
    example = "610,860,1200"
    telltale = rf"^{_VALUE}(?:[ ,;]+{_VALUE})*[ ,;]*$"
    refused_marks = {}

    def claims(self, body: str, db: Database) -> bool:
        if not super().claims(body, db):
            return False
        return any(Target.numbered(int(value) // 10) in db.targets for value in split_items(body))

    def read(self, body: str, reader: Reader) -> None:
        targets = [reader.target(value.removesuffix("0")) for value in split_items(body)]
        reader.found.cubins += targets
        specific = {target: target._replace(suffix=SPECIFIC) for target in targets}
        narrowest = [own if own in reader.db.targets else t for t, own in specific.items()]
        reader.found.other_readings += [BuildList(ptx=targets), BuildList(narrowest)]
        message = (
            f"Values of __CUDA_ARCH__ are read as cubins for {listing(targets)}. "
            "They do not say which are PTX, or have a suffix."
        )
        reader.note(notice("item_reread", message, item=body, read_as=targets))
