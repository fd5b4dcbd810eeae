"""Decides what a program means: its types, its constants, its linkage and the kinds of its devices.

`checker` walks the files, and the modules beside it each check one kind of construct, sharing one `Context`. They
turn the syntax tree into that of `typed`. `values/` has the rules for operands that are already checked, `library/`
the names that need no declaration, and `devices/` all that concerns a `Device` or a `Group`.
"""
