"""Readers for PTX, cubins, fatbins, host binaries and wheels, and the verdict over them."""
