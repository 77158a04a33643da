"""Every closed set of public labels. docs/codes.md says what each code means."""

from typing import Literal

Pipeline = Literal["tmem", "wgmma", "mma_v2", "mma_v1", "fma"]
Output = Literal["cubin", "ptx"]
Portability = Literal["device", "family", "forward"]
Keep = Literal["pipeline", "features"]
FitLimit = Literal["registers", "tensor_memory", "shared_memory"]
Uncounted = Literal[
    "barriers", "alignment", "epilogue", "widened_operands", "other_registers", "producer_warps"
]
EvidenceKind = Literal["assembled", "hardware", "source", "inferred"]

LoadVerdict = Literal["native", "jit", "unsure", "fails"]  # of one fatbin, best first
Verdict = Literal["native", "jit", "partial", "unsure", "fails", "no_device_code"]
Usable = Literal["no", "unknown", "limited", "yes"]  # worst first
DriverError = Literal[
    "CUDA_ERROR_NO_BINARY_FOR_GPU",
    "CUDA_ERROR_INVALID_PTX",
    "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
    "CUDA_ERROR_INVALID_IMAGE",
    "CUDA_ERROR_JIT_COMPILATION_DISABLED",
]

KernelStatus = Literal["native", "jit", "unsure", "missing"]
Limiter = Literal["threads", "blocks", "registers", "shared_memory", "barriers", "max_threads"]

Status = Literal["ok", "note", "fault"]
Health = Literal["healthy", "unknown", "faulty"]
Culprit = Literal["gpu", "driver", "toolkit", "package"]
MismatchKind = Literal["toolkit", "target", "feature", "advisory", "probe"]

ErrorCode = Literal["error", "invalid_input", "no_route", "no_device", "unavailable"]
RequestErrorCode = Literal[  # the service's, for a request that it does not put to a question
    "bad_request",
    "disconnected",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "timeout",
    "too_large",
    "busy",
    "too_slow",
    "crashed",
    "shutting_down",
    "internal_error",
]
NoticeCode = Literal[
    # Routes
    "degraded",
    "better_ptxas",
    "toolkit_assumed",
    "toolkit_unknown",
    "gpu_unknown",
    "limits_unknown",
    "output_is_ptx",
    "no_family_target",
    "no_tensor_cores",
    "driver_unknown",
    "driver_predates_gpu",
    "driver_dropped_gpu",
    "compiler_unknown",
    "compiler_not_sure",
    # The host
    "no_gpu",
    "no_visible_gpu",
    "mig_without_instance",
    "nvml_unavailable",
    "gpu_unreadable",
    "device_order_unknown",
    "driver_unreadable",
    "ptxas_broken",
    "pinned_ptxas_broken",
    "no_local_route",
    # Files
    "driver_assumed",
    "link_not_followed",
    "only_linker_stub",
    "ptx_unknown",
    "ptx_not_assembled",
    "intermediate_ptx_ignored",
    "kernels_for_other_gpus",
    "taken_as_specialised",
    # Fleets
    "driver_not_listed",
    "driver_unused",
    "driver_cannot_load",
    # Build lists
    "driver_not_checked",
    "target_unknown",
    "item_reread",
    "item_ignored",
    "tool_would_refuse",
    "built_from_other_target",
    "suffix_ignored",
    "gpu_not_covered",
    "forward_ptx_lacks_features",
    "features_lost",
    "family_macros",
    "list_lacks_features",
    "kernel_not_built",
    "tool_version_matters",
    "tool_lacks_gpu",
    "format_differs",
    "format_unavailable",
    # Kernels
    "tensor_map_unproven",
    "smem_opt_in_needed",
    "large_static_smem",
    "allocation_assumed",
    "kernels_not_read",
    "other_images_not_read",
    "embedded_ptx_not_checked",
    "no_kernel_matches",
    "relocatable_code",
    # A result that was stored without its notices
    "unclassified",
]
Obstacle = Literal[  # to loading one fatbin
    "no_kernel_image",
    "cubin_too_new_for_driver",
    "ptx_too_new_for_driver",
    "packing_too_new_for_driver",
    "ptx_for_other_gpu",
    "ptx_not_read",
    "jit_forced",
    "jit_disabled",
    "not_guaranteed_on_jetson",
    "newer_than_database",
]

ProblemCode = Literal[
    Obstacle,
    "driver_too_old",
    "driver_too_new",
    "wrong_cpu",
    "intermediate_code_only",
    "only_linker_stub",
    "unreadable",
    "no_such_ptx_version",
    "no_such_target",
    "ptx_too_old_for_target",
    "ptx_too_old_for_instruction",
    "instruction_unsupported",
    "unknown_instruction",
    "bad_operand",
    "bad_directive",
    "too_large_for_target",
    "unresolved_function",
    "malformed_ptx",
    "ptx_too_new_for_ptxas",
    "refused_by_ptxas",
    "too_many_problems",
    "bad_arch_list",
    "target_not_in_toolkit",
    "unclassified",
]
CauseCode = Literal[
    "no_kernel_image",
    "library_lacks_gpu",
    "toolkit_too_old",
    "toolkit_too_new",
    "ptx_too_new_for_driver",
    "ptx_too_new_for_ptxas",
    "ptx_too_old_for_target",
    "driver_too_old",
    "driver_too_new",
    "cuda_cannot_start",
    "library_mismatch",
    "build_tool_too_old",
    "bad_arch_list",
    "instruction_unsupported",
    "missing_suffix",
    "out_of_resources",
    "cpu_only_build",
]
FindingCode = Literal[
    "driver_ok",
    "driver_not_checked",
    "driver_too_old",
    "driver_too_new",
    "cuda_starts",
    "cuda_cannot_start",
    "cuda_not_checked",
    "no_usable_device",
    "cpu_only_build",
    "libraries_resolve",
    "library_missing",
    "library_mismatch",
    "library_not_sure",
    "compiler_ok",
    "compiler_limited",
    "compiler_not_checked",
    "compiler_needs_ptxas",
    "compiler_cannot_build",
    "ptxas_ok",
    "ptxas_degraded",
    "ptxas_cannot_build",
    "ptxas_broken",
    "pinned_ptxas_broken",
    "package_ok",
    "package_for_other_gpus",
    "package_limited",
    "package_not_guaranteed",
    "package_for_other_cpu",
    "package_blocked_by_variable",
    "package_needs_newer_driver",
    "library_lacks_gpu",
    "library_for_newer_gpus",
    "gpu_too_old",
    "unreadable",
]
