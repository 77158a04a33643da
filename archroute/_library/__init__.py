"""The library's functions, grouped by what they must import. Each calls one question."""
