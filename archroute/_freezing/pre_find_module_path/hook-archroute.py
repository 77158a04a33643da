"""PyInstaller does not find an editable install by itself."""

from pathlib import Path
from typing import Any

import archroute


def pre_find_module_path(api: Any) -> None:
    api.search_dirs = [*api.search_dirs, str(Path(archroute.__file__).parents[1])]
