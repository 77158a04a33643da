# How an SM hands out registers and shared memory, and what a cubin records of a kernel.

evidence: none
