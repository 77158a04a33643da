"""The major.minor number of a CUDA release or a PTX edition."""

from functools import lru_cache
from typing import NamedTuple


class Version(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"

    @classmethod
    @lru_cache(maxsize=256)
    def of(cls, text: str) -> "Version":
        """From trusted text, such as `12.8` or `12.8.93`."""
        major, minor = text.split(".")[:2]
        return cls(int(major), int(minor))

    @classmethod
    def read(cls, text: str) -> "Version | None":
        """From digits as people write them: `12.8`, `12.8.93`, `128` or `13`."""
        parts = text.split(".")
        if len(parts) > 4 or not text.isascii():
            return None
        for part in parts:
            if len(part) > 5 or not part.isdigit():
                return None
        if len(parts) > 1:
            return cls(int(parts[0]), int(parts[1]))
        return cls(*divmod(int(text), 10)) if len(text) > 2 else cls(int(text), 0)

    @classmethod
    def of_driver_api(cls, number: int) -> "Version":
        """From the integer that NVML and the CUDA driver report, such as 12080."""
        return cls(number // 1000, number % 1000 // 10)
