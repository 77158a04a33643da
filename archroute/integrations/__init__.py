"""Glue for compilers. Nothing here imports the compiler that it serves."""
