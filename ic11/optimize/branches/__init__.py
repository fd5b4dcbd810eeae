"""Passes that remove jumps, tests, and code that the arms of a branch repeat. Most are stages."""
