"""Bots, networks and batches, and the arrays that they read."""
