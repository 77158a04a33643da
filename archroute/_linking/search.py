"""Where libraries lie."""

from .._host.loader import system_places, variable_folders, wheel_libraries

__all__ = ["system_places", "variable_folders", "wheel_libraries"]
