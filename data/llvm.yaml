# What each release of LLVM's NVPTX back end knows.

evidence: >-
  Compiled with the first and the last patch release at hand of each llc, and for 23 with its clang.

# Where no compiler is named, flags keep to this release's PTX versions if they can. It is the
# newest that was held against llc itself, and an LLVM passes over a version that it lacks.
flags_for: 22

# What each release adds: PTX versions, and targets with the lowest PTX version that it writes for
# each. `clang_lacks` are targets that its clang does not take for CUDA. Targets before sm_35,
# which no known toolkit has, are left out.
# `clang_ptx` is the newest PTX version that its clang asks for with no --cuda-feature, as
# `clang -###` shows under each toolkit from 11.8 to 13.5.
releases:
  17:
    clang_ptx: 8.1
    ptx: [3.2, 4.0, 4.1, 4.2, 4.3, 5.0, 6.0, 6.1, 6.3, 6.4, 6.5, 7.0, 7.1, 7.2, 7.3, 7.4, 7.5, 7.6, 7.7,
          7.8, 8.0, 8.1]
    targets: {
      sm_35: 3.2, sm_37: 4.1, sm_50: 4.0, sm_52: 4.1, sm_53: 4.2, sm_60: 5.0, sm_61: 5.0, sm_62: 5.0,
      sm_70: 6.0, sm_72: 6.1, sm_75: 6.3, sm_80: 7.0, sm_86: 7.1, sm_87: 7.4, sm_89: 7.8, sm_90: 7.8,
      sm_90a: 8.0}
    clang_lacks: [sm_90a]
  18:
    clang_ptx: 8.3
    ptx: [8.2, 8.3]
  19:
    clang_ptx: 8.5
    ptx: [6.2, 8.4, 8.5]
  20:
    clang_ptx: 8.7
    ptx: [8.6, 8.7]
    targets: {sm_100: 8.6, sm_100a: 8.6, sm_101: 8.6, sm_101a: 8.6, sm_120: 8.7, sm_120a: 8.7}
  21:
    clang_ptx: 8.7
    ptx: [8.8]
    targets: {
      sm_100f: 8.8, sm_101f: 8.8, sm_103: 8.8, sm_103f: 8.8, sm_103a: 8.8, sm_120f: 8.8, sm_121: 8.8,
      sm_121f: 8.8, sm_121a: 8.8}
    clang_lacks: [sm_100f, sm_101f, sm_103, sm_103f, sm_103a, sm_120f, sm_121, sm_121f, sm_121a]
  22:
    clang_ptx: 8.8
    ptx: [9.0]
    targets: {sm_88: 9.0, sm_110: 9.0, sm_110f: 9.0, sm_110a: 9.0}
    clang_lacks: [sm_100f, sm_101f, sm_103f, sm_110f, sm_120f, sm_121f]
  23:
    clang_ptx: 9.2
    ptx: [9.1, 9.2, 9.3]
