"""The local machine: NVML, the CUDA driver and ptxas. It hands plain values to the rules."""
