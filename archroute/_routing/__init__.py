"""The rules: what runs where, and which target to build. Pure functions of the database.

`choice`, `fallback` and `repairs` decide. `wording` and `refusal` put their decisions in words.
"""
