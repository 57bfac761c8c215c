"""A game as text: its record, its rules, and its story in words."""
