"""Sharing out work among threads, or to an executor."""
