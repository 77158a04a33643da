"""Small value types that parse themselves."""
