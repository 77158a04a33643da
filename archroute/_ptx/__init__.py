"""Reading PTX text, and holding it against the feature table."""
