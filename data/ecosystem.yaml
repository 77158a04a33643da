# How other tools spell and choose targets. After an edit, run `python -m archroute._regenerate`.

torch:
  evidence: Read in torch/utils/cpp_extension.py, in each series from 2.2 to 2.16.
  # All that the Python parser takes, each with an optional +PTX.
  accepts: [
    3.5, 3.7, 5.0, 5.2, 5.3, 6.0, 6.1, 6.2, 7.0, 7.2, 7.5, 8.0, 8.6, 8.7, 8.9, 9.0, 9.0a,
    10.0, 10.0a, 10.3, 10.3a, 10.7, 10.7a, 11.0, 11.0a, 12.0, 12.0a, 12.1, 12.1a]
  names:
    Kepler: [3.5+PTX]
    Kepler+Tesla: [3.7]
    Maxwell: [5.0, 5.2+PTX]
    Maxwell+Tegra: [5.3]
    Pascal: [6.0, 6.1+PTX]
    Volta: [7.0+PTX]
    Volta+Tegra: [7.2]
    Turing: [7.5+PTX]
    Ampere: [8.0, 8.6+PTX]
    Ampere+Tegra: [8.7]
    Ada: [8.9+PTX]
    Hopper: [9.0+PTX]
    Blackwell: [10.0, 10.3, 12.0, 12.1+PTX]
    Blackwell+Tegra: [11.0]
    Rubin: [10.7+PTX]
  # The first series that takes an item, or gives a name the meaning above, where that is after 2.2.
  since: {
    "10.0": "2.6", 10.0a: "2.7", "10.3": "2.8", 10.3a: "2.8", "10.7": "2.14", 10.7a: "2.14",
    "11.0": "2.9", 11.0a: "2.9", "12.0": "2.7", 12.0a: "2.7", "12.1": "2.8", 12.1a: "2.8",
    Blackwell: "2.8", Blackwell+Tegra: "2.9", Rubin: "2.14"}
  # Items that only some earlier series took.
  dropped:
    "10.1": {since: "2.7", before: "2.9"}
    10.1a: {since: "2.7", before: "2.9"}

flashinfer:
  evidence: Read in flashinfer/compilation_context.py, in flashinfer-python from 0.5.0 to 0.7.8.
  # Before 0.6.7 it added no suffix. 0.6.7 built 12.1 as 12.0f, and until 0.7.1 12.0 needed CUDA 12.9.
  as_here_from: 0.7.1
  # check_cuda_arch in flashinfer/jit/core.py (0.6.6 to 0.7.8) refuses a list with nothing this new.
  oldest_gpu: 7.5
  # An entry without a suffix gets `a` from this capability on...
  suffix_from: 9.0
  # ...except these, which get `f` where the toolkit has it.
  prefers_family: [12.0]
  # What it builds when the toolkit lacks a target.
  substitutes: {sm_107a: sm_100f}

xla_rules:
  evidence: Read in rules_ml_toolchain's and TensorFlow's cuda_configure.bzl, and JAX's .bazelrc.
  # Older rules take two digits, and 90a. This JAX is the first that is itself built for more.
  older_stop_at: sm_90a
  newer_from_jax: 0.6.0

cmake:
  evidence: >-
    Configured with nvcc under 3.18.4 to 4.5.1. Read in the source of 3.24.0, 3.31.7 and 4.0.1.
  # The first release that has CMAKE_CUDA_ARCHITECTURES.
  reads_from: 3.18.0
  # The releases that refuse a suffix there: each span is from one release, and before another.
  # Until 3.24 nothing was checked, and a target's own CUDA_ARCHITECTURES property never is.
  refuses:
    a: [{since: 3.24.0, before: 3.25.0}]
    f: [{since: 3.24.0, before: 3.31.8}, {since: 4.0.0, before: 4.0.2}]

