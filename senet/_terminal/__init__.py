"""The game in the terminal, behind `senet play`."""
