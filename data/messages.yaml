# The messages that `explain` knows. After an edit, run `python -m archroute._regenerate`.
#
# Each line under `says` is a regular expression. It is held against the log without case, colours
# or prefixes, with every quotation mark as ' and every run of spaces and line breaks as one space.
# `{name}` captures one of the `fields`. Every repeat needs a bound, and a pattern that opens with
# plain text is much the fastest. docs/explain.md describes the other keys.

sources:
  ran: Printed by the real tool, in tests/test_explain_tools.py; a variant beside it is from its text.
  strings: >-
    Read in the text of ptxas, nvcc, nvlink, NVRTC or CMake, from CUDA 13.0 and 13.5, and of
    nvJitLink 12.4.
  cudart: cudaGetErrorName and cudaGetErrorString of libcudart 13.5, and its cuda.h.
  wheels: >-
    Read in the wheels of PyTorch 2.14.1, Triton 3.9.0, jax-cuda12-plugin 0.10.2, TensorFlow 2.19.0
    and numba-cuda 0.30.4.
  reports: >-
    The tool's output as a public report or file quotes it, or as its source spells it. Each pattern
    fits a row in tests/vectors. Its other alternatives widen that row by analogy.
  hardware: Printed on an H200, in tests/vectors/h200_errors.jsonl.

fields:
  # The machine. Any message or clue that captures one of these gives that fact.
  cc: '[1-9]\d?(?:\.|, ?)\d(?!\d)'
  sm: '[1-9]\d{1,2}(?!\d)'
  hex_sm: '[0-9a-f]{3,4}\b'
  pci_id: '10de:[0-9a-f]{4}'
  gpu_name: '[a-z][\w-]{1,30}(?: [a-z0-9][\w-]{0,20}){0,6}'
  cut_name: '[a-z][\w -]{3,40}'
  driver: '\d{2,5}(?:\.\d{1,3}){0,2}'
  toolkit: '\d{1,2}\.\d'
  runtime: '\d{1,2}\.\d|\d{3}(?!\d)'  # the CUDA that a framework was built with
  target: '(?:sm|compute|lto)_[1-9]\d{1,2}[af]?\b'
  torch: '\d\.\d{1,2}\.\d[\w.+]{0,30}'
  ptxas_path: '[\w./+:\\-]{1,300}ptxas[\w.-]{0,20}'
  sm_list: '(?:(?:sm|compute)_[1-9]\d{1,2}[af]?[ ,'']{0,4}){1,40}'
  macro_list: '[1-9]\d{2,3}(?:,[1-9]\d{2,3}){0,40}'
  build_list: '\d[\d.af]{1,5}(?:\+ptx|-real|-virtual)?(?:[; ]\d[\d.af]{1,5}(?:\+ptx|-real|-virtual)?){0,40}'
  built_cc: '[1-9]\d?\.\d'
  newest_cc: '[1-9]\d?\.\d'
  # The error.
  generation: '(?:volta|turing|ampere|ada|hopper|blackwell)\b'
  status: '\d{1,3}(?![\w%]|\.\d)'
  item: "[^']{1,80}"
  refused_cc: '[1-9]\d?\.\d'
  cuda_arch: '\d{3,4}'
  entry: '[^)]{0,80}'
  listed: '.{1,200}?'
  what: "[^']{1,120}"
  other: 'sm_[1-9]\d{1,2}[af]?'
  ptx: '\d{1,2}\.\d'
  read_ptx: '\d{1,2}\.\d'
  least_sm: '[1-9]\d{1,2}(?!\d)'
  least_cc: '[1-9]\d?\.\d'
  needed: '\d{2}\.\d'
  found: '\d{1,3}(?:\.\d{1,3}){0,2}'
  wanted: '\d{1,3}(?:\.\d{1,3}){0,2}'
  branch: '\d{3}'
  size: '0x[0-9a-f]{1,10}|\d{1,10}'
  limit: '0x[0-9a-f]{1,10}|\d{1,10}'
  registers: '\d{1,3}(?!\d)'
  block: '\d{1,4}(?:(?:x|, ?)\d{1,4}){0,2}(?!\d)'
  symbol_release: '\d{2}_\d{1,2}'
  soname: 'lib(?:cudart|cublas|cudnn|cufft|cufile|cupti|curand|cusolver|cusparse|cutensor|nccl|npp|nvjpeg|nvshmem|nvrtc|nvjitlink|nvvm|nvtoolsext|nvinfer|nvonnxparser|nvfatbin)[\w-]{0,40}\.so(?:\.\d{1,3}){0,3}'
  dll: '(?:cudart|cublas|cublaslt|cudnn|cufft|curand|cusolver|cusparse|nvrtc)[\w-]{0,30}64_[\d_]{1,8}\.dll'

