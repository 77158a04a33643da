"""One module for each question. The library, the CLI and the service all call its `ask_` function.

Each takes a session, and then by keyword what the user gave, which it parses.
"""
