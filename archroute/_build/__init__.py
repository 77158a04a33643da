"""Build lists: their grammars, and the planner."""
