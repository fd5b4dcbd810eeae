"""Passes that write code once where it occurs several times, alike but for some operands.

The `atlas` finds regions and their twins, and `likeness` makes one of them do for all. The passes differ in where they
look, and in how the operands get there: from the `arms` of a branch, from the counter of a loop over `repeats`, or as
the arguments of `subroutines`.
"""
