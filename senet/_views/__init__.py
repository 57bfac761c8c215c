"""A game on show: as a replay, as pixels, and with a person at the board."""
