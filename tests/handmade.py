"""Fatbins written from their layout, for rules that need no real code."""

import re
import struct

import zstandard

KINDS = {"ptx": 1, "cubin": 2, "lto": 8}
FLAGS = {"a": 0x100000, "f": 0x200000, "zstd": 0x8000}
MACHINES = {"x86_64": 62, "aarch64": 183}
CODE = b"\x7fELF .text.kernel"
NO_CODE = b"\x7fELF no kernel"


def entry(kind, architecture, *flags, version=(1, 8), payload=CODE):
    """`version` is PTX's, or for a cubin (1, its ELF ABI)."""
    major, minor = version
    size, bits = len(payload), sum(FLAGS[name] for name in flags)
    fields = (KINDS[kind], 64, size, size, 0, minor, major, architecture, 0, 0, bits, size)
    return struct.pack("<H2xIQIIHHIIIQ8xQ", *fields) + payload


def fatbin(*entries):
    body = b"".join(entries)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(body)) + body


def ptx(architecture, version, *flags, text_target=None):
    """An entry whose text agrees with its header, unless `text_target` says otherwise."""
    target = text_target or f"sm_{architecture}{''.join(set(flags) - {'zstd'})}"
    text = f".version {version}\n.target {target}\n.entry ptx_kernel() {{}}\n".encode()
    stored = zstandard.compress(text) if "zstd" in flags else text
    return entry("ptx", architecture, *flags, version=map(int, version.split(".")), payload=stored)


def built(targets, payload=CODE):
    """A fatbin from CUDA 12, for targets such as `80 90a 90@8.3`, where the last is PTX 8.3."""
    entries = []
    for name in targets.split():
        number, suffix, version = re.fullmatch(r"(\d+)([af]?)@?(.*)", name).groups()
        flags = [suffix] if suffix else []
        if version:
            entries.append(ptx(int(number), version, *flags))
        else:
            entries.append(entry("cubin", int(number), *flags, version=(1, 7), payload=payload))
    return fatbin(*entries)


def library(*fatbins, cpu="x86_64"):
    """An ELF file with no more than a `.nv_fatbin` section."""
    names, data = b"\0.shstrtab\0.nv_fatbin\0", b"".join(fatbins)
    sections = [(0, 0, 0, 0), (1, 3, 64, len(names)), (11, 1, 64 + len(names), len(data))]
    table = b"".join(struct.pack("<II16xQQ24x", *section) for section in sections)
    fields = (3, MACHINES[cpu], 1, 64 + len(names) + len(data), 64, 64, len(sections), 1)
    header = struct.pack("<16sHHI16xQ4xH4xHHH", b"\x7fELF\x02\x01\x01", *fields)
    return header + names + data + table


def cubin(architecture, kernels, *, relocatable=False):
    """In the older ABI. `kernels` gives each name its registers."""
    names, symbols, sections = b"\0.nv.info.k\0.text.k\0", bytes(24), []
    for position, (name, registers) in enumerate(kernels.items()):
        code = 3 + 2 * position
        symbols += struct.pack("<IBBH16x", len(names), 0x12, 0x10, code)
        names += name.encode() + b"\0"
        sections += [(12, 1, 64, 0, 0, registers << 24), (1, 0x70000000, 64, 0, 0, code)]
    tables = [(0, 3, 64, len(names), 0, 0), (0, 2, 64 + len(names), len(symbols), 1, 0)]
    rows = [(0,) * 6, *tables, *sections]
    fields = (1 if relocatable else 2, 190, 124, 64 + len(names + symbols), architecture)
    header = struct.pack("<16sHHI16xQI", b"\x7fELF\x02\x01\x01\x33\x07", *fields)
    header += struct.pack("<H4xHHH", 64, 64, len(rows), 1)
    return header + names + symbols + b"".join(struct.pack("<II16xQQII16x", *r) for r in rows)
