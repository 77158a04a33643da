"""Writing a user's file whole or not at all."""

from __future__ import annotations

import os
import shutil
import uuid
from pathlib import Path


def write_whole(path: str | Path, text: str, *, backup: bool = False) -> None:
    """A link is followed, and a file that is there keeps its mode, and with `backup` a copy."""
    real = Path(os.path.realpath(path))
    draft = real.with_name(f".archroute-{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
            if backup:
                shutil.copy2(real, f"{real}.bak")
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)
