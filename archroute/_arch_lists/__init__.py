"""Build lists: the planner, and one module for each format."""
