"""Holding the database against real assemblers, and learning from newer ones."""
