"""Scenario files: a base, what happens to it, and what is expected of it."""
