"""Follows a running program in terms of its C. It knows no protocol, so `run`, `ic11 dap` and the playground share it.

`builds` makes the scripts, `variable_places` makes places of their variables, and `session` is the debugger.
"""
