"""Freeze a program with PyInstaller, as one folder and as one file, and compare its answers.

No flag is given but the form: archroute's own hook must do the rest. It needs
`pip install pyinstaller`, and takes about two minutes of CPU.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "tests" / "bundled_program.py"
VENDORING = """import vendored
print(vendored.route("GB10", toolkit="13.0").target, vendored.supports("sm_90a", "wgmma"))
print(vendored.architecture("H100").name, vendored.detect().cpu)"""


def output(folder: Path, *command: object) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr[-3000:]}")
    return done.stdout


def freeze(folder: Path, script: Path, form: str) -> Path:
    output(folder, sys.executable, "-m", "PyInstaller", form, script)
    built = folder / "dist" / script.stem
    return built if built.is_file() else built / script.stem


def answers(folder: Path, *program: object) -> list[object]:
    found = json.loads(output(folder, *program, folder / "exports").splitlines()[-1])
    command = output(folder, *program, "show", "B200", "--json")
    return [found["results"], found["exported"], command]


def report(title: str, frozen: object, plain: object) -> bool:
    print(f"{title}: {'the same answers' if frozen == plain else 'OTHER ANSWERS'}", flush=True)
    return frozen == plain


def main() -> int:
    agreed = []
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        expected = answers(root, sys.executable, PROGRAM)
        for form in ("--onedir", "--onefile"):
            (folder := root / form.lstrip("-")).mkdir()
            agreed.append(report(form, answers(folder, freeze(folder, PROGRAM, form)), expected))
        (root / "exports" / "python").rename(root / "vendored")
        (script := root / "vendoring.py").write_text(VENDORING)
        frozen = output(root, freeze(root, script, "--onefile"))
        agreed.append(report("the exported package", frozen, output(root, sys.executable, script)))
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    raise SystemExit(main())