# What a log says of the machine without reporting an error. The first to give a fact wins.
clues:
  - evidence: reports  # nvidia-smi, before and from R610, and collect_env
    says: |
      Driver Version ?: [\d.]{3,12} CUDA Version ?: {driver}
      CUDA UMD Version ?: {driver}
      NVIDIA-SMI \d{3}[\d.]{0,9} Driver Version: {driver}
      KMD Version ?: {driver}
      Nvidia driver version ?: {driver}
      driver version ?[:=] ?(?=\d{3}\.){driver}
      NVIDIA driver(?: version)?\*{0,2}:[*' ]{0,4}(?=\d{3}\.\d){driver}
      CUDA Driver Version(?: / Runtime Version)? ?:? {driver}
      NVIDIA UNIX .{0,60}?Kernel Module (?:for \w{1,10} )?{driver}
  - evidence: reports  # nvidia-smi's CSV
    beside: driver_version
    says: ', (?=\d{3}\.\d\d){driver}'
  - evidence: reports
    says: |
      CUDA Capability Major/Minor version number: {cc}
      , compute capability:? {cc}
      Device \d{1,2} Compute Capability ?: (?:\(?{cc}|(?:sm_)?{sm})
      library=cuda .{0,20}?compute={cc}
      GPU has compute capability {cc}
      your GPU has capability \({cc}
      Current capability: {sm}
      target=cuda:{sm}
      GPU models and configuration ?: (?!GPU \d){gpu_name}
      GPU \d{1,2}: {gpu_name}
      The NVIDIA {gpu_name} GPU installed in this system
      The NVIDIA GPU \S{1,20} \(PCI ID: {pci_id}
      Product Name : {gpu_name}
      \| \d{1,2} {cut_name}\.\.\. (?:On|Off|WDDM|TCC|MCDM) \|
      \| \d{1,2} {gpu_name}(?: \(nvgpu\))? (?:N/A|On|Off|WDDM|TCC|MCDM) \|
  - evidence: reports
    given: {mention: in passing}
    unless: \w\.\.\.
    says: |
      NVIDIA (?=[a-z]{1,2}\d|rtx|geforce|titan|thor|jetson|dgx){gpu_name}
      GeForce (?<!nvidia geforce ){gpu_name}
      Tesla {gpu_name}
      GPU: (?!nvidia){gpu_name}
      (?=[rg]tx ?\d{3}){gpu_name}
  - evidence: ran
    says: |
      Cuda compilation tools, release {toolkit}
      The CUDA compiler identification is NVIDIA {toolkit}
  - evidence: reports
    says: |
      CUDA runtime version ?: {toolkit}
      Found CUDAToolkit: .{0,200}?\(found (?:suitable )?version '{toolkit}
      /cuda-{toolkit}/bin/nvcc
      CUDA.v{toolkit}.bin.n?vcc
  - evidence: wheels
    says: |
      PyTorch version ?: {torch}
      torch=={torch}
      torch[ -](?=[\d.]{5,7}\+c){torch}
      CUDA used to build PyTorch ?: {runtime}
      \+cu{runtime}
  - evidence: reports
    says: |
      PyTorch install supports CUDA capabilities {sm_list}
      - {built_cc} which supports hardware CC
      ARCHS = {macro_list}
      was compiled for: {macro_list}
      arch_list(?:\(\))?\)?:? ?(?:=|->)? ?\['{sm_list}
      TORCH_CUDA_ARCH_LIST ?[=:] ?'?{build_list}
      CMAKE_CUDA_ARCHITECTURES ?= ?'?{build_list}
  - evidence: ran
    says: |
      Repro command: {ptxas_path}
      --gpu-name[= ]{target}
      \.{target}\.ptx, line
      Minimum and Maximum cuda capability supported by this version of PyTorch is \([\d.]{3,4}\) - \({newest_cc}
  - evidence: ran
    given: {owner: Triton}
    says: |
      Internal Triton PTX codegen error
      PTXASError
      ptxas-blackwell
      'ptxas' failed with error code
      triton.(?:backends|compiler|third_party)
  - evidence: wheels
    given: {owner: XLA}
    says: |
      xla(?:runtimeerror|/|_gpu)
      jax(?:lib|runtimeerror)
      ptxas exited with non-zero error code
      Falling back to the CUDA driver for PTX compilation
  - evidence: ran
    given: {ptx_reader: nvJitLink}
    says: nvJitLink_?error
  - evidence: reports
    given: {ptx_reader: driver}
    says: |
      ptxas application ptx input
      UNSUPPORTED_PTX_VERSION
      compiled with an unsupported toolchain
  - evidence: reports
    given: {uses_rocm: "yes"}
    says: |
      hipError|HIP error|ROCM used to build PyTorch ?: \d|ROCm devices|backend 'rocm'|\+rocm\d
  - evidence: reports
    given: {uses_torch: "yes"}
    says: torch
  - evidence: reports
    given: {uses_cupy: "yes"}
    says: cupy[\w.]{0,40}CUDADriverError
  - evidence: ran  # a kernel's registers, from ptxas -v and cuobjdump
    says: |
      used {registers} registers
      REG:{registers} STACK:
  - evidence: reports  # those and its block, from XLA, profilers and programs' own lines
    unless: max(?:imum)?[ _](?:\w{1,12}[ _]){0,2}(?:registers|block)
    says: |
      registers per thread:? {registers}
      block(?<!per.block)(?<!\wblock)(?: dims:| dimensions:| ?\[| ?= ?\() ?{block}

# The driver's and the runtime's statuses, by number, name and text.
statuses:
  evidence: cudart
  unless: (?:HIP|ROCm|MUSA) ?error  # other vendors' runtimes have the same words
  by_number: |  # the last is a number by itself, but for those that are more often HTTP's
    CUDA[ _]?(?:driver |runtime )?(?:API )?(?:error|failure|status|result)(?:_t)?(?: code| number| no\.)?[ :=#(\[]{1,4}{status}
    CUDA (?:call |init\w{0,10} )?failed with (?:error|status)(?: code)?[ :=]{1,3}{status}
    CUDA initialization failure with error:? {status}
    Triton Error \[CUDA\]: {status}
    CUresult[ :=(]{1,3}{status}
    cu(?:Init|da(?:GetDeviceCount|GetLastError|SetDevice|LaunchKernel|Malloc)|ModuleLoad\w{0,10}|LaunchKernel)(?:\(\w{0,8}\))?:? (?:returned|returns|failed|result|=|->)(?: with)?(?: error| status)?(?: code)?[ :=(]{1,3}{status}
    CUDA error in \w{1,60}: {status}
    cudaError(?:_t)?[ :=(]{1,3}{status}
    Error(?:: \[| \[){status}\] Call to cu
    \A(?!200)(?:error )?(?:code )?(?!500)(?=\d\d){status} ?\Z
  # Others print these texts too, so they count only after one of these.
  before_common_text: |
    CUDA(?: runtime| driver)? (?:error|failure|failed with error)(?: \(?\d{1,3}\)?)? ?:? '?
    failed to initialize CUDA: ?
    Triton Error \[CUDA\]: ?
    set an error\? Error \d{1,3}:\s
  numbers:
    2:
      names: [cudaErrorMemoryAllocation, CUDA_ERROR_OUT_OF_MEMORY]
      text: out of memory
      text_is_common: true
      unrelated: running out of memory
    3:
      names: [cudaErrorInitializationError, CUDA_ERROR_NOT_INITIALIZED]
      text: initialization error
      text_is_common: true
      cause: cuda_cannot_start
      weight: hint
      message: CUDA did not start in this process. Most often it was forked after CUDA was used.
      remedy: Start workers with `spawn`. If every program fails, the driver is at fault.
    9:
      names: [cudaErrorInvalidConfiguration]
      text: invalid configuration argument
      unrelated: a launch with an impossible grid or block size
    34:
      names: [cudaErrorStubLibrary, CUDA_ERROR_STUB_LIBRARY]
      text: CUDA driver is a stub library
      rule: cannot_start
    35:
      names: [cudaErrorInsufficientDriver, CUDA_ERROR_INSUFFICIENT_DRIVER]
      text: CUDA driver version is insufficient for CUDA runtime version
      rule: driver_too_old
      given: {said_by_runtime: "yes", or_no_driver: "yes"}
      weight: symptom
    36:
      names: [cudaErrorCallRequiresNewerDriver, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER]
      text: API call is not supported in the installed CUDA driver
      rule: driver_too_old
    46:
      names: [cudaErrorDevicesUnavailable, CUDA_ERROR_DEVICE_UNAVAILABLE]
      text: CUDA-capable device(s) is/are busy or unavailable
      rule: cannot_start
      weight: symptom
    98:
      names: [cudaErrorInvalidDeviceFunction]
      text: invalid device function
      rule: no_kernel_image
      given: {may_be: An invalid device function}
      weight: symptom
    100:
      names: [cudaErrorNoDevice, CUDA_ERROR_NO_DEVICE]
      text: no CUDA-capable device is detected
      rule: cannot_start
      weight: symptom
    101:
      names: [cudaErrorInvalidDevice, CUDA_ERROR_INVALID_DEVICE]
      text: invalid device ordinal
      unrelated: a device number that does not exist
    102:
      names: [cudaErrorDeviceNotLicensed, CUDA_ERROR_DEVICE_NOT_LICENSED]
      text: device doesn't have valid Grid license
      cause: cuda_cannot_start
      message: This virtual GPU has no valid licence.
      remedy: Give the guest its licence token; `nvidia-smi -q` shows the licence's state.
    200:
      names: [cudaErrorInvalidKernelImage, CUDA_ERROR_INVALID_IMAGE]
      text: device kernel image is invalid
      rule: invalid_image
      weight: symptom
    209:
      names: [cudaErrorNoKernelImageForDevice, CUDA_ERROR_NO_BINARY_FOR_GPU]
      text: no kernel image is available for execution on the device
      rule: no_kernel_image
      weight: symptom
    214:
      names: [cudaErrorECCUncorrectable, CUDA_ERROR_ECC_UNCORRECTABLE]
      text: uncorrectable ECC error encountered
      unrelated: a fault in the GPU's memory
    218:
      names: [cudaErrorInvalidPtx, CUDA_ERROR_INVALID_PTX]
      text: a PTX JIT compilation failed
      rule: jit_failed
      weight: hint
    221:
      names: [cudaErrorJitCompilerNotFound, CUDA_ERROR_JIT_COMPILER_NOT_FOUND]
      text: PTX JIT compiler library not found
      cause: library_mismatch
      message: The driver's PTX compiler, libnvidia-ptxjitcompiler, is missing or of another version.
      remedy: Reinstall the driver. In a container, let the container toolkit mount its libraries.
    222:
      names: [cudaErrorUnsupportedPtxVersion, CUDA_ERROR_UNSUPPORTED_PTX_VERSION]
      text: the provided PTX was compiled with an unsupported toolchain.
      rule: driver_refuses_ptx
      weight: symptom
    223:
      names: [cudaErrorJitCompilationDisabled, CUDA_ERROR_JIT_COMPILATION_DISABLED]
      text: PTX JIT compilation was disabled
      cause: no_kernel_image
      message: A library has only PTX for this GPU, and compiling PTX is switched off.
      remedy: Unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT, or install a build for this GPU.
    227:
      names: [cudaErrorInsufficientLoaderVersion, CUDA_ERROR_INSUFFICIENT_LOADER_VERSION]
      text: Loader version is insufficient for fatbin
      rule: driver_too_old
    300:
      names: [cudaErrorInvalidSource, CUDA_ERROR_INVALID_SOURCE]
      text: device kernel image is invalid
      rule: invalid_image
      weight: symptom
    500:
      names: [cudaErrorSymbolNotFound, CUDA_ERROR_NOT_FOUND]
      text: named symbol not found
      rule: no_kernel_image
      given: {may_be: A symbol that is not found}
      weight: hint
    700:
      names: [cudaErrorIllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS]
      text: an illegal memory access was encountered
      unrelated: an illegal address
    701:
      names: [cudaErrorLaunchOutOfResources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES]
      text: too many resources requested for launch
      rule: too_many_registers
    702:
      names: [cudaErrorLaunchTimeout, CUDA_ERROR_LAUNCH_TIMEOUT]
      text: the launch timed out and was terminated
      unrelated: a kernel that ran too long
    710:
      names: [cudaErrorAssert, CUDA_ERROR_ASSERT]
      text: device-side assert triggered
      unrelated: a failed assertion in a kernel
    715:
      names: [cudaErrorIllegalInstruction, CUDA_ERROR_ILLEGAL_INSTRUCTION]
      text: an illegal instruction was encountered
      cause: instruction_unsupported
      weight: hint
      message: A kernel ran an illegal instruction. It may be meant for another GPU, or have a bug.
      remedy: Use a kernel that is meant for this GPU; compute-sanitizer names the one that failed.
    716:
      names: [cudaErrorMisalignedAddress, CUDA_ERROR_MISALIGNED_ADDRESS]
      text: misaligned address
      text_is_common: true
      unrelated: a misaligned address
    719:
      names: [cudaErrorLaunchFailure, CUDA_ERROR_LAUNCH_FAILED]
      text: unspecified launch failure
      unrelated: a kernel that crashed
    720:
      names: [cudaErrorCooperativeLaunchTooLarge, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE]
      text: too many blocks in cooperative launch
      cause: out_of_resources
      message: A cooperative launch has more blocks than this GPU can hold at once.
      remedy: Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor.
    802:
      names: [cudaErrorSystemNotReady, CUDA_ERROR_SYSTEM_NOT_READY]
      text: system not yet initialized
      rule: cannot_start
    803:
      names: [cudaErrorSystemDriverMismatch, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH]
      text: system has unsupported display driver / cuda driver combination
      rule: cannot_start
    804:
      names: [cudaErrorCompatNotSupportedOnDevice, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE]
      text: forward compatibility was attempted on non supported HW
      rule: cannot_start
    805:
      names: [cudaErrorMpsConnectionFailed, CUDA_ERROR_MPS_CONNECTION_FAILED]
      text: MPS client failed to connect to the MPS control daemon or the MPS server
      rule: cannot_start
    900:
      names: [cudaErrorStreamCaptureUnsupported, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED]
      text: operation not permitted when stream is capturing
      unrelated: a call that is not allowed while a graph is captured
    999:
      names: [cudaErrorUnknown, CUDA_ERROR_UNKNOWN]
      text: unknown error
      text_is_common: true
      rule: cannot_start
      weight: hint

messages:
  # ---- ptxas
  - tool: ptxas
    evidence: ran
    rule: unknown_target
    says: |
      Value '(?:{target}|{item})' is not defined for option 'gpu-name'
      Unsupported \.target '{target}'
  - tool: ptxas
    evidence: ran
    rule: ptx_too_new
    says: Unsupported \.version {ptx}; current version is '?{read_ptx}
  - tool: ptxas
    evidence: ran
    rule: ptx_too_old_for_target
    says: |
      PTX \.version {ptx} does not support \.target '?{target}
      PTX version {ptx} does not support target '{target}
  - tool: ptxas
    evidence: ran
    rule: ptx_too_old_for_instruction
    says: |
      Feature '{what}' requires PTX ISA \.version {ptx}
      Instruction '{what}' requires PTX ISA \.version {ptx}
      Modifier '{what}'(?: on '[^']{1,80}')? requires PTX ISA \.version {ptx}
  - tool: ptxas
    evidence: ran
    rule: refused_instruction
    says: |
      Instruction '{what}' (?:not supported on \.target|cannot be compiled for architecture) '?{target}
      Feature '{what}' (?:not supported on \.target|cannot be compiled for architecture) '?{target}
      Illegal modifier '{what}' for instruction '[^']{1,80}', for arch '{target}
      Unsupported instruction '{what}' used when compiling for '{target}
      Instruction '{what}' requires \.target sm_{least_sm}
      Feature '{what}' requires \.target sm_{least_sm}
      Modifier '{what}'(?: on '[^']{1,80}')? requires \.target sm_{least_sm}
  - tool: ptxas
    evidence: ran
    rule: refused_instruction
    given: {needing: tensor maps of 4-bit and 6-bit types, feature: tensormap_narrow_types}
    says: value '1[345]' expected to be in range \[0\.\.12\] when \.elemtype
  - tool: ptxas
    evidence: ran
    rule: refused_instruction
    given: {needing: the 96-byte swizzle, feature: tensormap_swizzle_96}
    says: value '4' expected to be in range \[0\.\.3\] when \.swizzle_mode
  - tool: ptxas
    evidence: ran
    cause: instruction_unsupported
    says: Instruction '{what}' without '\.sync' is not supported on \.target
    message: "'{what}' without .sync is gone from sm_70 on."
    remedy: Use its .sync form, such as __shfl_sync or __ballot_sync.
  - tool: ptxas
    evidence: ran
    rule: target_mismatch
    says: |
      PTX with \.target '{other}' cannot be compiled for architecture '{target}
      Program with \.target '{other}' cannot be compiled to
  - tool: ptxas
    evidence: ran
    cause: bad_arch_list
    says: SM version specified by \.target is higher than default SM version assumed
    message: The PTX is for a later GPU than the one that it is being compiled for.
    remedy: Generate the PTX for the same target as ptxas is given; `archroute route` prints both.
  - tool: ptxas
    evidence: ran
    rule: shared_memory
    given: {static: "yes"}
    says: |
      uses too much shared data \({size} bytes(?: \+ \w{1,12} bytes system)?, {limit} max
  - tool: ptxas
    evidence: strings
    cause: out_of_resources
    says: |
      uses too much (?:parameter space|local data|constant data|global \w{1,12} data)
      Formal parameter space overflowed
    message: A kernel has more parameters, constants or local data than its target allows.
    remedy: Move the large data to global memory, and pass a pointer to it.
  - tool: ptxas
    evidence: strings
    cause: out_of_resources
    says: |
      Register allocation failed with register count
      Insufficient registers \(\d{1,4}\) to compile
    message: The kernel needs more registers than each of its threads is allowed.
    remedy: Raise -maxrregcount or maxnreg, or use fewer warps or smaller tiles.
  - tool: ptxas
    evidence: ran
    unrelated: a syntax error in PTX
    says: |
      Parsing error near '[^']{0,80}': syntax error
  - tool: ptxas
    evidence: strings
    unrelated: a device function that is not defined
    says: |
      Unresolved extern function '
      nvlink error ?: Undefined reference to '
  - tool: ptxas
    evidence: reports
    rule: unknown_target
    weight: hint
    says: --gpu-name={target}.{0,400}?returned non-zero exit status 255

  # ---- nvcc and NVRTC
  - tool: nvcc
    evidence: reports
    cause: toolkit_too_old
    says: |
      Unsupported gpu architecture '(?:native|all|all-major)'
      Value '(?:native|all|all-major)' is not defined for option 'gpu-architecture'
    message: This nvcc is from before -arch=native, all and all-major.
    remedy: Use a newer toolkit, or name the targets; `archroute plan GPU` prints them.
  - tool: CMake
    evidence: reports
    cause: build_tool_too_old
    says: Unsupported gpu architecture 'compute_(?:native|all|all-major)'
    message: The build tool passed native or all on as a number, as a CMake from before them does.
    remedy: Update CMake, or name the targets; `archroute plan GPU --format cmake` prints them.
  - tool: nvcc
    evidence: ran
    rule: unknown_target
    unless: "'(?:compute_)?(?:native|all|all-major)'"
    says: |
      Unsupported gpu architecture '?(?:{target}(?![\w+;,-]|\.\d)|(?<='){item}')
      Value '(?:{target}|{item})' is not defined for option 'gpu-(?:architecture|code)'
      Unknown arch name '(?:{target}|{item})'
  - tool: nvcc
    evidence: ran
    cause: bad_arch_list
    says: The same GPU code \('{other}'\) generated for non family-specific and family-specific
    message: The list has both the plain and the family target of {other}, which nvcc refuses.
    remedy: "Keep only the one that ends in f: it runs on the same GPUs."
  - tool: nvcc
    evidence: ran
    cause: bad_arch_list
    says: |
      Incompatible code generation requested
      Value of -arch option \('[^']{1,40}'\) must be a virtual code architecture
      Option '--generate-code [^']{1,60}', missing (?:code|architecture)
      is not allowed when compiling for multiple GPU architectures
    message: The build's -arch, -code and -gencode options do not fit together.
    remedy: Pair each as arch=compute_90,code=sm_90; `archroute plan GPU --format nvcc` prints them.
  - tool: nvcc
    evidence: ran
    rule: refused_instruction
    given: {needing: thread block clusters, feature: clusters}
    says: |
      __cluster_dims__ is not supported for this GPU architecture
      cannot specify max blocks per cluster for this GPU architecture
  - tool: nvcc
    evidence: reports
    rule: refused_instruction
    given: {needing: __dp4a, feature: dp4a}
    says: identifier '__dp[24]a\w{0,3}' is undefined
  - tool: nvcc
    evidence: reports
    rule: refused_instruction
    given: {needing: atomicAdd on doubles, feature: atom_f64}
    says: |
      overloaded function 'atomicAdd' matches the argument list argument types are: \(double \*
  - tool: nvcc
    evidence: strings
    rule: refused_instruction
    given: {needing: the operation}
    unless: Fall back|instead
    says: |
      is supported on architecture sm_{least_sm} or above
      is only (?:allowed|supported) for (?:architecture )?compute_{least_sm} or later
      only supported for sm_{least_sm} and up
  - tool: nvcc
    evidence: reports
    cause: toolkit_too_old
    says: "unsupported (?:GNU|clang|Microsoft Visual Studio) version[!.]"
    message: The host's C++ compiler is not one that this toolkit supports; most often it is newer.
    remedy: Use a newer toolkit, or give nvcc a supported compiler with -ccbin or CUDAHOSTCXX.
  - tool: NVRTC
    evidence: ran
    rule: unknown_target
    says: invalid value for --gpu-architecture
  - tool: NVRTC
    evidence: reports
    rule: unknown_target
    weight: hint
    says: -arch={target}.{0,200}?NVRTC_ERROR_INVALID_OPTION
  - tool: nvcc
    evidence: reports
    rule: refused_instruction
    given: {needing: half-precision arithmetic, feature: f16_arithmetic}
    weight: hint
    says: identifier '__h(?:add|sub|mul|fma)2?' is undefined
  - tool: nvcc
    evidence: reports
    rule: refused_instruction
    given: {needing: bfloat16 arithmetic, feature: bf16_fma}
    weight: hint
    says: identifier '__(?!nv_)\w{0,20}bfloat16\w{0,20}' is undefined
  - tool: nvcc
    evidence: reports
    cause: toolkit_too_old
    weight: hint
    says: |
      identifier '(?:CUDA_[RC]_|CU_(?:TENSOR|DEVICE|FUNC|LAUNCH)_|CUBLAS(?:LT)?_|CUtensorMap|__nv_(?:fp[468]|bfloat)|__half_as|cudaDevAttr|cudaLaunchAttr)\w{0,60}' is undefined
      cuda_(?:fp[468]|bf16)\.h: No such file
    message: The code uses a name or a header that this toolkit lacks. Most often it came later.
    remedy: Use the CUDA release that the project names, or a newer one.
  - tool: NVRTC
    evidence: reports
    cause: library_mismatch
    says: |
      failed to open (?:lib)?nvrtc-builtins
      NVRTC_ERROR(?:_BUILTIN_OPERATION_FAILURE| unknown \(7\))
    message: NVRTC does not find the nvrtc-builtins library of its own release.
    remedy: Put NVRTC's folder on the library path, or reinstall it; `archroute doctor` names it.

  # ---- nvlink and nvJitLink
  - tool: nvlink
    evidence: ran
    cause: bad_arch_list
    says: |
      arch does not match target '{target}
      SM Arch \('{target}'\) not found in '
    message: An object that is being linked for {target} was compiled for another target.
    remedy: Compile every object with the list that the link has; `archroute check FILE` shows each.
  - tool: nvlink
    evidence: ran
    cause: library_mismatch
    says: |
      newer than toolkit \(\d{2,4} vs \d{2,4}\)
      ABI version '\d{1,3}' is incompatible with target ABI version
      must be recompiled with toolkit >=
    message: An object was compiled by another CUDA release than the linker can take.
    remedy: Link with the newest toolkit that built any object, or rebuild them all with one.
  - tool: nvJitLink
    evidence: reports
    cause: library_mismatch
    says: |
      may need newer version of nvJitLink
    message: The nvJitLink that was loaded is older than the compiler that made its input.
    remedy: Install an nvJitLink at least as new as NVRTC and nvcc; `archroute doctor` names each.
  - tool: nvJitLink
    evidence: strings
    rule: unknown_target
    weight: symptom
    beside: nvjitlink
    says: "unrecognized option:? '?-arch={target}"
  - tool: nvJitLink
    evidence: strings
    rule: unknown_target
    weight: hint  # which may be any other option
    beside: nvjitlink
    says: ERROR_UNRECOGNIZED_OPTION
  - tool: nvJitLink
    evidence: reports
    cause: bad_arch_list
    says: LTOIR arch newer than target arch
    message: The LTO code was compiled for a later GPU than the one that it is being linked for.
    remedy: Compile and link for the GPU's own target; `archroute route` prints it.

  # ---- The driver's and the runtime's texts, as people cut them short
  - tool: CUDA
    evidence: cudart
    rule: no_kernel_image
    weight: symptom
    unless: HIP ?error
    says: no kernel image (?:is )?available
  - tool: CUDA
    evidence: cudart
    rule: driver_refuses_ptx
    weight: symptom
    says: PTX was compiled with an unsupported toolchain

  # ---- The loader
  - tool: the loader
    evidence: ran
    rule: old_nvjitlink
    says: __nvJitLink[a-z]{1,30}_{symbol_release}(?:, version|'| version|@)
  - tool: the loader
    evidence: ran
    rule: missing_library
    unless: dso_loader|TF-TRT
    says: |
      {soname}'?:? cannot open shared object file
      {soname} => not found
      {soname}, needed by \S{1,300} not found
      {soname}'? (?:is )?not found
      Could not load library {soname}
  - tool: TensorFlow  # which goes on without the library
    evidence: reports
    rule: missing_library
    weight: hint
    unless: libnvinfer
    says: Could not load dynamic library '{soname}
  - tool: the loader
    evidence: reports
    cause: library_mismatch
    says: |
      Could not (?:locate|load library|load dynamic library|find module) '?{dll}
      Library {dll} is not found
    message: The program was built against {dll}, and Windows does not find that version.
    remedy: Install the CUDA or cuDNN release that has it, and put its bin folder on PATH.
  - tool: the loader
    evidence: ran
    cause: library_mismatch
    weight: symptom
    says: |
      undefined symbol: \w{1,200}, version {soname}
      symbol \w{1,200},? version {soname} not defined
      version '{soname}' not found
    message: The {soname} that was loaded is older than the one that the program was built against.
    remedy: &shadowed >-
      Install the CUDA libraries of one release together, and take other copies off
      LD_LIBRARY_PATH. `archroute doctor` names the ones that load.
  - tool: the loader
    evidence: reports
    cause: library_mismatch
    weight: symptom
    says: |
      undefined symbol: '?(?:nccl|cudnn|cublas|cusparse|cusolver|cupti|nvrtc|nvshmem|cuda(?![_0-9])|__cuda)\w{3,60}
    message: A CUDA library that was loaded is not the version that the program was built against.
    remedy: *shadowed
  - tool: the loader
    evidence: reports
    rule: driver_too_old
    weight: hint  # or the extension was not linked with libcuda
    says: |
      undefined symbol: cu(?:TensorMap|Module|Launch|Get|Mem|Library|Kernel|Func|Ctx|Green|Stream|Graph|Device)\w{0,60}
  - tool: the loader
    evidence: reports
    cause: library_mismatch
    says: |
      undefined symbol: _ZNK?(?:3c10|2at|5torch|6caffe2)
    message: A compiled extension was built against another PyTorch than the one that is installed.
    remedy: Install its build for this PyTorch and CUDA variant, or rebuild it against them.
  - tool: the loader
    evidence: reports
    cause: cuda_cannot_start
    unless: dso_loader
    says: |
      libcuda\.so(?:\.1)?'?:? (?:cannot open shared object file|=> not found|cannot found|file too short)
      libnvidia-ml\.so(?:\.1)?:? cannot open shared object file
      Found no NVIDIA driver on your system
      CUDA driver library cannot be found
      The NVIDIA Driver was not detected
    message: The driver's library is not there. It comes with the driver, not with a toolkit or wheel.
    remedy: Install the NVIDIA driver. Start a container with `--gpus all`.

  - tool: the loader
    evidence: reports
    cause: library_mismatch
    weight: symptom
    only_as_error: true
    says: |
      {soname}: undefined symbol
      libNVVM cannot be found
      Could not find module 'nvvm[\w-]{0,10}\.dll
      {soname} is too old
      validateCaskKLibSize
      Required library version not found: libbitsandbytes_cuda
      Configured CUDA binary not found
      Failure finding 'lib(?:nv|cu)\w{1,20}\.so
      lib(?:cu|nv)\w{1,20}\.so\.\*\[0-9\] not found in the system path
    message: A CUDA library is missing, or is from another release than its user was built for.
    remedy: *shadowed
  - tool: ONNX Runtime
    evidence: reports
    cause: library_mismatch
    weight: hint
    says: |
      Failed to create (?:CUDA|Tensorrt)ExecutionProvider
      LoadLibrary failed with error 126 .{0,300}?onnxruntime_providers_(?:cuda|tensorrt)
    message: ONNX Runtime did not find the CUDA, cuDNN or TensorRT release that it was built for.
    remedy: Install the versions that this release of it names, and put them on the library path.

  # ---- The kernel module, NVML and the container toolkit
  - tool: the kernel module
    evidence: reports
    rule: legacy_gpu
    says: supported through the NVIDIA {branch}\.xx Legacy
  - tool: the kernel module
    evidence: reports
    rule: unsupported_gpu
    says: is not supported by the NVIDIA {driver} driver release
  - tool: the kernel module
    evidence: reports
    cause: cuda_cannot_start
    says: requires use of the NVIDIA open kernel modules
    message: This GPU works only with NVIDIA's open kernel modules, and the closed ones are loaded.
    remedy: Install the driver's open variant, such as the package nvidia-open, and reboot.
  - tool: the kernel module
    evidence: reports
    cause: cuda_cannot_start
    says: is not supported by open nvidia\.ko
    message: >-
      NVIDIA's open kernel modules need the GPU's system processor, and found none. Older GPUs lack it.
    remedy: Install the driver's proprietary variant, of a branch that still drives it, and reboot.
  - tool: NVML
    evidence: reports
    cause: cuda_cannot_start
    says: |
      Driver/library version mismatch
      NVMLError_LibRmVersionMismatch
      API mismatch: the client
      does not match DSO version
    message: The driver's libraries and the loaded kernel module are of different versions.
    remedy: Reboot, as the driver was updated while in use. If it stays, remove the other version.
  - tool: NVML
    evidence: reports
    cause: cuda_cannot_start
    says: |
      couldn't communicate with the NVIDIA driver
      nvml error: driver not loaded
      NVMLError_DriverNotLoaded
      Module nvidia not found
      NVIDIA driver is not loaded
      could not insert 'nvidia(?:_uvm|_\d{3})?'
    message: The driver's kernel module is not loaded.
    remedy: Install or rebuild it for this kernel, and reboot. `sudo dmesg | grep -i nvidia` says why.
  - tool: NVML
    evidence: reports
    cause: cuda_cannot_start
    says: |
      Failed to initialize NVML: (?:Unknown Error|Insufficient Permissions|GPU access blocked)
    message: This process may not use the GPU's device files, as when a container loses access.
    remedy: Restart the container, or give the user access to /dev/nvidia*.
  - tool: the kernel module
    evidence: reports
    cause: cuda_cannot_start
    says: The NVIDIA probe routine was not called for
    message: Another kernel driver, such as nouveau or vfio-pci, holds the GPU.
    remedy: Blacklist the one that `lspci -k -d 10de:` names, and reboot.
  - tool: nvidia-smi
    evidence: reports
    cause: cuda_cannot_start
    weight: hint
    says: |
      \ANo devices were found
      nvidia-smi.{0,80}?No devices were found
      RmInitAdapter failed
      Unable to determine the device handle for gpu
    message: The kernel module is loaded, and could not start the GPU.
    remedy: Read why in `sudo dmesg | grep NVRM`. The newest GPUs need the open kernel modules.
  - tool: CUDA
    evidence: reports
    rule: cannot_start
    weight: hint
    says: |
      cuInit(?:\(0?\))?:? (?:err(?:or)?|failed|returned)(?: with)?(?: error| status| code){0,2}:? (?!0){status}
      cuda (?:driver library )?init failure: {status}
      cuda driver library failed to get device context {status}
  - tool: PyTorch
    evidence: reports
    rule: cannot_start
    weight: symptom
    says: |
      Unexpected error from cudaGetDeviceCount.{0,120}?Error (?!2:|35:){status}
  - tool: the container toolkit
    evidence: reports
    rule: driver_too_old
    says: |
      unsatisfied condition: cuda ?>= ?{needed}
      This container was built for NVIDIA Driver Release [\d.]{3,10} or later, but version {driver} was detected and compatibility mode is UNAVAILABLE
  - tool: the container toolkit
    evidence: reports
    cause: cuda_cannot_start
    says: |
      could not select device driver '\w{0,8}' with capabilities: \[\[[\w ]{0,40}(?:gpu|compute)
      unknown or invalid runtime name: nvidia
      no runtime for 'nvidia' is configured
      nvidia-container-(?:runtime|runtime-hook|cli|toolkit)'?: (?:no such file|executable file not found)
      unresolvable CDI devices nvidia\.com/gpu
    message: The container engine is not set up to hand out NVIDIA GPUs.
    remedy: Install the NVIDIA Container Toolkit, run `nvidia-ctk runtime configure`, and restart it.
  - tool: the container toolkit
    evidence: reports
    cause: cuda_cannot_start
    weight: hint
    says: |
      nvidia-container-cli: (?:initialization|device|detection) error
    message: The container toolkit could not reach the host's driver.
    remedy: See that nvidia-smi works on the host.

  # ---- CMake and LLVM
  - tool: CMake
    evidence: ran
    rule: cmake_list
    says: |
      CMAKE_CUDA_ARCHITECTURES: {listed} is not one of the following
  - tool: CMake
    evidence: ran
    cause: bad_arch_list
    says: |
      CMAKE_CUDA_ARCHITECTURES must be (?:non-empty|valid) if set
      CUDA_ARCHITECTURES is empty for target
      CUDA_ARCHITECTURES is set to 'native', but no (?:NVIDIA )?GPU was detected
    weight: symptom
    message: CMake was given no usable list of targets, and could not work one out.
    remedy: >-
      Set CMAKE_CUDA_ARCHITECTURES to what `archroute plan GPU --format cmake` prints, and see that
      CMake finds nvcc.
  - tool: CMake
    evidence: reports
    cause: bad_arch_list
    weight: hint
    says: Failed to detect a default CUDA architecture
    message: CMake has no list of targets, and nvcc gave it none. Most often nvcc did not run at all.
    remedy: >-
      Name a working nvcc in CMAKE_CUDA_COMPILER, and set CMAKE_CUDA_ARCHITECTURES to what
      `archroute plan GPU --format cmake` prints.
  - tool: CMake
    evidence: reports
    cause: build_tool_too_old
    says: Unknown CUDA Architecture Name {refused_cc}[af]?(?:\+PTX)? in CUDA_SELECT_NVCC_ARCH_FLAGS
    message: The CMake module that reads the list, often PyTorch's copy, is from before {refused_cc}.
    remedy: >-
      If the error's path is PyTorch's, update PyTorch. CMake's own FindCUDA is deprecated: have the
      project set CMAKE_CUDA_ARCHITECTURES.
  - tool: CMake
    evidence: reports
    cause: bad_arch_list
    says: Unknown CUDA Architecture Name (?!\d{1,2}\.\d[af]?(?:\+ptx)? in)
    message: The list has an entry that CMake's CUDA_SELECT_NVCC_ARCH_FLAGS does not take.
    remedy: Write entries such as 8.6; `archroute plan GPU --format torch` prints a sound list.
  - tool: LLVM
    evidence: ran
    rule: llvm_target
    says: |
      '{target}' is not a recognized processor for this target
      unsupported CUDA gpu architecture: {target}
  - tool: LLVM
    evidence: ran
    cause: build_tool_too_old
    weight: hint
    says: "'\\+ptx\\d{2,3}' is not a recognized feature for this target"
    message: This LLVM is from before the PTX version that it was asked for, and writes an older one.
    remedy: Update LLVM, or the program that is built on it.
  - tool: LLVM
    evidence: reports
    rule: triton_aborts
    weight: hint
    says: |
      Cannot select: intrinsic %llvm\.nvvm\.

  # ---- PyTorch
  - tool: PyTorch
    evidence: wheels
    rule: torch_lacks_gpu
    says: |
      with CUDA capability sm_{sm} is not compatible with the current PyTorch
      which is of compute capability \(CC\) {cc}
      which is of cuda capability {cc}
  - tool: PyTorch
    evidence: reports
    rule: torch_lacks_gpu
    weight: symptom
    says: |
      is not compatible with the current PyTorch installation
      PyTorch no longer supports this GPU because it is too old
      Minimum and Maximum cuda capability supported by this version of PyTorch
  - tool: PyTorch
    evidence: reports
    rule: driver_too_old
    given: {said_by_runtime: "yes"}
    says: |
      The NVIDIA driver on your system is too old(?: \(found version {driver}\))?
  - tool: PyTorch
    evidence: wheels
    rule: cpu_only_torch
    says: |
      Torch not compiled with CUDA enabled
      PyTorch was compiled without CUDA support
  - tool: PyTorch
    evidence: wheels
    rule: cpu_only_torch
    weight: symptom
    beside: 'Nvidia driver version ?: \d|NVIDIA-SMI \d|GPU \d: '  # else that build is the right one
    says: |
      CUDA used to build PyTorch ?: (?:None|Could not collect) ROCM used to build PyTorch ?: N/A
  - tool: PyTorch
    evidence: reports
    rule: cpu_only_torch
    weight: hint
    beside: Cuda compilation tools
    says: 'PyTorch version ?: [\d.]{3,8}\+cpu'
  - tool: PyTorch
    evidence: reports
    rule: no_gpu_seen
    weight: hint
    given: {or_cpu_build: "yes"}
    says: |
      Is CUDA available ?: False(?! ?CUDA runtime version ?: No CUDA)
      torch\.cuda\.is_available\(\)(?: is| returns|:| =| ->)? False
      Torch is not able to use GPU
  - tool: PyTorch
    evidence: hardware
    rule: no_gpu_seen
    weight: symptom
    says: No CUDA GPUs are available
  - tool: JAX
    evidence: reports
    rule: no_gpu_seen
    weight: symptom
    says: No visible GPU devices
  - tool: JAX
    evidence: reports
    rule: no_gpu_seen
    weight: hint
    given: {or_cpu_build: "yes"}
    says: No GPU/TPU found, falling back to CPU
  - tool: PyTorch
    evidence: reports
    rule: cannot_start
    given: {status: "999"}
    weight: hint
    says: |
      CUDA unknown error - this may be due to an incorrectly set up environment
      CUDA driver initialization failed
      failed call to cuInit: (?:CUDA_ERROR_UNKNOWN|UNKNOWN ERROR \(999)
  - tool: PyTorch
    evidence: wheels
    cause: library_mismatch
    says: The detected CUDA version \({toolkit}\) mismatches the version that was used to compile ?PyTorch \({runtime}
    message: The nvcc is from CUDA {toolkit}, and PyTorch was built with {runtime}.
    remedy: Point CUDA_HOME at a CUDA {runtime} toolkit, or install a PyTorch built for CUDA {toolkit}.
  - tool: PyTorch
    evidence: reports
    cause: library_mismatch
    says: |
      were compiled with different CUDA (?:major )?versions
      Cuda extensions are being compiled with a version of Cuda that does not match
      does not match the version torch was compiled with(?! ?[\d.]{3,5} ?but since)
    message: PyTorch and a package or toolkit that must match it are for different CUDA versions.
    remedy: Install them all for one CUDA version; `archroute doctor` shows what each is for.
  - tool: PyTorch
    evidence: wheels
    rule: torch_arch
    says: Unknown CUDA arch \({entry}\) or GPU not supported
  - tool: PyTorch
    evidence: reports
    cause: bad_arch_list
    says: |
      in _get_cuda_arch_flags IndexError: list index out of range
    message: TORCH_CUDA_ARCH_LIST is not set, and PyTorch sees no GPU from which to work it out.
    remedy: Set it to what `archroute plan GPU --format torch` prints.
  - tool: Triton
    evidence: wheels
    rule: library_lacks_gpu
    says: Triton only supports devices of CUDA Capability >= {least_cc}, but your device is of CUDA capability {cc}
  - tool: cuDNN
    evidence: wheels
    cause: library_mismatch
    says: |
      Loaded runtime CuDNN library: {found} but source was compiled with: {wanted}
    message: cuDNN {found} was loaded, and the program was built against {wanted}.
    remedy: Install cuDNN {wanted} or a later minor version, and take other copies off LD_LIBRARY_PATH.
  - tool: cuDNN
    evidence: reports
    cause: library_mismatch
    says: |
      cuDNN version incompatibility
      CUDNN_STATUS_(?:SUBLIBRARY_)?(?:VERSION_MISMATCH|LOADING_FAILED)
      Unable to load any of \{libcudnn
    message: The cuDNN that was found is not the version that the program was built against.
    remedy: *shadowed
  - tool: cuBLAS or cuDNN
    evidence: reports
    rule: library_lacks_gpu
    says: _STATUS_(?:NOT_SUPPORTED_)?ARCH_MISMATCH
  - tool: cuBLAS or cuDNN
    evidence: hardware
    cause: library_lacks_gpu
    weight: hint
    says: CUBLAS_STATUS_NOT_SUPPORTED when calling 'cublasLtMatmulAlgoGetHeuristic
    message: cuBLAS may have no kernel for these types on this GPU; it says the same of a shape or an alignment.
    remedy: Use types that the GPU multiplies; `archroute mma GPU --a TYPE` says whether it does.

  # ---- Triton
  - tool: Triton
    evidence: ran
    rule: refused_instruction
    given: {needing: fp8e4nv (float8_e4m3fn), feature: cvt_fp8}
    says: |
      type fp8e4nv not supported in this architecture
      fp8e4nv data type is not supported on CUDA arch
      Conversion from/to f8e4m3nv is only supported on compute capability
  - tool: Triton
    evidence: wheels
    rule: refused_instruction
    given: {needing: the kernel's option}
    says: requires NVIDIA SM{least_sm}\+ \(\w{1,12}\)[.;] current target is {target}
  - tool: Triton
    evidence: reports
    rule: shared_memory
    unless: Ignoring this choice|for benchmark choice  # which goes on to the next
    says: |
      out of resource: shared memory, Required: {size}, Hardware limit: {limit}
  - tool: Triton
    evidence: reports
    rule: too_many_threads
    unless: Ignoring this choice|for benchmark choice
    says: |
      out of resource: threads, Required: {size}, Hardware limit: {limit}
  - tool: Triton
    evidence: wheels
    rule: tensor_memory
    unless: Ignoring this choice|for benchmark choice
    says: |
      out of resource: tensor memory, Required: {size}, Hardware limit: {limit}
  - tool: Triton
    evidence: wheels  # the same form; the wheel itself names only the three above
    rule: block_registers
    says: |
      out of resource: registers, Required: {size}, Hardware limit: {limit}
  - tool: Triton
    evidence: wheels
    cause: out_of_resources
    says: |
      out of resource: (?!shared|threads|tensor memory|registers){what}, Required: {size}, Hardware limit: {limit}
    message: The kernel asks for {size} of {what}, and this GPU allows {limit}.
    remedy: Use smaller tiles, or fewer warps or stages; `archroute mma` says what fits.
  - tool: Triton
    evidence: reports
    rule: triton_aborts
    says: computeCapability not supported
  - tool: Triton
    evidence: wheels
    cause: toolkit_too_new
    says: |
      Triton only support CUDA 10\.0 or higher, but got CUDA version: {found}
    message: This Triton is from before CUDA {found}, and refuses its ptxas.
    remedy: Update Triton, or let `archroute env` give it a ptxas that it takes.

  # ---- JAX, XLA and TensorFlow
  - tool: XLA
    evidence: wheels
    rule: unknown_target
    given: {compiler: ptxas}
    says: ptxas does not support CC {cc}
  - tool: XLA
    evidence: wheels
    rule: unknown_target
    weight: symptom
    given: {compiler: ptxas}
    says: ptxas too old\. Falling back to the driver
  - tool: XLA
    evidence: reports
    cause: driver_too_old
    weight: hint
    says: driver's CUDA version is {driver} which is older than the (?:ptxas|PTX compiler) (?:CUDA )?version \(?{toolkit}
    message: The driver (CUDA {driver}) is older than ptxas {toolkit}. By itself that only slows XLA.
    remedy: Update the driver, or install the ptxas of CUDA {driver}.
  - tool: XLA
    evidence: reports
    cause: toolkit_too_old
    weight: hint
    says: |
      You are using ptxas {found}, which is older than
      Invoking ptxas with version {found}, which corresponds to a CUDA version <=
    message: XLA found ptxas {found}, which it knows to miscompile some code.
    remedy: Install a newer ptxas, and take the old toolkit off PATH.
  - tool: JAX
    evidence: reports
    cause: cpu_only_build
    weight: hint  # JAX says this too when its plugin fails to start
    says: a CUDA-enabled jaxlib is not installed
    message: This JAX may have no CUDA plugin, so it runs on the CPU.
    remedy: Install JAX with its CUDA extra, such as `pip install -U "jax[cuda12]"`.
  - tool: JAX
    evidence: reports
    cause: library_mismatch
    says: |
      Outdated \w{2,12} installation found
      but JAX was built against version \d{1,8}, which is newer
      Unable to load cu\w{2,10}\. Is it installed
      The cu\w{2,10} library was not found
    message: A CUDA library that JAX needs is missing, or older than the one it was built against.
    remedy: *shadowed
  - tool: XLA
    evidence: reports
    cause: library_mismatch
    weight: hint
    says: |
      DNN library initialization failed
      Unable to load CUDA\.
    message: XLA could not start its CUDA libraries. Most often they are not the versions it needs.
    remedy: *shadowed
  - tool: TensorFlow
    evidence: wheels
    rule: library_lacks_gpu
    says: TensorFlow was not built with CUDA kernel binaries compatible with compute capability {cc}
  - tool: TensorFlow
    evidence: reports
    rule: library_lacks_gpu
    says: with Cuda compute capability {cc}\. The minimum required Cuda capability is {least_cc}
  - tool: TensorFlow
    evidence: reports
    cause: library_mismatch
    weight: hint
    says: Cannot dlopen some GPU libraries
    message: TensorFlow does not find the CUDA libraries that it was built against.
    remedy: Install them with `pip install "tensorflow[and-cuda]"`.

  # ---- CuPy and numba
  - tool: numba
    evidence: wheels
    rule: unknown_target
    given: {compiler: NVRTC}
    says: |
      Device compute capability {cc} is less than the minimum supported by NVRTC {toolkit}
      GPU compute capability {cc} is not supported ?\(requires
  - tool: numba
    evidence: wheels
    rule: unknown_target
    weight: hint
    given: {compiler: NVRTC}
    says: Device compute capability {cc} is not supported by NVRTC {toolkit}
  - tool: NVVM
    evidence: reports
    rule: unknown_target
    says: -arch={target} is an unsupported option
  - tool: CuPy
    evidence: reports
    cause: library_mismatch
    weight: hint
    says: CuPy may not function correctly because multiple CuPy packages are installed
    message: Several CuPy builds, for different CUDA versions, are installed over each other.
    remedy: Uninstall them all, and install the one for your CUDA version.

  # ---- TensorRT and other libraries
  - tool: TensorRT
    evidence: reports
    rule: library_lacks_gpu
    says: |
      Target GPU SM {sm} is not supported by this TensorRT release
      Unsupported SM: 0x{hex_sm}
  - tool: TensorRT
    evidence: reports
    cause: no_kernel_image
    says: engine plan file is generated on an incompatible device. expecting compute {cc} got compute {found}
    message: The TensorRT engine was built on a GPU of compute capability {found}, and this is {cc}.
    remedy: Build the engine again on this GPU.
  - tool: TensorRT
    evidence: reports
    cause: library_mismatch
    says: |
      engine plan file is not compatible with this version of TensorRT
      Version tag does not match
    message: The engine was built by another version of TensorRT.
    remedy: Build the engine again with this version.
  - tool: TensorRT
    evidence: reports
    cause: library_mismatch
    weight: hint
    says: Serialization assertion .{1,100}? failed
    message: TensorRT cannot read the engine. Most often another version of it built the file.
    remedy: Build the engine again with this version.
  - tool: FlashAttention
    evidence: reports
    rule: library_lacks_gpu
    says: FlashAttention only supports {generation} GPUs or newer
  - tool: The library
    evidence: reports
    rule: library_lacks_gpu
    weight: symptom
    only_as_error: true
    unless: fall(?:ing|s)? ?back|skip|disabl|will use
    says: |
      only (?:supported|available|implemented|works) (?:on|for|with) [\w ]{0,30}?capabilit(?:y|ies) (?:of at least |>= ?|of )?(?:{least_cc}|{least_sm})
      only supports? [\w ]{0,30}?capabilit(?:y|ies) (?:of at least |>= ?|of )?(?:{least_cc}|{least_sm})
      requires? [\w ]{0,30}?capabilit(?:y|ies) (?:of at least |of |>= ?|at least )?(?:{least_cc}|{least_sm})
      requires? (?:an? |at least |GPUs? with |NVIDIA |CUDA |>= ?){0,3}sm[_ ]?{least_sm}(?:\+| or (?:higher|newer|later|above)| and above)
      requires? (?:an? |at least |NVIDIA ){0,2}{generation}(?:\+| (?:GPUs? |architecture )?(?:\(\w{2,8}\) )?(?:or|and) (?:higher|newer|later|above))
      only supports? {generation} (?:GPUs )?(?:or|and) (?:higher|newer|later|above)
      capability (?:less than|below|lower than) {least_cc} (?:are|is) not supported
      Min(?:imum)? capability: {least_sm}
      requires device with capability [<>=]{1,2} \(
      Expected (?:is_sm\d\w{1,2}|dprops->major)[\w |&=>-]{0,80} to be true
      is not supported (?:on|for|by) (?:the |this |your )(?:current )?(?:GPU|compute capability|CUDA arch)
      Unsupported (?:CUDA |GPU )?compute capability:? (?:{cc}|(?:sm_?)?{sm})
      Unsupported (?:CUDA architecture|SM(?: version)?):? (?:{cc}|(?:sm_?)?{sm})
      No supported CUDA architectures found
      only (?:supported|available|implemented|works) (?:on|for) (?:NVIDIA )?(?:sm_?\d{2,3}|{generation}(?= GPUs? or (?:newer|later)))
      only supports? (?:sm_?\d{2,3}|hopper|blackwell)
      compute cap {sm} is not compatible with compile time compute cap
  - tool: The library
    evidence: reports
    rule: library_lacks_gpu
    weight: symptom
    only_as_error: true
    says: |
      \.(?:cuh?|hpp):\d{1,5}\)?: Unsupported arch
  - tool: any
    evidence: reports
    cause: cpu_only_build
    weight: symptom
    only_as_error: true
    says: |
      not (?:compiled|built) with (?:CUDA|GPU) support
      compiled without (?:CUDA|GPU) support
    message: The package was built without CUDA, so no driver or toolkit can make it use the GPU.
    remedy: Install its CUDA build. If it was built from source, do that again where it finds nvcc.
  - tool: any
    evidence: reports
    cause: toolkit_too_old
    weight: hint
    only_as_error: true
    says: |
      requires? CUDA (?:toolkit |version )?{needed}(?:\+| or (?:higher|newer|later|above))
      requires? CUDA (?:toolkit |version )?>= ?{needed}
      only supported on CUDA {needed} and above
    message: The project needs CUDA {needed} or newer, and found an older toolkit.
    remedy: Use CUDA {needed} or newer, and put its bin folder first on PATH.
  - tool: CMake
    evidence: reports
    rule: unknown_target
    weight: hint
    given: {compiler: nvcc}
    says: CUDA version {toolkit} is too low for architecture {sm}
  - tool: llama.cpp
    evidence: reports
    rule: no_kernel_image
    says: compiled without support for the current GPU architecture
  - tool: llama.cpp
    evidence: reports
    cause: no_kernel_image
    says: has no device code compatible with CUDA arch {cuda_arch}
    message: The GPU ran the code that was built for CUDA arch {cuda_arch}, which leaves this kernel out.
    remedy: >-
      Rebuild with the list from `archroute plan GPU --format cmake`. If {cuda_arch} is the GPU's own,
      use another quantisation or release.
  - tool: CUTLASS
    evidence: reports
    cause: missing_suffix
    says: Arch conditional MMA instruction used without targeting
    message: The kernel was built for a plain target, or another GPU's, so its MMA was left out.
    remedy: Build for the GPU's own `a` target; `archroute route` prints the flags.
  - tool: The library
    evidence: reports
    rule: shared_memory
    unless: Ignoring this choice|for benchmark choice
    says: |
      Failed to set the allowed dynamic shared memory size to {size}
      Shared memory size limit exceeded: requested {size}, available:? {limit}
      out of resource: \w{1,80} Required: {size},? Hardware limit: ?{limit}

  - tool: CUDA.jl
    evidence: reports
    cause: toolkit_too_new
    says: \(compute capability {cc}\) is not supported on CUDA {found}\+
    message: The program uses CUDA {found} or newer, which has dropped GPU {cc}.
    remedy: Have it use a CUDA from before {found}; `archroute route {cc}` names the newest.
  - tool: Kokkos
    evidence: reports
    rule: no_kernel_image
    only_as_error: true
    says: running kernels compiled for compute capability .{1,20}? on device with compute capability {cc}
  - tool: any
    evidence: reports
    cause: library_lacks_gpu
    weight: hint
    only_as_error: true
    says: |
      cutlass[FB]: no kernel found to launch
      BF16 is not supported
      sm_\d{1,3} does not support explicit gemm algorithms
      LLVM ERROR: Unsupported rounding mode for conversion
    message: The library may have no kernel for this data type on this GPU, most often an old one.
    remedy: Use float16 or float32, or another backend; `archroute show GPU` lists what it has.
  - tool: SGLang
    evidence: reports
    cause: library_mismatch
    weight: hint
    says: Could not load any common_ops library
    message: sgl-kernel did not load. Most often it is built for another CUDA or PyTorch.
    remedy: Install its build for this PyTorch and CUDA variant.

  # ---- Errors of other kinds
  - tool: any
    evidence: reports
    unrelated: running out of memory
    unless: shared memory|out of resource|quota|rate limit
    says: |
      out of memory
      OutOfMemoryError
      RESOURCE_EXHAUSTED
      OOM when allocating
      _STATUS_ALLOC_FAILED
  - tool: any
    evidence: reports
    unrelated: an illegal address
    says: illegal (?:memory access|address)
  - tool: NCCL
    evidence: reports
    unrelated: an NCCL timeout
    says: |
      Watchdog caught collective operation timeout
      NCCL (?:watchdog |operation |communicator |collective )?time(?:d )?out(?! ?(?:to|by|is|set|increase)\b| ?=)
  - tool: NCCL
    evidence: reports
    unrelated: a failure of NCCL's network or set-up
    says: |
      nccl(?:SystemError|RemoteError|InvalidUsage)
      unhandled system error(?:, NCCL| \(run with NCCL)
  - tool: PyTorch
    evidence: reports
    unrelated: a process that was forked after it used CUDA
    says: Cannot re-initialize CUDA in forked subprocess
  - tool: the kernel module
    evidence: reports
    unrelated: a GPU that dropped off the bus
    says: GPU has fallen off the bus

# ptxas's words for what it refuses, where they are not PTX's own spelling. The first that fits
# counts. tests/test_explain_tools.py holds them against ptxas, for every feature.
ptxas_phrases:
  - {says: ^sparse mma with block scale, any_of: [mma_sparse_block_scale]}
  - {says: ^mma with block scale, any_of: [mma_block_scale]}
  - {says: FP6/FP4, any_of: [mma_f8f6f4]}
  - {says: ^sparse wgmma, any_of: [wgmma_sparse]}
  - {says: '^\.scale_vec::', any_of: [tcgen05_scale_vec, mma_block_scale]}
  - {says: '^\.kind::mxf4(?:nvf4)? with \.sp', any_of: [tcgen05_sparse_fp4, mma_sparse_fp4]}
  - {says: '^\.kind::mxf', any_of: [tcgen05_block_scale, mma_block_scale]}
  - {says: '^\.cta_group::', any_of: [tensor_memory]}
  - {says: 'sync_restrict::shared::read::mma', any_of: [tcgen05_commit_read_a]}
  - {says: scale-inp-d-imm, any_of: [tcgen05_scale_input]}
  - {says: '^ldmatrix\.b8', any_of: [ldmatrix_b8]}
  - {says: '^stmatrix\.b8|^\.m16n8$', any_of: [stmatrix_b8]}
  - {says: '^add\.sat$', any_of: [int16x2_saturate]}
  - {says: '^cvt with \.e\w{1,5}\.f32\.rz', any_of: [cvt_narrow_rz]}
  - {says: '^\.tile::gather4 with', any_of: [tma_gather4_cluster]}
  - {says: '^\.im2col::w with', any_of: [tma_im2col_w_cluster]}
