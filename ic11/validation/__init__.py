"""Checks a compile by running its text on the chip beside its source in the interpreter."""
