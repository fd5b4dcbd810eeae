"""Machine code: lines with real registers, in blocks without an order. `selection` makes it from allocated SSA."""
