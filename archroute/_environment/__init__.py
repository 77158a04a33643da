"""Installed packages, and what they and the host mean for one GPU."""
