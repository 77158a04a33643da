"""What each route takes. Spellings are left to the questions, which know many."""

from __future__ import annotations

from typing import Annotated, Any, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from archroute._arch_lists.build_list import MAX_LIST_CHARACTERS
from archroute._arch_lists.formats import FORMATS
from archroute._arch_lists.kernel_needs import MAX_KERNELS
from archroute._model.labels import Keep
from archroute._model.text import MAX_WORD_LENGTH
from archroute._questions.route import OUTPUTS, PORTABILITIES

from .limits import LIST_ITEMS


def _labels(*labels: str) -> WithJsonSchema:
    """The labels as an enum, beside the other spellings (" Family", "") that are taken too."""
    text = {"type": "string", "maxLength": MAX_WORD_LENGTH}
    return WithJsonSchema({"anyOf": [{"type": "string", "enum": list(labels)}, text]})


def _optional(description: str, *examples: object) -> Any:
    return Field(default=None, description=description, examples=list(examples))


Word = Annotated[str, Field(max_length=MAX_WORD_LENGTH)]
Words = Annotated[list[Word], Field(max_length=LIST_ITEMS)]
Number = Word | StrictInt | StrictFloat
Gpu = Number | tuple[StrictInt, StrictInt]
Release = Gpu  # spelled in the same ways

_GPU = Field(description="A compute capability or a product.", examples=["GB10"])
_TOOLKIT = _optional("The assembler's CUDA release; the newest for the GPU if left out.", "13.0")
_DRIVER = _optional("The driver's CUDA version, or its own.", "580.95.05")
_MAX_PTX = _optional("The newest PTX version that your compiler writes.", "8.8")
_REQUIRE: Any = Field(default=(), description="Features that every route must have.")
_OPTIONAL_TEXTS = set(
    "toolkit driver compiler portability output max_ptx format keep cmake".split()
) | {"scale", "accumulator", "target"}


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _empty_is_left_out(cls, given: object) -> object:
        """Forms and templates send an empty string for a field that was not filled in."""
        if not isinstance(given, dict) or "" not in given.values():
            return given
        optional = _OPTIONAL_TEXTS & cls.model_fields.keys()
        return {name: value for name, value in given.items() if value != "" or name not in optional}


class RouteOptions(Question):
    portability: Annotated[Word, _labels(*PORTABILITIES)] = Field(
        default="device",
        description="This GPU's best target, one that its family shares, or a plain one.",
    )
    output: Annotated[Word, _labels(*OUTPUTS)] = Field(
        default="cubin", description="Whether ptxas assembles the code, or the driver compiles it."
    )
    compiler: Word | None = _optional("The LLVM release that writes the PTX.", "llvm-22")


class RouteQuery(RouteOptions):
    gpu: Word = _GPU
    toolkit: Word | None = _TOOLKIT
    driver: Word | None = _DRIVER
    require: Words = _REQUIRE
    max_ptx: Word | None = _MAX_PTX


class RouteRequest(RouteOptions):
    """How do I compile for this GPU?"""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"gpu": "B200", "toolkit": "13.0", "require": ["tensor_memory"]}]
        }
    )

    gpu: Gpu = _GPU
    toolkit: Release | None = _TOOLKIT
    driver: Release | None = _DRIVER
    require: Words | Word = _REQUIRE
    max_ptx: Release | None = _MAX_PTX


class CompareQuery(Question):
    a: Word = Field(description="The GPU that a kernel runs on now.", examples=["B200"])
    b: Word = Field(description="The GPU that it moves to.", examples=["RTX 5090"])
    toolkit: Word | None = _TOOLKIT


class CheckQuery(Question):
    gpu: Word = _GPU
    driver: Word | None = _DRIVER
    toolkit: Word | None = _optional("For PTX: would this release's ptxas assemble it?", "13.0")


class DevicesQuery(BaseModel):
    hardware: bool = Field(
        default=False, description="Whether to ask for SM count, L2 size and memory bandwidth too."
    )


class PageGpusQuery(BaseModel):
    text: str = ""


