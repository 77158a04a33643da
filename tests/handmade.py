"""Fatbins written from their layout, for rules that need no real code. Nothing is compressed."""

import struct

KINDS = {"ptx": 1, "cubin": 2, "lto": 8}
FLAGS = {"a": 0x100000, "f": 0x200000, "zstd": 0x8000}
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
