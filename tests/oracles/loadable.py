"""One-store kernels, built from their names as `vectors/h200.json` spells them.

cuda12.8_sm_90a.cubin, ptx8.0_sm_90a.ptx, and sass80_ptx80.fatbin. A fatbin's image may name its
toolkit or PTX version (sass90@12.8, ptx90@9.1), and a last word says how it is compressed.
"""

import os
import re
import tempfile
from pathlib import Path

import shipped

import oracles
from archroute._verify import fetch

PACKING = {
    "plain": ["--compress=false"],
    "lz4": ["--compress-all", "--compress-mode=speed"],
    "zstd": ["--compress-all"],
    "concat": ["--compress-all", "--concat"],
}


def file(name):
    oracles.claim()
    path = Path(fetch.cache_folder(), "loadable", name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{name}.{os.getpid()}")
        draft.write_bytes(_build(name))
        draft.replace(path)
    return path


def _build(name):
    if found := re.fullmatch(r"cuda([\d.]+)_(\w+)\.cubin", name):
        release, target = found.groups()
        cubin, errors = oracles.assemble(
            release, oracles.module(shipped.ptx_of(release), target), "-arch", target
        )
        assert cubin, errors
        return cubin
    if found := re.fullmatch(r"ptx([\d.]+)_(\w+)\.ptx", name):
        return oracles.module(*found.groups()).encode()
    options = []
    for word in name.removesuffix(".fatbin").split("_"):
        if word in PACKING:
            options += PACKING[word]
            continue
        kind, sm, version = re.fullmatch(r"(sass|ptx)(\w+)@?(.*)", word).groups()
        if kind == "sass":
            options.append(
                f"--image3=kind=elf,sm={sm},file={file(f'cuda{version or 13.0}_sm_{sm}.cubin')}"
            )
        else:
            options.append(
                f"--image3=kind=ptx,sm={sm},file={file(f'ptx{version or 9.0}_sm_{sm}.ptx')}"
            )
    with tempfile.TemporaryDirectory() as folder:
        oracles.succeed(oracles.cuda("fatbinary"), f"--create={folder}/out", *options)
        return Path(folder, "out").read_bytes()


def for_hopper():
    """Files that a Hopper GPU loads, and files that it refuses for each kind of reason."""
    names = set(oracles.vectors("h200.json")["load"])
    names |= {
        f"cuda{r}_sm_{t}.cubin" for r in ("11.8", "12.6", "12.9", "13.5") for t in (75, 86, 89, 90)
    }
    names |= {
        f"ptx{v}_sm_{t}.ptx"
        for v in ("7.8", "8.8", "8.9", "9.0", "9.5")
        for t in (86, "90a", "100f", 120)
    }
    images = """sass90 sass89 sass75_sass90a ptx75 ptx90a ptx100 ptx90@9.1
    sass90_ptx90@9.5 sass100a_ptx120
    sass80_ptx80@9.1 sass90@13.5 sass90@12.8 sass86_ptx90a_ptx100f ptx80_ptx90@9.1 ptx90@9.1_ptx80
    ptx80@9.1_ptx90 ptx90_ptx90a@9.1 ptx90@9.1_ptx90a ptx80_ptx100@9.1 ptx100@9.1"""
    names |= {f"{each}_{packing}.fatbin" for each in images.split() for packing in PACKING}
    return sorted(names)
