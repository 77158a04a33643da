"""From the words that users type to entries of the database."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from .._model.errors import InvalidInput
from .._model.notice import notice
from .._model.target import FAMILY, Capability, Target
from .._model.text import dotted, either, is_number, items, listing, near_matches, quote, word
from .._model.version import Version
from .database import Database, Toolkit, derived

if TYPE_CHECKING:
    from .products import Product

LEARN_HINT = "`archroute verify --ptxas PATH --learn FILE` teaches the database from a newer ptxas."
_SMALLEST_BRANCH = 200  # "130" is CUDA 13.0, and "580" is a driver branch


class Driver(NamedTuple):
    cuda: Version
    ptx: Version
    exact: bool = True  # False where it is only known to be at least this new
    local: bool = False

    def __str__(self) -> str:
        return f"the CUDA {self.cuda} driver"

    def runs_cubins_from(self, toolkit: Version) -> bool:
        return toolkit.major <= self.cuda.major or not self.exact


class Gpu(NamedTuple):
    capability: Capability
    tensor_cores: bool = True
    driver: Driver | None = None  # where there is none, the newest is assumed
    cpu: str | None = None  # the host's, where the machine or the product tells
    # What the local driver's variables say.
    forces_jit: bool = False
    disables_jit: bool = False

    def under(self, driver: Driver | None) -> "Gpu":
        """The same GPU with that driver. `_replace` takes three times as long."""
        capability, tensor_cores, _, cpu, forces_jit, disables_jit = self
        return Gpu(capability, tensor_cores, driver, cpu, forces_jit, disables_jit)


def exactly_named(db: Database, text: str) -> Gpu | None:
    """The GPU of a number or a product that is spelled as in the data, which needs no parsing."""
    if capability := db.gpus_by_number.get(text):
        return Gpu(capability)
    # Building the table of products would slow a first route for `sm_90a` or `cuda:0`.
    return _unmistakable_product(db, text.lower()) if text[:1].isupper() else None


def gpu(db: Database, value: object) -> Gpu:
    if isinstance(value, (tuple, list)):
        if len(value) != 2 or not all(hasattr(part, "__index__") for part in value):
            raise InvalidInput(
                f"{quote(value)} is not a compute capability.", "Give two integers, as in (12, 1)."
            )
        value = f"{quote(int(value[0]))}.{quote(int(value[1]))}"
    if isinstance(value, str) and "\n" in value and (listed := _gpu_of_listing(db, value)):
        return listed
    text = word(value, "GPU", "12.1, sm_121 or GB10")
    target = Target.read(text)
    capability = target and db.present_name(target.capability)
    if capability and capability in db.architectures:
        return Gpu(capability)
    if capability:
        if is_number(text.removesuffix("a")):  # as in GTX 970 and GeForce 940A
            _refuse_namesake(db, text, capability)
        return Gpu(_possible_capability(db, capability))
    if named := _unmistakable_product(db, text):
        return named
    found = db.catalogue.matching(text)
    product = found[0] if len(found) == 1 else _one_product(db, text, found)
    return Gpu(product.capability, product.tensor_cores, None, product.cpu)


def _unmistakable_product(db: Database, text: str) -> Gpu | None:
    named = _unmistakable_products(db).get(text)
    return _listed_product(db, *named) if named else None


@derived
def _unmistakable_products(db: Database) -> dict[str, tuple[Capability, str]]:
    """By name, in lower case. A first route for one of them need not build the catalogue.

    A name is left out if only marks or vendors' words tell it from another, or if it has a word
    that the catalogue has a rule for.
    """
    naming = db.facts["naming"]
    listed = {
        (gpu, name): " ".join(name.lower().split())
        for gpu, entry in db.architectures.items()
        for name in entry["products"] + entry["products_without_tensor_cores"]
    }
    lines = "\n".join(listed.values())
    for ignored in (*" -_.,:/()[]", *naming["vendor_words"]):
        lines = lines.replace(ignored.lower(), "")
    cores = lines.split("\n")
    counts = Counter(cores)
    found = {
        text: product
        for (product, text), core in zip(listed.items(), cores, strict=True)
        if counts[core] == 1
    }
    for special in map(str.lower, ("Jetson", *naming["laptop_words"])):
        found = {text: product for text, product in found.items() if special not in text}
    return found


@derived
def _listed_product(db: Database, gpu: Capability, name: str) -> Gpu:
    entry = db.architectures[gpu]
    cpus = [cpu for cpu, names in entry["product_cpus"].items() if name in names]
    return Gpu(gpu, name in entry["products"], None, cpus[-1] if cpus else None)


def _one_product(db: Database, text: str, found: "list[Product]") -> "Product":
    from .products import settle

    if len({each.capability for each in found}) != 1:
        from . import printed

        found = printed.candidates(db, text)
    return settle(db, text, found)


def _gpu_of_listing(db: Database, text: str) -> Gpu | None:
    """The whole output of `nvidia-smi -L` or `lspci`, where its GPUs are of one kind."""
    from .tool_lines import gpu_lines

    found = {gpu(db, line) for line in gpu_lines(text) or ()}
    capabilities = sorted({each.capability for each in found})
    if len(capabilities) > 1:
        raise InvalidInput(
            f"The lines name GPUs of {listing(capabilities)}, and this question is about one.",
            "Give one of the lines.",
        )
    return min(found, key=lambda each: (each.tensor_cores, each.cpu or ""), default=None)


def _refuse_namesake(db: Database, text: str, capability: Capability) -> None:
    from . import printed

    if namesakes := printed.matching(db, text):
        raise InvalidInput(
            f"{quote(text)} is ambiguous: a product, or compute capability {capability}.",
            f"Write {namesakes[0].name}, or {capability}.",
        )


def _possible_capability(db: Database, capability: Capability) -> Capability:
    """Refuse numbers that lie in the past and were never a GPU, such as 8.5."""
    siblings = [known for known in db.architectures if known.major == capability.major]
    if capability > max(siblings or db.architectures) or any(
        t.suffix == FAMILY and t.capability in siblings for t in db.targets
    ):
        return capability
    raise InvalidInput(
        f"The database has no GPU of compute capability {capability}.",
        f"Did you mean {either(siblings or db.architectures)}?",
    )


def target(db: Database, value: object) -> Target:
    parsed = Target.parse(value)
    if parsed not in db.targets:
        own = db.targets_numbered(parsed.capability)
        raise InvalidInput(
            f"No toolkit that the database knows has the target {parsed}.",
            f"Use {either(own)}." if own else f"`archroute show` lists the targets. {LEARN_HINT}",
        )
    return parsed


def feature(db: Database, value: object) -> str:
    name = word(value, "feature", "tensor_memory").translate(str.maketrans("-. ", "___"))
    if name not in db.features:
        near = near_matches(name, db.features)
        remedy = "`archroute show` lists every feature, and route(gpu).features a GPU's."
        if near:
            remedy = f"Did you mean {either(near)}? {remedy}"
        raise InvalidInput(f"Unknown feature {quote(value)}.", remedy)
    return name


def features(db: Database, values: object) -> tuple[str, ...]:
    if type(values) in (tuple, list) and not values:
        return ()
    return tuple(sorted({feature(db, value) for value in items(values, "required features")}))


def _cuda_digits(text: str) -> str:
    if text[:1].isdigit():
        return text
    for prefix in ("+", "cuda", "cu", "release", "r", "v"):
        text = text.removeprefix(prefix).lstrip(" -_")
    return text


def _cuda_version(digits: str) -> Version | None:
    if len(digits) == 5 and is_number(digits):  # as CUDA_VERSION and cuDriverGetVersion give it
        return Version.of_driver_api(int(digits))
    return Version.read(digits)


def toolkit(db: Database, value: object, gpus: Iterable[Capability] = ()) -> Toolkit:
    """A toolkit known only by its version number. `gpus` are those that it is to build for."""
    if isinstance(value, str) and value in db.toolkits_by_number:
        return db.toolkit(db.toolkits_by_number[value])
    text = word(dotted(value), "toolkit", "12.8")
    if text == "latest":
        return db.latest
    release = toolkit_release(value)
    if release in db.toolkit_releases:
        return db.toolkit(release)
    if release < db.toolkit_releases[0]:
        raise _toolkit_too_old(db, release, gpus)
    if _major_is_finished(db, release):
        siblings = [known for known in db.toolkit_releases if known.major == release.major]
        raise InvalidInput(
            f"There is no CUDA {release} toolkit.", f"Did you mean {either(siblings)}?"
        )
    stand_in = nearest_toolkit(db, release)
    unknown = notice(
        "toolkit_unknown",
        f"The database does not know CUDA {release}, so this answer is for {stand_in.release}, the "
        "newest before it.",
        "Give the path of its ptxas to have it asked.",
        toolkit=release,
        stand_in=stand_in.release,
    )
    return stand_in._replace(release=release, notices=(unknown,))


def _toolkit_too_old(db: Database, release: Version, gpus: Iterable[Capability]) -> InvalidInput:
    firsts = [(first, gpu) for gpu in gpus if (first := first_toolkit_for(db, gpu))]
    if firsts and release < max(firsts)[0]:
        first, gpu = max(firsts)
        return InvalidInput(
            f"Toolkit {release} is too old for GPU {gpu}: {first} is the first that knows it.",
            f"Use toolkit {max(first, db.toolkit_releases[0])} or newer. To learn whether "
            f"{release} builds an older target that this GPU runs, give the path of its ptxas.",
        )
    return InvalidInput(
        f"Toolkit {release} is older than {db.toolkit_releases[0]}, the oldest that the database "
        "describes.",
        "Give the path of its ptxas instead, so that it can be asked.",
    )


def first_toolkit_for(db: Database, gpu: Capability) -> Version | None:
    """The first release with a target of the GPU's own; None where the data cannot tell.

    Before the oldest toolkit that was measured, it is the first whose PTX can name such a target.
    """
    releases = db.releases_for(gpu)
    if not releases:
        return None
    if releases[0] > db.toolkit_releases[0]:
        return releases[0]
    floors = db.toolkit(releases[0]).targets
    lowest = min(ptx for each, ptx in floors.items() if db.present_name(each.capability) == gpu)
    first = first_release_reading(db, lowest)
    return first if first > min(db.releases) else None


def _major_is_finished(db: Database, release: Version) -> bool:
    """Whether a later major version shipped, so that this one can get no further release."""
    return any(key.major > release.major and e["wheel"] for key, e in db.releases.items())


def toolkit_release(value: object) -> Version:
    release = _cuda_version(_cuda_digits(word(dotted(value), "toolkit", "12.8")))
    if release is None or release.major * 10 >= _SMALLEST_BRANCH:
        raise InvalidInput(
            f"{quote(value)} is not a CUDA toolkit version.",
            "Give one such as 12.8, 12.8.93, cu128 or latest; `ptxas --version` prints it.",
        )
    return release


def nearest_toolkit(db: Database, release: Version) -> Toolkit:
    earlier = [known for known in db.toolkit_releases if known <= release]
    return db.toolkit(earlier[-1] if earlier else db.toolkit_releases[0])


def driver(db: Database, value: object) -> Driver:
    text = word(dotted(value), "driver", "13.0 or 580.95.05")
    if text == "latest":
        return driver_for(db, max(db.releases))
    digits = _cuda_digits(text)
    if (number := _cuda_version(digits)) is not None:
        if "." in digits and (on_jetson := _cuda_of_jetson_driver(db, number)):
            return driver_for(db, on_jetson)
        lead = digits.partition(".")[0]
        if len(lead) == 3 and int(lead) >= _SMALLEST_BRANCH:
            return driver_of_branch(db, int(lead))
        if number.major * 10 < _SMALLEST_BRANCH:
            return driver_for(db, number)
    raise InvalidInput(
        f"{quote(value)} is not a driver version.",
        "Give the CUDA version (13.0) or the driver's own (580.95.05); nvidia-smi prints both.",
    )


def _cuda_of_jetson_driver(db: Database, number: Version) -> Version | None:
    for known, cuda in db.jetson_drivers.items():
        if known <= number:
            return cuda if known.major == number.major else None
    return None


def driver_for(db: Database, cuda: Version) -> Driver:
    for release in reversed(db.releases):
        if release <= cuda:
            return Driver(cuda, Version.of(db.releases[release]["ptx"]))
    raise _too_old(db, f"A CUDA {cuda} driver")


@derived
def driver_of_branch(db: Database, branch: int) -> Driver:
    branches = db.driver_branches
    for release, first in branches.items():
        if first <= branch:
            return driver_for(db, release)._replace(exact=branch <= max(branches.values()))
    raise _too_old(db, f"Driver {branch}")


def _too_old(db: Database, what: str) -> InvalidInput:
    return InvalidInput(
        f"{what} is older than any that the database describes (CUDA {min(db.releases)}).",
        "Check the number against nvidia-smi, or update the driver.",
    )


def ptx_version(value: object) -> Version:
    text = word(dotted(value), "PTX version", "8.7")
    text = text.removeprefix("+").removeprefix("ptx").strip(" -_")
    version = Version.read(".".join(text) if len(text) == 2 else text)  # LLVM writes 8.7 as 87
    if version is None or text.count(".") > 1:
        raise InvalidInput(f"{quote(value)} is not a PTX version.", "Give one such as 8.7.")
    return version


def first_release_reading(db: Database, ptx: Version) -> Version:
    """The oldest CUDA release that reads this PTX version, or one past all that are known."""
    able = (key for key, entry in db.releases.items() if Version.of(entry["ptx"]) >= ptx)
    newest = max(db.releases)
    return next(able, newest._replace(minor=newest.minor + 1))


def real_gpu(db: Database, capability: Capability, name: str | None) -> Gpu:
    """A local device. Its name can add a warning, but never decides its capability."""
    capability = db.present_name(capability)
    entry = db.architectures.get(capability)
    if not (name and entry and entry["products_without_tensor_cores"]):
        return Gpu(capability)
    try:
        return Gpu(capability, gpu(db, name).tensor_cores)
    except InvalidInput:
        return Gpu(capability)