triton:
  evidence: Compiled ahead of time with each release below; benchmarks/triton_matrix.py repeats it.
  # Triton asks ptxas for the `a` target from this capability on, and never falls back.
  suffix_from: 9.0
  # The first release whose own compiler knows a GPU, where older ones abort with any ptxas.
  # Some of those build a kernel with no reduction and no tl.dot.
  knows_from: {
    8.8: 3.5.0, 10.0: 3.3.0, 10.1: 3.3.0, 10.3: 3.4.0, 10.7: 3.8.0, 11.0: 3.5.0, 12.0: 3.3.1, 12.1: 3.4.0}
  # `ships` is the ptxas that comes with it, by the GPU from which it is used. On the GPUs of
  # `aborts_on` tl.dot aborts, though the release before built it. Below `half_dot_from`, a tl.dot
  # of 16-bit floats does.
  releases:
    3.0.0: {ships: {1.0: 12.4}, half_dot_from: 7.0}
    3.1.0: {ships: {1.0: 12.4}, half_dot_from: 7.0}
    3.2.0: {ships: {1.0: 12.4}, half_dot_from: 7.0}
    3.3.0: {ships: {1.0: 12.4, 10.0: 12.8}, half_dot_from: 8.0}
    3.3.1: {ships: {1.0: 12.4, 10.0: 12.8}, half_dot_from: 8.0}
    3.4.0: {ships: {1.0: 12.8}}
    3.5.0: {ships: {1.0: 12.8}, aborts_on: [10.3]}
    3.5.1: {ships: {1.0: 12.8}}
    3.6.0: {ships: {1.0: 12.8, 10.0: 12.9}}
    3.7.0: {ships: {1.0: 12.8, 10.0: 13.1}}
    3.7.1: {ships: {1.0: 12.8, 10.0: 13.1}}
    3.8.0: {ships: {1.0: 12.9, 10.0: 13.3}}
    3.9.0: {ships: {1.0: 12.9, 9.0: 13.4}}
  # In a release with no `half_dot_from`, tl.dot uses no tensor cores below this.
  tensor_cores_from: 8.0
  # Triton once took CUDA 12.N to read PTX 8.N, which holds up to this release.
  plain_ptx_formula_until: 12.5
  # Options that some releases always pass, with the first ptxas that takes each.
  ptxas_options: {--regAllocOptLevel: 12.2}
  # What its cache keeps beside a kernel's .ptx and .cubin, of which only the cubin is loaded.
  cache_stages: [.json, .ttir, .ttgir, .llir]
  # Where tl.dot is sure to take a pipeline that holds `num_stages` buffers, not one fewer.
  # With input_precision="ieee", f32 takes none.
  asynchronous:
    wgmma: {warps: [4, 8, 16], least_m: 64, least_n: 16, not_for: [f64, f32]}
    tmem: {warps: [4, 8], least_m: 64, least_n: 16, not_for: [f64, f32, s8, u8]}

compiler_libraries:
  evidence: The files of NVIDIA's wheels from 11.8 to 13.5, and cuda-pathfinder 1.10.2.
  # `sonames` are in cuda-pathfinder's order. `release_follows` is the text in the file that the
  # release comes after. `wheel` is its name without -cuNN, and `suffixed_wheel` another name that
  # it had while wheels had that ending. `folders` are under a toolkit's or conda's root.
  # Before `conda_from`, conda-forge has the libraries only in `cudatoolkit`, and has no nvcc.
  conda_from: 12.0
  libraries:
    nvrtc:
      label: NVRTC
      sonames: [libnvrtc.so.13, libnvrtc.so.12]
      release_follows: libnvrtc-builtins.so.
      wheel: nvidia-cuda-nvrtc
      conda: cuda-nvrtc
      folders: [lib64, lib]
    nvvm:
      label: NVVM
      sonames: [libnvvm.so.4, libnvvm.so]
      release_follows: "Cuda compilation tools, release "
      wheel: nvidia-nvvm
      suffixed_wheel: nvidia-cuda-nvcc
      conda: cuda-nvvm
      folders: [nvvm/lib64]
    nvjitlink:
      label: nvJitLink
      sonames: [libnvJitLink.so.13, libnvJitLink.so.12]
      release_follows: "Cuda compilation tools, release "
      wheel: nvidia-nvjitlink
      conda: libnvjitlink
      folders: [lib64, lib]

torch_nvrtc:
  evidence: Read in PyTorch's codegenOutputQuery. Not run, since it needs a GPU.
  # With an NVRTC before this, PyTorch writes PTX for the newest GPU that the NVRTC knows.
  falls_back_before: 11.8

numba:
  evidence: Read in numba-cuda 0.30.4.
  # With an older nvJitLink, the driver links.
  nvjitlink_from: 12.3

xla:
  evidence: Read in XLA's subprocess_compilation.cc; benchmarks/compiler_matrix.py runs JAX 0.10.2.
  # It passes over any ptxas before `oldest_ptxas`, and these builds.
  oldest_ptxas: 11.8
  refused_ptxas: [12.3.103]

toolkit_libraries:
  evidence: The names in NVIDIA's wheels.
  # How their names start. Beside another library, they are not the core.
  libraries: [
    libcublas, libcudadevrt, libcudnn, libcufft, libcufile, libcupti, libcurand, libcusolver,
    libcusparse, libcutensor, libnccl, libnpp, libnvjpeg, libnvshmem]

optional_libraries:
  evidence: PyTorch 2.3.1 bundles a cuSPARSELt for Ampere alone, calls it only for sparse tensors, and runs on an H100.
  # How their names start. Beside a core that works, what they lack is nobody's fault.
  libraries: [libcusparseLt]

profilers:
  evidence: Seen in the wheels of Triton 3.5.1 and 3.9.0, which load them only for Proton.
  # How their names start. Bundled in a package, they do not decide whether it is usable.
  libraries: [libcupti, libcheckpoint, libnvperf, libpcsamplingutil]

# Ways of packing a fatbin's images that need a newer driver than the images themselves. Between
# `refused_until` and `read_from`, what a driver does is not known.
fatbin_packings:
  zstd:
    evidence: nvcc's manual says so of --compress-mode, which brought zstd. Not run on hardware.
    option: --compress-mode
    refused_until: 12.3
    read_from: 12.4
  concat:
    evidence: A CUDA 13.0 driver on an H200 finds no image in them; fatbinary has it from 13.4.
    option: --concat
    refused_until: 13.0
    read_from: 13.4
    driver_error: CUDA_ERROR_NO_BINARY_FOR_GPU
