"""The fixed text of each export."""
