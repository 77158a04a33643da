"""The facts, as YAML, and the snapshots that load them quickly."""
