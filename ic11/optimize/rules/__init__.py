"""Rewrites of one instruction at a time, from the facts about its operands.

`simplify` is the pass, and runs with the clean-ups. It looks up each opcode in the other files.
"""
