"""The rules: what runs where, and which target to build. Pure functions of the database."""
