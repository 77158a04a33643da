"""Loading, validating and looking up the facts."""