class PlanRequest(Question):
    """What do I build for these GPUs?"""

    model_config = ConfigDict(json_schema_extra={"examples": [{"gpus": ["H100", "B200", "GB10"]}]})

    gpus: Annotated[list[Gpu], Field(max_length=LIST_ITEMS)] | Word = Field(
        default=[], description="The GPUs to build for, as a list or separated by commas."
    )
    toolkit: Release | None = _TOOLKIT
    require: Words | Word = _REQUIRE
    forward: StrictBool = Field(default=False, description="Whether to add PTX for future GPUs.")
    arch_list: Annotated[str, Field(max_length=MAX_LIST_CHARACTERS)] | Words | None = _optional(
        "A list to convert as it stands. The GPUs are then only held against it.", "8.0;9.0a"
    )
    format: Annotated[Word, _labels(*FORMATS)] | None = _optional(
        "How to read that list. By default its text decides.", "torch"
    )
    keep: Annotated[Word, _labels(*get_args(Keep))] = Field(
        default="pipeline", description="What no GPU may lose: its pipeline, or any feature."
    )
    kernels: Annotated[dict[Word, Words | Word], Field(max_length=MAX_KERNELS)] | None = _optional(
        "The features that each kernel needs, by its name. Each gets a list.", {"fa3": ["wgmma"]}
    )
    cmake: Number | None = _optional("The version of CMake that will read the list.", "3.25.1")


class ExplainRequest(Question):
    """What does this error mean?"""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"text": "nvcc fatal : Unsupported gpu architecture 'compute_120'"}]
        }
    )

    text: str = Field(description="One line or a whole log, within the limit on a JSON body.")
    gpu: Gpu | None = _optional("A compute capability or a product; else the text's.", "GB10")
    toolkit: Release | None = _optional("The compiler's CUDA release; else the text's.", "12.4")
    driver: Release | None = _DRIVER

    @field_validator("gpu", mode="before")
    @classmethod
    def _empty_gpu_is_left_out(cls, given: object) -> object:
        return None if given == "" else given


class MmaRequest(Question):
    """Which MMA multiplies this tile, and does the tile fit?"""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"gpu": "B200", "a": "nvfp4", "b": "nvfp4", "tile": [128, 128, 256]}]
        }
    )

    gpu: Gpu = _GPU
    a: Word = Field(description="A's type or scaled format, such as f16, e4m3 or nvfp4.")
    b: Word = Field(description="The same for B.")
    tile: tuple[StrictInt, StrictInt, StrictInt] | Word = Field(
        description="M, N and K, or text such as 128x128x64. With two CTAs, that of both together."
    )
    accumulator: Word | None = _optional("By default f32, s32 or f64, as the operands need.", "f32")
    scale: Word | None = _optional("The block scales' type: ue8m0, ue4m3 or ue5m3.", "ue4m3")
    scale_block: StrictInt | None = _optional("How many values share a scale: 16 or 32.", 16)
    stages: StrictInt = Field(default=1, description="How many operand buffers to count.")
    cta_group: StrictInt = Field(default=1, description="1, or 2 for a pair of CTAs.")
    toolkit: Release | None = _TOOLKIT
    target: Word | None = _optional("What the kernel is built for; else the best.", "sm_100f")
    epilogue_bytes: StrictInt = Field(
        default=0, description="Shared memory that the kernel needs besides its stages."
    )
    accumulator_stages: StrictInt = Field(default=1, description="Accumulators held at once.")
    a_in_tmem: StrictBool = Field(default=False, description="Whether to keep A in tensor memory.")


class OccupancyRequest(Question):
    """Does this launch work, and how many of its blocks does an SM hold?"""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"gpu": "H100", "threads": 256, "registers": 96}]}
    )

    gpu: Gpu = _GPU
    threads: StrictInt = Field(description="The threads in one block.")
    registers: StrictInt = Field(description="The registers for each thread.")
    static_smem: StrictInt = Field(default=0, description="The bytes that the kernel declares.")
    dynamic_smem: StrictInt = Field(default=0, description="The bytes that the launch asks for.")
    max_threads: StrictInt | None = _optional("The kernel's own bound on a block.", 256)
    barriers: StrictInt = Field(default=1, description="The named barriers that it uses.")
