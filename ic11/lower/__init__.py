"""Turns the checked program into IR.

The translation is deliberately plain. Every object is a `Storage` that is loaded and stored, a value is a list
of cells, and nothing is folded: making that short is the optimiser's job.
"""

from ic11.lower.entry import find_entry, lower_program

__all__ = ["find_entry", "lower_program"]
