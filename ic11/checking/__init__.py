"""Finds the mistakes of an IC10 script without running it."""
