"""The rules for operands that are already checked. None of them looks a name up, so they need no `Context`."""
