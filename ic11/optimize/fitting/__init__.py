"""Code that depends on one integer alone is a table, and any formula with the same table may stand in for it.

`terms` reads such code, `pieces` works out its table, and `formulas` guesses a short formula and checks it. The other
files are the places that ask: an expression, a chain of branches, an enum, and the constants of a `switch`'s arms.
"""
