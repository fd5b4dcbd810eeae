"""Chooses a register or a cell for every value, once the SSA has its final shape."""
