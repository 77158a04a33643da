# What each release of LLVM's NVPTX back end knows.

evidence: none
