"""Fuzzers: generated programs against gcc, and mutated input against every reader. See docs/fuzzing.md."""
