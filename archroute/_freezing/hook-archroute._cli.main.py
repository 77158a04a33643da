"""Each command's module is imported by its name."""

from archroute._cli.arguments import COMMANDS

hiddenimports = [f"archroute._cli.{name}" for name in COMMANDS]
