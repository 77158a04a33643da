"""Readers for cubins, fatbins, host binaries and archives. They yield images, and judge nothing."""
