"""What the fuzzer and the seeded tests of damaged input share."""

import contextlib
import json
import random
import tarfile
import zipfile

from packing import (
    AMPERE,
    COMPRESSORS,
    FOLDER,
    archived,
    hard_link,
    oci_layout,
    symbolic_link,
    tarred,
    zipped,
)

from archroute import InvalidInput
from archroute._binaries import payloads
from archroute._binaries.scan import Scanner
from archroute._binaries.source import MIB, ScanLimits
from archroute._model.errors import Unreadable

LIMITS = ScanLimits(free_bytes=16 * MIB, image_bytes=16 * MIB, free_records=20_000)


def containers():
    def short(tar):  # the padding would take most of the damage
        return tar[: len(tar.rstrip(b"\0")) // 512 * 512 + 1536]

    links = {"d": FOLDER, "d/a.so": AMPERE, "b": hard_link("d/a.so"), "c": symbolic_link("b")}
    lower, upper = short(tarred(links)), short(tarred({"d/.wh.a.so": b"", "é" * 99: AMPERE}))
    saved = {"l.tar": lower, "manifest.json": json.dumps([{"Layers": ["l.tar"]}]).encode()}
    return {
        "pax.tar": upper,
        "docker.tar": short(tarred(saved)),
        "oci.zip": zipped(oci_layout([lower, upper]), zipfile.ZIP_STORED),
        "k.deb": archived(lower, "data.tar"),
        "k.pex": b"#!/bin/sh\n" + zipped({"a.so": AMPERE}),
        **{f"k.tar.{name}": compress(lower) for name, compress in COMPRESSORS.items()},
    }


def damaged(data, chance: random.Random):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data))
        edit = chance.choice([chance.randbytes(1), bytes(4), b"\xff" * 8, b"-1", b"77777777"])
        data[start : start + len(edit)] = edit
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.2 else data)


def with_tar_checksums(data):
    """Damage to a header would otherwise never get past its checksum."""
    data = bytearray(data)
    for start in range(0, len(data) - tarfile.BLOCKSIZE + 1, tarfile.BLOCKSIZE):
        if data[start + 257 : start + 262] == b"ustar":
            data[start + 148 : start + 156] = b" " * 8
            data[start + 148 : start + 155] = b"%06o\0" % sum(data[start : start + 512])
    return bytes(data)


def _unpack_everything(binary, budget):
    images = [binary.cubin] if binary.cubin else [i for f in binary.fatbins for i in f.images]
    for image in images:
        with contextlib.suppress(Unreadable):
            list(payloads.kernel_names(image, budget))
    return len(images)


def read(data):
    """What was found, or None if it is refused. Any exception is a bug."""
    with contextlib.suppress(InvalidInput):
        return Scanner(_unpack_everything, LIMITS).content(with_tar_checksums(data), "input")
    return None
