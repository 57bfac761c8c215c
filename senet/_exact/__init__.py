"""Exact play: solving a rule set, its table on disk, and the regret of a bot against it."""
