"""A compute capability (hardware) and a target (what code is compiled for)."""

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

from .errors import InvalidInput
from .text import is_number, quote, word

Suffix = Literal["", "f", "a"]
PLAIN: Final = ""
FAMILY: Final = "f"
SPECIFIC: Final = "a"
SUFFIXES: tuple[Suffix, ...] = (PLAIN, FAMILY, SPECIFIC)  # least capable first

_PREFIXES = ("computecapability", "compute", "sm", "cc")
_SEPARATORS = str.maketrans("", "", " _-()[]")
SMALLEST_UNDOTTED = 30


def _suffix_of(name: str) -> Suffix:
    if name.endswith(SPECIFIC):
        return SPECIFIC
    return FAMILY if name.endswith(FAMILY) else PLAIN


class Capability(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"

    @property
    def digits(self) -> int:
        return self.major * 10 + self.minor

    @classmethod
    def of(cls, text: str) -> "Capability":
        """From trusted text, such as `12.1`."""
        major, minor = text.split(".")
        return cls(int(major), int(minor))


class Target(NamedTuple):
    capability: Capability
    suffix: Suffix = PLAIN

    def __str__(self) -> str:
        return f"sm_{self.capability.digits}{self.suffix}"

    @property
    def short(self) -> str:
        return f"{self.capability.digits}{self.suffix}"

    @property
    def dotted(self) -> str:
        return f"{self.capability}{self.suffix}"

    @property
    def rank(self) -> tuple[Capability, int]:
        """A sort key for listings. It says nothing of what runs where."""
        return self.capability, SUFFIXES.index(self.suffix)

    @classmethod
    def numbered(cls, digits: int, suffix: Suffix = PLAIN) -> "Target":
        return cls(Capability(*divmod(digits, 10)), suffix)

    @classmethod
    def of(cls, name: str) -> "Target":
        """From trusted text, such as `sm_121a`."""
        return cls.numbered(int(name.removeprefix("sm_").rstrip("af")), _suffix_of(name))

    @classmethod
    def read(cls, text: str) -> "Target | None":
        """From a lower-case numeric spelling; None for other text, which may be a product."""
        body = text.translate(_SEPARATORS).replace(",", ".")
        if body.startswith(_PREFIXES):
            body = next(body[len(p) :] for p in _PREFIXES if body.startswith(p))
        if not body[:1].isdigit():
            return None
        suffix = _suffix_of(body)
        major, dot, minor = body.removesuffix(suffix).partition(".")
        if not is_number(major) or (not dot and len(major) > 3):
            return None
        if dot and len(major) <= 2 and len(minor) == 1 and is_number(minor):
            return cls(Capability(int(major), int(minor)), suffix)
        if dot or int(major) < SMALLEST_UNDOTTED or text.startswith("-"):
            raise InvalidInput(
                f"{quote(text)} is not a compute capability.",
                "Give the major and the one-digit minor version, as in 9.0, 12.1 or sm_121. "
                "A local GPU's index is written cuda:0.",
            )
        return cls.numbered(int(major), suffix)

    @classmethod
    def parse(cls, value: object) -> "Target":
        """From a user's target. Spellings that name hardware are refused."""
        text = "" if isinstance(value, tuple | list) else word(value, "target", "sm_121a")
        target = cls.read(text)
        prefixed = text.startswith(("sm", "compute")) and "." not in text and "cap" not in text
        if target is None or not (target.suffix or prefixed):
            raise InvalidInput(
                f"{quote(value)} is not a target: one GPU has several, with different features.",
                "Give a target such as sm_121a, or ask about a GPU with route(gpu).features.",
            )
        return target


def in_order(targets: Iterable[Target]) -> list[Target]:
    """Each target once, as a listing shows them."""
    return sorted(set(targets), key=lambda target: target.rank)
