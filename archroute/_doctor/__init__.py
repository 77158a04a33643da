"""The whole Python environment, held against one GPU."""
