"""Files that pass for compilers, as far as archroute reads or asks them."""

import oracles


def nvrtc(site, release, loadable=False):
    """In the layout of NVIDIA's wheel."""
    major = release.partition(".")[0]
    folder = site / "nvidia" / ("cuda_nvrtc" if major == "12" else f"cu{major}") / "lib"
    folder.mkdir(parents=True, exist_ok=True)
    path, builtins = folder / f"libnvrtc.so.{major}", f"libnvrtc-builtins.so.{release}"
    (folder / builtins).touch()
    source = f'const char *builtins(void) {{ return "{builtins}"; }}'
    if loadable:
        command = [oracles.program("gcc"), "-shared", "-fPIC", "-xc", "-", "-o", path]
        oracles.succeed(*command, input=source, env={"PATH": oracles.SYSTEM_PATH})
    else:
        path.write_text(source)
    return path


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho '{text}'\n")
    path.chmod(0o755)
    return path


def nvcc(folder, version):
    release = version.rpartition(".")[0]
    return script(folder / "nvcc", f"nvcc: NVIDIA (R) Cuda compiler\nrelease {release}, V{version}")


def llc(folder, version, *knows):
    lines = [f"LLVM version {version}", *(f"  {name} - Something." for name in knows)]
    return script(folder / "llc", "\n".join(lines))
